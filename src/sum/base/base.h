/* Strings, paths and the console. */
#ifndef AESHASH_SUM_BASE_H
#define AESHASH_SUM_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "files/array.h"
#include "files/files.h"
#include "files/system.h"

/* ---- console.c: standard output, messages and the status line, kept in order ---- */

#define PROGRAM "aeshashsum"
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* In a function that is PRINTF_LIKE, declares an array and fills it with the formatted text. */
#define FORMATTED(array)                                                                           \
    char array[8192];                                                                              \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    vsnprintf(array, sizeof array, format, values);                                                \
    va_end(values)

/* The command's own errors, beside errno's and the file engine's. */
enum { ERROR_LONG_RECORD = -100, ERROR_OUTSIDE = -101 };

const char *error_text(int error);

void console_open(void);
_Noreturn void console_exit(int exit_status);
bool console_is_terminal(void); /* of standard output */

/* Both calls take whole lines for standard output. A failed write ends the run, with a message. */
void print_bytes(const char *bytes, size_t size);
void print_text(const char *text);

/* Lines wait in a buffer until it is full, or until this. */
void console_flush(void);

/* Prints "aeshashsum: NAME: message" on standard error. The name is quoted, and may be NULL. */
PRINTF_LIKE(2) void complain(const char *name, const char *format, ...);

/* Likewise, but then calls the handler, if there is one, and exits. */
PRINTF_LIKE(2) _Noreturn void die(const char *name, const char *format, ...);

typedef void fatal_handler(void *user, const char *name, const char *message);
void console_on_fatal(fatal_handler *handler, void *user);

static inline const char *plural(uintmax_t count)
{
    return count == 1 ? "" : "s";
}

/*
 * Shows as much of a text as fits the terminal's last line, until anything else is printed. Returns
 * false if another program may be using that line. Requires: a few calls a second, at most.
 */
bool console_show_status(const char *text);

/* If the user is to type into this descriptor, erases the status line and shows no more. */
void console_before_input(int descriptor);

/* ---- Strings and arrays that start as zeros and grow, or exit for want of memory ---- */

static inline void *or_die(void *allocated)
{
    if (!allocated) {
        die(NULL, "out of memory");
    }
    return allocated;
}

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, room;                                                                        \
    }

/* Appends an item, and leaves room for an end marker. */
/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers. */
#define PUSH(array, ...)                                                                           \
    ((array).items = or_die(                                                                       \
         with_room((array).items, &(array).room, (array).count + 2, sizeof *(array).items)),       \
     (array).items[(array).count++] = (__VA_ARGS__))
/* NOLINTEND(bugprone-sizeof-expression) */

/* After any append, `bytes` holds `length` bytes and then a zero. */
struct string {
    char *bytes;
    size_t length, room;
};

static inline void append_bytes(struct string *text, const char *bytes, size_t length)
{
    text->bytes = or_die(with_room(text->bytes, &text->room, text->length + length + 1, 1));
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static inline void append(struct string *text, const char *string)
{
    append_bytes(text, string, strlen(string));
}

/* Keeps only the first bytes. Requires: there are that many. */
static inline void cut(struct string *text, size_t length)
{
    text->length = length;
    append(text, "");
}

static inline void assign_bytes(struct string *text, const char *bytes, size_t length)
{
    text->length = 0;
    append_bytes(text, bytes, length);
}

static inline void assign(struct string *text, const char *string)
{
    assign_bytes(text, string, strlen(string));
}

/* ---- characters.c: the characters of a name, as UTF-8, since a locale may be unset ---- */

/* Gives the first character, and returns its length in bytes. */
size_t decode_character(const char *text, uint32_t *character);

/* Whether it stands for a byte that is not UTF-8. Such bytes become U+DC80 and up, as in Python. */
bool is_stray(uint32_t character);

/* Whether it is stray, drives a terminal, separates lines, or turns the direction of the text. */
bool is_unsafe(uint32_t character);

bool has_character(const char *text, bool (*test)(uint32_t character));

/* Whether the text is one of the words, which spaces surround, in any letter case. */
bool is_among(const char *words, const char *text, size_t length);

/* Whether the text has only spaces, of any kind. */
bool is_blank(const char *text);

/*
 * Appends a name. Each of the `special` bytes becomes a backslash and its place in `letters`, and
 * with `in_octal` so does each byte of an unsafe character, with its number.
 */
void append_escaped(struct string *text, const char *name, const char *special, const char *letters,
                    bool in_octal);

/* Appends up to 8,191 bytes as printf() gives them. */
PRINTF_LIKE(2) void append_format(struct string *text, const char *format, ...);

/* The name as a message shows it, which a shell would read back. It is put in `room`. */
const char *quoted(struct string *room, const char *name);

/*
 * ---- names.c: where a name leads. The answers rest on paths and never on inode numbers, since
 * exFAT renumbers a file that is not open, and some file systems give many files one number.
 */

enum { MOST_LINKS = 40 }; /* in a row */

static inline bool names_standard_input(const char *name)
{
    return strcmp(name, "-") == 0;
}

/* The name by which a file that was found is listed and opened. */
static inline const char *file_name(const char *path)
{
    return names_standard_input(path) ? "./-" : path;
}

/* The part of a path after its last slash, and the number of bytes before that part. */
static inline const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

static inline size_t folder_length(const char *path)
{
    return (size_t)(last_component(path) - path);
}

static inline uint32_t hash_name(const char *name, uint64_t seed)
{
    for (; *name; name++) {
        seed = (seed ^ (uint8_t)*name) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (uint32_t)(seed >> 32);
}

/* The name without empty or "." components, so "./a" is "a", and "." is "". It may be in `room`. */
const char *plain_name(struct string *room, const char *name);

/* If the path is a link, makes it the path that the link holds, and returns true. */
bool follow_link(struct string *path);

/* The caller frees both paths. The second is realpath() of a file that need not exist, or NULL. */
char *path_beside(const char *path, const char *name);
char *real_path(const char *path);

/* The folder that the names of files are relative to: that of --directory, or the current one. */
struct base {
    int descriptor;
    char *typed, *real; /* NULL for the current folder */
    struct string room;
};

/* Exits with a message if it cannot. */
void base_open(struct base *base, const char *directory);

/* The first bytes of a name, as a path from the current folder. It lasts until the next call. */
const char *path_from_base(struct base *base, const char *name, size_t length);

/* Whether an absolute name, or a ".." in a name, leads outside --directory. */
bool leaves_base(struct base *base, const char *name);

/* Whether the name is the very entry, by folder and name, that has this real path, or NULL. */
bool is_entry_at(struct base *base, const char *name, const char *real);

/* ---- inherited.c: paths such as /dev/fd/3, which must not lead to the command's own files ---- */

/* The descriptor that a path such as /dev/stdout or /dev/fd/3 names, through any links. Or -1. */
int descriptor_behind(const char *path);

/* Whether the command was started without this descriptor, whatever it has opened since. Not -1. */
bool was_closed(int descriptor);

/* Whether a file's name is such a path, and its descriptor was closed. */
bool names_closed_descriptor(struct base *base, const char *name);

/* The real path of an open regular file, which the caller frees. NULL if that is not known. */
char *real_path_of(int descriptor);

/* ---- records.c: reads a list's lines, or the names from find -print0, in bounded memory ---- */

struct records {
    int descriptor;
    char separator;
    bool owns_descriptor, ended;
    bool unterminated; /* the last record had no separator */
    int error;         /* what ended the records early, or 0 */
    char *buffer;
    size_t start, searched, end;

    /* May be NULL. Is called before each read, which may block. */
    void (*before_read)(void *user, int descriptor);
    void *user;
};

/* A descriptor of -1 gives no records, and the error in errno. The second call rewinds the file. */
struct records records_of(int descriptor, char separator);
struct records records_from_start(int descriptor, char separator);

/* The next record, with a zero in place of its separator, valid until the next call. Or NULL. */
char *records_next(struct records *records, size_t *length);

/* Makes the record that was just given come again. Requires: it has not been changed. */
void records_put_back(struct records *records, size_t length);

int records_close(struct records *records); /* Returns the error. */

#endif

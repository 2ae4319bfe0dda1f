/*
 * aeshash-config: adds aeshash to the host's OpenSSL configuration, removes it, or checks it. The
 * *block* is the lines that it adds at the end of a file, between two comments. A function that
 * returns `char *` leaves the text for its caller to free.
 */
#ifndef AESHASH_CONFIG_H
#define AESHASH_CONFIG_H

#include <openssl/conf.h>
#include <stdbool.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

/* The build folder's command names the built module, and the installed one the installed module. */
extern const char module_path[];

/* messages.c: each writes one line to standard error. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Empties OpenSSL's error queue, and returns its first error's text until the next call. */
const char *take_openssl_error(void);

__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

/* Returns its argument, or dies if an allocation gave NULL. */
void *allocated(void *memory);

static inline bool equal(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* disk.c: each function dies, and says why, if it fails. */
char *folder_of(const char *path);
char *real_path(const char *path);
bool is_same_file(const char *one, const char *other);
char *read_file(const char *path);

/* Returns NULL if the file does not exist. It must otherwise be a regular file. */
char *read_file_to_replace(const char *path);

/*
 * Replaces a file atomically, and keeps its owner, mode and ACL, and any symbolic link to it.
 * `old_text` is from read_file_to_replace(), and must still be what the file has.
 */
void replace_file(const char *path, const char *old_text, const char *text);

/* block.c: the block, as text. There is none if there are no lines. */
char *with_block(const char *text, const char *lines);

/* An empty replacement undoes with_block(). Dies if a block lacks one of its two comments. */
char *replace_blocks(const char *path, const char *text, const char *replacement);

/* The start of the next line, or the end of the text. */
const char *next_line(const char *line);
int line_number(const char *text, const char *place);

/*
 * host_file.c: a configuration's lines, in OpenSSL's order, and those that are added to its end.
 * A later line replaces an earlier one with the same section and key, and does not take its place
 * in the order. Every line stays valid until the file is freed.
 */
struct line {
    struct line *next;
    char *section;
    char *key;
    char *value;
    bool added;
    bool replaced;
};

struct host_file {
    const char *path;
    char *text; /* without the added lines */
    CONF *conf; /* likewise */
    struct line *first;
    struct line *last;
};

/* For a user's text: these die if OpenSSL would misread it, and name an .include that it skips. */
struct host_file read_host_file(const char *path);
struct host_file load_host_file(const char *path, const char *text);
void require_line_feeds(const char *path, const char *text);

/* For text that is made from such text. If it is malformed, these die, and the last is false. */
struct host_file parsed_host_file(const char *path, const char *text);
struct host_file without_block(const struct host_file *file);
bool parse_host_file(struct host_file *file, const char *path, const char *text);

void free_host_file(struct host_file *file);

/* Lookups skip replaced lines, and return NULL if they find none. A NULL section has no lines. */
const struct line *first_in(const struct host_file *file, const char *section);
const struct line *next_in_section(const struct line *line);
const struct line *find_line(const struct host_file *file, const char *section, const char *key);
const char *value_in(const struct host_file *file, const char *section, const char *key);

const struct line *add_line(struct host_file *file, const char *section, const char *key,
                            const char *value);

/* Puts a line in front of `place`, by adding it and then the rest of that section again. */
const struct line *insert_line(struct host_file *file, const struct line *place, const char *key,
                               const char *value);

/*
 * meaning.c: what OpenSSL makes of the lines. A key of the default section names an *init*
 * section. Each line of that runs a *module*, in order, and OpenSSL stops at the first that fails.
 */
#define DEFAULT_SECTION "default"
#define PROVIDERS_MODULE "providers"
#define ALGORITHMS_MODULE "alg_section"

enum { INIT_KEY_COUNT = 2 };
extern const char *const init_keys[INIT_KEY_COUNT]; /* OpenSSL's own, and then Node's */

/* The section that init_keys[key] names. NULL if there is none, or an earlier key names it too. */
const char *init_section(const struct host_file *file, int key);

bool is_init(const struct host_file *file, const char *section);
bool runs_module(const struct line *line, const char *module);
bool names_a_list(const struct host_file *file, const struct line *line);

/* Names each init section and list of providers that is missing, and returns whether none is. */
bool named_sections_exist(const struct host_file *file);

/* Keys such as "1.activate" have a prefix that OpenSSL ignores. */
const char *without_prefix(const char *key);

struct provider {
    const struct line *list;  /* the line of the init section that names its list */
    const struct line *entry; /* the line of that list, which names its section */
    const char *name;
    const char *module; /* or NULL */
    bool activated;
};

struct provider provider_of_entry(const struct host_file *file, const struct line *entry);

/* Steps through the providers of every list in `init`. Start with zeros. */
bool next_provider(const struct host_file *file, const char *init, struct provider *provider);

/* A built-in provider is part of libcrypto, which ignores its `module` key. */
bool is_built_in(const char *provider);

/* aeshash's section under init_section(file, key), or NULL. */
const char *aeshash_section(const struct host_file *file, int key);

/* The first line of the section under OpenSSL's own key that has `key` in any case, or NULL. */
const struct line *find_setting(const struct host_file *file, const char *key);

/* sections.c: finds sections that can be changed without changing anything else. */
#define SECTION_PREFIX "aeshash_"
#define COPY_PREFIX SECTION_PREFIX "copy_of_"

enum purpose { FOR_INIT, FOR_LIST, FOR_DEFAULT_PROVIDER, FOR_AESHASH };

/* Has `key` name a section of aeshash's making, and returns that line. */
const struct line *name_new_section(struct host_file *file, const char *section, const char *key,
                                    enum purpose purpose);

/* The section that `line` names; or a copy, if that serves any other purpose or program too. */
const char *unshared_section(struct host_file *file, const struct line *line, enum purpose purpose);

/* additions.c: the lines that activate aeshash. */
enum { OPTION_ACCELERATE, OPTION_SHA2, OPTION_LEGACY_NAMES, OPTION_COUNT };
extern const char *const option_keys[OPTION_COUNT];

struct wishes {
    const char *values[OPTION_COUNT]; /* NULL leaves a key as the host has it */
};

/* Adds no line that the host has already. Dies, and says why, if aeshash cannot serve the host. */
void add_aeshash(struct host_file *file, const struct wishes *wishes);

/* Names each setting that the host has, and no option has asked for. */
void warn_of_other_settings(const struct host_file *file, const struct wishes *wishes);

/* fips.c: the kernel's own flag. */
bool kernel_is_in_fips_mode(void);

/*
 * Whether this build of OpenSSL, or a line of the file, sets fips=yes. Requires: the file has not
 * been applied to this process.
 */
bool fips_mode_is_asked_for(const struct host_file *file);

/* Dies, and says why, if the host is in FIPS mode. */
void refuse_fips_host(const struct host_file *file);

/* Whether applying the file has left this process in FIPS mode. If not, names the line to blame. */
bool fips_mode_is_on(const struct host_file *file);

/*
 * Names each property query that prefers aeshash, since any query can replace the kernel's FIPS
 * mode. Returns false if an earlier release wrote one.
 */
bool queries_are_good(const struct host_file *file);

/* output.c: lines and values, as OpenSSL's parser needs them. */
char *added_lines(const struct host_file *file);
char *escaped_value(const char *value);

/* wrapper.c: the start of a file that includes `path`. Dies if OpenSSL cannot include that. */
char *wrapper_of(const char *path);

/* Whether the text is what wrapper_of() gives for some file, and no more. */
bool is_bare_wrapper(const char *text);

/* Whether an .include line of the text itself would read `path`, if that file existed. */
bool includes(const char *text, const char *path);

/* edits.c: each function names the lines that make it return false. */
bool block_hides_nothing(const struct host_file *whole, const struct host_file *host);

/* Whether the block has no line of the user's. aeshash's settings count only if asked. */
bool block_has_no_edits(const struct host_file *whole, const struct host_file *host,
                        bool settings_count);

/* Whether the lines after the block start a section, and so mean the same without it. */
bool block_ends_its_section(const struct host_file *whole);

/* permissions.c: whether the file is root's, or would be if this process created it. */
bool root_owns(const char *path);

/* If not, names a module and the file or folder to blame. */
bool only_root_can_replace_modules(const struct host_file *file);
void warn_of_unreadable_modules(const struct host_file *file);

/*
 * status.c: prints which providers are active in this process, and who computes what. Warns of
 * settings that make no program faster.
 */
void print_status(void);

/* Returns NULL if programs cannot fetch aeshash's digests. */
const OSSL_PROVIDER *find_aeshash(void);

/* check.c: applies the configuration to this process, and reports. Returns whether all is well. */
bool check_configuration(const struct host_file *file);

/* Likewise, but asks only that the file loads and gives random numbers, with aeshash or without. */
bool programs_can_run(const struct host_file *file);

/* print.c and write.c: the actions. Each dies, and leaves every file as it was, if it fails. */
void print_wrapper(const char *path, const struct wishes *wishes);
void print_block(const char *path, const struct wishes *wishes);
void write_configuration(const char *output, const char *input, const struct wishes *wishes);

/* Returns false if the file lists aeshash, but has no block. */
bool remove_block(const char *path);

#endif

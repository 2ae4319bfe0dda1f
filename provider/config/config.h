/* aeshash-config: adds aeshash to the host's OpenSSL configuration, or checks that it is there. */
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

/* Returns text for the caller to free. */
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

/* Returns its argument, or dies if an allocation gave NULL. */
void *allocated(void *memory);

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
    CONF *conf; /* without the added lines */
    struct line *first;
    struct line *last;
};

struct host_file load_host_file(const char *path);
void free_host_file(struct host_file *file);

static inline bool equal(const char *one, const char *other)
{
    return strcmp(one, other) == 0;
}

/* These skip replaced lines, and return NULL if there is none. A NULL section has no lines. */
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
#define QUERY_KEY "default_properties"

enum { INIT_KEY_COUNT = 2 };
extern const char *const init_keys[INIT_KEY_COUNT]; /* OpenSSL's own, and then Node's */

bool runs_module(const struct line *line, const char *module);

/* The first line that runs the module, from `line` on in its section; or NULL. */
const struct line *find_module(const struct line *line, const char *module);

/* The line of `init` whose section gives the property query that holds in the end, or NULL. */
const struct line *module_with_query(const struct host_file *file, const char *init);

/*
 * If the kernel is in FIPS mode, Red Hat's OpenSSL adds fips=yes at the end of the providers
 * module, and a later query replaces that. Returns whether a query that names aeshash would.
 */
bool undoes_kernel_fips(const struct host_file *file, const char *init);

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

/* Whether the provider shares a section with aeshash, and so loads aeshash's module for its own. */
bool is_displaced(const struct host_file *file, const struct provider *provider);

/* sections.c: finds sections that can be changed without changing anything else. */
enum purpose { FOR_INIT, FOR_LIST, FOR_ALGORITHMS, FOR_DEFAULT_PROVIDER, FOR_AESHASH };

/* Has `key` name a section of aeshash's making. The line goes before `place`, unless it is NULL. */
const struct line *name_new_section(struct host_file *file, const char *section, const char *key,
                                    enum purpose purpose, const struct line *place);

/* Has `line` name a copy of its section, less the key `dropped` if that is not NULL. */
const char *copy_section(struct host_file *file, const struct line *line, const char *dropped);

/* The section that `line` names; or a copy, if that serves any other purpose or program too. */
const char *unshared_section(struct host_file *file, const struct line *line, enum purpose purpose);

/* additions.c: the lines that activate aeshash. */
struct wishes {
    const char *sha2; /* the key's value, or NULL to leave it */
    bool legacy_names;
};

/* Adds no line that the host has already. Notes what it must leave undone. */
void add_aeshash(struct host_file *file, const struct wishes *wishes);

/* output.c: prints the added lines, after an .include of the file `included` unless that is NULL.
 */
void print_additions(const struct host_file *file, const char *included);

/* check.c: applies the configuration to this process, and reports. Returns whether all is well. */
bool check_configuration(const struct host_file *file);

#endif

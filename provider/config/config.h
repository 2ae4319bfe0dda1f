/* aeshash-config: adds aeshash to the host's OpenSSL configuration, or checks that it is there. */
#ifndef AESHASH_CONFIG_H
#define AESHASH_CONFIG_H

#include <openssl/conf.h>
#include <stdbool.h>

enum { EXIT_USAGE = 2 };

/* The build folder's command names the built module, and the installed one the installed module. */
extern const char module_path[];

/* messages.c: each writes one line to standard error. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* Empties OpenSSL's error queue, and returns its first error's text until the next call. */
const char *take_openssl_error(void);

/* Returns its argument, or dies if an allocation gave NULL. */
void *allocated(void *memory);

/* host_file.c: a configuration, read as OpenSSL reads it. */
CONF *load_host_file(const char *path);

/* NULL past the section's end, and for a section that is NULL or missing. */
const CONF_VALUE *line_of(const CONF *conf, const char *section, int index);

/* NULL if the section lacks the key. NCONF_get_string would go on to the default section. */
const char *value_in(const CONF *conf, const char *section, const char *key);

/* The section that `init` gives one of OpenSSL's configuration modules, or NULL. */
const char *module_section(const CONF *conf, const char *init, const char *module);

/* Keys such as "1.activate" have a prefix that OpenSSL ignores. */
const char *without_prefix(const char *key);

struct listed_provider {
    const char *name;
    const char *section;
    bool activated;
};

/* Gives the provider at `index` in the section `list`. Returns false past the end. */
bool listed_provider(const CONF *conf, const char *list, int index, struct listed_provider *out);

/* additions.c: the lines that activate aeshash. */
struct wishes {
    const char *sha2; /* the key's value, or NULL to leave it */
    bool legacy_names;
};

struct addition {
    const char *section;
    const char *key;
    char *value;
};

enum { MAX_ADDITIONS = 24 }; /* at most 11 for OpenSSL's programs, and as many for Node */

struct additions {
    const CONF *host;
    int count;
    struct addition lines[MAX_ADDITIONS];
};

/* Leaves out each line that the host has already. Notes what it must leave undone. */
void plan_additions(struct additions *additions, const CONF *host, const struct wishes *wishes);
void free_additions(struct additions *additions);

/* output.c: prints the additions, after an .include of the file `included` unless that is NULL. */
void print_additions(const struct additions *additions, const char *included);

/* check.c: applies the configuration to this process, and reports. Returns whether all is well. */
bool check_configuration(const CONF *conf);

#endif

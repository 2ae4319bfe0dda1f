#include "sum/algorithm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sum/console.h"

enum { COREUTILS_TAGS = 4 };

/* Other tools' names: first those of coreutils, which are also written, then shasum's and BSD's. */
static const struct {
    const char *tag, *name;
    size_t digits;
} tags[] = {
    {"SHA256", "SHA2-256", 64},         {"SHA512", "SHA2-512", 128},
    {"SHA224", "SHA2-224", 56},         {"SHA384", "SHA2-384", 96},
    {"SHA512/224", "SHA2-512/224", 56}, {"SHA512/256", "SHA2-512/256", 64},
    {"SHA512t224", "SHA2-512/224", 56}, {"SHA512t256", "SHA2-512/256", 64},
};

static const char *library_name(const char *name)
{
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++) {
        if (strcmp(name, tags[i].tag) == 0) {
            return tags[i].name;
        }
    }
    return name;
}

static const char *tag_for_name(const char *name)
{
    for (int i = 0; i < COREUTILS_TAGS; i++) {
        if (strcmp(name, tags[i].name) == 0) {
            return tags[i].tag;
        }
    }
    return name;
}

static _Noreturn void refuse_environment(void)
{
    const char *value = getenv("AESHASH_CPU_DISABLE");
    int printable = 0;

    while (value && value[printable] >= ' ' && value[printable] <= '~') {
        printable++;
    }
    die(NULL, "%s: \"%.*s\"", aeshash_error_text(AESHASH_ERROR_ENVIRONMENT), printable,
        value ? value : "");
}

const aeshash_algorithm *find_algorithm(const char *name)
{
    const aeshash_algorithm *algorithm = NULL;
    const int error = aeshash_find(library_name(name), &algorithm);

    if (error == AESHASH_ERROR_ENVIRONMENT) {
        refuse_environment();
    }
    if (error && error != AESHASH_ERROR_UNKNOWN_ALGORITHM) {
        die(name, "%s", aeshash_error_text(error));
    }
    return algorithm;
}

const aeshash_algorithm *default_algorithm(void)
{
    return find_algorithm("SHA256");
}

const aeshash_algorithm *sha2_with_digits(size_t digits)
{
    for (int i = 0; i < COREUTILS_TAGS; i++) {
        if (tags[i].digits == digits) {
            return find_algorithm(tags[i].name);
        }
    }
    return NULL;
}

const char *tag_of(const aeshash_algorithm *algorithm)
{
    return tag_for_name(aeshash_name(algorithm));
}

bool is_plain_sha2(const aeshash_algorithm *algorithm)
{
    return strncmp(aeshash_name(algorithm), "SHA2-", strlen("SHA2-")) == 0;
}

static void warn_of_backends(const aeshash_algorithm *algorithm)
{
    for (size_t i = 0; aeshash_failed_backend(algorithm, i); i++) {
        complain(tag_of(algorithm), "the back end %s failed its self-check, and is not used",
                 aeshash_failed_backend(algorithm, i));
    }
}

void warn_of_algorithm(const aeshash_algorithm *algorithm)
{
    static const aeshash_algorithm *met[MAX_ALGORITHMS];
    size_t i = 0;

    while (met[i] && met[i] != algorithm) {
        i++;
    }
    if (met[i]) {
        return;
    }
    met[i] = algorithm;
    warn_of_backends(algorithm);

    const aeshash_standing standing = aeshash_standing_of(algorithm);
    if (standing == AESHASH_RESEARCH || standing == AESHASH_BROKEN) {
        complain(NULL, "WARNING: %s has the standing '%s'; do not rely on it against tampering",
                 tag_of(algorithm), aeshash_standing_name(standing));
    }
}

static void print_row(const char *name, const char *standing, const char *backend)
{
    char row[128];

    snprintf(row, sizeof row, "%-24s%-14s%s\n", name, standing, backend);
    print_text(row);
}

static const char *backend_of(const char *name)
{
    const aeshash_algorithm *algorithm;

    if (aeshash_find(name, &algorithm) == AESHASH_ERROR_SELF_CHECK) {
        return "none";
    }
    algorithm = find_algorithm(name);
    warn_of_backends(algorithm);
    return aeshash_backend(algorithm);
}

void list_algorithms(void)
{
    const char *name;
    aeshash_standing standing;

    backend_of("sha256"); /* A bad environment ends the run here, before any output. */
    print_row("Digest", "Standing", "Back end");
    for (aeshash_standing wanted = AESHASH_STANDARD; wanted <= AESHASH_BROKEN; wanted++) {
        for (size_t i = 0; aeshash_list(i, &name, &standing) == AESHASH_OK; i++) {
            if (standing == wanted) {
                print_row(tag_for_name(name), aeshash_standing_name(standing), backend_of(name));
            }
        }
    }
}

#include "sum/format/format.h"

enum { COREUTILS_TAGS = 4 };

/* Other tools' names: first those of coreutils, which are also written, then shasum's and BSD's. */
static const struct {
    const char *tag, *name;
    size_t size;
} tags[] = {
    {"SHA256", "SHA2-256", 32},         {"SHA512", "SHA2-512", 64},
    {"SHA224", "SHA2-224", 28},         {"SHA384", "SHA2-384", 48},
    {"SHA512/224", "SHA2-512/224", 28}, {"SHA512/256", "SHA2-512/256", 32},
    {"SHA512t224", "SHA2-512/224", 28}, {"SHA512t256", "SHA2-512/256", 32},
};

static const char *tag_for_name(const char *name)
{
    for (int i = 0; i < COREUTILS_TAGS; i++) {
        if (strcmp(name, tags[i].name) == 0) {
            return tags[i].tag;
        }
    }
    return name;
}

const aeshash_algorithm *find_algorithm(const char *name)
{
    const aeshash_algorithm *algorithm = NULL;

    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++) {
        name = strcmp(name, tags[i].tag) == 0 ? tags[i].name : name;
    }

    const int error = aeshash_find(name, &algorithm);
    if (error && error != AESHASH_ERROR_UNKNOWN_ALGORITHM) {
        die(error == AESHASH_ERROR_ENVIRONMENT ? NULL : name, "%s", aeshash_error_text(error));
    }
    return algorithm;
}

const aeshash_algorithm *sha2_with_size(size_t size)
{
    static const aeshash_algorithm *found[COREUTILS_TAGS]; /* Every untagged line asks. */

    for (int i = 0; i < COREUTILS_TAGS; i++) {
        if (tags[i].size == size) {
            found[i] = found[i] ? found[i] : find_algorithm(tags[i].name);
            return found[i];
        }
    }
    return NULL;
}

const aeshash_algorithm *s3_with_size(size_t size)
{
    return size == 32 || size == 64 ? find_algorithm(size == 32 ? "S3-SHA256" : "S3-SHA512") : NULL;
}

bool is_s3(const aeshash_algorithm *algorithm)
{
    return aeshash_parts_inner(algorithm) && algorithm == s3_with_size(aeshash_size(algorithm));
}

const char *tag_of(const aeshash_algorithm *algorithm)
{
    return tag_for_name(aeshash_name(algorithm));
}

bool goes_untagged(const aeshash_algorithm *algorithm)
{
    return aeshash_is_sha2(algorithm) ||
           (aeshash_parts_inner(algorithm) && algorithm == find_algorithm("DROPBOX-SHA256"));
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
    const aeshash_standing standing = aeshash_standing_of(algorithm);

    warn_of_backends(algorithm);
    if (standing != AESHASH_STANDARD && standing != AESHASH_RECOMMENDED) {
        complain(NULL, "WARNING: %s has the standing '%s'; do not rely on it against tampering",
                 tag_of(algorithm), aeshash_standing_name(standing));
    }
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
    struct string table = {0};
    const char *name;
    aeshash_standing standing;

    append_format(&table, "%-24s%-14s%s\n", "Algorithm", "Standing", "Back end");
    for (aeshash_standing wanted = AESHASH_STANDARD; wanted <= AESHASH_BROKEN; wanted++) {
        for (size_t i = 0; aeshash_list(i, &name, &standing) == AESHASH_OK; i++) {
            if (standing == wanted) {
                append_format(&table, "%-24s%-14s%s\n", tag_for_name(name),
                              aeshash_standing_name(standing), backend_of(name));
            }
        }
    }
    print_text(table.bytes);
    free(table.bytes);
}

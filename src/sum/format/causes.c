#include "sum/format/format.h"

static const char backslash_cause[] =
    "a backslash parts folders only on Windows; try slashes in the list";
static const char percent_cause[] =
    "the name may be percent-encoded, as in a URL or a BagIt manifest; "
    "a list must hold the name itself";

static bool has_percent_escape(const char *name)
{
    while ((name = strchr(name, '%')) && strspn(++name, HEX_DIGITS) < 2) {
    }
    return name != NULL;
}

/* In UTF-8, these bytes start the accented Latin letters, and the accents that stand alone. */
static bool has_accent(const char *name)
{
    return strpbrk(name, "\xc3\xc4\xc5\xc6\xc7\xc8\xcc\xcd") || strstr(name, "\xe1\xba") ||
           strstr(name, "\xe1\xbb");
}

const char *why_missing(const char *name)
{
    const char *last = *name ? name + strlen(name) - 1 : name;

    return *last == '\n'        ? "the name ends in a newline; was the list written with --zero?"
           : strchr(name, '\r') ? lone_return
           : strchr(name, '\\') ? backslash_cause
           : has_percent_escape(name)      ? percent_cause
           : *last == ' ' || *last == '\t' ? "the name ends in a blank"
           : has_accent(name) ? "macOS stores accents decomposed, so the bytes may differ"
                              : NULL;
}

bool is_foreign_spelling(const char *cause)
{
    return cause == backslash_cause || cause == percent_cause;
}

const char *why_mismatched(enum doubt doubt)
{
    static const char *const causes[] = {
        [DOUBT_PART_SIZE] = "either the file differs, or the part size is another than those "
                            "tried; give the uploader's with --part-size",
        [DOUBT_PARTS] = "a value without -N is read as plain SHA-2; if it is from S3 and was "
                        "uploaded in parts, give -a s3-sha256 or -a s3-sha512",
        [DOUBT_FSVERITY] = "a line that starts with sha256: or sha512: is read as fs-verity; for "
                           "plain SHA-2, remove that prefix",
    };

    return causes[doubt];
}

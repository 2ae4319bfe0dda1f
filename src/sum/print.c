#include "sum/print.h"

#include "sum/console.h"
#include "sum/line.h"

static void put_name(const char *name, bool escaped)
{
    for (; *name; name++) {
        const char *special = escaped ? strchr(ESCAPED_BYTES, *name) : NULL;

        if (special) {
            line_put('\\');
            line_put(ESCAPE_LETTERS[special - ESCAPED_BYTES]);
        } else {
            line_put(*name);
        }
    }
}

static void put_hex(const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";

    for (size_t i = 0; i < size; i++) {
        line_put(digits[bytes[i] >> 4]);
        line_put(digits[bytes[i] & 0xf]);
    }
}

void print_digest(const struct job *job, const struct line_style *style)
{
    const struct algorithm *digest = job->algorithm->plan.algorithm;
    const bool escaped = !style->zero && strpbrk(job->name, ESCAPED_BYTES);

    line_begin();
    line_put_text(escaped ? "\\" : "");
    if (style->tagged) {
        line_put_text(tag_of(digest));
        line_put_text(" (");
        put_name(job->name, escaped);
        line_put_text(") = ");
        put_hex(job->digest, digest->size);
    } else {
        put_hex(job->digest, digest->size);
        line_put_text(style->binary ? " *" : "  ");
        put_name(job->name, escaped);
    }
    line_end(style->zero ? '\0' : '\n');
}

void print_verdict(const char *name, const char *verdict)
{
    const bool escaped = strchr(name, '\n'); /* only then, in coreutils 9.1 */

    line_begin();
    line_put_text(escaped ? "\\" : "");
    put_name(name, escaped);
    line_put_text(": ");
    line_put_text(verdict);
    line_end('\n');
}

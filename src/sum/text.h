/* Strings and arrays that grow. The command exits if there is no memory for them. */
#ifndef AESHASH_SUM_TEXT_H
#define AESHASH_SUM_TEXT_H

#include <stdlib.h>
#include <string.h>

#include "sum/console.h"

static inline void *or_die(void *allocated)
{
    if (!allocated) {
        die(NULL, "out of memory");
    }
    return allocated;
}

/* It starts as all zeros. After any append, `bytes` holds `length` bytes and then a zero. */
struct text {
    char *bytes;
    size_t length, room;
};

static inline void append_bytes(struct text *text, const char *bytes, size_t length)
{
    if (text->length + length >= text->room) {
        text->room = 2 * (text->length + length) + 64;
        text->bytes = or_die(realloc(text->bytes, text->room));
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static inline void append(struct text *text, const char *string)
{
    append_bytes(text, string, strlen(string));
}

/* Keeps only the first bytes. Requires: there are that many. */
static inline void cut(struct text *text, size_t length)
{
    text->length = length;
    append(text, "");
}

/* Makes room in an array for one more item than `count`. It doubles at each power of two. */
static inline void *grown(void *items, size_t count, size_t item_size)
{
    return count & (count - 1) ? items : or_die(realloc(items, (2 * count + 1) * item_size));
}

#endif

/* Builds strings in a buffer of fixed size. */
#ifndef AESHASH_CORE_TEXT_H
#define AESHASH_CORE_TEXT_H

#include <stddef.h>

/* What does not fit is counted but not written, so a first pass with no room measures. */
struct text {
    char *bytes;
    size_t room;
    size_t length;
};

static inline void text_put(struct text *text, char character)
{
    if (text->length + 1 < text->room) {
        text->bytes[text->length] = character;
        text->bytes[text->length + 1] = '\0';
    }
    text->length++;
}

/* Appends the strings of a list that ends in NULL. */
static inline void text_add_all(struct text *text, const char *const strings[])
{
    for (; *strings; strings++) {
        for (const char *next = *strings; *next; next++) {
            text_put(text, *next);
        }
    }
}

#define text_add(text, ...) text_add_all(text, (const char *const[]){__VA_ARGS__, NULL})

#endif

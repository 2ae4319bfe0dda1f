/* Builds strings in a buffer of fixed size, and compares names. */
#ifndef AESHASH_CORE_TEXT_H
#define AESHASH_CORE_TEXT_H

#include <stdbool.h>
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

/* In ASCII, whatever the host's locale: in Turkish, I is not the capital of i. */
static inline int text_lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

/* Whether the `length` characters at `word` are `name`, in any letter case. */
static inline bool text_spells(const char *word, size_t length, const char *name)
{
    size_t same = 0;

    while (same < length && text_lower_case(word[same]) == text_lower_case(name[same])) {
        same++;
    }
    return same == length && name[same] == '\0';
}

#endif

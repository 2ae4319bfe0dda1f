/* Builds strings in a buffer of fixed size, and matches a user's words with names. */
#ifndef AESHASH_TEXT_H
#define AESHASH_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TEXT_SPACES " \t\r\n"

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

static inline int text_upper_case(char character)
{
    return character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character;
}

/* Whether the `length` characters at `word` are `name`, in any letter case. */
static inline bool text_spells(const char *word, size_t length, const char *name)
{
    size_t same = 0;

    while (same < length && (word[same] == name[same] ||
                             text_lower_case(word[same]) == text_lower_case(name[same]))) {
        same++;
    }
    return same == length && name[same] == '\0';
}

/* Likewise for any name of a list that is split by colons, or is NULL. */
static inline bool text_is_listed(const char *word, size_t length, const char *list)
{
    for (size_t size; list && *list; list += size + (list[size] == ':')) {
        size_t same = 0;

        size = strcspn(list, ":");
        while (size == length && same < size &&
               text_lower_case(word[same]) == text_lower_case(list[same])) {
            same++;
        }
        if (size == length && same == size) {
            return true;
        }
    }
    return false;
}

/* A word that a setting takes. A list of them ends in a NULL name. */
struct choice {
    const char *name;
    uint32_t value;
};

static inline void text_complain(struct text *problem, const char *setting, const char *word,
                                 size_t length, const struct choice *choices)
{
    enum { LONGEST_QUOTE = 64 };

    text_add(problem, problem->length > 0 ? "; " : "", setting, " has the bad value \"");
    for (size_t i = 0; i < length && i < LONGEST_QUOTE; i++) {
        text_put(problem, (char)(word[i] >= ' ' && word[i] <= '~' ? word[i] : '?'));
    }
    text_add(problem, length > LONGEST_QUOTE ? "..." : "", "\" (valid values: ");
    for (const struct choice *choice = choices; choice->name; choice++) {
        text_add(problem, choice->name, choice[1].name ? ", " : ")");
    }
}

/* Adds the word's value to `*value`, or complains and returns false. */
static inline bool text_choose(uint32_t *value, struct text *problem, const char *setting,
                               const char *word, size_t length, const struct choice *choices)
{
    for (const struct choice *choice = choices; choice->name; choice++) {
        if (text_spells(word, length, choice->name)) {
            *value |= choice->value;
            return true;
        }
    }
    text_complain(problem, setting, word, length, choices);
    return false;
}

#endif

#include "core/settings.h"

#include <string.h>

#include "core/text.h"

struct choice {
    const char *name;
    uint32_t value;
};

/* A feature that this architecture lacks is never detected, so disabling it does nothing. */
static const struct choice features[] = {
    {"all", CPU_ALL_INSTRUCTIONS},
    {"aes", CPU_AES},
    {"aesni", CPU_AES},
    {"pclmul", CPU_CLMUL},
    {"pmull", CPU_CLMUL},
    {"shani", CPU_SHA256},
    {"sha2", CPU_SHA256},
    {"ssse3", CPU_SSSE3},
    {"avx", CPU_AVX},
    {"avx2", CPU_AVX2},
    {"avx512", CPU_AVX512},
    {"vaes", CPU_VAES},
    {"gfni", CPU_GFNI},
    {"neon", CPU_NEON},
    {"sha512", CPU_SHA512},
    {NULL, 0},
};

static const struct choice offers[] = {
    {"yes", OFFER_SHA2},     {"true", OFFER_SHA2},
    {"on", OFFER_SHA2},      {"1", OFFER_SHA2},
    {"all", OFFER_ALL_SHA2}, {"no", OFFER_OWN},
    {"false", OFFER_OWN},    {"off", OFFER_OWN},
    {"0", OFFER_OWN},        {NULL, 0},
};

static const struct choice booleans[] = {
    {"yes", true},    {"true", true}, {"on", true}, {"1", true}, {"no", false},
    {"false", false}, {"off", false}, {"0", false}, {NULL, 0},
};

#define SPACES " \t\r\n"
#define SEPARATORS "," SPACES

static void complain(struct text *problem, const char *setting, const char *word, size_t length,
                     const struct choice *choices)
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
static bool choose(uint32_t *value, struct text *problem, const char *setting, const char *word,
                   size_t length, const struct choice *choices)
{
    for (const struct choice *choice = choices; choice->name; choice++) {
        if (text_spells(word, length, choice->name)) {
            *value |= choice->value;
            return true;
        }
    }
    complain(problem, setting, word, length, choices);
    return false;
}

static cpu_features parse_features(struct text *problem, const char *setting, const char *list)
{
    cpu_features named = 0;

    while (list && *(list += strspn(list, SEPARATORS))) {
        const size_t length = strcspn(list, SEPARATORS);
        if (!choose(&named, problem, setting, list, length, features)) {
            break;
        }
        list += length;
    }
    return named;
}

/* An unset word is 0. */
static uint32_t parse_word(struct text *problem, const char *setting, const char *word,
                           const struct choice *choices)
{
    uint32_t value = 0;

    if (word) {
        word += strspn(word, SPACES);
        size_t length = strlen(word);
        while (length > 0 && strchr(SPACES, word[length - 1])) {
            length--;
        }
        choose(&value, problem, setting, word, length, choices);
    }
    return value;
}

void settings_parse(struct settings *settings, const struct raw_settings *raw)
{
    struct text problem = {settings->problem, sizeof settings->problem, 0};

    settings->problem[0] = '\0';
    settings->disabled = parse_features(&problem, CPU_DISABLE_VARIABLE, raw->cpu_disable_variable);
    settings->disabled |= parse_features(&problem, CPU_DISABLE_KEY, raw->cpu_disable);
    const uint32_t offer = parse_word(&problem, SHA2_KEY, raw->sha2, offers);
    const bool legacy_names = parse_word(&problem, LEGACY_NAMES_KEY, raw->legacy_names, booleans);
    settings->legacy_names = problem.length == 0 && legacy_names;
    settings->offer = problem.length == 0 ? (enum offer)offer : OFFER_OWN;
}

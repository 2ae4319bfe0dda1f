#include "settings.h"

#include "embed.h"

/* clang-format off */
#define YES(value) {"yes", value}, {"true", value}, {"on", value}, {"1", value}
#define NO(value) {"no", value}, {"false", value}, {"off", value}, {"0", value}

static const struct choice booleans[] = {YES(true), NO(false), {NULL, 0}};
static const struct choice sha2_values[] = {YES(SHA2_YES), {"all", SHA2_ALL}, NO(SHA2_NO), {NULL, 0}};
static const struct choice accelerations[] = {
    YES(ACCELERATE_ALL), {"pbkdf2", ACCELERATE_PBKDF2}, NO(ACCELERATE_NOTHING), {NULL, 0}};
/* clang-format on */

/* Returns 0 if the word is unset. */
static uint32_t parse_word(struct text *problem, const char *setting, const char *word,
                           const struct choice *choices)
{
    uint32_t value = 0;

    if (word) {
        word += strspn(word, TEXT_SPACES);
        size_t length = strlen(word);
        while (length > 0 && strchr(TEXT_SPACES, word[length - 1])) {
            length--;
        }
        text_choose(&value, problem, setting, word, length, choices);
    }
    return value;
}

void settings_parse(struct settings *settings, const struct raw_settings *raw)
{
    struct text problem = {settings->problem, sizeof settings->problem, 0};

    settings->problem[0] = '\0';
    settings->disabled =
        embed_parse_features(&problem, CPU_DISABLE_VARIABLE, raw->cpu_disable_variable);
    settings->disabled |= embed_parse_features(&problem, CPU_DISABLE_KEY, raw->cpu_disable);
    const uint32_t sha2 = parse_word(&problem, SHA2_KEY, raw->sha2, sha2_values);
    const bool legacy_names = parse_word(&problem, LEGACY_NAMES_KEY, raw->legacy_names, booleans);
    const uint32_t accelerate =
        parse_word(&problem, ACCELERATE_KEY, raw->accelerate, accelerations);
    const bool good = problem.length == 0;

    settings->sha2 = good ? (enum sha2_setting)sha2 : SHA2_UNSET;
    settings->accelerate = good ? (enum acceleration)accelerate : ACCELERATE_NOTHING;
    settings->legacy_names = good && legacy_names;
}

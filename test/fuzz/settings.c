/*
 * The settings' parser against a second one, made of libc's string functions. An input is a byte
 * that says which of the five settings are set, then their texts, split at zero bytes.
 */
#include <strings.h>

#include "fuzz/target.h"
#include "settings.h"
#include "support/core.h"

#define SPACES " \t\r\n"

enum { VARIABLE, KEY, SHA2, LEGACY_NAMES, ACCELERATE, SETTINGS };

static char *take_text(struct input *input)
{
    char *text = strndup((const char *)input->next, input->left);

    assert_non_null(text);
    while (take_byte(input) != 0) {
    }
    return text;
}

static bool is_one_of(const char *word, const char *const names[])
{
    while (*names && strcasecmp(word, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

/* What each name means alone is provider/settings.c's to test. Overwrites the list. */
static bool model_features(char *list, cpu_features *disabled)
{
    for (char *word = strtok(list, "," SPACES); word; word = strtok(NULL, "," SPACES)) {
        struct settings alone;

        if (!IS_ONE_OF(word, "all", "aes", "aesni", "pclmul", "pmull", "shani", "sha2", "ssse3",
                       "avx", "avx2", "avx512", "vaes", "gfni", "neon", "sha512")) {
            return false;
        }
        settings_parse(&alone, &(struct raw_settings){.cpu_disable = word});
        assert_int_not_equal(alone.disabled, 0);
        *disabled |= alone.disabled;
    }
    return true;
}

enum answer { UNSET, NO, YES, THIRD };

/* `third` is the setting's word besides the booleans, or NULL. */
static bool model_word(char *text, const char *third, enum answer *answer)
{
    const char *word = strtok(text, SPACES);

    if (!word || strtok(NULL, SPACES)) {
        return false;
    }
    *answer = IS_ONE_OF(word, third) ? THIRD : IS_ONE_OF(word, "yes", "true", "on", "1") ? YES : NO;
    return *answer != NO || IS_ONE_OF(word, "no", "false", "off", "0");
}

/* The text goes to terminals and logs, so it is printable, and whole. */
static void check_problem(const struct settings *settings, const bool good[SETTINGS])
{
    static const char *const complaints[] = {
        CPU_DISABLE_VARIABLE " has the bad value", CPU_DISABLE_KEY " has the bad value",
        SHA2_KEY " has the bad value", LEGACY_NAMES_KEY " has the bad value",
        ACCELERATE_KEY " has the bad value"};
    const size_t length = strnlen(settings->problem, sizeof settings->problem);

    assert_true(length > 0 && length < sizeof settings->problem - 1);
    assert_int_equal(settings->problem[length - 1], ')');
    for (size_t i = 0; i < length; i++) {
        assert_in_range(settings->problem[i], ' ', '~');
    }
    for (int i = 0; i < SETTINGS; i++) {
        assert_true(good[i] || strstr(settings->problem, complaints[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, size};
    const size_t set = take_byte(&input);
    char *text[SETTINGS];
    struct settings settings;
    cpu_features disabled = 0;
    enum answer sha2 = UNSET, legacy_names = UNSET, accelerate = UNSET;

    for (int i = 0; i < SETTINGS; i++) {
        text[i] = set >> i & 1 ? take_text(&input) : NULL;
    }
    memset(&settings, 0xa5, sizeof settings);
    settings_parse(&settings, &(struct raw_settings){text[VARIABLE], text[KEY], text[SHA2],
                                                     text[LEGACY_NAMES], text[ACCELERATE]});

    const bool good[SETTINGS] = {
        !text[VARIABLE] || model_features(text[VARIABLE], &disabled),
        !text[KEY] || model_features(text[KEY], &disabled),
        !text[SHA2] || model_word(text[SHA2], "all", &sha2),
        !text[LEGACY_NAMES] || model_word(text[LEGACY_NAMES], NULL, &legacy_names),
        !text[ACCELERATE] || model_word(text[ACCELERATE], "pbkdf2", &accelerate),
    };

    for (int i = 0; i < SETTINGS; i++) {
        free(text[i]);
    }
    if (good[VARIABLE] && good[KEY] && good[SHA2] && good[LEGACY_NAMES] && good[ACCELERATE]) {
        assert_string_equal(settings.problem, "");
        assert_int_equal(settings.disabled, disabled);
        assert_int_equal(settings.sha2, ((int[]){SHA2_UNSET, SHA2_NO, SHA2_YES, SHA2_ALL})[sha2]);
        assert_int_equal(settings.legacy_names, legacy_names == YES);
        assert_int_equal(settings.accelerate == ACCELERATE_ALL, accelerate == YES);
        assert_int_equal(settings.accelerate == ACCELERATE_PBKDF2, accelerate == THIRD);
    } else {
        check_problem(&settings, good);
        assert_false(settings.sha2 || settings.legacy_names || settings.accelerate);
    }
    return 0;
}

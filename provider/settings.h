/* The meaning of the configuration keys and the environment variable. */
#ifndef AESHASH_PROVIDER_SETTINGS_H
#define AESHASH_PROVIDER_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#define ACCELERATE_KEY "accelerate"
#define CPU_DISABLE_KEY "cpu_disable"
#define SHA2_KEY "sha2"
#define LEGACY_NAMES_KEY "legacy_names"

/* With the last key, the provider's build info ends in this, and then how it went. */
#define LEGACY_NAMES_REPORT "legacy names: "

/* The provider's parameter that lists the drop-ins that are offered although they do not gain. */
#define PARAM_FORCED_DIGESTS "forced-digests"

/* The settings as the user wrote them; NULL where unset. */
struct raw_settings {
    const char *cpu_disable_variable;
    const char *cpu_disable;
    const char *sha2;
    const char *legacy_names;
    const char *accelerate;
};

/* The values of the keys `sha2` and `accelerate`. Each of the latter adds to the one before it. */
enum sha2_setting { SHA2_UNSET, SHA2_NO, SHA2_YES, SHA2_ALL };
enum acceleration { ACCELERATE_NOTHING, ACCELERATE_PBKDF2, ACCELERATE_ALL };

/* If there is a problem, the settings ask for nothing beyond aeshash's own algorithms. */
struct settings {
    uint32_t disabled;
    enum sha2_setting sha2;
    enum acceleration accelerate;
    bool legacy_names;
    char problem[1024]; /* empty, or what is wrong with each bad setting */
};

void settings_parse(struct settings *settings, const struct raw_settings *raw);

#endif

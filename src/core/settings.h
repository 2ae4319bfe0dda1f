/* The meaning of the configuration keys and the environment variable. */
#ifndef AESHASH_CORE_SETTINGS_H
#define AESHASH_CORE_SETTINGS_H

#include <stdbool.h>

#include "mode/algorithm.h"

#define CPU_DISABLE_VARIABLE "AESHASH_CPU_DISABLE"
#define CPU_DISABLE_KEY "cpu_disable"
#define SHA2_KEY "sha2"
#define LEGACY_NAMES_KEY "legacy_names"

/* The first two keys may be in any letter case. Asking OpenSSL for all of this one's is slow. */
#define LEGACY_NAMES_SPELLINGS LEGACY_NAMES_KEY, "LEGACY_NAMES", "Legacy_Names", "Legacy_names"

/* With that key, the provider's build info ends in this, and then how it went. */
#define LEGACY_NAMES_REPORT "legacy names: "

/* As the user wrote them; NULL where unset. */
struct raw_settings {
    const char *cpu_disable_variable;
    const char *cpu_disable;
    const char *sha2;
    const char *legacy_names;
};

struct settings {
    cpu_features disabled;
    enum offer offer;   /* OFFER_OWN if there is a problem */
    bool legacy_names;  /* false if there is a problem */
    char problem[1024]; /* empty, or what is wrong with each bad setting */
};

void settings_parse(struct settings *settings, const struct raw_settings *raw);

#endif

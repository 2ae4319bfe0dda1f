/* The meaning of the configuration keys and the environment variable. */
#ifndef AESHASH_PROVIDER_SETTINGS_H
#define AESHASH_PROVIDER_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#define CPU_DISABLE_KEY "cpu_disable"
#define SHA2_KEY "sha2"
#define LEGACY_NAMES_KEY "legacy_names"

/*
 * The first two keys may be in any letter case. This one is long, and asking OpenSSL for each of
 * its spellings would be slow.
 */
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

/* The values of the key `sha2`. Each offers all that the one before it does. */
enum offer { OFFER_OWN, OFFER_SHA2, OFFER_ALL_SHA2 };

struct settings {
    uint32_t disabled;
    enum offer offer;   /* OFFER_OWN if there is a problem */
    bool legacy_names;  /* false if there is a problem */
    char problem[1024]; /* empty, or what is wrong with each bad setting */
};

void settings_parse(struct settings *settings, const struct raw_settings *raw);

/* The least value that offers an algorithm. Above OFFER_OWN, it is a drop-in for OpenSSL's. */
enum offer first_offer_of(int index);

#endif

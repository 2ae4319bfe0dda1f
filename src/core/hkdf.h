/* What aeshash_hkdf() shares with the self-check. */
#ifndef AESHASH_CORE_HKDF_H
#define AESHASH_CORE_HKDF_H

#include "mode/algorithm.h"

struct hkdf_inputs {
    const uint8_t *secret, *salt, *info;
    size_t secret_size, salt_size, info_size;
    bool extracts; /* Otherwise the secret is already the pseudorandom key, and there is no salt. */
};

/* Requires: aeshash_hkdf() would accept the arguments. The caller must then wipe the stack. */
void hkdf_derive(const struct plan *plan, const struct hkdf_inputs *inputs, uint8_t *out,
                 size_t size);

#endif

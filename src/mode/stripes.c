#include "mode/stripes.h"

/* The buffer's stale bytes are left out. */
void stripes_save(const struct hash *hash, uint8_t *out)
{
    const struct algorithm *algorithm = hash->plan->algorithm;
    const size_t buffered = (size_t)hash->length & (stripe_size_of(algorithm) - 1);

    memcpy(out, HASH_MEMORY(hash), state_size_of(algorithm) + buffered);
}

size_t stripes_restore(struct hash *hash, uint64_t length, const uint8_t *in)
{
    const size_t size = stripes_memory_size(hash->plan->algorithm);

    (void)length;
    memcpy(HASH_MEMORY(hash), in, size);
    return size;
}

#include "mode/stripes.h"

/* The buffer's stale bytes are left out. */
void stripes_save(const struct hash *hash, uint8_t *out)
{
    const struct digest *digest = hash->plan->digest;
    const size_t buffered = (size_t)hash->length & (stripe_size_of(digest) - 1);

    memcpy(out, HASH_MEMORY(hash), state_size_of(digest) + buffered);
}

size_t stripes_restore(struct hash *hash, uint64_t length, const uint8_t *in)
{
    const size_t size = stripes_memory_size(hash->plan->digest);

    (void)length;
    memcpy(HASH_MEMORY(hash), in, size);
    return size;
}

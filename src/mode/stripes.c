#include "mode/stripes.h"

/* The buffer's stale bytes are left out. */
void stripes_save(const aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = context->plan->algorithm;
    const size_t buffered = (size_t)context->length & (stripe_size_of(algorithm) - 1);

    memcpy(out, MODE_MEMORY(context), state_size_of(algorithm) + buffered);
}

size_t stripes_restore(aeshash_context *context, uint64_t length, const uint8_t *in)
{
    const size_t size = stripes_memory_size(context->plan->algorithm);

    (void)length;
    memcpy(MODE_MEMORY(context), in, size);
    return size;
}

#include "kernel/primitive.h"

#include "kernel/constants.h"

#define PRIMITIVE(id, state, block, ...)                                                           \
    _Static_assert((state) <= MAX_CHAIN_STATE_SIZE && (block) <= MAX_BLOCK_SIZE,                   \
                   #id " exceeds a bound in primitive.h");
#include "kernel/primitives.def"

const struct primitive primitives[PRIMITIVE_COUNT] = {
#define PRIMITIVE(id, state, block, unit, length, output, output_size, one, sixteen)               \
    {PRIMITIVE_##id, OUTPUT_##output,  state, block, unit, length, output_size,                    \
     UINT64_C(one),  UINT64_C(sixteen)},
#include "kernel/primitives.def"
};

/* The rows are in the order that constants.h gives. Returns -1 for a length without one. */
static inline int padding_row(uint64_t length, unsigned block, unsigned field)
{
    if (length % block != 0) {
        return length < block && length >= block - field ? (int)(length - (block - field)) : -1;
    }
    if (length < EXPANDED_PADDING_LIMIT) {
        return (int)(field + length / block);
    }

    const unsigned has_prefix = length / block % 2;
    const uint64_t power = length - has_prefix * block;
    if ((power & (power - 1)) != 0 || power >= EXPANDED_PADDING_LIMIT << EXPANDED_POWERS) {
        return -1;
    }
    const unsigned doublings = (unsigned)__builtin_ctz((unsigned)power / EXPANDED_PADDING_LIMIT);
    return (int)(field + EXPANDED_PADDING_LIMIT / block + 2 * doublings + has_prefix);
}

const void *expanded_padding(const struct primitive *primitive, uint64_t length)
{
    if (primitive->id == PRIMITIVE_SHA256) {
        const int row = padding_row(length, BLOCK_SIZE_SHA256, 8);
        return row < 0 ? NULL : sha256_expanded_padding[row];
    }
    if (primitive->id == PRIMITIVE_SHA512) {
        const int row = padding_row(length, BLOCK_SIZE_SHA512, 16);
        return row < 0 ? NULL : sha512_expanded_padding[row];
    }
    return NULL;
}

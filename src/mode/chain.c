#include "mode/chain.h"

#include "bytes.h"
#include "kernel/constants.h"

static const uint8_t zero_stripe[MAX_STRIPE_SIZE];

size_t chain_length_field_size(const struct digest *chain)
{
    switch (chain->mode) {
    case MODE_FOLDED_SPONGE:
    case MODE_SQUEEZED_SPONGE:
        return 0;
    case MODE_SHA2_MD:
        return chain->stripe_size / 8;
    default:
        return sizeof(uint64_t);
    }
}

/*
 * SHA-2's last block, when it is all padding, depends on the length alone. For the common short
 * lengths its schedule is in a table (Gueron and Krasnov, section 5). Otherwise returns NULL.
 */
static const void *expanded_padding(const struct digest *chain, uint64_t length)
{
    const size_t block = chain->stripe_size;
    const size_t field = chain_length_field_size(chain);
    size_t row;

    if (length < block && length >= block - field) {
        row = (size_t)length - (block - field);
    } else if (length <= EXPANDED_PADDING_LIMIT && (length & (block - 1)) == 0) {
        row = field + whole_stripes(chain, (size_t)length);
    } else {
        return NULL;
    }
    return block == BLOCK_SIZE_SHA2_256 ? (const void *)sha256_expanded_padding[row]
                                        : (const void *)sha512_expanded_padding[row];
}

static void pad(const struct kernel *kernel, const struct digest *chain, uint8_t *state,
                uint8_t *buffer, uint64_t length)
{
    const size_t block = chain->stripe_size;
    const size_t field = chain_length_field_size(chain);
    const size_t used = (size_t)length & (block - 1);

    memset(buffer + used, 0, block - used);
    buffer[used] = PADDING_MARK;
    if (used + field >= block) {
        kernel->compress(state, buffer, 1);
        memset(buffer, 0, block);
    }

    const void *schedule = kernel->compress_expanded ? expanded_padding(chain, length) : NULL;
    if (schedule) {
        kernel->compress_expanded(state, schedule);
        return;
    }
    if (field > 0) {
        store_be64(buffer + block - sizeof length, 8 * length);
    }
    kernel->compress(state, buffer, 1);
}

const uint8_t *chain_output(const struct engine *engine, const struct digest *digest,
                            uint8_t *state, uint8_t *scratch)
{
    compress_fn *compress = engine_kernel(engine, digest)->compress;
    const size_t size = digest->lanes * digest->size;

    switch ((digest->inner ? digest->inner : digest)->mode) {
    case MODE_WIDE_PIPE_MD:
        /* No tree is built on this mode: it would need Hirose's tree kernel here. */
        engine_kernel(engine, digest_finisher(digest))->compress(state, state + size, 2);
        return state;
    case MODE_FOLDED_SPONGE:
        compress(state, zero_stripe, 1);
        for (size_t i = 0; i < size; i++) {
            scratch[i] = state[i] ^ state[size + i] ^ state[2 * size + i];
        }
        return scratch;
    case MODE_SQUEEZED_SPONGE: {
        const size_t rate = digest->stripe_size;
        const uint8_t *outer = state + digest->state_size - rate;
        memcpy(scratch, outer, rate);
        compress(state, zero_stripe, 1);
        memcpy(scratch + rate, outer, rate);
        return scratch;
    }
    default:
        return state;
    }
}

void chain_finish(const struct engine *engine, const struct digest *chain, uint8_t *state,
                  uint8_t *buffer, uint64_t length, uint8_t *out)
{
    pad(engine_kernel(engine, chain), chain, state, buffer, length);
    const uint8_t *digest = chain_output(engine, chain, state, out);

    /* By 16 bytes, as kernels store: one wider load would stall on those stores. */
    for (size_t i = 0; digest != out && i < chain->size; i += 16) {
        memcpy(out + i, digest + i, 16);
    }
}

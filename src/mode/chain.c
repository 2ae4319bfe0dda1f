/* Merkle-Damgard or sponge padding, and the step from the last state to the digest. */
#include "mode/chain.h"

static const uint8_t zero_stripe[MAX_LANES * MAX_BLOCK_SIZE];

INLINE void advance_chain(const struct plan *plan, uint8_t *state, const uint8_t *blocks,
                          size_t size)
{
    ladder_pick(&plan->ladders[SHAPE_STREAM], size, 1)
        ->stream(state, blocks, divide_by_power(size, plan->digest->primitive->block_size));
}

void chain_advance(const struct plan *plan, uint8_t *state, const uint8_t *blocks, size_t size)
{
    advance_chain(plan, state, blocks, size);
}

void chain_absorb(const struct plan *plan, uint8_t *chain, uint64_t length, const uint8_t *input,
                  size_t size)
{
    const struct primitive *primitive = plan->digest->primitive;

    absorb_stripes(advance_chain, plan, primitive->block_size, chain, chain + primitive->state_size,
                   length, input, size);
}

static void pad_chain(const struct plan *plan, uint8_t *state, uint64_t length)
{
    const struct primitive *primitive = plan->digest->primitive;
    const size_t block = primitive->block_size;
    const size_t used = (size_t)length & (block - 1);
    const bool overflows = used + primitive->length_size >= block;
    const struct kernel *kernel = ladder_pick(&plan->ladders[SHAPE_STREAM], block, 1);
    const void *schedule = kernel->expanded ? expanded_padding(primitive, length) : NULL;
    uint8_t *buffer = state + primitive->state_size;

    if (overflows || !schedule) {
        memset(buffer + used, 0, block - used);
        buffer[used] = PADDING_MARK;
    }
    if (overflows) {
        kernel->stream(state, buffer, 1);
        memset(buffer, 0, block);
    }
    if (schedule) {
        kernel->expanded(state, schedule);
        return;
    }
    if (primitive->length_size > 0) {
        store_be64(buffer + block - sizeof length, 8 * length);
    }
    kernel->stream(state, buffer, 1);
}

const uint8_t *chain_output(const struct plan *plan, advance_fn *advance, size_t lanes,
                            uint8_t *state, uint8_t *scratch)
{
    const struct primitive *primitive = plan->digest->primitive;
    const size_t size = lanes * primitive->output_size;
    const size_t rate = lanes * primitive->block_size;

    switch (primitive->output) {
    case OUTPUT_BY_HIROSE:
        /* For one chain only: LANES_FIT() keeps this primitive out of trees. */
        ladder_pick(&plan->finisher, size, 1)->stream(state, state + size, 2);
        return state;
    case OUTPUT_FOLDED:
        advance(plan, state, zero_stripe, rate);
        for (size_t i = 0; i < size; i++) {
            scratch[i] = state[i] ^ state[size + i] ^ state[2 * size + i];
        }
        return scratch;
    case OUTPUT_SQUEEZED: {
        const uint8_t *outer = state + lanes * primitive->state_size - rate;
        memcpy(scratch, outer, rate);
        advance(plan, state, zero_stripe, rate);
        memcpy(scratch + rate, outer, rate);
        return scratch;
    }
    default:
        return state;
    }
}

/* By 16 bytes, as kernels store: one wider load would stall on those stores. */
static void copy_as_stored(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t at = 0;

    for (; at + 16 <= size; at += 16) {
        memcpy(to + at, from + at, 16);
        force_to_memory(to); /* or the compiler makes one call of the loop */
    }
    if (at < size) {
        memcpy(to + at, from + at, size - at);
    }
}

void chain_finish(const struct plan *plan, uint8_t *chain, uint64_t length, uint8_t *out)
{
    const struct digest *digest = plan->digest;

    pad_chain(plan, chain, length);
    if (digest->primitive->output == OUTPUT_STATE) {
        copy_as_stored(out, chain, digest->size);
        return;
    }

    uint8_t scratch[MAX_DIGEST_SIZE];
    copy_as_stored(out, chain_output(plan, chain_advance, 1, chain, scratch), digest->size);
    wipe(scratch, sizeof scratch);
}

static size_t start_chain(struct hash *hash)
{
    const struct digest *digest = hash->plan->digest;

    copy_as_stored(HASH_MEMORY(hash), digest->iv, digest->primitive->state_size);
    return digest->primitive->state_size + digest->primitive->block_size;
}

static void absorb_chain(struct hash *hash, const uint8_t *input, size_t size)
{
    chain_absorb(hash->plan, HASH_MEMORY(hash), hash->length, input, size);
}

static void finish_chain(struct hash *hash, uint8_t *out)
{
    chain_finish(hash->plan, HASH_MEMORY(hash), hash->length, out);
}

const struct mode chain_mode = {
    .shape = SHAPE_STREAM,
    .check_length = 60,
    .memory_size = stripes_memory_size,
    .start = start_chain,
    .absorb = absorb_chain,
    .finish = finish_chain,
    .saved_version = 1,
    .saved_size = stripes_memory_size,
    .save = stripes_save,
    .restore = stripes_restore,
};

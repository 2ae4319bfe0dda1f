/* Merkle-Damgard or sponge padding, and the step from the last state to the digest. */
#include "mode/chain.h"

#include "mode/chunk.h"

static const uint8_t zero_stripe[MAX_LANES * MAX_BLOCK_SIZE];

INLINE void advance_chain(const struct plan *plan, uint8_t *state, const uint8_t *blocks,
                          size_t size)
{
    ladder_pick(&plan->ladders[SHAPE_STREAM], size, 1)
        ->stream(state, blocks, divide_by_power(size, plan->algorithm->primitive->block_size));
}

void chain_advance(const struct plan *plan, uint8_t *state, const uint8_t *blocks, size_t size)
{
    advance_chain(plan, state, blocks, size);
}

INLINE void absorb_blocks(const struct plan *plan, uint8_t *chain, uint64_t length,
                          const uint8_t *input, size_t size)
{
    const struct primitive *primitive = plan->algorithm->primitive;

    absorb_stripes(advance_chain, plan, primitive->block_size, chain, chain + primitive->state_size,
                   length, input, size);
}

void chain_absorb(const struct plan *plan, uint8_t *chain, uint64_t length, const uint8_t *input,
                  size_t size)
{
    absorb_blocks(plan, chain, length, input, size);
}

/* Writes zeros up to `end`, but for these chunks at either end, which may coincide. */
INLINE void fill_chunks(uint8_t *at, const uint8_t *end, chunk first, chunk last)
{
    for (; at + sizeof first < end; at += sizeof first, first = (chunk){0}) {
        store_chunk(at, first);
    }
    store_chunk(at, first | last);
}

INLINE chunk length_field(const struct primitive *primitive, uint64_t length)
{
    return length_chunk(primitive->length_size > 0 ? length : 0);
}

INLINE void pad_chain(const struct plan *plan, const struct primitive *primitive, uint8_t *state,
                      uint64_t length)
{
    const size_t block = primitive->block_size;
    const size_t used = (size_t)length & (block - 1);
    const struct kernel *kernel = ladder_pick(&plan->ladders[SHAPE_STREAM], block, 1);
    uint8_t *const buffer = state + primitive->state_size;
    uint8_t *at = buffer + used - used % sizeof(chunk);
    chunk first = marked_chunk(at, used % sizeof(chunk));

    if (used + primitive->length_size >= block) {
        fill_chunks(at, buffer + block, first, (chunk){0});
        kernel->stream(state, buffer, 1);
        at = buffer;
        first = (chunk){0};
    }

    const void *schedule = kernel->expanded ? expanded_padding(primitive, length) : NULL;
    if (schedule) {
        kernel->expanded(state, schedule);
        return;
    }

    fill_chunks(at, buffer + block, first, length_field(primitive, length));
    kernel->stream(state, buffer, 1);
}

void chain_pad(const struct plan *plan, uint8_t *chain, uint64_t length)
{
    pad_chain(plan, plan->algorithm->primitive, chain, length);
}

/* One chain's rate is a single chunk, which needs no call. */
INLINE void copy_rate(uint8_t *to, const uint8_t *from, size_t rate)
{
    if (rate == sizeof(chunk)) {
        store_chunk(to, load_chunk(from));
    } else {
        memcpy(to, from, rate);
    }
}

INLINE const uint8_t *output_of(const struct plan *plan, advance_fn *advance, size_t lanes,
                                uint8_t *state, uint8_t *scratch)
{
    const struct primitive *primitive = plan->algorithm->primitive;
    const size_t size = lanes * primitive->output_size;
    const size_t rate = lanes * primitive->block_size;

    switch (primitive->output) {
    case OUTPUT_BY_HIROSE:
        /* This serves one chain only, because LANES_FIT() keeps this primitive out of trees. */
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
        copy_rate(scratch, outer, rate);
        advance(plan, state, zero_stripe, rate);
        copy_rate(scratch + rate, outer, rate);
        return scratch;
    }
    default:
        return state;
    }
}

const uint8_t *chain_output(const struct plan *plan, advance_fn *advance, size_t lanes,
                            uint8_t *state, uint8_t *scratch)
{
    return output_of(plan, advance, lanes, state, scratch);
}

/* The registry truncates only digests that are a state, so `out` is large enough as scratch. */
INLINE void write_digest(const struct plan *plan, uint8_t *state, uint8_t *out)
{
    const uint8_t *digest = output_of(plan, advance_chain, 1, state, out);

    if (digest != out) {
        copy_as_stored(out, digest, plan->algorithm->size);
    }
}

void chain_finish(const struct plan *plan, uint8_t *chain, uint64_t length, uint8_t *out)
{
    pad_chain(plan, plan->algorithm->primitive, chain, length);
    write_digest(plan, chain, out);
}

/* A second call of the kernel stores and loads the state, which only a spared schedule repays. */
void chain_hash_blocks(const struct plan *plan, uint8_t *chain, uint8_t *blocks, size_t size,
                       uint8_t *out)
{
    const struct primitive *primitive = plan->algorithm->primitive;
    const size_t block = primitive->block_size;

    copy_as_stored(chain, plan->algorithm->iv, primitive->state_size);
    if (ladder_pick(&plan->ladders[SHAPE_STREAM], block, 1)->expanded) {
        advance_chain(plan, chain, blocks, size);
        chain_pad(plan, chain, size);
    } else {
        fill_chunks(blocks + size, blocks + size + block, marked_chunk(blocks, 0),
                    length_field(primitive, size));
        advance_chain(plan, chain, blocks, size + block);
    }
    write_digest(plan, chain, out);
}

INLINE void absorb_after(const struct plan *plan, const struct primitive *primitive, uint8_t *chain,
                         const struct prefix *prefix, const uint8_t *input, size_t size)
{
    copy_as_stored(chain, prefix->state, primitive->state_size);
    if ((prefix->length & (primitive->block_size - 1)) > 0) {
        copy_as_stored(chain + primitive->state_size, prefix->buffer, primitive->block_size);
    }
    absorb_stripes(advance_chain, plan, primitive->block_size, chain, chain + primitive->state_size,
                   prefix->length, input, size);
}

/* SHA instructions end a short message so soon that having its sizes as constants saves a tenth. */
static void hash_sha256_after(const struct plan *plan, const struct prefix *prefix,
                              const uint8_t *input, size_t size, uint8_t *out)
{
    static const struct primitive sha256 = {.id = PRIMITIVE_SHA256,
                                            .state_size = STATE_SIZE_SHA256,
                                            .block_size = BLOCK_SIZE_SHA256,
                                            .length_size = sizeof(uint64_t)};
    _Alignas(32) uint8_t chain[STATE_SIZE_SHA256 + BLOCK_SIZE_SHA256];

    absorb_after(plan, &sha256, chain, prefix, input, size);
    pad_chain(plan, &sha256, chain, prefix->length + size);
    copy_as_stored(out, chain, STATE_SIZE_SHA256);

    /* The chain is wiped in two parts, because gcc would use a slow string instruction for one. */
    wipe(chain, STATE_SIZE_SHA256);
    wipe(chain + STATE_SIZE_SHA256, BLOCK_SIZE_SHA256);
}

void chain_hash_after(const struct plan *plan, const struct prefix *prefix, const uint8_t *input,
                      size_t size, uint8_t *out)
{
    const struct primitive *primitive = plan->algorithm->primitive;
    _Alignas(32) uint8_t chain[MAX_CHAIN_SIZE];

    if (primitive->id == PRIMITIVE_SHA256 && plan->algorithm->size == STATE_SIZE_SHA256) {
        hash_sha256_after(plan, prefix, input, size, out);
        return;
    }
    absorb_after(plan, primitive, chain, prefix, input, size);
    chain_finish(plan, chain, prefix->length + size, out);
    wipe(chain, primitive->state_size + primitive->block_size);
}

static size_t start_chain(aeshash_context *context)
{
    const struct algorithm *algorithm = context->plan->algorithm;

    memcpy(MODE_MEMORY(context), algorithm->iv, algorithm->primitive->state_size);
    return stripes_memory_size(algorithm);
}

static void absorb_chain(aeshash_context *context, const uint8_t *input, size_t size)
{
    absorb_blocks(context->plan, MODE_MEMORY(context), context->length, input, size);
}

static void finish_chain(aeshash_context *context, uint8_t *out)
{
    chain_finish(context->plan, MODE_MEMORY(context), context->length, out);
}

const struct mode chain_mode = {
    .shape = SHAPE_STREAM,
    .stack = 512,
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

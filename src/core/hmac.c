#include "core/hmac.h"

#include "core/context.h"
#include "core/plan.h"
#include "core/stack.h"
#include "embed.h"

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

_Static_assert((int)MAX_CHAIN_STATE_SIZE <= MAX_BLOCK_SIZE, "a state must fit in `outer_key`");

INLINE void add_pad(uint8_t *restrict out, const uint8_t *restrict block, size_t size, uint8_t pad)
{
    for (size_t i = 0; i < size; i++) {
        out[i] = block[i] ^ pad;
    }
}

/* The sizes are constants here, so that no loop or call holds up the first rounds. */
INLINE void hash_key_blocks(const struct plan *plan, size_t block_size, const uint8_t *key,
                            size_t size, uint8_t *inner, uint8_t *outer)
{
    const struct algorithm *algorithm = plan->algorithm;
    _Alignas(32) uint8_t block[MAX_BLOCK_SIZE], padded[2][MAX_BLOCK_SIZE];

    /* In parts, because gcc would use a slow string instruction for the whole. */
    for (size_t at = 0; at < block_size; at += BLOCK_SIZE_SHA256) {
        wipe(block + at, BLOCK_SIZE_SHA256);
    }
    if (size > block_size) {
        chain_hash_after(plan, &(struct prefix){.state = algorithm->iv}, key, size, block);
    } else {
        copy_as_stored(block, key, size);
    }
    add_pad(padded[0], block, block_size, INNER_PAD);
    add_pad(padded[1], block, block_size, OUTER_PAD);
    if (plan->pair) {
        plan->pair->many((uint8_t *[]){inner, outer},
                         (const uint8_t *[]){algorithm->iv, algorithm->iv},
                         (const uint8_t *[]){padded[0], padded[1]}, 1, 0, NULL);
        return;
    }
    copy_as_stored(inner, algorithm->iv, algorithm->primitive->state_size);
    copy_as_stored(outer, algorithm->iv, algorithm->primitive->state_size);
    chain_advance(plan, inner, padded[0], block_size);
    chain_advance(plan, outer, padded[1], block_size);
}

NOINLINE void hmac_key_states(const struct plan *plan, const uint8_t *key, size_t size,
                              uint8_t *inner, uint8_t *outer)
{
    if (plan->algorithm->hmac_block_size == BLOCK_SIZE_SHA256) {
        hash_key_blocks(plan, BLOCK_SIZE_SHA256, key, size, inner, outer);
    } else {
        hash_key_blocks(plan, BLOCK_SIZE_SHA512, key, size, inner, outer);
    }
}

/*
 * For SHA-2, the inner digest is already a state, and the outer message is one block. That block's
 * padding waits for nothing, so it is written first.
 */
INLINE void end_sha2(const struct plan *plan, size_t block_size, uint8_t *chain, uint64_t length,
                     const uint8_t *outer, uint8_t *out)
{
    const size_t state_size = block_size / 2;
    const size_t size = plan->algorithm->size;
    _Alignas(32) uint8_t block[MAX_BLOCK_SIZE], state[MAX_DIGEST_SIZE];

    for (size_t at = 0; at < block_size; at += BLOCK_SIZE_SHA256) {
        wipe(block + at, BLOCK_SIZE_SHA256);
    }
    block[size] = PADDING_MARK;
    store_be64(block + block_size - sizeof(uint64_t), 8 * (block_size + size));
    copy_as_stored(state, outer, state_size);

    chain_pad(plan, chain, length);
    copy_as_stored(block, chain, size);
    ladder_pick(&plan->ladders[SHAPE_STREAM], block_size, 1)->stream(state, block, 1);
    copy_as_stored(out, state, size);
}

NOINLINE void hmac_end_chain(const struct plan *plan, uint8_t *chain, uint64_t length,
                             const uint8_t *outer, uint8_t *out)
{
    const struct algorithm *algorithm = plan->algorithm;

    if (algorithm->primitive->id == PRIMITIVE_SHA256) {
        end_sha2(plan, BLOCK_SIZE_SHA256, chain, length, outer, out);
    } else if (algorithm->primitive->id == PRIMITIVE_SHA512) {
        end_sha2(plan, BLOCK_SIZE_SHA512, chain, length, outer, out);
    } else {
        const struct prefix prefix = hmac_prefix(plan, outer);
        uint8_t inner[MAX_DIGEST_SIZE];

        chain_finish(plan, chain, length, inner);
        chain_hash_after(plan, &prefix, inner, algorithm->size, out);
    }
}

NOINLINE void hmac_whole(const struct plan *plan, const uint8_t *key, size_t key_size,
                         const uint8_t *input, size_t size, uint8_t *out)
{
    const size_t block_size = plan->algorithm->hmac_block_size;
    _Alignas(32) uint8_t chain[MAX_CHAIN_SIZE], outer[MAX_CHAIN_STATE_SIZE];

    hmac_key_states(plan, key, key_size, chain, outer);
    if (size > 0) {
        chain_absorb(plan, chain, block_size, input, size);
    }
    hmac_end_chain(plan, chain, block_size + size, outer, out);
}

/* Hashes a new message under the context's parameters, as far as `size` bytes. */
static void begin_with(aeshash_context *context, const uint8_t *bytes, size_t size)
{
    const struct mode *mode = algorithm_of(context)->mode;

    if (mode->restart) {
        mode->restart(context);
    } else {
        mode->start(context);
    }
    context->length = 0;
    context_absorb(context, bytes, size);
}

NOINLINE void hmac_restart(aeshash_context *context)
{
    const struct algorithm *algorithm = algorithm_of(context);
    uint8_t block[MAX_BLOCK_SIZE];

    context->finished = false;
    if (!context->keyed) {
        begin_with(context, NULL, 0);
    } else if (algorithm->mode == &chain_mode) {
        copy_as_stored(MODE_MEMORY(context), context->inner_key, algorithm->primitive->state_size);
        context->length = algorithm->hmac_block_size;
    } else {
        add_pad(block, context->outer_key, sizeof block, OUTER_PAD ^ INNER_PAD);
        begin_with(context, block, algorithm->hmac_block_size);
    }
}

static NOINLINE void set_key_of_tree(aeshash_context *context, const uint8_t *key, size_t size)
{
    const struct algorithm *algorithm = algorithm_of(context);
    uint8_t block[MAX_BLOCK_SIZE] = {0};

    if (size > algorithm->hmac_block_size) {
        begin_with(context, key, size);
        algorithm->mode->finish(context, block);
    } else if (size > 0) {
        memcpy(block, key, size);
    }
    add_pad(context->outer_key, block, sizeof block, OUTER_PAD);
}

static int check_key(const aeshash_context *context, const void *key, size_t size)
{
    if (!context || (!key && size > 0)) {
        return AESHASH_ERROR_NULL;
    }
    if (context->finished && !context->needs_key) {
        return AESHASH_ERROR_FINISHED;
    }
    if ((uint64_t)size > MAX_MESSAGE_LENGTH - context->length) {
        return AESHASH_ERROR_TOO_LONG;
    }
    return context->length > (context->keyed ? algorithm_of(context)->hmac_block_size : 0)
               ? AESHASH_ERROR_TOO_LATE
               : AESHASH_OK;
}

int aeshash_set_key(aeshash_context *context, const void *key, size_t size)
{
    const int error = check_key(context, key, size);

    if (error) {
        return error;
    }
    if (algorithm_of(context)->mode == &chain_mode) {
        hmac_key_states(context->plan, key, size, context->inner_key, context->outer_key);
    } else {
        set_key_of_tree(context, key, size);
    }
    context->keyed = true;
    context->needs_key = false;
    hmac_restart(context);
    wipe_stack_of_key(context->plan, size);
    return AESHASH_OK;
}

void embed_place_keyed(aeshash_context *context, const aeshash_algorithm *algorithm,
                       const void *key, size_t size)
{
    const struct plan *plan = &algorithm->plan;

    context_place(context, plan);
    context->used = (uint32_t)(plan->context_size - sizeof *context);
    context->started = context->keyed = true;
    hmac_key_states(plan, key, size, context->inner_key, context->outer_key);
    hmac_restart(context);
    wipe_stack_of_key(plan, size);
}

static NOINLINE void finish_tree(aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = algorithm_of(context);
    const uint64_t length = context->length;
    uint8_t inner[MAX_DIGEST_SIZE];

    algorithm->mode->finish(context, inner);
    begin_with(context, context->outer_key, algorithm->hmac_block_size);
    context_absorb(context, inner, algorithm->size);
    algorithm->mode->finish(context, out);
    context->length = length;
}

void hmac_finish(aeshash_context *context, uint8_t *out)
{
    if (algorithm_of(context)->mode == &chain_mode) {
        hmac_end_chain(context->plan, MODE_MEMORY(context), context->length, context->outer_key,
                       out);
    } else {
        finish_tree(context, out);
    }
}

static int hmac_of_tree(const aeshash_algorithm *algorithm, const void *key, size_t key_size,
                        const void *data, size_t size, void *out)
{
    aeshash_context *context = NULL;
    int error = aeshash_new(algorithm, &context);

    error = error ? error : aeshash_set_key(context, key, key_size);
    error = error ? error : aeshash_update(context, data, size);
    error = error ? error : aeshash_final(context, out);
    aeshash_free(context);
    return error;
}

int aeshash_hmac(const aeshash_algorithm *algorithm, const void *key, size_t key_size,
                 const void *data, size_t size, void *out)
{
    if (!algorithm || (!key && key_size > 0) || (!data && size > 0) || !out) {
        return AESHASH_ERROR_NULL;
    }
    if (!fits_after_key_block(larger(key_size, size))) {
        return AESHASH_ERROR_TOO_LONG;
    }
    if (algorithm->plan.algorithm->mode != &chain_mode) {
        return hmac_of_tree(algorithm, key, key_size, data, size, out);
    }
    hmac_whole(&algorithm->plan, key, key_size, data, size, out);
    wipe_stack_of_key(&algorithm->plan, larger(key_size, size));
    return AESHASH_OK;
}

int aeshash_equal(const void *tag, size_t size, const void *other, size_t other_size)
{
    uint32_t difference = 0;

    if (!tag || !other || size == 0 || size != other_size) {
        return 0;
    }
    for (size_t i = 0; i < size; i++) {
        difference |= ((const uint8_t *)tag)[i] ^ ((const uint8_t *)other)[i];
        __asm__("" : "+r"(difference)); /* Otherwise a compiler may leave the loop early. */
    }
    return (int)((difference - 1) >> 31);
}

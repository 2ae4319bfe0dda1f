#include "core/hmac.h"

#include "core/context.h"
#include "core/plan.h"
#include "core/stack.h"
#include "mode/many.h"

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };

_Static_assert((int)MAX_CHAIN_STATE_SIZE <= MAX_BLOCK_SIZE, "a state must fit in `outer_key`");

static void add_pad(uint8_t *restrict out, const uint8_t *restrict block, uint8_t pad)
{
    for (size_t i = 0; i < MAX_BLOCK_SIZE; i++) {
        out[i] = block[i] ^ pad;
    }
}

/* The blocks depend on nothing but the key, so they take two lanes where the policy has a kernel.
 */
static NOINLINE void hash_key_blocks(const struct plan *plan, const uint8_t block[MAX_BLOCK_SIZE],
                                     uint8_t *inner, uint8_t *outer)
{
    _Alignas(32) uint8_t padded[2][MAX_BLOCK_SIZE];
    struct streams streams;

    add_pad(padded[0], block, INNER_PAD);
    add_pad(padded[1], block, OUTER_PAD);
    streams.count = 2;
    streams.size = plan->algorithm->hmac_block_size;
    streams.call_size = 2 * streams.size;
    streams.ahead = 0;
    streams.length = 0;
    for (int i = 0; i < 2; i++) {
        streams.from[i] = plan->algorithm->iv;
        streams.blocks[i] = padded[i];
        streams.to[i] = i == 0 ? inner : outer;
    }
    many_advance(plan, &streams);
}

NOINLINE void hmac_key_states(const struct plan *plan, const uint8_t *key, size_t size,
                              uint8_t *inner, uint8_t *outer)
{
    _Alignas(32) uint8_t block[MAX_BLOCK_SIZE];

    /* In two parts, because gcc would use a slow string instruction for one. */
    wipe(block, sizeof block / 2);
    wipe(block + sizeof block / 2, sizeof block / 2);
    if (size > plan->algorithm->hmac_block_size) {
        chain_hash_after(plan, &(struct prefix){.state = plan->algorithm->iv}, key, size, block);
    } else if (size > 0) {
        memcpy(block, key, size);
    }
    hash_key_blocks(plan, block, inner, outer);
}

NOINLINE void hmac_whole(const struct plan *plan, const uint8_t *key, size_t key_size,
                         const uint8_t *input, size_t size, uint8_t *out)
{
    uint8_t inner[MAX_CHAIN_STATE_SIZE], outer[MAX_CHAIN_STATE_SIZE];
    const struct prefix prefix = hmac_prefix(plan, inner);

    hmac_key_states(plan, key, key_size, inner, outer);
    hmac_after(plan, &prefix, input ? input : outer, size, outer, out);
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
        add_pad(block, context->outer_key, OUTER_PAD ^ INNER_PAD);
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
    add_pad(context->outer_key, block, OUTER_PAD);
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

NOINLINE void hmac_finish(aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = algorithm_of(context);
    const uint64_t length = context->length;
    uint8_t inner[MAX_DIGEST_SIZE];

    algorithm->mode->finish(context, inner);
    if (algorithm->mode == &chain_mode) {
        const struct prefix outer = hmac_prefix(context->plan, context->outer_key);
        chain_hash_after(context->plan, &outer, inner, algorithm->size, out);
    } else {
        begin_with(context, context->outer_key, algorithm->hmac_block_size);
        context_absorb(context, inner, algorithm->size);
        algorithm->mode->finish(context, out);
        context->length = length;
    }
    wipe(inner, sizeof inner);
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

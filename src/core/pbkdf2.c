/* PBKDF2 (RFC 8018, section 5.2) with HMAC of SHA-2. Each digest of the key is one chain. */
#include "core/pbkdf2.h"

#include "core/hmac.h"
#include "core/plan.h"
#include "core/registry.h"
#include "core/stack.h"

void pbkdf2_make_key(struct pbkdf2_key *key, const struct primitive *primitive, size_t digest_size,
                     const uint8_t *inner, const uint8_t *outer)
{
    const size_t block_size = primitive->block_size;

    memset(key, 0, sizeof *key);
    memcpy(key->states[0], inner, primitive->state_size);
    memcpy(key->states[1], outer, primitive->state_size);
    memset(key->mask, 0xff, digest_size);
    key->padding[digest_size] = PADDING_MARK;
    store_be64(key->padding + block_size - sizeof(uint64_t), 8 * (block_size + digest_size));
}

/* The caller wipes the stack, and so this function's frame. */
static NOINLINE void derive(const struct plan *plan, const void *password, size_t password_size,
                            const void *salt, size_t salt_size, uint64_t iterations, uint8_t *out,
                            size_t size)
{
    const struct algorithm *algorithm = plan->algorithm;
    const size_t state_size = algorithm->primitive->state_size;
    uint8_t sums[MAX_PBKDF2_CHAINS * MAX_DIGEST_SIZE] = {0};
    uint8_t chain[MAX_DIGEST_SIZE + MAX_BLOCK_SIZE], outer[MAX_DIGEST_SIZE];
    const uint64_t salted = algorithm->hmac_block_size + (uint64_t)salt_size;
    struct pbkdf2_key key;

    hmac_key_states(plan, password, password_size, chain, outer);
    pbkdf2_make_key(&key, algorithm->primitive, algorithm->size, chain, outer);
    if (salt_size > 0) {
        chain_absorb(plan, chain, algorithm->hmac_block_size, salt, salt_size);
    }

    for (uint32_t begun = 0; size > 0;) {
        const size_t left = (size - 1) / algorithm->size + 1;
        const struct kernel *kernel = ladder_pick(&plan->ladders[SHAPE_PBKDF2], 0, left);
        const size_t chains = least(left, kernel->width);

        for (size_t i = 0; i < chains; i++) {
            uint8_t number[sizeof begun], copy[sizeof chain];

            store_be32(number, ++begun);
            memcpy(copy, chain, sizeof chain);
            chain_absorb(plan, copy, salted, number, sizeof number);
            hmac_end_chain(plan, copy, salted + sizeof number, outer, sums + i * state_size);
        }
        if (iterations > 1) {
            kernel->pbkdf2(sums, &key, algorithm->size, iterations - 1);
        }
        for (size_t i = 0; i < chains; i++) {
            const size_t taken = least(size, algorithm->size);

            memcpy(out, sums + i * state_size, taken);
            out += taken;
            size -= taken;
        }
    }
}

int aeshash_pbkdf2(const aeshash_algorithm *algorithm, const void *password, size_t password_size,
                   const void *salt, size_t salt_size, uint64_t iterations, void *out, size_t size)
{
    const size_t longest_input = larger(password_size, salt_size);
    const uint64_t longest_key = (uint64_t)UINT32_MAX * aeshash_size(algorithm);

    if (!algorithm || (!password && password_size > 0) || (!salt && salt_size > 0) ||
        (!out && size > 0)) {
        return AESHASH_ERROR_NULL;
    }
    if (!algorithm_is_named_sha2(algorithm->plan.algorithm)) {
        return AESHASH_ERROR_NOT_SHA2;
    }
    if (iterations == 0) {
        return AESHASH_ERROR_ITERATIONS;
    }
    if (!fits_after_key_block(longest_input) || size > longest_key) {
        return AESHASH_ERROR_TOO_LONG;
    }
    derive(&algorithm->plan, password, password_size, salt, salt_size, iterations, out, size);
    wipe_stack_of_pbkdf2(&algorithm->plan, longest_input);
    return AESHASH_OK;
}

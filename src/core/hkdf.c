/* HKDF (RFC 5869) with HMAC of SHA-2. */
#include "core/hkdf.h"

#include "core/hmac.h"
#include "core/plan.h"
#include "core/registry.h"
#include "core/stack.h"

NOINLINE void hkdf_derive(const struct plan *plan, const struct hkdf_inputs *inputs, uint8_t *out,
                          size_t size)
{
    const struct algorithm *algorithm = plan->algorithm;
    uint8_t inner[MAX_DIGEST_SIZE], outer[MAX_DIGEST_SIZE], digest[MAX_DIGEST_SIZE];
    _Alignas(32) uint8_t chain[MAX_DIGEST_SIZE + MAX_BLOCK_SIZE];

    if (inputs->extracts) {
        hmac_whole(plan, inputs->salt, inputs->salt_size, inputs->secret, inputs->secret_size,
                   digest);
        hmac_key_states(plan, digest, algorithm->size, inner, outer);
    } else {
        hmac_key_states(plan, inputs->secret, inputs->secret_size, inner, outer);
    }

    /* Each digest is the HMAC of the digest before it, the info, and its own number. */
    for (uint8_t number = 1; size > 0; number++) {
        const size_t taken = least(size, algorithm->size);
        uint64_t length = algorithm->hmac_block_size;

        copy_as_stored(chain, inner, algorithm->primitive->state_size);
        if (number > 1) {
            chain_absorb(plan, chain, length, digest, algorithm->size);
            length += algorithm->size;
        }
        if (inputs->info_size > 0) {
            chain_absorb(plan, chain, length, inputs->info, inputs->info_size);
            length += inputs->info_size;
        }
        chain_absorb(plan, chain, length, &number, sizeof number);
        hmac_end_chain(plan, chain, length + sizeof number, outer, digest);
        copy_as_stored(out, digest, taken);
        out += taken;
        size -= taken;
    }
}

static int derive(const aeshash_algorithm *algorithm, const struct hkdf_inputs *inputs, void *out,
                  size_t size)
{
    const size_t longest =
        larger(inputs->secret_size, larger(inputs->salt_size, inputs->info_size));

    if (!algorithm || (!inputs->secret && inputs->secret_size > 0) ||
        (!inputs->salt && inputs->salt_size > 0) || (!inputs->info && inputs->info_size > 0) ||
        (!out && size > 0)) {
        return AESHASH_ERROR_NULL;
    }
    if (!algorithm_is_named_sha2(algorithm->plan.algorithm)) {
        return AESHASH_ERROR_NOT_SHA2;
    }
    if (!fits_after_key_block(longest) ||
        size > AESHASH_HKDF_MAX_DIGESTS * algorithm->plan.algorithm->size) {
        return AESHASH_ERROR_TOO_LONG;
    }
    if (overlap(inputs->info, inputs->info_size, out, size)) {
        return AESHASH_ERROR_OVERLAP;
    }
    hkdf_derive(&algorithm->plan, inputs, out, size);
    wipe_stack_of_hkdf(&algorithm->plan, longest);
    return AESHASH_OK;
}

int aeshash_hkdf(const aeshash_algorithm *algorithm, const void *secret, size_t secret_size,
                 const void *salt, size_t salt_size, const void *info, size_t info_size, void *out,
                 size_t size)
{
    const struct hkdf_inputs inputs = {secret, salt, info, secret_size, salt_size, info_size, true};

    return derive(algorithm, &inputs, out, size);
}

int aeshash_hkdf_expand(const aeshash_algorithm *algorithm, const void *key, size_t key_size,
                        const void *info, size_t info_size, void *out, size_t size)
{
    const struct hkdf_inputs inputs = {
        .secret = key, .secret_size = key_size, .info = info, .info_size = info_size};

    return derive(algorithm, &inputs, out, size);
}

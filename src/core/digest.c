#include "core/digest.h"

#include "kernel/constants.h"

#define CHECK_BOUNDS(ID, ...)                                                                      \
    _Static_assert((size_t)SIZE_##ID <= MAX_DIGEST_SIZE &&                                         \
                       (size_t)STATE_SIZE_##ID <= MAX_CHAIN_STATE_SIZE &&                          \
                       (size_t)BLOCK_SIZE_##ID <= MAX_BLOCK_SIZE &&                                \
                       (size_t)LANES_##ID * STATE_SIZE_##ID <= MAX_STATE_SIZE &&                   \
                       (size_t)LANES_##ID * BLOCK_SIZE_##ID <= MAX_STRIPE_SIZE &&                  \
                       (size_t)LANES_##ID * SIZE_##ID <= MAX_JOINED_SIZE,                          \
                   #ID " exceeds a bound in digest.h");
#define CHAIN CHECK_BOUNDS
#define TREE CHECK_BOUNDS
#include "core/digests.def"

#define COMMON_FIELDS(ID, NAME, STANDING, ANSWER)                                                  \
    .id = DIGEST_##ID, .name = (NAME), .standing = STANDING_##STANDING, .size = SIZE_##ID,         \
    .lanes = LANES_##ID, .state_size = (size_t)LANES_##ID * STATE_SIZE_##ID,                       \
    .stripe_size = (size_t)LANES_##ID * BLOCK_SIZE_##ID, .known_answer = UINT64_C(ANSWER)

const struct digest digests[DIGEST_COUNT] = {
#define CHAIN(ID, NAME, STANDING, MODE, STATE, BLOCK, SIZE, ANSWER)                                \
    {COMMON_FIELDS(ID, NAME, STANDING, ANSWER), .mode = MODE_##MODE, .iv = iv_##ID},
#define TREE(ID, NAME, STANDING, INNER, LANES, UNIT, ANSWER)                                       \
    {COMMON_FIELDS(ID, NAME, STANDING, ANSWER), .inner = &digests[DIGEST_##INNER],                 \
     .unit_size = (UNIT)},
#include "core/digests.def"
};

const char *standing_name(enum standing standing)
{
    static const char *const names[] = {
        [STANDING_STANDARD] = "standard",
        [STANDING_RECOMMENDED] = "recommended",
        [STANDING_IDEAL_CIPHER] = "ideal-cipher",
        [STANDING_RESEARCH] = "research",
        [STANDING_BROKEN] = "broken",
    };
    return names[standing];
}

bool digest_is_drop_in(const struct digest *digest)
{
    return digest->id == DIGEST_SHA2_256 || digest->id == DIGEST_SHA2_512;
}

size_t digest_hmac_block_size(const struct digest *digest)
{
    /* OpenSSL's HMAC cuts keys to a block under 32 bytes, and refuses one over 144. */
    return 2 * digest->size;
}

const struct digest *digest_finisher(const struct digest *digest)
{
    return digest->mode == MODE_WIDE_PIPE_MD ? &digests[DIGEST_HIROSE_DBL] : digest->inner;
}

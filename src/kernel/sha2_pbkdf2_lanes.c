/* PBKDF2's iteration with a chain in each word of a vector, for a key of several digests. */
#include "kernel/backend.h"
#include "kernel/sha2/lane_rounds.h"

_Static_assert((int)WIDTH <= MAX_PBKDF2_CHAINS, "callers have room for no more chains");

INLINE words in_each_lane(const uint8_t *in, int index)
{
    return (words){0} + word_load(in + index * WORD_SIZE);
}

static void iterate(uint8_t *out, const struct pbkdf2_key *key, size_t digest_size, uint64_t count)
{
    uint8_t *chains[WIDTH];
    words keyed[2][STATE_WORDS], mask[STATE_WORDS], padding[BLOCK_WORDS];
    words digests[STATE_WORDS], sums[STATE_WORDS];

    (void)digest_size; /* The mask costs too little here to be worth a branch. */
    UNROLLED (i, STATE_WORDS) {
        keyed[0][i] = in_each_lane(key->states[0], i);
        keyed[1][i] = in_each_lane(key->states[1], i);
        mask[i] = in_each_lane(key->mask, i);
    }
    UNROLLED (t, BLOCK_WORDS) {
        padding[t] = in_each_lane(key->padding, t);
    }
    UNROLLED (c, WIDTH) {
        chains[c] = out + c * STATE_WORDS * WORD_SIZE;
    }
    words_gather(digests, STATE_WORDS, (const uint8_t *const *)chains, 0);
    state_copy(sums, digests);

    for (; count > 0; count--) {
        NOT_UNROLLED
        for (int side = 0; side < 2; side++) {
            words chained[STATE_WORDS];
            words w[BLOCK_WORDS];

            UNROLLED (i, STATE_WORDS) {
                w[i] = (digests[i] & mask[i]) | padding[i];
                w[STATE_WORDS + i] = padding[STATE_WORDS + i];
                digests[i] = chained[i] = keyed[side][i];
            }
            compress_sliced_block(&digests, &chained, &w);
        }
        UNROLLED (i, STATE_WORDS) {
            sums[i] ^= digests[i];
        }
    }
    words_scatter(chains, sums, STATE_WORDS);
    words_leave();
}

enum { PBKDF2_STACK = 80 * sizeof(words) + 768 };

EXPORT_KERNELS(PBKDF2_KERNEL(SHA2_PRIMITIVE, WIDTH, iterate));

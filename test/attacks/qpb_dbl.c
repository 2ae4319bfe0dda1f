/*
 * Preimages of QPB-DBL, whose cipher has n bits and whose digest 2n. The equation
 * Z2 = Z1*(V1*Z1 ^ M) ^ V2 holds no cipher call, so for a wanted Z it gives V2 or M for nothing.
 * Only the n bits of Z1 are left to chance. The message has three blocks and a padded one.
 *
 * Backwards from the digest, 2^n calls find a state that a padded block takes to it. Forwards from
 * the IV, each new state costs one call, and trying the block that would lead from it to that
 * middle state costs another. The two meet after 2^n states: 3 * 2^n calls in all, and no memory.
 */
#include <math.h>

#include "experiment.h"
#include "toy.h"

enum { REAL_BLOCK_SIZE = 16, BLOCKS = 4 };

static uint32_t product_term(const struct toy *toy, uint32_t z1, uint32_t v1, uint32_t m)
{
    return toy_multiply(toy, z1, toy_multiply(toy, v1, z1) ^ m);
}

static uint32_t first_half(struct toy *toy, struct pair v, uint32_t m)
{
    return toy_f(toy, (uint64_t)v.first << 32 | m, v.second);
}

static struct pair compress(struct toy *toy, struct pair v, uint32_t m)
{
    const uint32_t z1 = first_half(toy, v, m);
    return (struct pair){z1, product_term(toy, z1, v.first, m) ^ v.second};
}

/* Returns the state before the last block. Its V1 is not 0, because the next step divides by it. */
static struct pair step_back(struct toy *toy, struct pair digest, uint32_t *last_block)
{
    for (uint32_t tail = 0;; tail++) {
        *last_block = toy_pad(toy, tail, REAL_BLOCK_SIZE);
        verify(tail == 0 || *last_block != toy_pad(toy, 0, REAL_BLOCK_SIZE), "a tail is left");
        for (uint32_t v1 = 1; v1 >> toy->bits == 0; v1++) {
            const uint32_t v2 = digest.second ^ product_term(toy, digest.first, v1, *last_block);
            if (first_half(toy, (struct pair){v1, v2}, *last_block) == digest.first) {
                return (struct pair){v1, v2};
            }
        }
    }
}

/* Finds three blocks that lead from the IV to z. */
static void reach(struct toy *toy, struct pair iv, struct pair z, uint32_t blocks[3])
{
    const uint32_t reciprocal = toy_reciprocal(toy, z.first);

    for (blocks[0] = 0;; blocks[0]++) {
        const struct pair start = compress(toy, iv, blocks[0]);
        for (blocks[1] = 0; blocks[1] >> toy->bits == 0; blocks[1]++) {
            const struct pair v = compress(toy, start, blocks[1]);
            blocks[2] = toy_multiply(toy, z.second ^ v.second, reciprocal) ^
                        toy_multiply(toy, v.first, z.first);
            if (first_half(toy, v, blocks[2]) == z.first) {
                return;
            }
        }
    }
}

static uint64_t attack(unsigned digest_bits)
{
    struct toy toy = toy_new(digest_bits / 2);
    const struct pair iv = toy_random_pair(&toy), digest = toy_random_pair(&toy);
    uint32_t message[BLOCKS];

    reach(&toy, iv, step_back(&toy, digest, &message[BLOCKS - 1]), message);
    const uint64_t work = toy.calls;

    struct pair state = iv;
    for (int i = 0; i < BLOCKS; i++) {
        state = compress(&toy, state, message[i]);
    }
    verify(pairs_equal(state, digest), "the message has the wanted digest");
    return work;
}

static double predicted(unsigned digest_bits)
{
    return 3 * exp2(digest_bits / 2.0);
}

int main(void)
{
    return run_experiment(&(struct experiment){
        .title = "QPB-DBL: cipher calls for a preimage",
        .size_name = "Digest bits",
        .sizes = {24, 28, 32},
        .real_size = 256,
        .attack = attack,
        .predicted = predicted,
        .generic = generic_preimage,
    });
}

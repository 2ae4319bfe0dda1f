/*
 * LP362 takes a block M in only as m = M ^ P3(M), which has half as many bits as the digest.
 * A birthday search finds two blocks with one m, and they collide from every state.
 */
#include "experiment.h"
#include "toy.h"

enum { STATES_TRIED = 16 };

static struct pair compress(struct toy *toy, struct pair v, uint32_t block)
{
    const uint32_t a = toy_f(toy, 1, v.first);
    const uint32_t b = toy_f(toy, 2, v.second);
    const uint32_t m = toy_f(toy, 3, block);
    const uint32_t y4 = toy_encrypt(toy, 4, a);
    const uint32_t y5 = toy_encrypt(toy, 5, b);
    const uint32_t y6 = toy_encrypt(toy, 6, m ^ y4);

    return (struct pair){a ^ b ^ m ^ y4 ^ y6,
                         a ^ toy_multiply(toy, 2, b) ^ toy_multiply(toy, 4, m) ^ y5};
}

static uint64_t attack(unsigned digest_bits)
{
    static struct table seen;
    struct toy toy = toy_new(digest_bits / 2);
    uint32_t block = 0, earlier;

    table_clear(&seen);
    for (;; block++) {
        const uint32_t m = toy_f(&toy, 3, block);
        if (table_find(&seen, m, &earlier)) {
            break;
        }
        table_add(&seen, m, block);
    }
    const uint64_t work = toy.calls;

    verify(block != earlier, "the blocks differ");
    for (int i = 0; i < STATES_TRIED; i++) {
        const struct pair v = toy_random_pair(&toy);
        verify(pairs_equal(compress(&toy, v, block), compress(&toy, v, earlier)),
               "the blocks collide from any state");
    }
    return work;
}

static double predicted(unsigned digest_bits)
{
    return birthday_bound(digest_bits / 2.0);
}

static double generic(unsigned digest_bits)
{
    return birthday_bound(digest_bits);
}

int main(void)
{
    return run_experiment(&(struct experiment){
        .title = "LP362: cipher calls for a collision",
        .size_name = "Digest bits",
        .sizes = {32, 48, 64},
        .real_size = 256,
        .attack = attack,
        .predicted = predicted,
        .generic = generic,
    });
}

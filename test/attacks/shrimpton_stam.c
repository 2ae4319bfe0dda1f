/*
 * Preimages of SHRIMPTON-STAM, whose cipher and digest have n bits. With a = V ^ P1(V) and
 * b = M ^ P2(M), a step is Z = a ^ P3(a ^ b). So for a wanted Z, each state asks for one b:
 * a ^ P3^-1(Z ^ a). The message has one block and a padded one.
 *
 * One table holds the b that each padded block offers, and another the b that the state after each
 * first block asks for. They meet at about 2^(n/2) entries each. The same blocks serve in both
 * places, so a pair of entries costs four calls.
 */
#include "experiment.h"
#include "toy.h"

enum { REAL_BLOCK_SIZE = 32 };

static uint32_t combine(struct toy *toy, uint32_t a, uint32_t b)
{
    return a ^ toy_encrypt(toy, 3, a ^ b);
}

static uint32_t compress(struct toy *toy, uint32_t v, uint32_t m)
{
    return combine(toy, toy_f(toy, 1, v), toy_f(toy, 2, m));
}

static struct pair find_message(struct toy *toy, uint32_t iv, uint32_t digest)
{
    static struct table offered, asked_for;
    const uint32_t first_a = toy_f(toy, 1, iv);

    table_clear(&offered);
    table_clear(&asked_for);
    for (uint32_t tail = 0;; tail++) {
        const uint32_t block = toy_pad(toy, tail, REAL_BLOCK_SIZE);
        const uint32_t b = toy_f(toy, 2, block);
        const uint32_t a = toy_f(toy, 1, combine(toy, first_a, b));
        const uint32_t next_b = a ^ toy_decrypt(toy, 3, digest ^ a);
        uint32_t other;

        table_add(&offered, b, block);
        table_add(&asked_for, next_b, block);
        if (table_find(&offered, next_b, &other)) {
            return (struct pair){block, other};
        }
        if (table_find(&asked_for, b, &other)) {
            return (struct pair){other, block};
        }
    }
}

static uint64_t attack(unsigned digest_bits)
{
    struct toy toy = toy_new(digest_bits);
    const uint32_t iv = toy_random_block(&toy), digest = toy_random_block(&toy);
    const struct pair message = find_message(&toy, iv, digest);
    const uint64_t work = toy.calls;

    verify(compress(&toy, compress(&toy, iv, message.first), message.second) == digest,
           "the message has the wanted digest");
    return work;
}

/* Two tables of k entries make k^2 pairs, where a birthday search has half as many. */
static double predicted(unsigned digest_bits)
{
    return 4 * birthday_bound(digest_bits - 1);
}

int main(void)
{
    return run_experiment(&(struct experiment){
        .title = "SHRIMPTON-STAM: cipher calls for a preimage",
        .size_name = "Digest bits",
        .sizes = {24, 28, 32},
        .real_size = 256,
        .attack = attack,
        .predicted = predicted,
        .generic = generic_preimage,
    });
}

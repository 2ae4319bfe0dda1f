/*
 * A scaled-down block cipher, with its field. The attacks treat it as a black box, so its design
 * does not matter to them as long as it looks random.
 */
#ifndef ATTACKS_TOY_H
#define ATTACKS_TOY_H

#include <stdbool.h>
#include <stdint.h>

struct toy {
    unsigned bits; /* of a block: even, and at most 32 */
    uint64_t variant;
    uint64_t calls;
};

/* The two blocks V1 and V2 of a double-length state. */
struct pair {
    uint32_t first, second;
};

static inline bool pairs_equal(struct pair a, struct pair b)
{
    return a.first == b.first && a.second == b.second;
}

/* A cipher unrelated to any earlier one. */
struct toy toy_new(unsigned bits);

uint32_t toy_random_block(const struct toy *toy);
struct pair toy_random_pair(const struct toy *toy);

/* Both count as a call. The fixed-key permutation Pi has the key i. */
uint32_t toy_encrypt(struct toy *toy, uint64_t key, uint32_t x);
uint32_t toy_decrypt(struct toy *toy, uint64_t key, uint32_t y);

/* f(K, x) = E(K, x) ^ x */
static inline uint32_t toy_f(struct toy *toy, uint64_t key, uint32_t x)
{
    return toy_encrypt(toy, key, x) ^ x;
}

/* In GF(2^bits), for 12, 14, 16, 24 or 32 bits. */
uint32_t toy_multiply(const struct toy *toy, uint32_t a, uint32_t b);
uint32_t toy_reciprocal(const struct toy *toy, uint32_t a);

/*
 * The last block of a message. A real block of real_size bytes gives nine of them to the padding
 * and the length, so here the same share of the bits is fixed. The tail is cut to fit the rest.
 */
uint32_t toy_pad(const struct toy *toy, uint32_t tail, unsigned real_size);

/* Remembers which input gave each output, for up to 2^19 outputs. Start from table_clear(). */
struct table {
    struct entry {
        uint32_t output, input, generation;
    } entries[1 << 20];
    uint32_t generation;
};

void table_clear(struct table *table);
void table_add(struct table *table, uint32_t output, uint32_t input);
bool table_find(struct table *table, uint32_t output, uint32_t *input);

#endif

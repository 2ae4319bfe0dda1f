#include "toy.h"

#include "experiment.h"
#include "reference/bytes.h"

enum { FEISTEL_ROUNDS = 8 };

struct toy toy_new(unsigned bits)
{
    return (struct toy){.bits = bits, .variant = random_bits(64)};
}

uint32_t toy_random_block(const struct toy *toy)
{
    return (uint32_t)random_bits(toy->bits);
}

struct pair toy_random_pair(const struct toy *toy)
{
    const uint32_t first = toy_random_block(toy);
    return (struct pair){first, toy_random_block(toy)};
}

/* The multiplier is 2^64 over the golden ratio. */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    return (x ^ x >> 29) * 0x9e3779b97f4a7c15;
}

/* Each round XORs a function of one half into the other, so the reverse order undoes them. */
static uint32_t feistel(struct toy *toy, uint64_t key, uint32_t x, bool backwards)
{
    const unsigned half_bits = toy->bits / 2;
    const uint64_t secret = scramble(key ^ toy->variant);
    uint32_t halves[2] = {x >> half_bits, x & ((1U << half_bits) - 1)};

    toy->calls++;
    for (unsigned step = 0; step < FEISTEL_ROUNDS; step++) {
        const unsigned round = backwards ? FEISTEL_ROUNDS - 1 - step : step;
        const uint64_t mixed = scramble(secret + (round << 16 | halves[1 - round % 2]));
        halves[round % 2] ^= (uint32_t)(mixed >> (64 - half_bits));
    }
    return halves[0] << half_bits | halves[1];
}

uint32_t toy_encrypt(struct toy *toy, uint64_t key, uint32_t x)
{
    return feistel(toy, key, x, false);
}

uint32_t toy_decrypt(struct toy *toy, uint64_t key, uint32_t y)
{
    return feistel(toy, key, y, true);
}

uint32_t toy_multiply(const struct toy *toy, uint32_t a, uint32_t b)
{
    static const uint64_t irreducible[] = {
        [12] = 0x1009, [14] = 0x4021, [16] = 0x1002b, [24] = 0x100001b, [32] = 0x10000008d};
    uint64_t product = 0;

    for (unsigned bit = toy->bits; bit-- > 0;) {
        product = product << 1 ^ (b >> bit & 1) * a;
        product ^= (product >> toy->bits) * irreducible[toy->bits];
    }
    return (uint32_t)product;
}

/* a^(2^bits - 2) */
uint32_t toy_reciprocal(const struct toy *toy, uint32_t a)
{
    uint32_t power = 1;

    for (unsigned i = 1; i < toy->bits; i++) {
        a = toy_multiply(toy, a, a);
        power = toy_multiply(toy, power, a);
    }
    return power;
}

uint32_t toy_pad(const struct toy *toy, uint32_t tail, unsigned real_size)
{
    const unsigned fixed_bits = (9 * toy->bits + real_size - 1) / real_size;
    const uint64_t block = (uint64_t)tail << fixed_bits | 1U << (fixed_bits - 1);

    return (uint32_t)(block & (((uint64_t)1 << toy->bits) - 1));
}

void table_clear(struct table *table)
{
    table->generation++;
}

/* The output's entry, or the free one where it belongs. The outputs are random, so need no hash. */
static struct entry *entry_for(struct table *table, uint32_t output)
{
    for (size_t at = output;; at++) {
        struct entry *entry = &table->entries[at % COUNT_OF(table->entries)];
        if (entry->generation != table->generation || entry->output == output) {
            return entry;
        }
    }
}

void table_add(struct table *table, uint32_t output, uint32_t input)
{
    *entry_for(table, output) = (struct entry){output, input, table->generation};
}

bool table_find(struct table *table, uint32_t output, uint32_t *input)
{
    const struct entry *entry = entry_for(table, output);

    *input = entry->input;
    return entry->generation == table->generation;
}

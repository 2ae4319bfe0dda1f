/* One body serves both functions: SHA-256's words are the low halves of 64-bit integers. */
#include "sha2.h"

#include <stdlib.h>
#include <string.h>

#include "bytes.h"
#include "roots.h"

enum { MAX_ROUNDS = 80 };

struct variant {
    unsigned word_bits;
    size_t rounds;
    unsigned big_sigma[2][3];   /* three rotations */
    unsigned small_sigma[2][3]; /* two rotations and a shift */
};

static const struct variant sha256 = {
    .word_bits = 32,
    .rounds = 64,
    .big_sigma = {{2, 13, 22}, {6, 11, 25}},
    .small_sigma = {{7, 18, 3}, {17, 19, 10}},
};

static const struct variant sha512 = {
    .word_bits = 64,
    .rounds = 80,
    .big_sigma = {{28, 34, 39}, {14, 18, 41}},
    .small_sigma = {{1, 8, 7}, {19, 61, 6}},
};

/* SHA-512's constants. SHA-256's are their high halves. */
struct constants {
    uint64_t iv[8];
    uint64_t round[MAX_ROUNDS];
};

static const struct constants *get_constants(void)
{
    static struct constants constants;
    static bool ready;
    if (!ready) {
        ref_prime_root_fractions(2, constants.iv, COUNT_OF(constants.iv));
        ref_prime_root_fractions(3, constants.round, COUNT_OF(constants.round));
        ready = true;
    }
    return &constants;
}

static uint64_t first_bits(const struct variant *sha, uint64_t fraction)
{
    return fraction >> (64 - sha->word_bits);
}

static uint64_t wrap(const struct variant *sha, uint64_t number)
{
    return number & first_bits(sha, UINT64_MAX);
}

static uint64_t rotate_right(const struct variant *sha, uint64_t word, unsigned count)
{
    return wrap(sha, word >> count | word << (sha->word_bits - count));
}

static uint64_t big_sigma(const struct variant *sha, size_t which, uint64_t word)
{
    const unsigned *counts = sha->big_sigma[which];
    return rotate_right(sha, word, counts[0]) ^ rotate_right(sha, word, counts[1]) ^
           rotate_right(sha, word, counts[2]);
}

static uint64_t small_sigma(const struct variant *sha, size_t which, uint64_t word)
{
    const unsigned *counts = sha->small_sigma[which];
    return rotate_right(sha, word, counts[0]) ^ rotate_right(sha, word, counts[1]) ^
           word >> counts[2];
}

static void compress(const struct variant *sha, uint64_t state[8], const uint8_t *block)
{
    size_t word_size = sha->word_bits / 8;
    uint64_t w[MAX_ROUNDS];
    for (size_t t = 0; t < 16; t++) {
        w[t] = ref_load_big_endian(block + t * word_size, word_size);
    }
    for (size_t t = 16; t < sha->rounds; t++) {
        w[t] = wrap(sha, small_sigma(sha, 1, w[t - 2]) + w[t - 7] + small_sigma(sha, 0, w[t - 15]) +
                             w[t - 16]);
    }

    enum { A, B, C, D, E, F, G, H };
    const uint64_t *k = get_constants()->round;
    uint64_t v[8];
    memcpy(v, state, sizeof v);
    for (size_t t = 0; t < sha->rounds; t++) {
        uint64_t choice = (v[E] & v[F]) ^ (~v[E] & v[G]);
        uint64_t majority = (v[A] & v[B]) ^ (v[A] & v[C]) ^ (v[B] & v[C]);
        uint64_t t1 = v[H] + big_sigma(sha, 1, v[E]) + choice + first_bits(sha, k[t]) + w[t];
        uint64_t t2 = big_sigma(sha, 0, v[A]) + majority;
        for (size_t i = H; i > A; i--) {
            v[i] = v[i - 1];
        }
        v[E] = wrap(sha, v[E] + t1);
        v[A] = wrap(sha, t1 + t2);
    }
    for (size_t i = 0; i < 8; i++) {
        state[i] = wrap(sha, state[i] + v[i]);
    }
}

static size_t hash(const struct variant *sha, const uint8_t *message, size_t length, uint8_t *out)
{
    size_t word_size = sha->word_bits / 8;
    size_t block_size = 16 * word_size;
    uint64_t state[8];
    for (size_t i = 0; i < 8; i++) {
        state[i] = first_bits(sha, get_constants()->iv[i]);
    }

    struct buffer padded = ref_pad(message, length, block_size, 2 * word_size);
    for (size_t offset = 0; offset < padded.length; offset += block_size) {
        compress(sha, state, padded.bytes + offset);
    }
    free(padded.bytes);

    for (size_t i = 0; i < 8; i++) {
        ref_store_big_endian(out + i * word_size, word_size, state[i]);
    }
    return 8 * word_size;
}

size_t ref_sha256(const uint8_t *message, size_t length, uint8_t *out)
{
    return hash(&sha256, message, length, out);
}

size_t ref_sha512(const uint8_t *message, size_t length, uint8_t *out)
{
    return hash(&sha512, message, length, out);
}

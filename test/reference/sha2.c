/* One body serves both functions: SHA-256's words are the low halves of 64-bit integers. */
#include "sha2.h"

#include <stdio.h>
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

/* SHA-512's constants. SHA-256's are their high halves. The IVs of both take 16 roots. */
struct constants {
    uint64_t iv[16];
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

static const struct function {
    const char *name;
    const struct variant *sha;
    size_t size;
    enum { FIRST_ROOTS, LATER_ROOTS, FROM_NAME } start;
} functions[] = {
    {"SHA2-224", &sha256, 28, LATER_ROOTS},   {"SHA2-256", &sha256, 32, FIRST_ROOTS},
    {"SHA256-SMS", &sha256, 32, FIRST_ROOTS}, {"SHA2-384", &sha512, 48, LATER_ROOTS},
    {"SHA2-512", &sha512, 64, FIRST_ROOTS},   {"SHA512-SMS", &sha512, 64, FIRST_ROOTS},
    {"SHA2-512/224", &sha512, 28, FROM_NAME}, {"SHA2-512/256", &sha512, 32, FROM_NAME},
};

static const struct function *find_function(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(name, functions[i].name) == 0) {
            return &functions[i];
        }
    }
    return NULL;
}

static void pad_and_compress(const struct variant *sha, uint64_t state[8], const uint8_t *message,
                             size_t length)
{
    size_t block_size = 2 * sha->word_bits;
    struct buffer padded = ref_pad(message, length, block_size, block_size / 8);
    for (size_t offset = 0; offset < padded.length; offset += block_size) {
        compress(sha, state, padded.bytes + offset);
    }
    free(padded.bytes);
}

static void start(const struct function *function, uint64_t state[8])
{
    const uint64_t *roots = get_constants()->iv;
    for (size_t i = 0; i < 8; i++) {
        state[i] = function->start == LATER_ROOTS ? wrap(function->sha, roots[8 + i])
                                                  : first_bits(function->sha, roots[i]);
        state[i] ^= function->start == FROM_NAME ? UINT64_C(0xa5a5a5a5a5a5a5a5) : 0;
    }
    if (function->start == FROM_NAME) {
        char name[32];
        snprintf(name, sizeof name, "SHA-512/%zu", 8 * function->size);
        pad_and_compress(function->sha, state, (const uint8_t *)name, strlen(name));
    }
}

static size_t store_state(const struct variant *sha, uint8_t *out, const uint64_t state[8])
{
    size_t word_size = sha->word_bits / 8;
    for (size_t i = 0; i < 8; i++) {
        ref_store_big_endian(out + i * word_size, word_size, state[i]);
    }
    return 8 * word_size;
}

size_t ref_sha2(const char *name, const uint8_t *message, size_t length, uint8_t *out)
{
    const struct function *function = find_function(name);
    uint64_t state[8];
    uint8_t whole[MAX_DIGEST_SIZE];
    if (function == NULL) {
        return 0;
    }
    start(function, state);
    pad_and_compress(function->sha, state, message, length);
    store_state(function->sha, whole, state);
    memcpy(out, whole, function->size);
    return function->size;
}

size_t ref_sha2_compress(const char *name, uint8_t *state, const uint8_t *block)
{
    const struct function *function = find_function(name);
    uint64_t words[8];
    if (function == NULL) {
        return 0;
    }
    size_t word_size = function->sha->word_bits / 8;
    for (size_t i = 0; i < 8; i++) {
        words[i] = ref_load_big_endian(state + i * word_size, word_size);
    }
    compress(function->sha, words, block);
    return store_state(function->sha, state, words);
}

size_t ref_sha2_block_size(const char *name)
{
    const struct function *function = find_function(name);
    return function != NULL ? 2 * function->sha->word_bits : 0;
}

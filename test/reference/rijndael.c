#include "rijndael.h"

#include <string.h>

#include "bytes.h"
#include "reference.h"

static uint8_t xtime(uint8_t byte)
{
    return (uint8_t)(byte << 1 ^ (byte >> 7) * 0x1b);
}

static uint8_t multiply_bytes(uint8_t a, uint8_t b)
{
    uint8_t product = 0;
    for (unsigned bit = 0; bit < 8; bit++) {
        if (b >> bit & 1) {
            product ^= a;
        }
        a = xtime(a);
    }
    return product;
}

/* Zero has no inverse, and FIPS 197 maps it to itself. */
static uint8_t invert_byte(uint8_t byte)
{
    for (unsigned candidate = 1; candidate < 256; candidate++) {
        if (multiply_bytes(byte, (uint8_t)candidate) == 1) {
            return (uint8_t)candidate;
        }
    }
    return 0;
}

static uint8_t affine_map(uint8_t byte)
{
    uint8_t sum = 0x63;
    for (unsigned count = 0; count < 5; count++) {
        sum ^= (uint8_t)(byte << count | byte >> (8 - count));
    }
    return sum;
}

static const uint8_t *get_sbox(void)
{
    static uint8_t sbox[256];
    static bool ready;
    if (!ready) {
        for (unsigned byte = 0; byte < 256; byte++) {
            sbox[byte] = affine_map(invert_byte((uint8_t)byte));
        }
        ready = true;
    }
    return sbox;
}

/* The schedule's words are little-endian integers: the first byte in memory is the lowest. */
static uint32_t load_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void store_word(uint8_t *bytes, uint32_t word)
{
    for (size_t i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(word >> (8 * i));
    }
}

static uint32_t sub_word(uint32_t word)
{
    const uint8_t *sbox = get_sbox();
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        result |= (uint32_t)sbox[word >> shift & 0xff] << shift;
    }
    return result;
}

static uint32_t rot_word(uint32_t word)
{
    return word >> 8 | word << 24;
}

void reference_expand_key(const uint8_t *key, size_t key_size, uint8_t *out, size_t words)
{
    ref_require(key_size == 16 || key_size == 32, "a key of 16 or 32 bytes");
    ref_require(words <= MAX_SCHEDULE_WORDS, "at most 120 schedule words");

    size_t key_words = key_size / 4;
    memset(out, 0, 4 * words);
    uint8_t round_constant = 1;
    uint32_t word = 0;
    for (size_t i = 0; i < words; i++) {
        if (i < key_words) {
            word = load_word(key + 4 * i);
        } else {
            size_t position = i & (key_words - 1); /* i mod key_words, without a slow division */
            if (position == 0) {
                word = sub_word(rot_word(word)) ^ round_constant;
                round_constant = xtime(round_constant);
            } else if (position == 4) {
                word = sub_word(word);
            }
            word ^= load_word(out + 4 * (i - key_words));
        }
        store_word(out + 4 * i, word);
    }
}

/* Each byte becomes 2*itself ^ 3*next ^ the other two, that is 2*(itself ^ next) ^ the others. */
static void mix_column(uint8_t column[4])
{
    uint8_t a = column[0], b = column[1], c = column[2], d = column[3];
    column[0] = (uint8_t)(xtime(a ^ b) ^ b ^ c ^ d);
    column[1] = (uint8_t)(xtime(b ^ c) ^ c ^ d ^ a);
    column[2] = (uint8_t)(xtime(c ^ d) ^ d ^ a ^ b);
    column[3] = (uint8_t)(xtime(d ^ a) ^ a ^ b ^ c);
}

static void apply_round(uint8_t *block, size_t size, const uint8_t *round_key, bool is_last)
{
    static const size_t narrow_shifts[4] = {0, 1, 2, 3};
    static const size_t wide_shifts[4] = {0, 1, 3, 4};
    const size_t *shifts = size == 16 ? narrow_shifts : wide_shifts;
    const uint8_t *sbox = get_sbox();

    /* Two copies side by side let ShiftRows wrap around. */
    uint8_t twice[64];
    memcpy(twice, block, size);
    memcpy(twice + size, block, size);
    for (size_t column = 0; column < size / 4; column++) {
        for (size_t row = 0; row < 4; row++) {
            block[4 * column + row] = sbox[twice[4 * (column + shifts[row]) + row]];
        }
        if (!is_last) {
            mix_column(block + 4 * column);
        }
    }
    xor_into(block, round_key, size);
}

void ref_cipher_init(struct cipher *cipher, const uint8_t *key, size_t key_size, size_t block_size)
{
    ref_require(block_size == 16 || block_size == 32, "a block of 16 or 32 bytes");
    cipher->block_size = block_size;
    cipher->rounds = key_size == 16 && block_size == 16 ? 10 : 14;
    reference_expand_key(key, key_size, cipher->round_keys, (cipher->rounds + 1) * block_size / 4);
}

static size_t round_limit = SIZE_MAX;

void ref_limit_rounds(size_t limit)
{
    round_limit = limit;
}

size_t ref_round_limit(void)
{
    return round_limit;
}

void ref_cipher_encrypt(const struct cipher *cipher, uint8_t *block)
{
    size_t size = cipher->block_size;
    size_t rounds = smaller(cipher->rounds, round_limit);
    xor_into(block, cipher->round_keys, size);
    for (size_t round = 1; round <= rounds; round++) {
        apply_round(block, size, cipher->round_keys + round * size, round == rounds);
    }
}

void reference_encrypt(const uint8_t *key, size_t key_size, const uint8_t *in, size_t block_size,
                       uint8_t *out)
{
    struct cipher cipher;
    ref_cipher_init(&cipher, key, key_size, block_size);
    memmove(out, in, block_size);
    ref_cipher_encrypt(&cipher, out);
}

void ref_aesenc(uint8_t block[16], const uint8_t round_key[16])
{
    apply_round(block, 16, round_key, false);
}

/* MixColumns has order 4, so three more of it undo it. */
void ref_undo_aesenc(uint8_t block[16], const uint8_t round_key[16])
{
    const uint8_t *sbox = get_sbox();
    uint8_t shifted[16];
    memcpy(shifted, block, 16);
    xor_into(shifted, round_key, 16);
    for (size_t column = 0; column < 4; column++) {
        for (size_t count = 0; count < 3; count++) {
            mix_column(shifted + 4 * column);
        }
        for (size_t row = 0; row < 4; row++) {
            const uint8_t *entry = memchr(sbox, shifted[4 * column + row], 256);
            block[4 * ((column + row) % 4) + row] = (uint8_t)(entry - sbox);
        }
    }
}

void ref_aeskeygenassist(uint8_t block[16], uint8_t round_constant)
{
    /* Each half of the result depends only on that half's second word. */
    for (size_t half = 0; half < 16; half += 8) {
        uint32_t substituted = sub_word(load_word(block + half + 4));
        store_word(block + half, substituted);
        store_word(block + half + 4, rot_word(substituted) ^ round_constant);
    }
}

/* Rijndael with 16- or 32-byte keys and blocks, and the two x86 instructions that AVON uses. */
#ifndef REFERENCE_RIJNDAEL_H
#define REFERENCE_RIJNDAEL_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_SCHEDULE_WORDS = 120 };

struct cipher {
    size_t block_size;
    size_t rounds;
    uint8_t round_keys[4 * MAX_SCHEDULE_WORDS];
};

void ref_cipher_init(struct cipher *cipher, const uint8_t *key, size_t key_size, size_t block_size);

/*
 * From now on every cipher stops after this many rounds, the last without MixColumns, and AVON's
 * permutation after this many subrounds.
 */
void ref_limit_rounds(size_t limit);
size_t ref_round_limit(void);

/* These work in place. */
void ref_cipher_encrypt(const struct cipher *cipher, uint8_t *block);
void ref_aesenc(uint8_t block[16], const uint8_t round_key[16]);
void ref_undo_aesenc(uint8_t block[16], const uint8_t round_key[16]);
void ref_aeskeygenassist(uint8_t block[16], uint8_t round_constant);

#endif

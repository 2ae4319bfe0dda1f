/* Tables that generate_constants.py derives at build time, so that no init has to. */
#ifndef AESHASH_KERNEL_CONSTANTS_H
#define AESHASH_KERNEL_CONSTANTS_H

#include "kernel/primitive.h"

#pragma GCC visibility push(hidden)

/* Each has at least as many bytes as its primitive's state. */
extern const uint8_t iv_dm_rijndael256[], iv_abreast_dm[], iv_hirose_dbl[], iv_mdc2_aes128[],
    iv_mjh[], iv_mjh_double[], iv_qpb_dbl[], iv_peyrin_i[], iv_peyrin_ii[], iv_lp231[],
    iv_shrimpton_stam[], iv_lp362[], iv_knudsen_preneel[], iv_lane_star[], iv_luffa_star[],
    iv_avon[];
extern const uint8_t iv_sha224[], iv_sha256[], iv_sha384[], iv_sha512[], iv_sha512_224[],
    iv_sha512_256[];

/* c1 to c5. */
extern const uint8_t dense_constants[5][16];

/* Rijndael-256 has 15 round keys of 32 bytes: 30 halves. AES-128 uses the first 11 entries. */
enum { PERMUTATIONS = 8, MAX_KEY_PARTS = 30 };
typedef struct {
    _Alignas(16) uint8_t part[MAX_KEY_PARTS][16];
} expanded_key;

/* The keys of P1 to P8, expanded. */
extern const expanded_key fixed_aes128_keys[PERMUTATIONS];
extern const expanded_key fixed_rijndael256_keys[PERMUTATIONS];

/* The same, with all but the last round key in isa/vector.h's WIDE_ROW_SOURCE order. */
extern const expanded_key widened_rijndael256_keys[PERMUTATIONS];

/* The same, a round key to a row, in the first columns of cipher/planes.h's layout. */
extern const uint64_t sliced_aes128_keys[PERMUTATIONS][11][8];
extern const uint64_t sliced_rijndael256_keys[PERMUTATIONS][15][8];

extern const uint32_t sha256_round_constants[64];
extern const uint64_t sha512_round_constants[80];

/*
 * W + K of SHA-2's blocks that are all padding, for these messages, shortest first in each kind:
 *   - those that fit in one block while their length field does not;
 *   - those of whole blocks, below the limit;
 *   - fs-verity's: from the limit on, some powers of two, each also with one more block.
 */
enum { EXPANDED_PADDING_LIMIT = 2048, EXPANDED_POWERS = 6 };
extern const uint32_t sha256_expanded_padding[8 + EXPANDED_PADDING_LIMIT / 64 + 2 * EXPANDED_POWERS]
                                             [64];
extern const uint64_t
    sha512_expanded_padding[16 + EXPANDED_PADDING_LIMIT / 128 + 2 * EXPANDED_POWERS][80];

#pragma GCC visibility pop

#endif

/*
 * The vocabulary of SHA-2 instructions, for the SHA2_BITS at hand. A `sha_vec` is SHA_VEC_WORDS
 * consecutive words of one block or state, in 16 bytes.
 *
 *   SHA_STREAMS                      how many blocks and states fit in registers at once
 *   sha_load(p), sha_store(p, a)     big-endian words
 *   sha_load_native(p)               native words, aligned to 16 bytes
 *   sha_add(a, b)
 *   sha_transpose(a)                 the square that SHA_VEC_WORDS vectors form, in place
 *   sha_enter(state), sha_exit(state)   from the order a to h into the instructions' own, and back
 *   sha_word_at(place)               which of a to h, from 0, the instructions have in that place
 *   sha_rounds(state, step, wk)      SHA_VEC_WORDS rounds, given their W + K
 *   sha_extend(w, step)              in the ring `w` of a block, replaces a vector by its successor
 */
#ifndef AESHASH_ISA_SHA_H
#define AESHASH_ISA_SHA_H

#include "compiler.h"

enum {
    SHA_VEC_WORDS = SHA2_BITS == 256 ? 4 : 2,
    SHA_STATE_VECS = 8 / SHA_VEC_WORDS,
    SHA_BLOCK_VECS = 16 / SHA_VEC_WORDS,
};

#if defined(__x86_64__)
#include "isa/x86_sha.h"
#elif defined(__aarch64__)
#include "isa/arm_sha.h"
#endif

#endif

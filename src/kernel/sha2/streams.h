/* Several streams in the registers of SHA-2 instructions: loading, storing, and their rounds. */
#ifndef AESHASH_KERNEL_SHA2_STREAMS_H
#define AESHASH_KERNEL_SHA2_STREAMS_H

#include "isa/sha.h"
#include "kernel/sha2/word.h"

/* A tree's kernel takes as many lanes as one transposition gives. A chain has one. */
enum { TREE_STREAMS = SHA_VEC_WORDS };

/* Vector number `index` of each stream, from rows that have a word of every lane. */
INLINE void streams_load(int streams, sha_vec out[], const uint8_t *in, int index, size_t row_size)
{
    UNROLLED (i, streams) {
        out[i] = sha_load(in + (size_t)(index * SHA_VEC_WORDS + i) * row_size);
    }
    if (streams > 1) {
        sha_transpose(out);
    }
}

/* Several streams' rows are taken in the instructions' order, so that transposing is enough. */
INLINE size_t state_row(int streams, int index, int i)
{
    const int place = index * SHA_VEC_WORDS + i;

    return (size_t)(streams > 1 ? sha_word_at(place) : place);
}

INLINE void streams_load_state(int streams, sha_vec state[][SHA_STATE_VECS], const uint8_t *in,
                               size_t row_size)
{
    UNROLLED (index, SHA_STATE_VECS) {
        sha_vec rows[TREE_STREAMS];
        UNROLLED (i, streams) {
            rows[i] = sha_load(in + state_row(streams, index, i) * row_size);
        }
        if (streams > 1) {
            sha_transpose(rows);
        }
        UNROLLED (s, streams) {
            state[s][index] = rows[s];
        }
    }
    if (streams == 1) {
        sha_enter(state[0]);
    }
}

INLINE void streams_store_state(int streams, uint8_t *out, sha_vec state[][SHA_STATE_VECS],
                                size_t row_size)
{
    if (streams == 1) {
        sha_exit(state[0]);
    }
    UNROLLED (index, SHA_STATE_VECS) {
        sha_vec rows[TREE_STREAMS];
        UNROLLED (s, streams) {
            rows[s] = state[s][index];
        }
        if (streams > 1) {
            sha_transpose(rows);
        }
        UNROLLED (i, streams) {
            sha_store(out + state_row(streams, index, i) * row_size, rows[i]);
        }
    }
}

INLINE void streams_copy(int streams, sha_vec to[][SHA_STATE_VECS], sha_vec from[][SHA_STATE_VECS])
{
    UNROLLED (i, streams * SHA_STATE_VECS) {
        to[i / SHA_STATE_VECS][i % SHA_STATE_VECS] = from[i / SHA_STATE_VECS][i % SHA_STATE_VECS];
    }
}

INLINE void streams_add(int streams, sha_vec to[][SHA_STATE_VECS], sha_vec from[][SHA_STATE_VECS])
{
    UNROLLED (s, streams) {
        UNROLLED (i, SHA_STATE_VECS) {
            to[s][i] = sha_add(to[s][i], from[s][i]);
        }
    }
}

enum { STEPS = ROUNDS / SHA_VEC_WORDS };

/* One block of each of up to TREE_STREAMS streams, a step of each in turn. */
INLINE void interleaved_rounds(int streams, sha_vec chained[][SHA_STATE_VECS],
                               sha_vec blocks[][SHA_BLOCK_VECS])
{
    sha_vec w[TREE_STREAMS][SHA_BLOCK_VECS];
    sha_vec working[TREE_STREAMS][SHA_STATE_VECS];

    streams_copy(streams, working, chained);
    UNROLLED (step, STEPS) {
        UNROLLED (s, streams) {
            if (step >= SHA_BLOCK_VECS) {
                sha_extend(w[s], step);
            } else {
                w[s][step] = blocks[s][step];
            }
            sha_rounds(working[s], step,
                       sha_add(w[s][step % SHA_BLOCK_VECS],
                               sha_load_native(&ROUND_CONSTANTS[step * SHA_VEC_WORDS])));
        }
    }
    streams_add(streams, chained, working);
}

#endif

/* SHA-2 instructions: one stream for a chain, and interleaved streams to hide their latency. */
#include "kernel/backend.h"
#include "kernel/groups.h"
#include "kernel/sha2/streams.h"

enum { STEPS = ROUNDS / SHA_VEC_WORDS };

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

INLINE void compress_block(int streams, sha_vec chained[][SHA_STATE_VECS], const uint8_t *in,
                           size_t row_size)
{
    sha_vec w[TREE_STREAMS][SHA_BLOCK_VECS];

    UNROLLED (index, SHA_BLOCK_VECS) {
        sha_vec loaded[TREE_STREAMS];
        streams_load(streams, loaded, in, index, row_size);
        UNROLLED (s, streams) {
            w[s][index] = loaded[s];
        }
    }
    if (streams <= SHA_STREAMS) {
        interleaved_rounds(streams, chained, w);
        return;
    }
    /* The streams that wait for their turn must not hold on to registers. */
    NOT_UNROLLED
    for (int first = 0; first < streams; first += SHA_STREAMS) {
        force_to_memory(w);
        force_to_memory(chained);
        interleaved_rounds(SHA_STREAMS, chained + first, w + first);
    }
}

INLINE void compress_streams(int streams, uint8_t *state, const uint8_t *in, size_t count,
                             size_t ahead, size_t row_size)
{
    sha_vec chained[TREE_STREAMS][SHA_STATE_VECS];

    streams_load_state(streams, chained, state, row_size);
    for (; count > 0; count--, in += BLOCK_WORDS * row_size) {
        if (streams > 1) {
            prefetch(in + ahead, streams * SHA2_BLOCK_SIZE);
        }
        compress_block(streams, chained, in, row_size);
    }
    streams_store_state(streams, state, chained, row_size);
}

static void compress_chain(uint8_t *state, const uint8_t *in, size_t count)
{
    compress_streams(1, state, in, count, 0, WORD_SIZE);
}

static NOINLINE void compress_group(uint8_t *state, const uint8_t *in, size_t count, size_t ahead,
                                    size_t row_size)
{
    compress_streams(TREE_STREAMS, state, in, count, ahead, row_size);
}

static void compress_lanes(uint8_t *state, const uint8_t *in, size_t count, size_t lanes)
{
    compress_in_groups(compress_group, TREE_STREAMS, WORD_SIZE, SHA2_BLOCK_SIZE, state, in, count,
                       lanes);
}

/* One block that all streams share, given as its W + K. */
INLINE void shared_rounds(sha_vec chained[][SHA_STATE_VECS], const word *scheduled)
{
    sha_vec working[SHA_STREAMS][SHA_STATE_VECS];

    streams_copy(SHA_STREAMS, working, chained);
    UNROLLED (step, STEPS) {
        UNROLLED (s, SHA_STREAMS) {
            sha_rounds(working[s], step, sha_load_native(scheduled + step * SHA_VEC_WORDS));
        }
    }
    streams_add(SHA_STREAMS, chained, working);
}

static void compress_many(uint8_t *const states[], const uint8_t *const blocks[], size_t count,
                          size_t ahead, const void *padding)
{
    sha_vec chained[SHA_STREAMS][SHA_STATE_VECS];

    UNROLLED (s, SHA_STREAMS) {
        streams_load_state(1, chained + s, states[s], WORD_SIZE);
    }
    for (size_t at = 0; at < count * SHA2_BLOCK_SIZE; at += SHA2_BLOCK_SIZE) {
        sha_vec w[SHA_STREAMS][SHA_BLOCK_VECS];
        UNROLLED (s, SHA_STREAMS) {
            prefetch_far(blocks[s] + at + ahead, SHA2_BLOCK_SIZE);
            UNROLLED (index, SHA_BLOCK_VECS) {
                w[s][index] = sha_load(blocks[s] + at + 16 * index);
            }
        }
        interleaved_rounds(SHA_STREAMS, chained, w);
    }
    if (padding) {
        shared_rounds(chained, padding);
    }
    UNROLLED (s, SHA_STREAMS) {
        streams_store_state(1, states[s], chained + s, WORD_SIZE);
    }
}

EXPORT_KERNELS(STREAM_KERNEL(SHA2_PRIMITIVE, compress_chain),
               LANES_KERNEL(SHA2_PRIMITIVE, TREE_STREAMS, compress_lanes),
               MANY_KERNEL(SHA2_PRIMITIVE, SHA_STREAMS, compress_many));

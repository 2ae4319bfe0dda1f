/* SHA-2 instructions on streams at separate addresses, interleaved to hide their latency. */
#include "kernel/backend.h"
#include "kernel/sha2/pad.h"
#include "kernel/sha2/streams.h"

/* A build may ask for more than fit in registers, for a core on which the spills cost less. */
#ifndef STREAMS
#define STREAMS SHA_STREAMS
#endif

/* One block that all streams share, given as its W + K. */
INLINE void shared_rounds(sha_vec chained[][SHA_STATE_VECS], const word *scheduled)
{
    sha_vec working[STREAMS][SHA_STATE_VECS];

    streams_copy(STREAMS, working, chained);
    UNROLLED (step, STEPS) {
        UNROLLED (s, STREAMS) {
            sha_rounds(working[s], step, sha_load_native(scheduled + step * SHA_VEC_WORDS));
        }
    }
    streams_add(STREAMS, chained, working);
}

static void compress_many(uint8_t *const to[], const uint8_t *const from[],
                          const uint8_t *const blocks[], size_t count, size_t ahead,
                          const void *padding)
{
    sha_vec chained[STREAMS][SHA_STATE_VECS];

    UNROLLED (s, STREAMS) {
        streams_load_state(1, chained + s, from[s], WORD_SIZE);
    }
    for (size_t at = 0; at < count * SHA2_BLOCK_SIZE; at += SHA2_BLOCK_SIZE) {
        sha_vec w[STREAMS][SHA_BLOCK_VECS];
        UNROLLED (s, STREAMS) {
            prefetch_far(blocks[s] + at, ahead, SHA2_BLOCK_SIZE);
            UNROLLED (index, SHA_BLOCK_VECS) {
                w[s][index] = sha_load(blocks[s] + at + 16 * index);
            }
        }
        interleaved_rounds(STREAMS, chained, w);
    }
    if (padding) {
        shared_rounds(chained, padding);
    }
    UNROLLED (s, STREAMS) {
        streams_store_state(1, to[s], chained + s, WORD_SIZE);
    }
}

enum { MANY_STACK = (2 * STREAMS + 3) * SHA2_BLOCK_SIZE };

EXPORT_KERNELS(MANY_KERNEL(SHA2_PRIMITIVE, STREAMS, compress_many, pad_endings));

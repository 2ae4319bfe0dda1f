/* SHA-2 instructions: one stream for a chain, and interleaved streams to hide their latency. */
#include "kernel/backend.h"
#include "kernel/groups.h"
#include "kernel/sha2/streams.h"

/*
 * A build with more vector registers than the SHA instructions reach can park blocks in those, and
 * so run all of a tree's streams at once. It has nothing to offer a chain.
 */
#ifdef SPARE_REGISTERS
enum { AT_ONCE = TREE_STREAMS };
#else
enum { AT_ONCE = SHA_STREAMS };
#endif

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
    if (streams <= AT_ONCE) {
        interleaved_rounds(streams, chained, w);
        return;
    }
    /* The streams that wait for their turn must not hold on to registers. */
    NOT_UNROLLED
    for (int first = 0; first < streams; first += AT_ONCE) {
        force_to_memory(w);
        force_to_memory(chained);
        interleaved_rounds(AT_ONCE, chained + first, w + first);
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

enum { STREAM_STACK = 4 * SHA2_BLOCK_SIZE, LANES_STACK = 24 * SHA2_BLOCK_SIZE };

#ifdef SPARE_REGISTERS
EXPORT_KERNELS(LANES_KERNEL(SHA2_PRIMITIVE, TREE_STREAMS, compress_lanes));
#else
static void compress_chain(uint8_t *state, const uint8_t *in, size_t count)
{
    compress_streams(1, state, in, count, 0, WORD_SIZE);
}

EXPORT_KERNELS(STREAM_KERNEL(SHA2_PRIMITIVE, compress_chain),
               LANES_KERNEL(SHA2_PRIMITIVE, TREE_STREAMS, compress_lanes));
#endif

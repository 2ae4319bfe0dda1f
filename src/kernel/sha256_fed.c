/*
 * The SHA-256 trees with SHA-NI's rounds fed by a word-sliced vector schedule. That replaces the
 * slow schedule instructions, and keeps the SHA unit and the vector units busy side by side: the
 * next blocks are expanded during the rounds of these.
 */
#include "kernel/backend.h"
#include "kernel/sha2/schedule.h"
#include "kernel/sha2/streams.h"

/*
 * The work is a queue of quartets: one block of four lanes each, stripe after stripe. A vector
 * expands a set of them, which is part of a stripe in a wide tree and several in a narrow one.
 */
enum { PAIRS = ROUNDS / 2, SET = VECTOR_BLOCKS, MAX_QUARTETS_A_STRIPE = 4 };
enum { QUARTET_SIZE = TREE_STREAMS * SHA2_BLOCK_SIZE, LEAD = PREFETCH_DISTANCE / QUARTET_SIZE };

/* W + K, zipped so that each lane's two words for a round instruction lie together. */
struct feed {
    vec pair[PAIRS][2];
};

struct expansion {
    size_t row_size;
    const uint8_t *quartet[SET];
    words w[BLOCK_WORDS];
};

/* Points at the set from quartet `first` on. Past the last quartet, that one stands in. */
INLINE void aim(struct expansion *from, const uint8_t *in, size_t first, size_t quartets)
{
    const size_t in_stripe = from->row_size / 16;

    UNROLLED (i, SET) {
        const size_t q = first + i < quartets ? first + i : quartets - 1;
        from->quartet[i] = in + q / in_stripe * BLOCK_WORDS * from->row_size + q % in_stripe * 16;
    }
    if (first + LEAD + SET <= quartets) {
        prefetch(in + (first + LEAD) * QUARTET_SIZE, SET * QUARTET_SIZE);
    }
}

INLINE words load_row(const struct expansion *from, int t)
{
    const uint8_t *rows[SET];

    UNROLLED (i, SET) {
        rows[i] = from->quartet[i] + t * from->row_size;
    }
    return from->row_size >= VECTOR_BYTES ? words_load(rows[0])
                                          : (words)swap_bytes(vec_gather(rows));
}

INLINE void expand_pair(struct feed *feed, struct expansion *from, int pair)
{
    vec scheduled[2];

    UNROLLED (i, 2) {
        const int t = 2 * pair + i;
        if (t < BLOCK_WORDS) {
            from->w[t] = load_row(from, t);
        } else {
            schedule_extend(from->w, t);
        }
        scheduled[i] = (vec)(from->w[t % BLOCK_WORDS] + ROUND_CONSTANTS[t]);
    }
    feed->pair[pair][0] = vec_zip_low32(scheduled[0], scheduled[1]);
    feed->pair[pair][1] = vec_zip_high32(scheduled[0], scheduled[1]);
}

INLINE void round_pairs(sha_vec working[][SHA_STATE_VECS], const struct feed *feed, int quartet,
                        int first, int end)
{
#ifdef CLEAN_UPPER_HALVES
    SHA_FENCE("vzeroupper", working);
#endif
    UNROLLED_FROM (pair, first, end) {
        UNROLLED (s, TREE_STREAMS) {
            const uint8_t *zipped = (const uint8_t *)&feed->pair[pair][s / 2];
            sha_round_pair(working[s], pair, sha_load_pair(zipped + 16 * quartet + 8 * (s % 2)));
        }
    }
#ifdef CLEAN_UPPER_HALVES
    SHA_FENCE("", working);
#endif
}

/* One block of four lanes. If `next` is not NULL, also their share of its expansion. */
INLINE void compress_quartet(sha_vec chained[][SHA_STATE_VECS], const struct feed *feed,
                             int quartet, struct feed *next, struct expansion *from)
{
    enum { SHARE = PAIRS / SET };
    sha_vec working[TREE_STREAMS][SHA_STATE_VECS];

    streams_copy(TREE_STREAMS, working, chained);
    UNROLLED (i, SHARE) {
        round_pairs(working, feed, quartet, i * SET, (i + 1) * SET);
        if (next) {
            expand_pair(next, from, quartet * SHARE + i);
        }
    }
    streams_add(TREE_STREAMS, chained, working);
}

INLINE void compress_quartets(int lanes, uint8_t *state, const uint8_t *in, size_t count)
{
    const size_t row_size = (size_t)lanes * WORD_SIZE;
    const size_t in_stripe = (size_t)lanes / TREE_STREAMS;
    const size_t quartets = count * in_stripe;
    sha_vec chained[MAX_QUARTETS_A_STRIPE][TREE_STREAMS][SHA_STATE_VECS];
    struct feed feeds[2];
    struct feed *feed = &feeds[0];
    struct feed *next = &feeds[1];
    struct expansion from = {.row_size = row_size};
    size_t first = 0;

    aim(&from, in, 0, quartets);
    UNROLLED (pair, PAIRS) {
        expand_pair(feed, &from, pair);
    }
    for (size_t q = 0; q < in_stripe; q++) {
        streams_load_state(TREE_STREAMS, chained[q], state + 16 * q, row_size);
    }
    for (; first + SET < quartets; first += SET) {
        aim(&from, in, first + SET, quartets);
        UNROLLED (i, SET) {
            compress_quartet(chained[(first + i) % in_stripe], feed, i, next, &from);
        }
        struct feed *used = feed;
        feed = next;
        next = used;
    }
    NOT_UNROLLED
    for (size_t q = first; q < quartets; q++) {
        compress_quartet(chained[q % in_stripe], feed, (int)(q - first), NULL, NULL);
    }
    for (size_t q = 0; q < in_stripe; q++) {
        streams_store_state(TREE_STREAMS, state + 16 * q, chained[q], row_size);
    }
    words_leave();
}

static NOINLINE void tree_of_4(uint8_t *state, const uint8_t *in, size_t count)
{
    compress_quartets(4, state, in, count);
}

static NOINLINE void tree_of_8(uint8_t *state, const uint8_t *in, size_t count)
{
    compress_quartets(8, state, in, count);
}

static NOINLINE void tree_of_16(uint8_t *state, const uint8_t *in, size_t count)
{
    compress_quartets(16, state, in, count);
}

static void compress_lanes(uint8_t *state, const uint8_t *in, size_t count, size_t lanes)
{
    if (lanes == 4) {
        tree_of_4(state, in, count);
    } else if (lanes == 8) {
        tree_of_8(state, in, count);
    } else {
        tree_of_16(state, in, count);
    }
}

enum { LANES_STACK = 2 * ROUNDS * VECTOR_BYTES + 4096 };

EXPORT_KERNELS(LANES_KERNEL(PRIMITIVE_SHA256, TREE_STREAMS, compress_lanes));

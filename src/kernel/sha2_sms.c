/*
 * Gueron and Krasnov's simultaneous message scheduling: the schedules of WIDTH consecutive blocks
 * are computed in one vector, and the rounds then take the blocks one by one.
 */
#include "kernel/backend.h"
#include "kernel/sha2/schedule.h"
#include "kernel/sha2/stream_rounds.h"

/*
 * A group of blocks has a row for each round, so a block's words lie WIDTH apart. Row t ends up as
 * W + K of round t. Until then it may hold W[t - 16], whose last use is in making W[t], so the
 * expansion needs only 16 rows more. That keeps the kernel within a small thread's stack.
 *
 * There are two groups, and the first one's spare rows may run into the second's once that is used
 * up, which is during the last share of the expansion.
 */
enum {
    EXPANDED_WORDS = ROUNDS - BLOCK_WORDS,
    LAST_SHARE = EXPANDED_WORDS / WIDTH,
    SECOND_GROUP = ROUNDS + (LAST_SHARE < BLOCK_WORDS ? BLOCK_WORDS - LAST_SHARE : 0),
    ALL_ROWS = SECOND_GROUP + ROUNDS + BLOCK_WORDS,
};

INLINE words get_row(const word *group, size_t t)
{
    words value;

    memcpy(&value, group + t * WIDTH, sizeof value);
    return value;
}

INLINE void set_row(word *group, size_t t, words value)
{
    memcpy(group + t * WIDTH, &value, sizeof value);
}

/*
 * Begins the schedules of up to WIDTH blocks. If there are fewer, the last one fills the gap. The
 * words come 32 bytes at a time, or they would not fit in 16 registers.
 */
INLINE void begin_group(word *group, words ring[], const uint8_t *in, size_t count)
{
    enum { AT_ONCE = 32 / WORD_SIZE };
    const uint8_t *blocks[WIDTH];

    UNROLLED (i, WIDTH) {
        blocks[i] = in + ((size_t)i < count ? (size_t)i : count - 1) * SHA2_BLOCK_SIZE;
    }
    UNROLLED (t, BLOCK_WORDS) {
        if (t % AT_ONCE == 0) {
            words_gather(ring + t, AT_ONCE, blocks, t * WORD_SIZE);
        }
        set_row(group, t, ring[t] + ROUND_CONSTANTS[t]);
        if (WIDTH > 1) {
            set_row(group, t + BLOCK_WORDS, ring[t]);
        }
    }
}

/* Word t of a schedule, in pieces that go between the rounds. A burst would hold those up. */
enum { PIECES = 4 };

INLINE void expand_piece(word *group, size_t t, int piece, words *sum)
{
    word *const w = group + BLOCK_WORDS * WIDTH;

    if (piece == 0) {
        *sum = words_opaque(get_row(w, t - 16) + small_sigma0(get_row(w, t - 15)));
    } else if (piece == 1) {
        *sum = words_opaque(*sum + small_sigma1(get_row(w, t - 2)));
    } else if (piece == 2) {
        *sum += get_row(w, t - 7);
        set_row(w, t, *sum);
    } else {
        set_row(group, t, *sum + ROUND_CONSTANTS[t]);
    }
}

/*
 * The rounds of one block, beside share number `share` of `shares` in expanding `group`. If that is
 * the last share, the block may be the group's own first.
 * Without vectors, the last 16 words are in `ring`, which stays in registers as far as it can.
 * The rounds load their words from memory: taking them out of a vector is far slower.
 */
INLINE void rounds_and_expansion(struct working *working, const word *scheduled, word *group,
                                 words ring[], size_t share, int shares)
{
    size_t t = BLOCK_WORDS + share * (size_t)(EXPANDED_WORDS / shares);

    NOT_UNROLLED
    for (const word *at = scheduled; at < scheduled + EXPANDED_WORDS * WIDTH;
         at += BLOCK_WORDS * WIDTH) {
        words sum = {0};

        force_to_memory(group);
        UNROLLED (round, BLOCK_WORDS) {
            working_round(working, OPENING_ROUNDS + round, &at[(OPENING_ROUNDS + round) * WIDTH]);
            if (WIDTH == 1) {
                schedule_extend(ring, round);
                set_row(group, t + round, ring[round] + ROUND_CONSTANTS[t + round]);
                continue;
            }
            UNROLLED_FROM (piece, round * PIECES / shares, (round + 1) * PIECES / shares) {
                expand_piece(group, t + piece / PIECES, piece % PIECES, &sum);
            }
        }
        t += BLOCK_WORDS / shares;
    }
    force_to_memory(group);
    last_rounds(working, scheduled, WIDTH);
}

/*
 * The first group is expanded during its first block. Each later one has WIDTH blocks to hide
 * behind: the rest of the group before, and its own first.
 */
static void compress(uint8_t *state, const uint8_t *in, size_t count)
{
    _Alignas(words) word rows[ALL_ROWS * WIDTH];
    word *group = rows;
    word *next = rows + SECOND_GROUP * WIDTH;
    words ring[BLOCK_WORDS];
    struct working working;

    begin_group(group, ring, in, count);
    working_start(&working, state, group, WIDTH);
    rounds_and_expansion(&working, group, group, ring, 0, 1);
    while (count > WIDTH) {
        in += WIDTH * SHA2_BLOCK_SIZE;
        count -= WIDTH;
        begin_group(next, ring, in, count);
        NOT_UNROLLED
        for (size_t i = 1; i <= WIDTH; i++) {
            const word *scheduled = i < WIDTH ? group + i : next;
            working_next_block(&working, scheduled, WIDTH);
            rounds_and_expansion(&working, scheduled, next, ring, i - 1, WIDTH);
        }
        word *used = group;
        group = next;
        next = used;
    }
    for (size_t i = 1; i < count; i++) {
        working_next_block(&working, group + i, WIDTH);
        stored_rounds(&working, group + i, WIDTH);
    }
    working_next_block(&working, group, WIDTH);
    working_store(state, &working);
    words_leave();
}

enum { STREAM_STACK = ALL_ROWS * sizeof(words) + 704 };

EXPORT_KERNELS(EXPANDING_KERNEL(SHA2_PRIMITIVE, compress, compress_expanded));

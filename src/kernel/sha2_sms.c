/*
 * Gueron and Krasnov's simultaneous message scheduling: the schedules of WIDTH consecutive blocks
 * are computed in one vector, and the rounds then take the blocks one by one.
 */
#include "kernel/backend.h"
#include "kernel/sha2/schedule.h"
#include "kernel/sha2/stream_rounds.h"

/* W + K of a group of blocks: a block's words lie WIDTH apart. */
typedef union {
    words all[ROUNDS];
    word each[ROUNDS * WIDTH];
} schedules;

/* Begins the schedules of up to WIDTH blocks. A tail leaves some of the vector unused. */
INLINE void begin_group(schedules *group, words w[], const uint8_t *in, size_t count)
{
    words_load_blocks(w, in, count);
    UNROLLED (t, BLOCK_WORDS) {
        group->all[t] = w[t] + ROUND_CONSTANTS[t];
    }
}

/* Word t of a schedule, in pieces that go between the rounds. A burst would hold those up. */
enum { PIECES = 4 };

INLINE void expand_piece(schedules *group, words w[], size_t t, int piece, words *sum)
{
    if (piece == 0) {
        *sum = words_opaque(w[t - 16] + small_sigma0(w[t - 15]));
    } else if (piece == 1) {
        *sum = words_opaque(*sum + small_sigma1(w[t - 2]));
    } else if (piece == 2) {
        w[t] = *sum += w[t - 7];
    } else {
        group->all[t] = *sum + ROUND_CONSTANTS[t];
    }
}

/*
 * The rounds of one block, beside share number `share` of `shares` in expanding `group`. If that is
 * the last share, the block may be the group's own first.
 * `w` has room for every word or, for a single share, is a ring of 16 that stays in registers.
 * The rounds load their words from memory: taking them out of a vector is far slower.
 */
INLINE void rounds_and_expansion(struct working *working, const word *scheduled, schedules *group,
                                 words w[], size_t share, int shares)
{
    size_t t = BLOCK_WORDS + share * (size_t)((ROUNDS - BLOCK_WORDS) / shares);

    NOT_UNROLLED
    for (const word *at = scheduled; at < scheduled + (ROUNDS - BLOCK_WORDS) * WIDTH;
         at += BLOCK_WORDS * WIDTH) {
        words sum = {0};

        force_to_memory(group);
        UNROLLED (round, BLOCK_WORDS) {
            working_round(working, OPENING_ROUNDS + round, &at[(OPENING_ROUNDS + round) * WIDTH]);
            if (shares == 1) {
                schedule_extend(w, round);
                group->all[t + round] = w[round] + ROUND_CONSTANTS[t + round];
                continue;
            }
            UNROLLED_FROM (piece, round * PIECES / shares, (round + 1) * PIECES / shares) {
                expand_piece(group, w, t + piece / PIECES, piece % PIECES, &sum);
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
    schedules groups[2];
    schedules *group = &groups[0];
    schedules *next = &groups[1];
    words ring[BLOCK_WORDS];
    words all[ROUNDS];
    words *const w = WIDTH > 1 ? all : ring;
    struct working working;

    begin_group(group, ring, in, count);
    working_start(&working, state, group->each, WIDTH);
    rounds_and_expansion(&working, group->each, group, ring, 0, 1);
    while (count > WIDTH) {
        in += WIDTH * SHA2_BLOCK_SIZE;
        count -= WIDTH;
        begin_group(next, w, in, count);
        NOT_UNROLLED
        for (size_t i = 1; i <= WIDTH; i++) {
            const word *scheduled = i < WIDTH ? group->each + i : next->each;
            working_next_block(&working, scheduled, WIDTH);
            rounds_and_expansion(&working, scheduled, next, w, i - 1, WIDTH);
        }
        schedules *used = group;
        group = next;
        next = used;
    }
    for (size_t i = 1; i < count; i++) {
        working_next_block(&working, group->each + i, WIDTH);
        stored_rounds(&working, group->each + i, WIDTH);
    }
    working_next_block(&working, group->each, WIDTH);
    working_store(state, &working);
    words_leave();
}

EXPORT_KERNELS(EXPANDING_KERNEL(SHA2_PRIMITIVE, compress, compress_expanded));

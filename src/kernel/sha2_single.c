/*
 * One stream, a block at a time, with consecutive words of that block's schedule in a vector. A
 * call of a block or two is faster this way than by simultaneous scheduling, which would pay for a
 * whole group.
 */
#include "kernel/backend.h"
#include "kernel/sha2/block_schedule.h"

INLINE void begin_block(union block_schedule *schedule, words w[RING], const uint8_t *in)
{
    UNROLLED (i, RING) {
        w[i] = words_load(in + i * VECTOR_BYTES);
        schedule->all[i] = w[i] + constants_from(&ROUND_CONSTANTS[i * WIDTH]);
    }
    force_to_memory(schedule);
}

static void compress(uint8_t *state, const uint8_t *in, size_t count)
{
    union block_schedule schedule;
    words w[RING];
    struct working working;

    begin_block(&schedule, w, in);
    working_start(&working, state, schedule.each, 1);
    for (; count > 0; count--) {
        rounds_and_expansion(&working, &schedule, w);
        if (count > 1) {
            in += SHA2_BLOCK_SIZE;
            begin_block(&schedule, w, in);
        }
        last_rounds(&working, schedule.each, 1);
        working_next_block(&working, schedule.each, 1);
    }
    working_store(state, &working);
    words_leave();
}

enum { STREAM_STACK = sizeof(union block_schedule) + 384 };

EXPORT_KERNELS(EXPANDING_KERNEL(SHA2_PRIMITIVE, compress, compress_expanded));

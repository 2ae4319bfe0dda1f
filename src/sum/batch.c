#include "sum/batch.h"

enum { LEAST_WORTH_MOVING = 256 * 1024 };

void batch_init(struct batch *batch)
{
    batch->occupied = 0;
    batch->hungry = QUEUE_IDLE;
}

static int file_count(const struct batch *batch)
{
    return __builtin_popcount(batch->occupied);
}

bool batch_is_full(const struct batch *batch)
{
    return !batch_is_empty(batch) && file_count(batch) == batch->queue.lane_count;
}

bool batch_suits(const struct batch *batch, const struct method *algorithm)
{
    return algorithm->has_queue && (batch_is_empty(batch) || batch->queue.plan == &algorithm->plan);
}

static int occupy_lane(struct batch *batch, const struct input *input)
{
    const int lane = __builtin_ctz(~batch->occupied);

    if (batch_is_empty(batch)) {
        queue_init(&batch->queue, &input->job->algorithm->plan);
    }
    batch->occupied |= UINT32_C(1) << lane;
    batch->inputs[lane] = *input;
    return lane;
}

static void vacate_lane(struct batch *batch, int lane)
{
    batch->occupied &= ~(UINT32_C(1) << lane);
    batch->hungry = QUEUE_IDLE;
}

/* An error ends the message like any other end. Nobody looks at a failed job's digest. */
static void feed(struct batch *batch, int lane)
{
    struct input *input = &batch->inputs[lane];
    const size_t size = input_read(input, batch->pieces[lane], BATCH_PIECE_SIZE);

    queue_feed(&batch->queue, lane, batch->pieces[lane], size, input->ended);
}

void batch_add(struct batch *batch, const struct input *input)
{
    feed(batch, occupy_lane(batch, input));
}

struct job *batch_advance(struct batch *batch)
{
    if (batch->hungry != QUEUE_IDLE) {
        feed(batch, batch->hungry);
    }

    const int lane = queue_run(&batch->queue);
    struct input *input = &batch->inputs[lane];

    if (!queue_take(&batch->queue, lane, input->job->digest)) {
        batch->hungry = lane;
        return NULL;
    }
    vacate_lane(batch, lane);
    return input_close(input);
}

bool batch_can_split(const struct batch *batch)
{
    return file_count(batch) > 1 && batch->hungry != QUEUE_IDLE &&
           input_left(&batch->inputs[batch->hungry]) >= LEAST_WORTH_MOVING;
}

void batch_split(struct batch *batch, struct batch *empty)
{
    const int lane = batch->hungry;

    empty->hungry = occupy_lane(empty, &batch->inputs[lane]);
    queue_move(&empty->queue, empty->hungry, &batch->queue, lane);
    vacate_lane(batch, lane);
}

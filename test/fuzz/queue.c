/* Any sequence of a queue's calls, with the kernels changing in between, against the model. */
#include "fuzz/steered.h"
#include "reference/reference.h"

enum { LONGEST = 4096 };

enum stage { IDLE, RUNNING, RETURNED };

/* What a lane should hold. Its piece is freed as soon as the queue allows. */
static struct lane {
    enum stage stage;
    bool has_ended;
    uint8_t *piece;
    size_t length;
    uint8_t message[LONGEST];
} lanes[MAX_LANES];

static void release(struct lane *lane, enum stage stage)
{
    free(lane->piece);
    lane->piece = NULL;
    lane->stage = stage;
}

static void feed(struct queue *queue, int number, struct input *input)
{
    struct lane *lane = &lanes[number];

    if (lane->stage == RUNNING) {
        return;
    }
    lane->length = lane->stage == IDLE ? 0 : lane->length;
    const size_t wishes = take_byte(input);
    const size_t size =
        take_below(input, wishes & 2 ? LONGEST : 256) % (LONGEST - lane->length + 1);

    lane->stage = RUNNING;
    lane->has_ended = wishes & 1;
    lane->piece = exact_copy(pattern() + wishes, size);
    memcpy(lane->message + lane->length, lane->piece, size);
    lane->length += size;
    queue_feed(queue, number, lane->piece, size, lane->has_ended);
}

/* Returns false if the queue is idle. */
static bool run(struct queue *queue)
{
    const struct algorithm *algorithm = queue->plan->algorithm;
    const int number = queue_run(queue);
    uint8_t expected[MAX_DIGEST_SIZE];

    if (number == QUEUE_IDLE) {
        for (int i = 0; i < MAX_LANES; i++) {
            assert_int_not_equal(lanes[i].stage, RUNNING);
        }
        return false;
    }

    struct lane *lane = &lanes[number];
    uint8_t *out = exact_copy(pattern(), algorithm->size);
    assert_int_equal(lane->stage, RUNNING);
    release(lane, lane->has_ended ? IDLE : RETURNED);
    assert_int_equal(queue_take(queue, number, out), lane->has_ended);
    if (lane->has_ended) {
        reference_digest(algorithm->name, lane->message, lane->length, expected);
        assert_memory_equal(out, expected, algorithm->size);
    }
    free(out);
    return true;
}

static void move(struct queue *queue, int from, int to)
{
    if (lanes[from].stage == RETURNED && lanes[to].stage == IDLE) {
        queue_move(queue, to, queue, from);
        lanes[to] = lanes[from];
        lanes[from].stage = IDLE;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum algorithm_id ids[] = {ALGORITHM_SHA2_256,     ALGORITHM_SHA2_512,
                                            ALGORITHM_SHA2_224,     ALGORITHM_SHA2_384,
                                            ALGORITHM_SHA2_512_224, ALGORITHM_SHA2_512_256};
    enum { FEED, FEED_ALL, RUN, MOVE, DROP, STEER, STEPS };
    struct input input = {data, size};
    struct plan plan = *default_plan(&algorithms[ids[take_below(&input, COUNT_OF(ids))]]);
    struct queue queue;

    queue_init(&queue, &plan);
    while (input.left > 0) {
        const size_t step = take_below(&input, STEPS);
        const int lane = (int)take_below(&input, (size_t)queue.lane_count);

        if (step == FEED) {
            feed(&queue, lane, &input);
        } else if (step == FEED_ALL) {
            for (int i = 0; i <= lane; i++) {
                feed(&queue, i, &input);
            }
        } else if (step == RUN) {
            run(&queue);
        } else if (step == MOVE) {
            move(&queue, lane, (int)take_below(&input, (size_t)queue.lane_count));
        } else if (step == DROP) {
            queue_drop(&queue, lane);
            release(&lanes[lane], IDLE);
        } else {
            steer_plan(&plan, SHAPE_MANY, &input);
        }
    }
    while (run(&queue)) {
    }
    for (int i = 0; i < MAX_LANES; i++) {
        release(&lanes[i], IDLE);
    }
    return 0;
}

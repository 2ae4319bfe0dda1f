#include "mode/queue.h"

#include "mode/chain.h"
#include "mode/many.h"

static uint32_t bit_of(int lane)
{
    return UINT32_C(1) << lane;
}

void queue_init(struct queue *queue, const struct plan *plan)
{
    queue->plan = plan;
    queue->lane_count = (int)many_width(plan, SIZE_MAX, MAX_LANES);
    queue->begun = queue->fed = queue->busy = queue->done = 0;
}

static void stage(struct queue_lane *lane, uint8_t *staged, size_t size)
{
    if (size > 0) {
        memcpy(staged + lane->staged_size, lane->piece, size);
        lane->staged_size += size;
        lane->piece += size;
        lane->piece_size -= size;
    }
}

static void stage_padding(struct queue_lane *lane, uint8_t *staged,
                          const struct primitive *primitive)
{
    const size_t block = primitive->block_size;
    const size_t used = lane->staged_size;
    const size_t size = used + primitive->length_size < block ? block : 2 * block;

    memset(staged + used, 0, size - used);
    staged[used] = PADDING_MARK;
    store_be64(staged + size - sizeof lane->length, 8 * lane->length);
    lane->staged_size = size;
    lane->padded = true;
}

/* Points the lane at its next whole blocks. Returns false if its piece holds no more. */
static bool find_run(struct queue_lane *lane, const struct primitive *primitive)
{
    const size_t block = primitive->block_size;
    uint8_t *const staged = lane->chain + primitive->state_size;

    if (lane->padded) {
        return false;
    }
    if (lane->staged_size == 0 && lane->piece_size >= block) {
        lane->run = lane->piece;
        lane->run_size = lane->piece_size & ~(block - 1);
        lane->piece += lane->run_size;
        lane->piece_size -= lane->run_size;
        return true;
    }

    const size_t missing = block - lane->staged_size;
    stage(lane, staged, lane->piece_size < missing ? lane->piece_size : missing);
    if (lane->staged_size < block) {
        if (!lane->last_piece) {
            return false;
        }
        stage_padding(lane, staged, primitive);
    }
    lane->run = staged;
    lane->run_size = lane->staged_size;
    lane->staged_size = 0;
    return true;
}

static void go_on(struct queue *queue, int lane)
{
    if (find_run(&queue->lanes[lane], queue->plan->algorithm->primitive)) {
        queue->busy |= bit_of(lane);
    } else {
        queue->busy &= ~bit_of(lane);
        queue->done |= bit_of(lane);
    }
}

void queue_feed(struct queue *queue, int lane, const uint8_t *piece, size_t size, bool last)
{
    const struct algorithm *algorithm = queue->plan->algorithm;
    struct queue_lane *fed = &queue->lanes[lane];

    if (!(queue->begun & bit_of(lane))) {
        memcpy(fed->chain, algorithm->iv, algorithm->primitive->state_size);
        fed->length = fed->staged_size = 0;
        fed->padded = false;
        queue->begun |= bit_of(lane);
    }
    fed->piece = piece;
    fed->piece_size = size;
    fed->length += size;
    fed->last_piece = last;
    queue->fed |= bit_of(lane);
}

/* The way of any single message. */
static void hash_alone(const struct plan *plan, struct queue_lane *lane)
{
    if (lane->piece_size > 0) {
        chain_absorb(plan, lane->chain, lane->length - lane->piece_size, lane->piece,
                     lane->piece_size);
    }
    lane->staged_size = (size_t)lane->length & (plan->algorithm->primitive->block_size - 1);
    if (lane->last_piece) {
        chain_finish(plan, lane->chain, lane->length, lane->chain);
        lane->padded = true;
    }
}

/* Whether the fed lanes are all there is to context, and too few for any kernel. */
static bool fed_lanes_are_alone(const struct queue *queue)
{
    size_t count = 0;
    size_t size = 0;

    if (queue->busy || queue->done) {
        return false;
    }
    for (uint32_t left = queue->fed; left; left &= left - 1, count++) {
        size += queue->lanes[__builtin_ctz(left)].piece_size;
    }
    return !ladder_pick(&queue->plan->ladders[SHAPE_MANY], size, count);
}

static void start_pieces(struct queue *queue)
{
    const bool alone = fed_lanes_are_alone(queue);

    for (; queue->fed; queue->fed &= queue->fed - 1) {
        const int lane = __builtin_ctz(queue->fed);
        if (alone) {
            hash_alone(queue->plan, &queue->lanes[lane]);
            queue->done |= bit_of(lane);
        } else {
            go_on(queue, lane);
        }
    }
}

/* Advances all busy lanes as far as the shortest run among them goes. */
static void step(struct queue *queue)
{
    struct streams streams;

    streams.count = streams.call_size = streams.ahead = streams.length = 0;
    streams.size = SIZE_MAX;
    for (uint32_t left = queue->busy; left; left &= left - 1) {
        struct queue_lane *lane = &queue->lanes[__builtin_ctz(left)];
        streams.from[streams.count] = streams.to[streams.count] = lane->chain;
        streams.blocks[streams.count++] = lane->run;
        streams.call_size += lane->run_size;
        streams.size = lane->run_size < streams.size ? lane->run_size : streams.size;
    }
    many_advance(queue->plan, &streams);
    for (uint32_t left = queue->busy; left; left &= left - 1) {
        struct queue_lane *lane = &queue->lanes[__builtin_ctz(left)];
        lane->run += streams.size;
        lane->run_size -= streams.size;
        if (lane->run_size == 0) {
            go_on(queue, __builtin_ctz(left));
        }
    }
}

int queue_run(struct queue *queue)
{
    if (queue->fed) {
        start_pieces(queue);
    }
    while (!queue->done) {
        if (!queue->busy) {
            return QUEUE_IDLE;
        }
        step(queue);
    }

    const int lane = __builtin_ctz(queue->done);
    queue->done &= ~bit_of(lane);
    return lane;
}

bool queue_take(struct queue *queue, int lane, uint8_t *digest)
{
    if (!queue->lanes[lane].padded) {
        return false;
    }
    memcpy(digest, queue->lanes[lane].chain, queue->plan->algorithm->size);
    queue_drop(queue, lane);
    return true;
}

/* A returned lane has used up its piece and its run, so its pointers no longer matter. */
void queue_move(struct queue *to, int to_lane, struct queue *from, int from_lane)
{
    to->lanes[to_lane] = from->lanes[from_lane];
    to->begun |= bit_of(to_lane);
    queue_drop(from, from_lane);
}

void queue_drop(struct queue *queue, int lane)
{
    queue->begun &= ~bit_of(lane);
    queue->fed &= ~bit_of(lane);
    queue->busy &= ~bit_of(lane);
    queue->done &= ~bit_of(lane);
}

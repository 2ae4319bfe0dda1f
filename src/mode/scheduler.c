#include "mode/scheduler.h"

#include "mode/many.h"

/* Messages are sorted this many at a time, so that a call allocates nothing. */
enum { WINDOW = UINT8_MAX + 1 };

struct scheduler {
    const struct lane_schedule *schedule;
    size_t block_size, state_size;
    uint32_t all, busy; /* Each has a bit for a lane. */
    size_t used;        /* No lane from this number on has held a message. */
    struct lane lanes[MAX_STREAMS];

    /* Each lane has room for a state, and for a buffer of twice that size. */
    _Alignas(32) uint8_t chains[3 * ALL_STATES_SIZE];
};

static size_t chain_size(const struct scheduler *scheduler)
{
    return scheduler->state_size + scheduler->block_size;
}

static bool has_block(const struct scheduler *scheduler, const struct lane *lane)
{
    return lane->in_buffer || lane->size >= scheduler->block_size;
}

/* Advances all busy lanes as far as the first of them can go, and ends those that are done. */
static void step(struct scheduler *scheduler)
{
    const struct lane_schedule *schedule = scheduler->schedule;
    const size_t block_size = scheduler->block_size;
    struct streams streams;
    size_t count = 0;
    size_t size = schedule->poller ? POLL_STEP : SIZE_MAX;

    for (uint32_t left = scheduler->busy; left; left &= left - 1, count++) {
        const struct lane *lane = &scheduler->lanes[__builtin_ctz(left)];

        streams.from[count] = streams.to[count] = lane->chain;
        streams.blocks[count] = lane->in_buffer ? lane->chain + scheduler->state_size : lane->bytes;
        size = least(size, lane->in_buffer ? block_size : lane->size);
    }
    streams.count = count;
    streams.size = size &= ~(block_size - 1);
    streams.call_size = schedule->messages->total;
    streams.ahead = STREAMS_AHEAD;
    streams.length = 0;
    many_advance(schedule->plan, &streams);

    for (uint32_t left = scheduler->busy; left; left &= left - 1) {
        struct lane *lane = &scheduler->lanes[__builtin_ctz(left)];
        const size_t taken = lane->in_buffer ? 0 : size;

        lane->in_buffer = false;
        lane->bytes += taken;
        lane->size -= taken;
        if (!has_block(scheduler, lane)) {
            scheduler->busy &= ~(left & (0 - left));
            schedule->end(schedule->client, lane);
        }
    }
    if (!poller_count(schedule->poller, count * size)) {
        scheduler->busy = 0;
    }
}

/* A buffer that the message fills becomes the lane's first block. */
static void fill_buffer(const struct scheduler *scheduler, struct lane *lane)
{
    const size_t missing = scheduler->block_size - lane->buffered;

    lane->in_buffer = lane->buffered > 0 && lane->size >= missing;
    if (lane->in_buffer) {
        memcpy(lane->chain + scheduler->state_size + lane->buffered, lane->bytes, missing);
        lane->bytes += missing;
        lane->size -= missing;
        lane->buffered = 0;
    }
}

static void admit(struct scheduler *scheduler, size_t message)
{
    const struct lane_schedule *schedule = scheduler->schedule;

    while (scheduler->busy == scheduler->all) {
        step(scheduler);
    }
    if (!poller_count(schedule->poller, 0)) {
        return;
    }

    const int number = __builtin_ctz(~scheduler->busy);
    struct lane *lane = &scheduler->lanes[number];
    scheduler->used = (size_t)number < scheduler->used ? scheduler->used : (size_t)number + 1;
    lane->message = message;
    lane->chain = scheduler->chains + (size_t)number * chain_size(scheduler);
    lane->bytes = message_bytes(schedule->messages, message);
    lane->size = message_size(schedule->messages, message);
    schedule->begin(schedule->client, lane);
    fill_buffer(scheduler, lane);
    if (has_block(scheduler, lane)) {
        scheduler->busy |= UINT32_C(1) << number;
    } else {
        schedule->end(schedule->client, lane);
    }
}

/* Sizes in one class have the same number of blocks, or differ by less than an eighth. */
enum { CLASS_BITS = 3, CLASSES = 64 << CLASS_BITS };

static size_t class_of(size_t size)
{
    const uint64_t blocks = size / BLOCK_SIZE_SHA256;
    const int dropped = 63 - CLASS_BITS - __builtin_clzll(blocks | 1 << CLASS_BITS);

    return ((size_t)dropped << CLASS_BITS) + (size_t)(blocks >> dropped);
}

/*
 * Lists the window's places by falling size. It is a stable counting sort, since comparisons would
 * cost as much as hashing a few blocks. Out of line, its tables leave the stack before kernels run.
 */
static NOINLINE void sort_longest_first(const struct messages *messages, const size_t window[],
                                        size_t count, uint8_t order[])
{
    const size_t top = class_of(messages->longest);
    uint16_t places[CLASSES + 1];
    uint16_t ranks[WINDOW];

    memset(places, 0, (top + 2) * sizeof places[0]);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = (uint16_t)(top - class_of(message_size(messages, window[i])));
        places[ranks[i] + 1]++;
    }
    for (size_t rank = 1; rank <= top; rank++) {
        places[rank] += places[rank - 1];
    }
    for (size_t i = 0; i < count; i++) {
        order[places[ranks[i]]++] = (uint8_t)i;
    }
}

/* Admits the messages of `shortest` to `longest` bytes. */
static void admit_between(struct scheduler *scheduler, size_t shortest, size_t longest)
{
    const struct messages *messages = scheduler->schedule->messages;
    size_t window[WINDOW];
    uint8_t order[WINDOW];

    for (size_t next = 0; shortest <= longest && next < messages->count;) {
        size_t count = 0;

        for (; count < WINDOW && next < messages->count; next++) {
            window[count] = next;
            count += message_size(messages, next) - shortest <= longest - shortest;
        }
        sort_longest_first(messages, window, count, order);
        for (size_t i = 0; i < count; i++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): a permutation. */
            admit(scheduler, window[order[i]]);
        }
    }
}

void schedule_run(const struct lane_schedule *schedule)
{
    const struct messages *messages = schedule->messages;
    const struct primitive *primitive = schedule->plan->algorithm->primitive;
    const size_t width = many_width(schedule->plan, messages->total, most_at_once(messages));
    struct scheduler scheduler;

    scheduler.schedule = schedule;
    scheduler.block_size = primitive->block_size;
    scheduler.state_size = primitive->state_size;
    scheduler.all = UINT32_MAX >> (MAX_STREAMS - width);
    scheduler.busy = 0;
    scheduler.used = 0;

    /* Messages over this size fit in one window. Any other may start late at little cost. */
    const size_t giant = messages->count > WINDOW ? messages->total / WINDOW + 1 : 0;
    admit_between(&scheduler, giant > schedule->least_size ? giant : schedule->least_size,
                  messages->longest);
    if (giant > schedule->least_size) {
        admit_between(&scheduler, schedule->least_size, least(giant - 1, messages->longest));
    }
    while (scheduler.busy) {
        step(&scheduler);
    }
    wipe(scheduler.chains, scheduler.used * chain_size(&scheduler));
}

/*
 * The digest of a message's parts: SHA-2 of the joined SHA-2 digests of consecutive parts. S3 and
 * Dropbox differ only in the sizes of part that they allow, and in the empty message.
 */
#include "mode/chain.h"
#include "mode/many.h"
#include "mode/messages.h"
#include "mode/poller.h"

enum { CHAIN_SIZE = MAX_DIGEST_SIZE + MAX_BLOCK_SIZE };

/*
 * A part is closed as soon as it is full, so the message's length says how much each chain holds.
 */
struct parts {
    uint64_t part_size;
    uint8_t root[CHAIN_SIZE]; /* the digests of the closed parts */
    uint8_t open[CHAIN_SIZE]; /* the bytes after those parts */
};

static size_t parts_size(const struct algorithm *algorithm)
{
    (void)algorithm;
    return sizeof(struct parts);
}

static const struct parts_mode *rules_of(const aeshash_context *context)
{
    return context->plan->algorithm->mode->parts;
}

/* A division would be a large share of a short message's time. */
static uint64_t whole_parts_in(uint64_t length, uint64_t part_size)
{
    return length < part_size ? 0 : length / part_size;
}

static void start_chain_at(uint8_t *chain, const struct algorithm *algorithm)
{
    copy_as_stored(chain, algorithm->iv, algorithm->primitive->state_size);
}

static void restart_parts(aeshash_context *context)
{
    struct parts *parts = MODE_MEMORY(context);

    start_chain_at(parts->root, context->plan->algorithm);
    start_chain_at(parts->open, context->plan->algorithm);
}

static uint64_t get_part_size(const aeshash_context *context)
{
    /* Before a context's first reset, its memory holds nothing to read. */
    return context->started ? ((const struct parts *)MODE_MEMORY(context))->part_size
                            : rules_of(context)->default_size;
}

static void set_part_size(aeshash_context *context, uint64_t part_size)
{
    ((struct parts *)MODE_MEMORY(context))->part_size = part_size;
}

static size_t start_parts(aeshash_context *context)
{
    set_part_size(context, rules_of(context)->default_size);
    restart_parts(context);
    return sizeof(struct parts);
}

/* Ends part number `number`, whose `size` bytes are in `chain`, and gives the root its digest. */
static void close_part(aeshash_context *context, uint64_t number, uint8_t *chain, uint64_t size)
{
    const struct algorithm *algorithm = context->plan->algorithm;
    struct parts *parts = MODE_MEMORY(context);

    chain_finish(context->plan, chain, size, chain);
    chain_absorb(context->plan, parts->root, number * algorithm->size, chain, algorithm->size);
    start_chain_at(chain, algorithm);
}

/*
 * Hashes `count` whole parts in step, from part number `first` on, and returns the bytes taken. If
 * the poller stops it, the first part stays open as far as it got, so the message always advances.
 */
static NOINLINE size_t absorb_in_lanes(aeshash_context *context, uint64_t first,
                                       const uint8_t *input, size_t count, size_t call_size,
                                       struct poller *poller)
{
    const struct algorithm *algorithm = context->plan->algorithm;
    const size_t state_size = algorithm->primitive->state_size;
    struct parts *parts = MODE_MEMORY(context);
    const size_t part_size = (size_t)parts->part_size;
    const size_t in_blocks = part_size & ~(algorithm->primitive->block_size - 1);
    _Alignas(32) uint8_t states[ALL_STATES_SIZE];
    struct streams streams;
    size_t done = 0;

    streams.count = count;
    streams.call_size = call_size;
    streams.ahead = STREAMS_AHEAD;
    streams.length = 0;
    do {
        streams.size = least(in_blocks - done, POLL_STEP);
        for (size_t i = 0; i < count; i++) {
            streams.to[i] = states + i * state_size;
            streams.from[i] = done == 0 ? algorithm->iv : streams.to[i];
            streams.blocks[i] = input + i * part_size + done;
        }
        many_advance(context->plan, &streams);
        done += streams.size;
    } while (done < in_blocks && poller_count(poller, count * streams.size));

    if (done < in_blocks) {
        memcpy(parts->open, states, state_size);
    } else {
        for (size_t i = 0; i < count; i++) {
            copy_as_stored(parts->open, states + i * state_size, state_size);
            chain_absorb(context->plan, parts->open, done, input + i * part_size + done,
                         part_size - done);
            close_part(context, first + i, parts->open, part_size);
        }
        done = count * part_size;
    }
    wipe(states, count * state_size);
    return done;
}

/* How many whole parts to hash in step, of those in the last `left` bytes of a call. */
static size_t lanes_for(const aeshash_context *context, size_t call_size, size_t left)
{
    const size_t part_size = (size_t)get_part_size(context);
    const struct messages all = messages_in_rows(NULL, part_size, call_size / part_size);

    return many_width(context->plan, call_size, least(most_at_once(&all), left / part_size));
}

static size_t absorb_parts_polling(aeshash_context *context, const uint8_t *input, size_t size,
                                   struct poller *poller)
{
    struct parts *parts = MODE_MEMORY(context);
    const uint64_t part_size = parts->part_size;
    size_t done = 0;

    for (size_t taken = 0; done < size && poller_count(poller, taken); done += taken) {
        const uint64_t number = whole_parts_in(context->length + done, part_size);
        const uint64_t filled = context->length + done - number * part_size;
        const size_t left = size - done;

        if (filled == 0 && left / 2 >= part_size) {
            const size_t lanes = lanes_for(context, size, left);

            taken = absorb_in_lanes(context, number, input + done, lanes, size, poller);
            continue;
        }
        taken = least(left, POLL_STEP);
        taken = taken < part_size - filled ? taken : (size_t)(part_size - filled);
        chain_absorb(context->plan, parts->open, filled, input + done, taken);
        if (filled + taken == part_size) {
            close_part(context, number, parts->open, part_size);
        }
    }
    return done;
}

static void absorb_parts(aeshash_context *context, const uint8_t *input, size_t size)
{
    absorb_parts_polling(context, input, size, NULL);
}

static void append_part(aeshash_context *context, const aeshash_context *part)
{
    struct parts *parts = MODE_MEMORY(context);

    memcpy(parts->open, MODE_MEMORY(part), stripes_memory_size(context->plan->algorithm));
    if (part->length == parts->part_size) {
        close_part(context, context->length / part->length, parts->open, part->length);
    }
}

static void finish_parts(aeshash_context *context, uint8_t *out)
{
    struct parts *parts = MODE_MEMORY(context);
    uint64_t count = whole_parts_in(context->length, parts->part_size);
    const uint64_t filled = context->length - count * parts->part_size;

    if (filled > 0 || (count == 0 && rules_of(context)->empty_is_a_part)) {
        close_part(context, count++, parts->open, filled);
    }
    chain_finish(context->plan, parts->root, count * context->plan->algorithm->size, out);
}

/* A saved state has the size of a part, the root's chain, and the open part's chain. */
enum { SAVED_ROOT_AT = sizeof(uint64_t) };

static size_t saved_parts_size(const struct algorithm *algorithm)
{
    return SAVED_ROOT_AT + 2 * stripes_memory_size(algorithm);
}

static void save_parts(const aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = context->plan->algorithm;
    const struct parts *parts = MODE_MEMORY(context);

    store_be64(out, parts->part_size);
    out += SAVED_ROOT_AT;
    stripes_copy_used(out, parts->root, algorithm,
                      context->length / parts->part_size * algorithm->size);
    stripes_copy_used(out + stripes_memory_size(algorithm), parts->open, algorithm,
                      context->length % parts->part_size);
}

static size_t restore_parts(aeshash_context *context, uint64_t length, const uint8_t *in)
{
    const size_t chain_size = stripes_memory_size(context->plan->algorithm);
    struct parts *parts = MODE_MEMORY(context);

    (void)length;
    if (check_part_size(rules_of(context), load_be64(in)) != AESHASH_OK) {
        return 0;
    }
    parts->part_size = load_be64(in);
    memcpy(parts->root, in + SAVED_ROOT_AT, chain_size);
    memcpy(parts->open, in + SAVED_ROOT_AT + chain_size, chain_size);
    return sizeof(struct parts);
}

#define PARTS_MODE(...)                                                                            \
    {                                                                                              \
        .shape = SHAPE_STREAM, .stack = 3584, .check_length = 60, .memory_size = parts_size,       \
        .start = start_parts, .restart = restart_parts, .absorb = absorb_parts,                    \
        .absorb_polling = absorb_parts_polling, .finish = finish_parts, .saved_version = 3,        \
        .saved_size = saved_parts_size, .save = save_parts, .restore = restore_parts,              \
        .parts =                                                                                   \
            &(const struct parts_mode){get_part_size, set_part_size, append_part, __VA_ARGS__},    \
    }

enum { DROPBOX_PART_SIZE = 4 << 20 };

const struct mode s3_mode =
    PARTS_MODE(.default_size = AESHASH_PARTS_DEFAULT_SIZE, .least_size = AESHASH_PARTS_MIN_SIZE,
               .most_size = AESHASH_PARTS_MAX_SIZE, .empty_is_a_part = true);
const struct mode dropbox_mode =
    PARTS_MODE(.default_size = DROPBOX_PART_SIZE, .least_size = DROPBOX_PART_SIZE,
               .most_size = DROPBOX_PART_SIZE);

#include "mode/batch.h"

#include "mode/endings.h"
#include "mode/scheduler.h"

/* Sorting and padding cost about a block. A few short messages win that back only if alike. */
enum { FEW_MESSAGES = 4, FEW_BYTES = 1024 };

bool batch_pays(const struct plan *plan, const struct messages *messages)
{
    const size_t count = messages->count;
    const size_t total = messages->total;

    if (count < 2 || !algorithm_is_plain_sha2(plan->algorithm)) {
        return false;
    }

    const struct kernel *kernel = ladder_pick(&plan->ladders[SHAPE_MANY], total, count);
    return kernel && (count >= FEW_MESSAGES || total >= FEW_BYTES ||
                      (count == kernel->width && total == count * messages->longest));
}

/* One call of batch_hash(). */
struct batch {
    const struct algorithm *algorithm;
    const struct prefix *prefix;
    size_t head_size; /* The prefix has this many bytes past its last whole block. */
    const struct messages *messages;
    uint8_t *out;
    struct endings endings;
};

static void begin_long(void *client, struct lane *lane)
{
    const struct batch *batch = client;
    const struct primitive *primitive = batch->algorithm->primitive;

    copy_as_stored(lane->chain, batch->prefix->state, primitive->state_size);
    lane->buffered = batch->head_size;
    if (lane->buffered > 0) {
        copy_as_stored(lane->chain + primitive->state_size, batch->prefix->buffer,
                       primitive->block_size);
    }
}

/* A long message fills the buffer, so nothing of the prefix is left there. */
static void end_long(void *client, struct lane *lane)
{
    struct batch *batch = client;
    const uint64_t length = batch->prefix->length + message_size(batch->messages, lane->message);

    endings_add_copy(&batch->endings, lane->chain, (struct ending){lane->bytes, lane->size, length},
                     batch->out + lane->message * batch->algorithm->size);
}

/* The copies are for speed: the compiler cannot tell that adding an ending leaves these alone. */
static void add_short(struct batch *batch, size_t limit)
{
    const struct messages messages = *batch->messages;
    const struct prefix prefix = *batch->prefix;
    const size_t digest_size = batch->algorithm->size;
    uint8_t *digest = batch->out;

    endings_set_head(&batch->endings, prefix.buffer, batch->head_size);
    for (size_t i = 0; i < messages.count; i++, digest += digest_size) {
        const size_t size = message_size(&messages, i);

        if (size < limit) {
            endings_add(&batch->endings, prefix.state,
                        (struct ending){message_bytes(&messages, i), size, prefix.length + size},
                        digest);
        }
    }
}

/* Rows of whole blocks are hashed where they lie, and share one block of padding. */
static bool are_whole_rows(const struct algorithm *algorithm, const struct prefix *prefix,
                           const struct messages *messages)
{
    const struct primitive *primitive = algorithm->primitive;
    const size_t size = messages->longest;

    return messages->layout == MESSAGES_ROWS && size > 0 &&
           algorithm->size == primitive->state_size &&
           ((size | prefix->length) & (primitive->block_size - 1)) == 0 &&
           expanded_padding(primitive, prefix->length + size);
}

static NOINLINE void hash_whole_rows(const struct plan *plan, const struct prefix *prefix,
                                     const struct messages *messages, uint8_t *out,
                                     struct poller *poller)
{
    const size_t width = many_fill(plan, messages->total, most_at_once(messages));
    const size_t digest_size = plan->algorithm->size;
    const size_t size = messages->longest;
    const uint8_t *row = messages->rows;
    struct streams streams;

    streams.size = size;
    streams.call_size = messages->total;
    streams.length = prefix->length + size;
    for (size_t i = 0; i < width; i++) {
        streams.from[i] = prefix->state;
    }
    for (size_t left = messages->count, count = 0; left > 0 && poller_count(poller, count * size);
         left -= count) {
        streams.count = count = least(left, width);
        streams.ahead = least(left - count, width) * size;
        for (size_t i = 0; i < count; i++, row += size, out += digest_size) {
            streams.blocks[i] = row;
            streams.to[i] = out;
        }
        many_advance(plan, &streams);
    }
}

/* Out of line, so that whole rows do without this large frame. */
static NOINLINE void hash_any_sizes(const struct plan *plan, const struct prefix *prefix,
                                    const struct messages *messages, uint8_t *out,
                                    struct poller *poller)
{
    const struct primitive *primitive = plan->algorithm->primitive;
    struct batch batch;

    batch.algorithm = plan->algorithm;
    batch.prefix = prefix;
    batch.head_size = (size_t)prefix->length & (primitive->block_size - 1);
    batch.messages = messages;
    batch.out = out;

    /* Messages end in the kernel that they ran in: two would overflow the cache of decoded code. */
    const size_t most = most_at_once(messages);
    endings_start(&batch.endings, plan, messages->total, most > MAX_LANES ? most : MAX_LANES);

    const size_t limit = ending_limit(primitive) - batch.head_size;
    if (messages->longest >= limit) {
        schedule_run(
            &(struct lane_schedule){plan, messages, limit, begin_long, end_long, &batch, poller});
    }
    add_short(&batch, limit);
    endings_finish(&batch.endings);
}

void batch_hash(const struct plan *plan, const struct prefix *prefix,
                const struct messages *messages, uint8_t *out, struct poller *poller)
{
    if (are_whole_rows(plan->algorithm, prefix, messages)) {
        hash_whole_rows(plan, prefix, messages, out, poller);
    } else {
        hash_any_sizes(plan, prefix, messages, out, poller);
    }
}

static size_t buffered_in(const aeshash_context *context)
{
    return (size_t)context->length & (context->plan->algorithm->primitive->block_size - 1);
}

static uint8_t *buffer_of(const aeshash_context *context)
{
    return (uint8_t *)MODE_MEMORY(context) + context->plan->algorithm->primitive->state_size;
}

static void begin_piece(void *contexts, struct lane *lane)
{
    const aeshash_context *context = ((aeshash_context **)contexts)[lane->message];

    lane->chain = MODE_MEMORY(context);
    lane->buffered = buffered_in(context);
}

static void end_piece(void *contexts, struct lane *lane)
{
    const aeshash_context *context = ((aeshash_context **)contexts)[lane->message];

    memcpy(buffer_of(context) + lane->buffered, lane->bytes, lane->size);
}

void batch_absorb(aeshash_context *const contexts[], const struct messages *pieces)
{
    schedule_run(&(struct lane_schedule){contexts[0]->plan, pieces, 1, begin_piece, end_piece,
                                         (void *)contexts, NULL});
}

void batch_finish(aeshash_context *const contexts[], size_t count, uint8_t *out)
{
    const struct plan *plan = contexts[0]->plan;
    const size_t size = plan->algorithm->size;
    struct endings endings;

    endings_start(&endings, plan, count * plan->algorithm->primitive->block_size, MAX_LANES);
    for (size_t i = 0; i < count; i++) {
        const aeshash_context *context = contexts[i];

        endings_add(&endings, MODE_MEMORY(context),
                    (struct ending){buffer_of(context), buffered_in(context), context->length},
                    out + i * size);
    }
    endings_flush_all(&endings);

    /* HMAC's outer hash replaces the inner digest. */
    for (size_t i = 0; i < count; i++, out += size) {
        if (contexts[i]->keyed) {
            endings_add(&endings, contexts[i]->outer_key,
                        (struct ending){out, size, plan->algorithm->hmac_block_size + size}, out);
        }
    }
    endings_finish(&endings);
}

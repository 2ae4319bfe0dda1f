#include "mode/many.h"

#include "mode/chain.h"

static void advance_alone(const struct plan *plan, const struct streams *streams, size_t i)
{
    const size_t state_size = plan->algorithm->primitive->state_size;
    uint8_t chain[MAX_CHAIN_SIZE];

    copy_as_stored(chain, streams->from[i], state_size);
    chain_advance(plan, chain, streams->blocks[i], streams->size);
    if (streams->length > 0) {
        chain_pad(plan, chain, streams->length);
    }
    copy_as_stored(streams->to[i], chain, state_size);
    wipe(chain, MAX_DIGEST_SIZE);
}

void many_advance(const struct plan *plan, struct streams *streams)
{
    const struct primitive *primitive = plan->algorithm->primitive;
    const void *padding = streams->length > 0 ? expanded_padding(primitive, streams->length) : NULL;
    const size_t blocks = divide_by_power(streams->size, primitive->block_size);
    const size_t count = streams->count;

    for (size_t first = 0; first < count;) {
        const struct kernel *kernel =
            ladder_pick(&plan->ladders[SHAPE_MANY], streams->call_size, count - first);
        if (!kernel) {
            advance_alone(plan, streams, first++);
            continue;
        }
        /* Spare lanes repeat a stream, and so store the same state again. */
        for (size_t spare = count; spare < first + kernel->width; spare++) {
            streams->to[spare] = streams->to[first];
            streams->from[spare] = streams->from[first];
            streams->blocks[spare] = streams->blocks[first];
        }
        kernel->many(streams->to + first, streams->from + first, streams->blocks + first, blocks,
                     streams->ahead, padding);
        first += kernel->width;
    }
}

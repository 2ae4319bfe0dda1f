#include "mode/endings.h"

void endings_start(struct endings *endings, const struct plan *plan, size_t call_size, size_t most)
{
    const struct primitive *primitive = plan->algorithm->primitive;

    endings->plan = plan;
    endings->width = many_fill(plan, call_size, most);
    endings->block_size = primitive->block_size;
    endings->least_padding = 1 + primitive->length_size;
    endings->head = NULL;
    endings->head_size = endings->used_slots = 0;
    for (size_t number = 0; number < ENDING_GROUPS; number++) {
        struct streams *streams = &endings->groups[number].streams;

        streams->count = streams->ahead = streams->length = 0;
        streams->size = (number + 1) * primitive->block_size;
        streams->call_size = call_size;
    }
}

static void use_slots(struct endings *endings, size_t count)
{
    endings->used_slots = count > endings->used_slots ? count : endings->used_slots;
}

static uint8_t *state_in_slot(struct endings *endings, size_t slot, size_t group)
{
    return endings->slots[slot].states + group * (endings->block_size / 2);
}

void endings_add_copy(struct endings *endings, const uint8_t *state, struct ending ending,
                      uint8_t *digest)
{
    const size_t number = ending_group_of(endings, ending.size);
    const size_t slot = endings->groups[number].streams.count;
    uint8_t *copy = state_in_slot(endings, slot, number);

    use_slots(endings, slot + 1);
    copy_as_stored(copy, state, endings->plan->algorithm->primitive->state_size);
    endings_add(endings, copy, ending, digest);
}

static void end_one_by_one(const struct endings *endings, const struct ending_group *group)
{
    for (size_t i = 0; i < group->streams.count; i++) {
        const struct ending *ending = &group->endings[i];
        const struct prefix prefix = {group->streams.from[i], endings->head,
                                      ending->length - ending->size};

        chain_hash_after(endings->plan, &prefix, ending->bytes, ending->size, group->digests[i]);
    }
}

static void end_together(struct endings *endings, size_t number, pad_fn *pad)
{
    const struct algorithm *algorithm = endings->plan->algorithm;
    const bool is_truncated = algorithm->size < algorithm->primitive->state_size;
    const size_t head_size = endings->head_size;
    struct ending_group *group = &endings->groups[number];
    struct streams *streams = &group->streams;
    const size_t count = streams->count;

    use_slots(endings, count);
    for (size_t i = 0; head_size > 0 && i < count; i++) {
        copy_as_stored(endings->slots[i].padded, endings->head, endings->block_size);
    }
    pad(endings->slots[0].padded + head_size, sizeof endings->slots[0], streams->size - head_size,
        group->endings, count);
    for (size_t i = 0; i < count; i++) {
        streams->blocks[i] = endings->slots[i].padded;
        streams->to[i] = is_truncated ? state_in_slot(endings, i, number) : group->digests[i];
    }
    many_advance(endings->plan, streams);
    for (size_t i = 0; is_truncated && i < count; i++) {
        memcpy(group->digests[i], streams->to[i], algorithm->size);
    }
}

void endings_flush(struct endings *endings, size_t group)
{
    struct streams *streams = &endings->groups[group].streams;
    const struct kernel *kernel =
        ladder_pick(&endings->plan->ladders[SHAPE_MANY], streams->call_size, streams->count);

    if (kernel) {
        end_together(endings, group, kernel->pad);
    } else {
        end_one_by_one(endings, &endings->groups[group]);
    }
    streams->count = 0;
}

void endings_flush_all(struct endings *endings)
{
    for (size_t group = 0; group < ENDING_GROUPS; group++) {
        if (endings->groups[group].streams.count > 0) {
            endings_flush(endings, group);
        }
    }
}

void endings_set_head(struct endings *endings, const uint8_t *head, size_t size)
{
    if (size > 0) {
        endings_flush_all(endings);
        endings->head = head;
        endings->head_size = size;
    }
}

void endings_finish(struct endings *endings)
{
    endings_flush_all(endings);
    wipe(endings->slots, endings->used_slots * sizeof endings->slots[0]);
}

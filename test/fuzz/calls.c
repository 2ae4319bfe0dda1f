/*
 * Any sequence of a digest's calls on three contexts, with the back end changing in between.
 * Beside each context is the message that it should hold, which the reference model hashes.
 */
#include "fuzz/steered.h"
#include "reference/reference.h"

enum { SLOTS = 3, MOST_STRIPES = 40, LONGEST = 12 * MAX_STRIPE_SIZE };

struct model {
    bool open;
    size_t length;
    uint8_t message[LONGEST];
};

struct slot {
    void *context;
    struct model model;
};

struct run {
    struct input input;
    const struct algorithm *algorithm;
    struct digest_calls call;
};

static struct slot slots[SLOTS];

static struct slot *any_slot(struct run *run)
{
    return &slots[take_below(&run->input, SLOTS)];
}

static void replace_context(struct run *run, struct slot *slot, void *context)
{
    run->call.freectx(slot->context);
    assert_int_equal(core.nonzero_bytes_freed, 0);
    slot->context = context;
}

static void renew(struct run *run, struct slot *slot)
{
    replace_context(run, slot, run->call.newctx(core.provider));
    slot->model.open = false;
}

static void init(struct run *run, struct slot *slot)
{
    assert_true(checked(run->call.init(slot->context, NULL)));
    slot->model.open = true;
    slot->model.length = 0;
}

static void update(struct run *run, struct slot *slot, const uint8_t *bytes, size_t size)
{
    struct model *model = &slot->model;

    if (size > LONGEST - model->length) {
        return;
    }
    uint8_t *copy = exact_copy(bytes, size);
    assert_int_equal(checked(run->call.update(slot->context, copy, size)),
                     model->open || size == 0);
    free(copy);
    if (model->open) {
        memcpy(model->message + model->length, bytes, size);
        model->length += size;
    }
}

static void update_with_input(struct run *run, struct slot *slot)
{
    uint8_t bytes[64];
    const size_t size = take_below(&run->input, sizeof bytes + 1);

    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)take_byte(&run->input);
    }
    update(run, slot, bytes, size);
}

/* A few bytes of input stand for many stripes. */
static void update_with_pattern(struct run *run, struct slot *slot)
{
    const size_t stripe = stripe_size_of(run->algorithm);
    const size_t whole = take_below(&run->input, MOST_STRIPES) * stripe;
    const size_t size = whole + take_below(&run->input, stripe);

    update(run, slot, pattern() + take_byte(&run->input), size);
}

static void final_into(struct run *run, struct slot *slot, size_t room)
{
    struct model *model = &slot->model;
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t *out = exact_copy(pattern(), room);
    size_t size = 0;

    const bool done = checked(run->call.final(slot->context, out, &size, room));
    assert_int_equal(done, model->open && room >= run->algorithm->size);
    if (done) {
        assert_int_equal(
            size, reference_digest(run->algorithm->name, model->message, model->length, expected));
        assert_memory_equal(out, expected, size);
        model->open = false;
    }
    assert_true(memcmp(out + size, pattern() + size, room - size) == 0);
    free(out);
}

static void final(struct run *run, struct slot *slot)
{
    final_into(run, slot, take_byte(&run->input));
}

static void duplicate(struct run *run, struct slot *slot)
{
    const struct slot *from = any_slot(run);
    const bool has_memory = take_byte(&run->input) < UINT8_MAX;

    core.allocations_until_failure = has_memory ? -1 : 0;
    void *context = run->call.dupctx(from->context);
    assert_int_equal(checked(context != NULL), has_memory);
    if (context) {
        replace_context(run, slot, context);
        slot->model = from->model;
    }
}

static void copy(struct run *run, struct slot *slot)
{
    const struct slot *from = any_slot(run);

    run->call.copyctx(slot->context, from->context);
    slot->model = from->model;
}

static void save_and_restore(struct run *run, struct slot *slot)
{
    const struct slot *from = any_slot(run);
    uint8_t saved[SAVED_ROOM];
    size_t size = sizeof saved;

    assert_int_equal(checked(run->call.serialize(from->context, saved, &size)), from->model.open);
    if (from->model.open) {
        assert_true(checked(run->call.deserialize(slot->context, saved, size)));
        slot->model = from->model;
    }
}

static void change_backend(struct run *run, struct slot *slot)
{
    (void)slot;
    steer(run->algorithm, &run->input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const steps[])(struct run *, struct slot *) = {
        update_with_input, update_with_pattern, change_backend, init, final, renew, duplicate, copy,
        save_and_restore,
    };
    struct run run = {.input = {data, size}};

    run.algorithm = steered_start(&run.input);
    run.call = core_digest(run.algorithm->name);
    const int allocations = core.live_allocations;

    for (int i = 0; i < SLOTS; i++) {
        slots[i].model.length = 0;
        renew(&run, &slots[i]);
    }
    init(&run, &slots[0]);
    while (run.input.left > 0) {
        const size_t step = take_below(&run.input, COUNT_OF(steps));
        steps[step](&run, any_slot(&run));
    }
    for (int i = 0; i < SLOTS; i++) {
        final_into(&run, &slots[i], run.algorithm->size);
        replace_context(&run, &slots[i], NULL);
    }
    assert_int_equal(core.live_allocations, allocations);
    return 0;
}

/*
 * Damaged and forged saved states. The input edits a true state, and may mend its checksum:
 * random bytes would never get past the header.
 */
#include "bytes.h"
#include "digest/context.h"
#include "fuzz/steered.h"
#include "support/core.h"

enum { ROOM = SAVED_ROOM, CHECKSUM_SIZE = 4 };

struct saved {
    size_t size;
    uint8_t bytes[ROOM];
};

static void *context_after(const struct digest_calls *call, size_t length)
{
    void *context = call->newctx(core.provider);

    assert_true(call->init(context, NULL) && call->update(context, pattern(), length));
    return context;
}

static void save(const struct digest_calls *call, void *context, struct saved *saved)
{
    *saved = (struct saved){.size = ROOM};
    assert_true(call->serialize(context, saved->bytes, &saved->size));
}

static void mend_checksum(struct saved *saved)
{
    const size_t end = saved->size - CHECKSUM_SIZE;
    uint32_t crc = UINT32_MAX;

    for (size_t bit = 0; bit < 8 * end; bit++) {
        const bool carry = (crc ^ saved->bytes[bit / 8] >> bit % 8) & 1;
        crc = carry ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    }
    store_be32(saved->bytes + end, ~crc);
}

static void forge(struct saved *saved, const struct algorithm *algorithm, struct input *input)
{
    enum { OTHER_DIGEST = 1, OTHER_SIZE = 2, MEND = 4 };
    const size_t wishes = take_byte(input);
    const struct algorithm *source =
        wishes & OTHER_DIGEST ? &algorithms[take_below(input, ALGORITHM_COUNT)] : algorithm;
    const struct digest_calls call = core_digest(source->name);
    void *context = context_after(&call, take_below(input, 2 * stripe_size_of(source)));

    save(&call, context, saved);
    call.freectx(context);
    if (wishes & OTHER_SIZE) {
        saved->size = take_below(input, ROOM);
    }
    while (input->left > 0) {
        const size_t at = take_below(input, ROOM);
        saved->bytes[at] = (uint8_t)take_byte(input);
    }
    if ((wishes & MEND) && saved->size >= CHECKSUM_SIZE) {
        mend_checksum(saved);
    }
}

/* Goes on from any state, even one at the length limit. */
static void finish(const struct digest_calls *call, struct context *context, size_t more,
                   uint8_t *out)
{
    const bool fits = core_of(context)->length + more <= MAX_MESSAGE_LENGTH;

    assert_true(core_of(context)->length <= MAX_MESSAGE_LENGTH);
    assert_int_equal(checked(call->update(context, pattern(), more)), fits);
    assert_true(checked(call->final(context, out, NULL, MAX_DIGEST_SIZE)));
}

/* An accepted state survives being saved again, and means the same to another back end. */
static void check_accepted(const struct digest_calls *call, struct context *context, size_t more,
                           struct input *steering)
{
    struct context *second = context_after(call, 0);
    struct saved saved;
    uint8_t out[2][MAX_DIGEST_SIZE];

    save(call, context, &saved);
    assert_true(checked(call->deserialize(second, saved.bytes, saved.size)));
    finish(call, context, more, out[0]);
    steer(algorithm_of(core_of(context)), steering);
    finish(call, second, more, out[1]);
    assert_memory_equal(out[0], out[1], algorithm_of(core_of(context))->size);
    call->freectx(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = {data, size};
    const struct algorithm *algorithm = steered_start(&input);
    const struct digest_calls call = core_digest(algorithm->name);
    const size_t more = take_below(&input, 2 * stripe_size_of(algorithm));
    const uint8_t ranks[] = {(uint8_t)take_byte(&input), (uint8_t)take_byte(&input)};
    struct saved forged;

    forge(&forged, algorithm, &input);
    uint8_t *bytes = exact_copy(forged.bytes, forged.size);
    struct context *context = context_after(&call, 5);

    const size_t used = sizeof *context + sizeof(aeshash_context) + core_of(context)->used;
    uint8_t *before = exact_copy((const uint8_t *)context, used);
    if (checked(call.deserialize(context, bytes, forged.size))) {
        assert_int_equal(forged.size, bytes[0] == 'S'
                                          ? embed_saved_size(as_public(default_plan(algorithm)))
                                          : saved_state_size(algorithm));
        check_accepted(&call, context, more, &(struct input){ranks, sizeof ranks});
    } else {
        assert_memory_equal(context, before, used);
    }
    call.freectx(context);
    free(before);
    free(bytes);
    return 0;
}

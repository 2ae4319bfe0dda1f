/* Any sequence of the batch calls, with the kernels changing in between, against the model. */
#include "fuzz/steered.h"
#include "reference/reference.h"

enum { MOST = 40, LONGEST = 2048, LONGEST_PIECE = 700 };

static struct plan plan;

/* Contexts, and the message that each should hold. The first also serves as the prefix. */
static aeshash_context *contexts[MOST];
static struct message {
    size_t length;
    uint8_t bytes[LONGEST + LONGEST_PIECE];
} messages[MOST];

/* Each piece is in memory of its exact size, where AddressSanitizer sees any step outside. */
struct pieces {
    size_t count, sizes[MOST];
    const void *data[MOST];
    uint8_t *out;
};

static size_t take_size(struct input *input)
{
    return take_below(input, take_byte(input) % 4 ? 256 : LONGEST_PIECE);
}

static struct pieces take_pieces(struct input *input)
{
    struct pieces pieces = {.count = take_below(input, MOST + 1)};

    for (size_t i = 0; i < pieces.count; i++) {
        pieces.sizes[i] = take_size(input);
        pieces.data[i] = exact_copy(pattern() + i, pieces.sizes[i]);
    }
    pieces.out = exact_copy(pattern(), pieces.count * plan.algorithm->size);
    return pieces;
}

static void free_pieces(struct pieces *pieces)
{
    for (size_t i = 0; i < pieces->count; i++) {
        free((void *)pieces->data[i]);
    }
    free(pieces->out);
}

static void check(struct message *start, const void *rest, size_t size, const uint8_t *digests,
                  size_t index)
{
    uint8_t expected[MAX_DIGEST_SIZE];

    memcpy(start->bytes + start->length, rest, size);
    reference_digest(plan.algorithm->name, start->bytes, start->length + size, expected);
    assert_memory_equal(digests + index * plan.algorithm->size, expected, plan.algorithm->size);
}

static void many(struct input *input)
{
    struct pieces pieces = take_pieces(input);

    assert_int_equal(
        aeshash_many_after(contexts[0], pieces.data, pieces.sizes, pieces.count, pieces.out), 0);
    for (size_t i = 0; i < pieces.count; i++) {
        check(&messages[0], pieces.data[i], pieces.sizes[i], pieces.out, i);
    }
    free_pieces(&pieces);
}

static void rows(struct input *input)
{
    const size_t size = take_size(input);
    const size_t count = take_below(input, MOST + 1);
    const bool in_place = size >= plan.algorithm->size && take_byte(input) % 2;
    uint8_t *data = exact_copy(pattern(), size * count);
    uint8_t *apart = exact_copy(pattern(), count * plan.algorithm->size);
    uint8_t *out = in_place ? data : apart;

    assert_int_equal(aeshash_rows_after(contexts[0], data, size, count, out), 0);
    for (size_t i = 0; i < count; i++) {
        check(&messages[0], pattern() + i * size, size, out, i);
    }
    free(data);
    free(apart);
}

static void update(struct input *input)
{
    struct pieces pieces = take_pieces(input);
    const size_t first = take_below(input, MOST - pieces.count + 1);

    for (size_t i = 0; i < pieces.count; i++) {
        struct message *message = &messages[first + i];

        pieces.sizes[i] = least(pieces.sizes[i], LONGEST - message->length);
        memcpy(message->bytes + message->length, pieces.data[i], pieces.sizes[i]);
        message->length += pieces.sizes[i];
    }
    assert_int_equal(aeshash_update_many(contexts + first, pieces.data, pieces.sizes, pieces.count),
                     0);
    free_pieces(&pieces);
}

static void finish(size_t count)
{
    uint8_t *out = exact_copy(pattern(), count * plan.algorithm->size);

    assert_int_equal(aeshash_final_many(contexts, count, out), 0);
    for (size_t i = 0; i < count; i++) {
        check(&messages[i], "", 0, out, i);
        messages[i].length = 0;
        assert_int_equal(aeshash_reset(contexts[i]), 0);
    }
    free(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum algorithm_id ids[] = {ALGORITHM_SHA2_256,     ALGORITHM_SHA2_512,
                                            ALGORITHM_SHA2_224,     ALGORITHM_SHA2_384,
                                            ALGORITHM_SHA2_512_224, ALGORITHM_SHA2_512_256};
    enum { MANY, ROWS, UPDATE, FINISH, STEER, STEPS, MOST_STEPS = 12 };
    struct input input = {data, size};

    plan = *default_plan(&algorithms[ids[take_below(&input, COUNT_OF(ids))]]);
    for (int i = 0; i < MOST; i++) {
        contexts[i] = new_hash(&plan);
    }
    for (int i = 0; i < MOST_STEPS && input.left > 0; i++) {
        const size_t step = take_below(&input, STEPS);

        if (step == MANY) {
            many(&input);
        } else if (step == ROWS) {
            rows(&input);
        } else if (step == UPDATE) {
            update(&input);
        } else if (step == FINISH) {
            finish(take_below(&input, MOST + 1));
        } else {
            steer_plan(&plan, SHAPE_MANY, &input);
        }
    }
    finish(MOST);
    for (int i = 0; i < MOST; i++) {
        free(contexts[i]);
    }
    return 0;
}

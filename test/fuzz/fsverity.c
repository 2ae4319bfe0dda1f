/*
 * fs-verity's parameters, splits, copies and saved states, with the kernels changing in between.
 * The message is a stretch of the pattern, so a few bytes of input stand for many blocks.
 */
#include "digest/context.h"
#include "fuzz/steered.h"
#include "reference/reference.h"

enum { LONGEST = PATTERN_SIZE };

struct run {
    struct input input;
    const struct algorithm *algorithm;
    struct digest_calls call;
    struct context *context;
    struct tree_parameters tree; /* what the context should hold */
    size_t length;
};

static const struct tree_parameters defaults = {.block_size = DEFAULT_TREE_BLOCK};

/* Sets either parameter or both, at an init or without one. Some of the values are bad. */
static void set_parameters(struct run *run)
{
    enum { AT_INIT = 1, HAS_BLOCK = 2, HAS_SALT = 4, OFF_BY_ONE = 0xf8 };
    const size_t wishes = take_byte(&run->input);
    const size_t power = 8 + take_below(&run->input, 10);
    const size_t salt_size = take_below(&run->input, MAX_SALT_SIZE + 4);
    const bool is_odd = (wishes & OFF_BY_ONE) == OFF_BY_ONE;
    uint64_t block_size = (UINT64_C(1) << power) + is_odd;
    uint8_t *salt = exact_copy(pattern() + wishes, salt_size);
    struct tree_parameters tree = wishes & AT_INIT ? defaults : run->tree;
    OSSL_PARAM list[3] = {{0}};
    OSSL_PARAM *end = list;
    bool is_good = true;

    if (wishes & HAS_BLOCK) {
        *end++ = (OSSL_PARAM){"tree-block-size", OSSL_PARAM_UNSIGNED_INTEGER, &block_size,
                              sizeof block_size, 0};
        tree.block_size = block_size;
        is_good = !is_odd && power >= 10 && power <= 16;
    }
    if (wishes & HAS_SALT) {
        *end++ = (OSSL_PARAM){"salt", OSSL_PARAM_OCTET_STRING, salt, salt_size, 0};
        tree = (struct tree_parameters){tree.block_size, pattern() + wishes, salt_size};
        is_good = is_good && salt_size <= MAX_SALT_SIZE;
    }
    if (wishes & AT_INIT) {
        assert_int_equal(checked(run->call.init(run->context, list)), is_good);
        run->length = is_good ? 0 : run->length;
    } else {
        is_good = is_good && (run->length == 0 || end == list);
        assert_int_equal(checked(context_set_params(run->context, list)), is_good);
    }
    run->tree = is_good ? tree : run->tree;
    free(salt);
}

static void update(struct run *run)
{
    const size_t unit = (size_t)1 << take_below(&run->input, 14);
    const size_t size = unit * take_byte(&run->input) % (LONGEST - run->length + 1);
    uint8_t *bytes = exact_copy(pattern() + run->length, size);

    assert_true(checked(run->call.update(run->context, bytes, size)));
    run->length += size;
    free(bytes);
}

static void append_leaves(struct run *run)
{
    const size_t block_size = (size_t)run->tree.block_size;
    const size_t count = take_below(&run->input, (LONGEST - run->length) / block_size + 1);

    if (run->length % block_size == 0) {
        uint8_t *leaves = exact_copy(pattern(), count * run->algorithm->size);
        aeshash_fsverity_leaves(core_of(run->context), pattern() + run->length, count, leaves);
        assert_int_equal(aeshash_fsverity_append(core_of(run->context), leaves, count), AESHASH_OK);
        run->length += count * block_size;
        free(leaves);
    }
}

static void replace_context(struct run *run, struct context *context)
{
    run->call.freectx(run->context);
    run->context = context;
}

static void duplicate(struct run *run)
{
    replace_context(run, run->call.dupctx(run->context));
}

/* The state must be that of the same message in one update. */
static void save_and_restore(struct run *run)
{
    aeshash_context *plain = new_tree_hash(default_plan(run->algorithm), &run->tree);
    uint8_t expected[SAVED_ROOM];
    uint8_t saved[SAVED_ROOM];
    size_t size = sizeof saved;

    aeshash_update(plain, pattern(), run->length);
    aeshash_save(plain, expected, sizeof expected);
    free(plain);
    assert_true(checked(run->call.serialize(run->context, saved, &size)));
    assert_memory_equal(saved, expected, size);
    if (take_byte(&run->input) % 2) {
        replace_context(run, run->call.newctx(core.provider));
    }
    assert_true(checked(run->call.deserialize(run->context, saved, size)));
}

static void change_kernels(struct run *run)
{
    steer(run->algorithm, &run->input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const steps[])(struct run *) = {
        update, set_parameters, append_leaves, duplicate, save_and_restore, change_kernels,
    };
    struct run run = {.input = {data, size}, .tree = defaults};
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t out[MAX_DIGEST_SIZE];

    run.algorithm =
        &algorithms[ALGORITHM_FSVERITY_SHA256 + algorithm_id(steered_start(&run.input)) % 2];
    run.call = core_digest(run.algorithm->name);
    run.context = run.call.newctx(core.provider);
    assert_true(checked(run.call.init(run.context, NULL)));
    while (run.input.left > 0) {
        steps[take_below(&run.input, COUNT_OF(steps))](&run);
    }
    assert_true(checked(run.call.final(run.context, out, NULL, sizeof out)));
    reference_fsverity(run.algorithm->name, (size_t)run.tree.block_size, run.tree.salt,
                       run.tree.salt_size, pattern(), run.length, expected);
    assert_memory_equal(out, expected, run.algorithm->size);
    replace_context(&run, NULL);
    assert_int_equal(core.nonzero_bytes_freed, 0);
    return 0;
}

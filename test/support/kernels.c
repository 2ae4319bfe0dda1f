#include "support/kernels.h"

static const struct kernel *watched;
static size_t watched_calls;

static void note_call(size_t count)
{
    assert_true(count > 0);
    watched_calls++;
}

static void spy_on_stream(uint8_t *state, const uint8_t *blocks, size_t count)
{
    note_call(count);
    watched->stream(state, blocks, count);
}

static void spy_on_expanded(uint8_t *state, const void *schedule)
{
    note_call(1);
    watched->expanded(state, schedule);
}

static void spy_on_lanes(uint8_t *state, const uint8_t *stripes, size_t count, size_t lanes)
{
    note_call(count);
    watched->lanes(state, stripes, count, lanes);
}

static void spy_on_many(uint8_t *const states[], const uint8_t *const blocks[], size_t count,
                        size_t ahead, const void *padding)
{
    note_call(count);
    watched->many(states, blocks, count, ahead, padding);
}

static struct kernel spy_on(const struct kernel *kernel)
{
    struct kernel spy = *kernel;

    watched = kernel;
    watched_calls = 0;
    if (kernel->shape == SHAPE_STREAM) {
        spy.stream = spy_on_stream;
        spy.expanded = kernel->expanded ? spy_on_expanded : NULL;
    } else if (kernel->shape == SHAPE_LANES) {
        spy.lanes = spy_on_lanes;
    } else {
        spy.many = spy_on_many;
    }
    return spy;
}

static struct selection *default_selection(void)
{
    static struct selection selection;

    if (!selection.kernels) {
        plan_start_selection(&selection, 0);
    }
    return &selection;
}

/* If every kernel failed its self-check, the tests still run, and say more than that can. */
const struct plan *default_plan(const struct digest *digest)
{
    static struct plan plans[DIGEST_COUNT];
    struct plan *plan = &plans[digest_id(digest)];

    if (!plan->digest) {
        struct selection *selection = default_selection();
        if (!plan_make(plan, digest, selection)) {
            struct selection unchecked = {.cpu = selection->cpu, .kernels = built_kernels};
            assert_true(plan_make(plan, digest, &unchecked));
        }
        plan_add_queue(plan, selection);
    }
    return plan;
}

bool backend_is_skipped(const char *name)
{
    const char *skipped = getenv("AESHASH_TEST_SKIP");
    char list[256];
    char item[64];

    snprintf(list, sizeof list, ",%s,", skipped ? skipped : "");
    snprintf(item, sizeof item, ",%s,", name);
    return strstr(list, item) != NULL;
}

void for_each_of_shape(const struct digest *digest, enum shape shape, subject_test *test,
                       const void *argument)
{
    const cpu_features features = default_selection()->cpu.features;
    const struct kernel *kernel = NULL;
    int tested = 0;

    for (int n = 0; (kernel = serving_kernel(digest, shape, features, n)); n++) {
        if (backend_is_skipped(kernel->backend)) {
            continue;
        }
        struct subject subject = {digest, kernel, *default_plan(digest)};
        const struct kernel spy = spy_on(kernel);

        force_kernel(&subject.plan, &spy);
        test(&subject, argument);
        assert_true(watched_calls > 0);
        tested++;
    }
    assert_true(tested > 0);
}

void for_each_backend(const struct digest *digest, subject_test *test, const void *argument)
{
    for_each_of_shape(digest, digest->mode->shape, test, argument);
}

void for_each_kernel(subject_test *test)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        /* The truncated drop-ins would only repeat the kernels of the other two. */
        if (digests[id].offer != OFFER_ALL_SHA2) {
            for_each_backend(&digests[id], test, NULL);
        }
    }
}

const struct digest *digest_named(const char *name)
{
    const struct digest *digest = digest_find(name);

    if (!digest) {
        fail_msg("no digest is called %s", name);
        abort();
    }
    return digest;
}

struct hash *new_hash(const struct plan *plan)
{
    struct hash *hash = malloc(plan->hash_size);

    assert_non_null(hash);
    hash_create(hash, plan);
    hash_init(hash);
    return hash;
}

struct hash *new_tree_hash(const struct plan *plan, const struct tree_parameters *parameters)
{
    struct hash *hash = new_hash(plan);

    assert_int_equal(hash_set_parameters(hash, parameters), HASH_OK);
    return hash;
}

void hash_whole(const struct subject *subject, const uint8_t *message, size_t length, uint8_t *out)
{
    struct hash *hash = new_hash(&subject->plan);

    /* fs-verity hashes no block of an empty message. */
    watched_calls += length == 0 && digest_is_merkle(subject->digest);
    assert_int_equal(hash_update(hash, message, length), HASH_OK);
    assert_int_equal(hash_final(hash, out, subject->digest->size), HASH_OK);
    free(hash);
}

void run_kernel(const struct subject *subject, uint8_t *state, const uint8_t *stripes, size_t count)
{
    const struct kernel *kernel = subject->plan.ladders[subject->kernel->shape].rungs[0].kernel;

    if (kernel->shape == SHAPE_STREAM) {
        kernel->stream(state, stripes, count);
    } else if (kernel->shape == SHAPE_LANES) {
        kernel->lanes(state, stripes, count, subject->digest->lanes);
    } else {
        uint8_t *states[MAX_LANES];
        const uint8_t *blocks[MAX_LANES];
        for (int i = 0; i < MAX_LANES; i++) {
            states[i] = state;
            blocks[i] = stripes;
        }
        kernel->many(states, blocks, count, 0,
                     count % 2 ? expanded_padding(subject->digest->primitive, 0) : NULL);
    }
}

void assert_digest(const struct subject *subject, size_t length, const uint8_t *actual,
                   const uint8_t *expected)
{
    if (memcmp(actual, expected, subject->digest->size) != 0) {
        fail_msg("%s on %s is wrong for %zu bytes", subject->digest->name, subject->kernel->backend,
                 length);
    }
}

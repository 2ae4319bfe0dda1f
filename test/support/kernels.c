#include "support/kernels.h"

static const struct kernel *watched;
static size_t watched_calls;

static void note_call(uint64_t count)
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

static void spy_on_many(uint8_t *const to[], const uint8_t *const from[],
                        const uint8_t *const blocks[], size_t count, size_t ahead,
                        const void *padding)
{
    note_call(count);
    watched->many(to, from, blocks, count, ahead, padding);
}

static void spy_on_pbkdf2(uint8_t *sums, const struct pbkdf2_key *key, size_t digest_size,
                          uint64_t count)
{
    note_call(count);
    watched->pbkdf2(sums, key, digest_size, count);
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
    } else if (kernel->shape == SHAPE_MANY) {
        spy.many = spy_on_many;
    } else {
        spy.pbkdf2 = spy_on_pbkdf2;
    }
    return spy;
}

struct check_room *check_room(void)
{
    static struct check_room room;

    return &room;
}

static struct selection *default_selection(void)
{
    static struct selection selection;

    if (!selection.kernels) {
        selection = plan_selection(cpu_detect(), 0, check_room());
    }
    return &selection;
}

/* If every kernel failed its self-check, the tests still run, and say more than that can. */
const struct plan *default_plan(const struct algorithm *algorithm)
{
    static struct plan plans[ALGORITHM_COUNT];
    struct plan *plan = &plans[algorithm_id(algorithm)];

    if (!plan->algorithm) {
        struct selection *selection = default_selection();
        if (!plan_make(plan, algorithm, selection)) {
            struct selection unchecked = {.cpu = selection->cpu, .kernels = built_kernels};
            assert_true(plan_make(plan, algorithm, &unchecked));
        }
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

void for_each_of_shape(const struct algorithm *algorithm, enum shape shape, subject_test *test,
                       const void *argument)
{
    const cpu_features features = default_selection()->cpu.features;
    const struct kernel *kernel = NULL;
    int tested = 0;

    for (int n = 0; (kernel = serving_kernel(algorithm, shape, features, n)); n++) {
        if (backend_is_skipped(kernel->backend)) {
            continue;
        }
        struct subject subject = {algorithm, kernel, *default_plan(algorithm)};
        const struct kernel spy = spy_on(kernel);

        force_kernel(&subject.plan, &spy);
        test(&subject, argument);
        assert_true(watched_calls > 0);
        tested++;
    }
    assert_true(tested > 0);
}

void for_each_backend(const struct algorithm *algorithm, subject_test *test, const void *argument)
{
    for_each_of_shape(algorithm, algorithm->mode->shape, test, argument);
}

void for_each_kernel(subject_test *test)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        /* The truncated drop-ins, and parts, would only repeat the kernels of plain SHA-2. */
        if (algorithms[id].size == algorithms[id].primitive->output_size &&
            !algorithms[id].mode->parts) {
            for_each_backend(&algorithms[id], test, NULL);
        }
    }
}

void for_each_pbkdf2_kernel(subject_test *test)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        if (algorithm_is_named_sha2(&algorithms[id])) {
            for_each_of_shape(&algorithms[id], SHAPE_PBKDF2, test, NULL);
        }
    }
}

const struct algorithm *algorithm_named(const char *name)
{
    const struct algorithm *algorithm = algorithm_find(name);

    if (!algorithm) {
        fail_msg("no algorithm is called %s", name);
        abort();
    }
    return algorithm;
}

aeshash_context *new_hash(const struct plan *plan)
{
    aeshash_context *hash = malloc(plan->context_size);

    assert_non_null(hash);
    context_place(hash, plan);
    aeshash_reset(hash);
    return hash;
}

aeshash_context *new_tree_hash(const struct plan *plan, const struct tree_parameters *parameters)
{
    aeshash_context *hash = new_hash(plan);

    assert_int_equal(hash_set_parameters(hash, parameters), AESHASH_OK);
    return hash;
}

void assert_same_context(const aeshash_context *a, const aeshash_context *b)
{
    const size_t first = context_first_byte(a);

    assert_memory_equal((const uint8_t *)a + first, (const uint8_t *)b + first,
                        sizeof *a + a->used - first);
}

void hash_whole(const struct subject *subject, const uint8_t *message, size_t length, uint8_t *out)
{
    aeshash_context *hash = new_hash(&subject->plan);

    /* fs-verity hashes no block of an empty message. */
    watched_calls += length == 0 && algorithm_is_merkle(subject->algorithm);
    assert_int_equal(aeshash_update(hash, message, length), AESHASH_OK);
    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    free(hash);
}

void run_kernel(const struct subject *subject, uint8_t *state, const uint8_t *stripes, size_t count)
{
    const struct kernel *kernel = subject->plan.ladders[subject->kernel->shape].rungs[0].kernel;

    if (kernel->shape == SHAPE_STREAM) {
        kernel->stream(state, stripes, count);
    } else if (kernel->shape == SHAPE_LANES) {
        kernel->lanes(state, stripes, count, subject->algorithm->lanes);
    } else {
        uint8_t *to[MAX_STREAMS];
        const uint8_t *from[MAX_STREAMS];
        const uint8_t *blocks[MAX_STREAMS];
        for (int i = 0; i < MAX_STREAMS; i++) {
            from[i] = to[i] = state;
            blocks[i] = stripes;
        }
        kernel->many(to, from, blocks, count, 0,
                     count % 2 ? expanded_padding(subject->algorithm->primitive, 0) : NULL);
    }
}

void assert_digest(const struct subject *subject, size_t length, const uint8_t *actual,
                   const uint8_t *expected)
{
    if (memcmp(actual, expected, subject->algorithm->size) != 0) {
        fail_msg("%s on %s is wrong for %zu bytes", subject->algorithm->name,
                 subject->kernel->backend, length);
    }
}

#include "support/kernels.h"

#include "core/self_check.h"

static struct kernel watched;
static size_t watched_calls;

static void count_and_compress(uint8_t *state, const uint8_t *stripes, size_t count)
{
    assert_true(count > 0);
    watched_calls++;
    watched.compress(state, stripes, count);
}

static void count_and_compress_expanded(uint8_t *state, const void *schedule)
{
    watched_calls++;
    watched.compress_expanded(state, schedule);
}

const struct engine *default_engine(void)
{
    static struct engine engine;

    if (!engine.chosen[0]) {
        engine_select(&engine, backends, cpu_detect(), self_check);
    }
    return &engine;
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

void for_each_backend(const struct digest *digest, subject_test *test, const void *argument)
{
    static cpu_features features;
    int tested = 0;

    features = features ? features : cpu_detect();
    for (const struct backend *const *backend = backends; *backend; backend++) {
        if (!backend_can_run(*backend, digest, features) || backend_is_skipped((*backend)->name)) {
            continue;
        }
        struct backend spy = **backend;
        struct subject subject = {digest, *backend, *default_engine()};

        watched = spy.kernels[digest->id];
        watched_calls = 0;
        spy.kernels[digest->id] = (struct kernel){
            count_and_compress, watched.compress_expanded ? count_and_compress_expanded : NULL};
        subject.engine.chosen[digest->id] = &spy;
        test(&subject, argument);
        assert_true(watched_calls > 0);
        tested++;
    }
    assert_true(tested > 0);
}

void for_each_kernel(subject_test *test)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        for_each_backend(&digests[id], test, NULL);
    }
}

const struct digest *digest_named(const char *name)
{
    for (int id = 0; id < DIGEST_COUNT; id++) {
        if (strcmp(digests[id].name, name) == 0) {
            return &digests[id];
        }
    }
    fail_msg("no digest is called %s", name);
    abort();
}

void hash_whole(const struct subject *subject, const uint8_t *message, size_t length, uint8_t *out)
{
    struct hash hash;

    hash_init(&hash, &subject->engine, subject->digest);
    assert_int_equal(hash_update(&hash, message, length), HASH_OK);
    assert_int_equal(hash_final(&hash, out, subject->digest->size), HASH_OK);
}

void assert_digest(const struct subject *subject, size_t length, const uint8_t *actual,
                   const uint8_t *expected)
{
    if (memcmp(actual, expected, subject->digest->size) != 0) {
        fail_msg("%s on %s is wrong for %zu bytes", subject->digest->name, subject->backend->name,
                 length);
    }
}

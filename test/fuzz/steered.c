#include "fuzz/steered.h"

#include "provider.h"
#include "support/kernels.h"

static struct provider *provider(void)
{
    return core.provider;
}

const struct digest *steered_start(struct input *input)
{
    if (!provider()) {
        assert_int_equal(core_reset(NULL), 0);
        core.key = "sha2";
        core.value = "yes";
        assert_true(core_load());
    }
    provider()->engine = *default_engine();
    return &digests[take_below(input, DIGEST_COUNT)];
}

/* Counts from the end of the whole list, so that an input means much the same on every CPU. */
static const struct backend *runnable_backend(const struct digest *digest, size_t rank)
{
    const struct backend *found = NULL;
    size_t count = 0;

    while (backends[count]) {
        count++;
    }
    while (count-- > 0) {
        const struct backend *backend = backends[count];
        if (backend_can_run(backend, digest, provider()->features) &&
            !backend_is_skipped(backend->name)) {
            found = backend;
            if (rank-- == 0) {
                break;
            }
        }
    }
    assert_non_null(found);
    return found;
}

void steer(const struct digest *digest, struct input *input)
{
    enum { RANKS = 16 };

    for (; digest; digest = digest_finisher(digest)) {
        provider()->engine.chosen[digest->id] = runnable_backend(digest, take_below(input, RANKS));
    }
}

uint8_t *exact_copy(const uint8_t *bytes, size_t size)
{
    uint8_t *copy = malloc(size > 0 ? size : 1);

    assert_non_null(copy);
    return memcpy(copy, bytes, size);
}

bool checked(bool result)
{
    assert_int_equal(result, core.reason == 0);
    core.reason = 0;
    return result;
}

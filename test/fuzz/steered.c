#include "fuzz/steered.h"

#include "support/kernels.h"
#include "support/provider_plan.h"

const struct algorithm *steered_start(struct input *input)
{
    if (!core.provider) {
        assert_int_equal(core_reset(NULL), 0);
        core.key = "sha2";
        core.value = "all";
        assert_true(core_load());
    }
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        *plan_in_provider(core.provider, id) = *default_plan(&algorithms[id]);
    }
    core.nonzero_bytes_freed = 0; /* A self-check frees memory that holds no secret. */
    return &algorithms[take_below(input, ALGORITHM_COUNT)];
}

/* Counts from the end of the whole list, so that an input means much the same on every CPU. */
static const struct kernel *runnable_kernel(const struct algorithm *algorithm, enum shape shape,
                                            size_t rank)
{
    static cpu_features features;
    const struct kernel *found[32];
    size_t count = 0;

    features = features ? features : cpu_detect().features;
    for (int n = 0; (found[count] = serving_kernel(algorithm, shape, features, n)); n++) {
        count += !backend_is_skipped(found[count]->backend);
    }
    assert_true(count > 0);
    return found[rank < count ? count - 1 - rank : 0];
}

void steer_plan(struct plan *plan, enum shape shape, struct input *input)
{
    enum { RANKS = 16 };

    force_kernel(plan, runnable_kernel(plan->algorithm, shape, take_below(input, RANKS)));
    if (shape != SHAPE_STREAM) {
        force_kernel(plan,
                     runnable_kernel(plan->algorithm, SHAPE_STREAM, take_below(input, RANKS)));
    }
}

void steer(const struct algorithm *algorithm, struct input *input)
{
    steer_plan(plan_in_provider(core.provider, (int)algorithm_id(algorithm)),
               algorithm->mode->shape, input);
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

#include "core/plan.h"

#include "core/registry.h"
#include "core/self_check.h"
#include "mode/chain.h"

void plan_start_selection(struct selection *selection, cpu_features disabled)
{
    selection->cpu = cpu_detect();
    selection->cpu.features = cpu_without(selection->cpu.features, disabled);
    selection->kernels = built_kernels;
    selection->vet = self_check_kernel;
    selection->verdict_count = 0;
}

struct need plan_need(const struct digest *digest, enum shape shape)
{
    return (struct need){digest->primitive->id, shape, shape == SHAPE_LANES ? digest->lanes : 1,
                         digest->forgoes};
}

static bool add_shape(struct plan *plan, enum shape shape, struct selection *selection)
{
    const struct need need = plan_need(plan->digest, shape);

    return select_ladder(&plan->ladders[shape], selection, &need);
}

bool plan_make(struct plan *plan, const struct digest *digest, struct selection *selection)
{
    static const struct need hirose = {PRIMITIVE_HIROSE_DBL, SHAPE_STREAM, 1, 0};
    const enum shape shape = digest->mode->shape;

    *plan = (struct plan){.digest = digest, .hash_size = plan_hash_size(digest)};
    return add_shape(plan, SHAPE_STREAM, selection) &&
           (shape == SHAPE_STREAM || add_shape(plan, shape, selection)) &&
           (digest->primitive->output != OUTPUT_BY_HIROSE ||
            select_ladder(&plan->finisher, selection, &hirose));
}

bool plan_add_queue(struct plan *plan, struct selection *selection)
{
    const enum primitive_id primitive = plan->digest->primitive->id;
    const bool is_sha2 = primitive == PRIMITIVE_SHA256 || primitive == PRIMITIVE_SHA512;

    return is_sha2 && plan->digest->mode == &chain_mode && add_shape(plan, SHAPE_MANY, selection);
}

size_t plan_hash_size(const struct digest *digest)
{
    return sizeof(struct hash) + digest->mode->memory_size(digest);
}

size_t plan_largest_hash_size(void)
{
    size_t largest = sizeof(struct hash);

    for (int id = 0; id < DIGEST_COUNT; id++) {
        const size_t size = plan_hash_size(&digests[id]);
        largest = size > largest ? size : largest;
    }
    return largest;
}

static bool check_ladder(const struct ladder *ladder, size_t lanes)
{
    for (const struct rung *rung = ladder->rungs; rung->kernel; rung++) {
        if (!self_check_kernel(rung->kernel, lanes)) {
            return false;
        }
    }
    return true;
}

bool plan_check_kernels(const struct plan *plan)
{
    bool passed = check_ladder(&plan->finisher, 1);

    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        passed = passed && check_ladder(&plan->ladders[shape], plan->digest->lanes);
    }
    return passed;
}

const char *plan_backend(const struct plan *plan)
{
    const struct kernel *kernel = plan->ladders[plan->digest->mode->shape].rungs[0].kernel;

    return (kernel ? kernel : plan->ladders[SHAPE_STREAM].rungs[0].kernel)->backend;
}

const char *plan_fallback(const struct selection *selection, const struct digest *digest, int n)
{
    const struct need need = plan_need(digest, digest->mode->shape);

    for (int i = 0; i < selection->verdict_count; i++) {
        const struct verdict *verdict = &selection->verdicts[i];
        if (!verdict->passed && verdict->lanes == need.lanes &&
            kernel_serves(verdict->kernel, &need, selection->cpu.features) && n-- == 0) {
            return verdict->kernel->backend;
        }
    }
    return NULL;
}

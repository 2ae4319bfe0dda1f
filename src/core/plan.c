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

struct need plan_need(const struct algorithm *algorithm, enum shape shape)
{
    return (struct need){algorithm->primitive->id, shape,
                         shape == SHAPE_LANES ? algorithm->lanes : 1, algorithm->forgoes};
}

static bool add_shape(struct plan *plan, enum shape shape, struct selection *selection)
{
    const struct need need = plan_need(plan->algorithm, shape);

    return select_ladder(&plan->ladders[shape], selection, &need);
}

bool plan_make(struct plan *plan, const struct algorithm *algorithm, struct selection *selection)
{
    static const struct need hirose = {PRIMITIVE_HIROSE_DBL, SHAPE_STREAM, 1, 0};
    const enum shape shape = algorithm->mode->shape;

    *plan = (struct plan){.algorithm = algorithm, .hash_size = plan_hash_size(algorithm)};
    return add_shape(plan, SHAPE_STREAM, selection) &&
           (shape == SHAPE_STREAM || add_shape(plan, shape, selection)) &&
           (algorithm->primitive->output != OUTPUT_BY_HIROSE ||
            select_ladder(&plan->finisher, selection, &hirose));
}

bool plan_add_queue(struct plan *plan, struct selection *selection)
{
    const enum primitive_id primitive = plan->algorithm->primitive->id;
    const bool is_sha2 = primitive == PRIMITIVE_SHA256 || primitive == PRIMITIVE_SHA512;

    return is_sha2 && plan->algorithm->mode == &chain_mode &&
           add_shape(plan, SHAPE_MANY, selection);
}

size_t plan_hash_size(const struct algorithm *algorithm)
{
    return sizeof(struct hash) + algorithm->mode->memory_size(algorithm);
}

size_t plan_largest_hash_size(void)
{
    size_t largest = sizeof(struct hash);

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        const size_t size = plan_hash_size(&algorithms[id]);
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
        passed = passed && check_ladder(&plan->ladders[shape], plan->algorithm->lanes);
    }
    return passed;
}

const char *plan_backend(const struct plan *plan)
{
    const struct kernel *kernel = plan->ladders[plan->algorithm->mode->shape].rungs[0].kernel;

    return (kernel ? kernel : plan->ladders[SHAPE_STREAM].rungs[0].kernel)->backend;
}

const char *plan_fallback(const struct selection *selection, const struct algorithm *algorithm,
                          int n)
{
    const struct need need = plan_need(algorithm, algorithm->mode->shape);

    for (int i = 0; i < selection->verdict_count; i++) {
        const struct verdict *verdict = &selection->verdicts[i];
        if (!verdict->passed && verdict->lanes == need.lanes &&
            kernel_serves(verdict->kernel, &need, selection->cpu.features) && n-- == 0) {
            return verdict->kernel->backend;
        }
    }
    return NULL;
}

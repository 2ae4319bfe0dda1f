#include "core/plan.h"

#include "core/registry.h"
#include "core/stack.h"
#include "mode/chain.h"

struct selection plan_selection(struct cpu cpu, cpu_features disabled, struct check_room *room)
{
    const cpu_features usable = cpu_without(cpu.features, disabled);

    return (struct selection){.cpu = {usable, cpu.design},
                              .disabled = cpu.features & ~usable,
                              .kernels = built_kernels,
                              .vet = room ? self_check_kernel : NULL,
                              .room = room};
}

struct need plan_need(const struct algorithm *algorithm, enum shape shape)
{
    return (struct need){algorithm->primitive->id, shape,
                         shape == SHAPE_LANES ? algorithm->lanes : 1, algorithm->forgoes, false};
}

static bool add_shape(struct plan *plan, enum shape shape, const struct selection *selection)
{
    const struct need need = plan_need(plan->algorithm, shape);

    return select_ladder(&plan->ladders[shape], &plan->failures, selection, &need);
}

/* In a wider kernel, HMAC's two key blocks would take longer than one after the other. */
static void add_pair(struct plan *plan, const struct selection *selection)
{
    struct need need = plan_need(plan->algorithm, SHAPE_MANY);
    struct ladder ladder;

    need.only_pairs = true;
    select_ladder(&ladder, &plan->failures, selection, &need);
    plan->pair = ladder.rungs[0].kernel;
}

/* Only SHA-2 under its standard names has PBKDF2, and a counterpart in OpenSSL. */
static bool add_standard_work(struct plan *plan, const struct selection *selection)
{
    if (!add_shape(plan, SHAPE_PBKDF2, selection)) {
        return false;
    }
    for (enum contest contest = 0; contest < CONTEST_COUNT; contest++) {
        const enum shape shape = contest == CONTEST_KEYED ? SHAPE_PBKDF2 : SHAPE_STREAM;
        const struct need need = plan_need(plan->algorithm, shape);

        plan->wins[contest] = select_wins(contest, &plan->ladders[shape], selection, &need);
    }
    return true;
}

bool plan_make(struct plan *plan, const struct algorithm *algorithm,
               const struct selection *selection)
{
    static const struct need hirose = {PRIMITIVE_HIROSE_DBL, SHAPE_STREAM, 1, 0, false};
    const bool is_sha2 = algorithm_is_plain_sha2(algorithm);
    const bool has_batches = (is_sha2 && !selection->without_batches) || algorithm->mode->parts;
    const enum shape shape = has_batches ? SHAPE_MANY : algorithm->mode->shape;

    *plan = (struct plan){.algorithm = algorithm, .context_size = plan_context_size(algorithm)};

    const bool is_whole =
        add_shape(plan, SHAPE_STREAM, selection) &&
        (shape == SHAPE_STREAM || add_shape(plan, shape, selection)) &&
        (!algorithm_is_named_sha2(algorithm) || add_standard_work(plan, selection)) &&
        (algorithm->primitive->output != OUTPUT_BY_HIROSE ||
         select_ladder(&plan->finisher, &plan->failures, selection, &hirose));
    if (is_sha2) {
        add_pair(plan, selection);
    }
    stack_measure(plan);
    return is_whole;
}

size_t plan_context_size(const struct algorithm *algorithm)
{
    return sizeof(aeshash_context) + algorithm->mode->memory_size(algorithm);
}

static bool check_ladder(const struct ladder *ladder, size_t lanes, struct check_room *room)
{
    for (const struct rung *rung = ladder->rungs; rung->kernel; rung++) {
        if (!self_check_kernel(rung->kernel, lanes, room)) {
            return false;
        }
    }
    return true;
}

bool plan_check_kernels(const struct plan *plan, struct check_room *room)
{
    bool passed = check_ladder(&plan->finisher, 1, room) &&
                  (!plan->pair || self_check_kernel(plan->pair, 1, room));

    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        passed = passed && check_ladder(&plan->ladders[shape], plan->algorithm->lanes, room);
    }
    return passed;
}

const char *plan_backend(const struct plan *plan)
{
    const struct kernel *kernel =
        ladder_pick(&plan->ladders[plan->algorithm->mode->shape], SIZE_MAX, MAX_LANES);

    return (kernel ? kernel : plan->ladders[SHAPE_STREAM].rungs[0].kernel)->backend;
}

const char *aeshash_backend(const aeshash_algorithm *algorithm)
{
    return algorithm ? plan_backend(&algorithm->plan) : NULL;
}

const char *aeshash_failed_backend(const aeshash_algorithm *algorithm, size_t index)
{
    const struct failures *failures = algorithm ? &algorithm->plan.failures : NULL;

    return failures && index < failures->count ? failures->backends[index] : NULL;
}

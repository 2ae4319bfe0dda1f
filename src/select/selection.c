#include "select/selection.h"

#include <string.h>

#include "compiler.h"

enum { MAX_CANDIDATES = 24 };

bool kernel_serves(const struct kernel *kernel, const struct need *need, cpu_features features)
{
    return kernel->primitive == need->primitive && kernel->shape == need->shape &&
           (kernel->needs & ~(features & ~need->forgoes)) == 0 &&
           (need->shape != SHAPE_LANES || kernel->width <= need->lanes) &&
           (!need->only_pairs || kernel->width == 2);
}

/* Lists the kernels that can do the job, and then NULL. */
static void find_candidates(const struct kernel *candidates[MAX_CANDIDATES + 1],
                            const struct selection *selection, const struct need *need)
{
    int count = 0;

    for (const struct kernel *const *list = selection->kernels; *list; list++) {
        for (const struct kernel *kernel = *list; kernel->backend; kernel++) {
            if (kernel_serves(kernel, need, selection->cpu.features) && count < MAX_CANDIDATES) {
                candidates[count++] = kernel;
            }
        }
    }
    candidates[count] = NULL;
}

static const struct kernel *kernel_named(const struct kernel *const *candidates,
                                         const char *backend)
{
    while (*candidates && strcmp((*candidates)->backend, backend) != 0) {
        candidates++;
    }
    return *candidates;
}

static bool rule_applies(const struct rule *rule, struct cpu cpu, const struct need *need)
{
    return (rule->primitives >> need->primitive & 1) && (rule->designs >> cpu.design & 1) &&
           (rule->unless & cpu.features) == 0;
}

/* Whether some call that the rule would take gets past the rungs so far. */
static bool is_reachable(const struct ladder *ladder, const struct rule *rule,
                         const struct need *need)
{
    return !(need->only_pairs && (rule->least_messages > 2 || rule->least_bytes > 0)) &&
           !ladder_pick(ladder, rule->least_bytes, rule->least_messages);
}

static void add_failure(struct failures *failures, const char *backend)
{
    for (size_t i = 0; i < failures->count; i++) {
        if (strcmp(failures->backends[i], backend) == 0) {
            return;
        }
    }
    if (failures->count < COUNT_OF(failures->backends)) {
        failures->backends[failures->count++] = backend;
    }
}

bool select_ladder(struct ladder *ladder, struct failures *failures,
                   const struct selection *selection, const struct need *need)
{
    const struct kernel *candidates[MAX_CANDIDATES + 1];
    int count = 0;

    *ladder = (struct ladder){0};
    find_candidates(candidates, selection, need);
    for (const struct rule *rule = policy[need->shape]; rule->backend && count < MAX_RUNGS;
         rule++) {
        if (!rule_applies(rule, selection->cpu, need) || !is_reachable(ladder, rule, need)) {
            continue;
        }
        const struct kernel *kernel = kernel_named(candidates, rule->backend);
        if (kernel && (!selection->vet || selection->vet(kernel, need->lanes, selection->room))) {
            ladder->rungs[count++] = (struct rung){kernel, rule->least_bytes, rule->least_messages};
        } else if (kernel) {
            add_failure(failures, kernel->backend);
        }
    }
    return need->shape == SHAPE_MANY || ladder_pick(ladder, 0, 0);
}

bool select_wins(enum contest contest, const struct ladder *ladder,
                 const struct selection *selection, const struct need *need)
{
    const struct cpu whole = {selection->cpu.features | selection->disabled, selection->cpu.design};
    const struct kernel *kernel = ladder_pick(ladder, SIZE_MAX, 1);

    for (const struct rule *rule = winners[contest]; rule->backend; rule++) {
        if (rule_applies(rule, whole, need) && strcmp(rule->backend, kernel->backend) == 0) {
            return true;
        }
    }
    return false;
}

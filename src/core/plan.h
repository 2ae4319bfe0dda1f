/* Chooses an algorithm's kernels, and lets none through that has not passed the self-check. */
#ifndef AESHASH_CORE_PLAN_H
#define AESHASH_CORE_PLAN_H

#include "core/self_check.h"
#include "mode/algorithm.h"
#include "select/selection.h"

/* What callers know as an algorithm is its plan for their CPU. */
struct aeshash_algorithm {
    struct plan plan;
    const aeshash_algorithm *inner; /* aeshash_parts_inner() gives it */
    bool works;                     /* It has passed the self-check. */
};

/*
 * A choice among this build's kernels, for this CPU less the disabled features. If `room` is NULL,
 * no kernel is checked, and the plans only show what the policy says.
 */
struct selection plan_selection(struct cpu cpu, cpu_features disabled, struct check_room *room);

/* Returns false if a kernel that the algorithm needs is missing or wrong on every back end. */
bool plan_make(struct plan *plan, const struct algorithm *algorithm,
               const struct selection *selection);

/* The bytes that a context of this algorithm takes. */
size_t plan_context_size(const struct algorithm *algorithm);

/* Runs the checks of the plan's kernels again. */
bool plan_check_kernels(const struct plan *plan, struct check_room *room);

/* The back end that takes one long message. */
const char *plan_backend(const struct plan *plan);

/* What an algorithm asks of a kernel of this shape. */
struct need plan_need(const struct algorithm *algorithm, enum shape shape);

#endif

/* Chooses a digest's kernels, and lets none through that has not passed the self-check. */
#ifndef AESHASH_CORE_PLAN_H
#define AESHASH_CORE_PLAN_H

#include "mode/algorithm.h"
#include "select/selection.h"

/* For this CPU less some features, among the kernels of this build. */
void plan_start_selection(struct selection *selection, cpu_features disabled);

/*
 * Returns false if a kernel that the digest needs is missing or wrong on every back end. The plan
 * does not refer to the selection, which only spares later plans the same checks.
 */
bool plan_make(struct plan *plan, const struct algorithm *algorithm, struct selection *selection);

/* Prepares a plan for a queue too. Returns false for any digest but plain SHA-2. */
bool plan_add_queue(struct plan *plan, struct selection *selection);

/* The bytes that a hash of this digest takes. */
size_t plan_hash_size(const struct algorithm *algorithm);

/* Enough for a hash of any digest. */
size_t plan_largest_hash_size(void);

/* Runs the checks of the plan's kernels again. */
bool plan_check_kernels(const struct plan *plan);

/* The back end that takes one long message. */
const char *plan_backend(const struct plan *plan);

/* Of the back ends that a digest has lost to the self-check, number `n`. NULL past the last. */
const char *plan_fallback(const struct selection *selection, const struct algorithm *algorithm,
                          int n);

/* What a digest asks of a kernel of this shape. */
struct need plan_need(const struct algorithm *algorithm, enum shape shape);

#endif

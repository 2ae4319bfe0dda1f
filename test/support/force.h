/* Finds kernels and digests, and overrules the policy. For benchmarks too, so without cmocka. */
#ifndef AESHASH_TEST_FORCE_H
#define AESHASH_TEST_FORCE_H

#include "core/stack.h"
#include "mode/chain.h"
#include "support/core.h"

/* The chain with a digest's primitive and IV. For SHA-2 that is the drop-in, which comes last. */
static inline const struct algorithm *plain_chain(const struct algorithm *algorithm)
{
    const struct algorithm *chain = algorithms + ALGORITHM_COUNT - 1;

    while (chain->mode != &chain_mode || chain->iv != algorithm->iv) {
        chain--;
    }
    return chain;
}

/* This build's kernel number n, or NULL past the last. */
static inline const struct kernel *built_kernel(int n)
{
    for (const struct kernel *const *list = built_kernels; *list; list++) {
        for (const struct kernel *kernel = *list; kernel->backend; kernel++) {
            if (n-- == 0) {
                return kernel;
            }
        }
    }
    return NULL;
}

/* Likewise, among those of one shape that can serve a digest on a CPU with these features. */
static inline const struct kernel *serving_kernel(const struct algorithm *algorithm,
                                                  enum shape shape, cpu_features features, int n)
{
    const struct need need = plan_need(algorithm, shape);

    for (const struct kernel *const *list = built_kernels; *list; list++) {
        for (const struct kernel *kernel = *list; kernel->backend; kernel++) {
            if (kernel_serves(kernel, &need, features) && n-- == 0) {
                return kernel;
            }
        }
    }
    return NULL;
}

/* Gives the kernel every call of its shape. */
static inline void force_kernel(struct plan *plan, const struct kernel *kernel)
{
    plan->ladders[kernel->shape] = (struct ladder){{{.kernel = kernel}}};
    if (kernel->shape == SHAPE_MANY) {
        plan->pair = kernel->width == 2 && algorithm_is_plain_sha2(plan->algorithm) ? kernel : NULL;
    }
    stack_measure(plan);
}

#endif

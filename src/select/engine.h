/* The choice of a back end for each digest. */
#ifndef AESHASH_ENGINE_H
#define AESHASH_ENGINE_H

#include "kernel/kernel.h"

/* Made once at load, and constant from then on. */
struct engine {
    const struct backend *chosen[DIGEST_COUNT]; /* NULL where none is usable */
};

/* Judges the back end that `engine` holds for `digest`. */
typedef bool vet_fn(const struct engine *engine, const struct digest *digest);

/*
 * Gives each digest the first eligible one of `candidates`, a list that ends in NULL, to pass
 * `vet`. With a NULL `vet`, this runs no kernel and depends on its arguments alone.
 */
void engine_select(struct engine *engine, const struct backend *const candidates[],
                   cpu_features features, vet_fn *vet);

/* Whether the back end has a kernel for the digest, and a CPU with these features can run it. */
bool backend_can_run(const struct backend *backend, const struct digest *digest,
                     cpu_features features);

/* Whether it also suits that CPU, and `engine` has a back end for the digest's finisher. */
bool backend_is_eligible(const struct backend *backend, const struct digest *digest,
                         cpu_features features, const struct engine *engine);

static inline const struct kernel *engine_kernel(const struct engine *engine,
                                                 const struct digest *digest)
{
    return &engine->chosen[digest->id]->kernels[digest->id];
}

#endif

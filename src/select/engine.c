#include "select/engine.h"

bool backend_can_run(const struct backend *backend, const struct digest *digest,
                     cpu_features features)
{
    return backend->kernels[digest->id].compress && (backend->needs & ~features) == 0;
}

bool backend_is_eligible(const struct backend *backend, const struct digest *digest,
                         cpu_features features, const struct engine *engine)
{
    const struct digest *finisher = digest_finisher(digest);

    return backend_can_run(backend, digest, features) &&
           (backend->suits == 0 || (backend->suits & features) != 0) &&
           (!finisher || engine->chosen[finisher->id]);
}

void engine_select(struct engine *engine, const struct backend *const candidates[],
                   cpu_features features, vet_fn *vet)
{
    *engine = (struct engine){0};
    for (const struct digest *digest = digests; digest < digests + DIGEST_COUNT; digest++) {
        for (const struct backend *const *next = candidates; *next; next++) {
            if (!backend_is_eligible(*next, digest, features, engine)) {
                continue;
            }
            engine->chosen[digest->id] = *next;
            if (!vet || vet(engine, digest)) {
                break;
            }
            engine->chosen[digest->id] = NULL;
        }
    }
}

/*
 * What the library does once for a process: reading the environment, and making its set of
 * algorithms. That is its only mutable global. As in core/set.c, no thread waits for another.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "compiler.h"
#include "core/registry.h"
#include "embed.h"

struct machine {
    embed_set *set;
    char problem[320]; /* what is wrong with the environment, or empty */
};

static _Atomic(struct machine *) this_machine;

/* Returns NULL if there is no memory. */
static const struct machine *examine_machine(void)
{
    struct machine *published = atomic_load(&this_machine);
    struct machine *made = published ? NULL : calloc(1, sizeof *made);

    if (!made) {
        return published;
    }

    struct text problem = {made->problem, sizeof made->problem, 0};
    const uint32_t disabled =
        embed_parse_features(&problem, CPU_DISABLE_VARIABLE, embed_cpu_disable_variable());
    made->set = embed_new_set(&(struct embed_options){disabled, true, embed_malloc, embed_free});
    if (made->set && atomic_compare_exchange_strong(&this_machine, &published, made)) {
        return made;
    }
    embed_free_set(made->set);
    free(made);
    return published;
}

int aeshash_find(const char *name, const aeshash_algorithm **algorithm)
{
    if (!name || !algorithm) {
        return AESHASH_ERROR_NULL;
    }

    const struct algorithm *named = algorithm_find(name);
    if (!named) {
        return AESHASH_ERROR_UNKNOWN_ALGORITHM;
    }

    const struct machine *machine = examine_machine();
    if (!machine || *machine->problem) {
        return machine ? AESHASH_ERROR_ENVIRONMENT : AESHASH_ERROR_MEMORY;
    }

    const aeshash_algorithm *found = NULL;
    const int error = embed_find(machine->set, algorithm_id(named), &found);
    if (!error) {
        *algorithm = found;
    }
    return error;
}

const char *aeshash_error_text(int error)
{
    static const char *const texts[] = {
        [AESHASH_OK] = "no error",
        [-AESHASH_ERROR_NULL] = "a pointer is NULL",
        [-AESHASH_ERROR_UNKNOWN_ALGORITHM] = "no such algorithm",
        [-AESHASH_ERROR_SELF_CHECK] = "the algorithm failed its self-check on this machine",
        [-AESHASH_ERROR_ENVIRONMENT] = (CPU_DISABLE_VARIABLE " has a bad value"),
        [-AESHASH_ERROR_MEMORY] = "out of memory",
        [-AESHASH_ERROR_TOO_LONG] = "a message is longer than 2^61 - 1 bytes, or a size overflows",
        [-AESHASH_ERROR_OVERLAP] = "the output overlaps the input, or a context is listed twice",
        [-AESHASH_ERROR_FINISHED] = "the context has already given its digest",
        [-AESHASH_ERROR_OTHER_ALGORITHM] = "the context or saved state is of another algorithm",
        [-AESHASH_ERROR_NO_ROOM] = "the output buffer is too small",
        [-AESHASH_ERROR_STATE_SIZE] = "the saved state has the wrong size",
        [-AESHASH_ERROR_STATE_DAMAGED] = "the saved state is damaged",
        [-AESHASH_ERROR_STATE_VERSION] = "the saved state has an unknown version",
        [-AESHASH_ERROR_NOT_FSVERITY] = "only fs-verity has parameters and leaves",
        [-AESHASH_ERROR_BLOCK_SIZE] = "the block size must be a power of two from 1024 to 65536",
        [-AESHASH_ERROR_SALT] = "the salt must have 0 to 32 bytes",
        [-AESHASH_ERROR_TOO_LATE] = "parameters cannot be set after the first byte",
        [-AESHASH_ERROR_MID_BLOCK] =
            "leaves can follow only whole blocks, and a part only whole parts",
        [-AESHASH_ERROR_KEYED] = "the context has a key, which this call does not allow",
        [-AESHASH_ERROR_OFFSETS] = "the offsets decrease, or pass the end of the data",
        [-AESHASH_ERROR_STOPPED] = "the poll function stopped the call",
        [-AESHASH_ERROR_NO_PARTS] = "only S3's and Dropbox's algorithms have parts",
        [-AESHASH_ERROR_PART_SIZE] =
            "a part must have 1 KiB to 5 GiB for S3, and 4 MiB for Dropbox",
        [-AESHASH_ERROR_NOT_SHA2] = "PBKDF2 and HKDF take only SHA-2 under its standard names",
        [-AESHASH_ERROR_ITERATIONS] = "PBKDF2 needs at least one iteration",
        [-AESHASH_ERROR_NO_KEY] = "a reset has wiped the context's key, so it needs a new one",
    };
    const struct machine *machine = atomic_load(&this_machine);

    if (error == AESHASH_ERROR_ENVIRONMENT && machine && *machine->problem) {
        return machine->problem;
    }
    return error <= 0 && error > -COUNT_OF(texts) ? texts[-error] : "unknown error";
}

const char *aeshash_version(void)
{
    return AESHASH_VERSION_STRING;
}

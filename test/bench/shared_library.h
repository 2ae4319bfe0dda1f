/* Finds functions in libraries that are optional, or of another version than the linked one. */
#ifndef AESHASH_BENCH_SHARED_LIBRARY_H
#define AESHASH_BENCH_SHARED_LIBRARY_H

#include <dlfcn.h>

#include "bench/race.h"

typedef void any_fn(void);

/* A function of the shared library at this path, or of one that it needs. */
static inline any_fn *find_function(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);
    const union {
        void *object;
        any_fn *function;
    } address = {handle ? dlsym(handle, name) : NULL};

    require(address.object, name);
    return address.function;
}

/* Likewise, for a function that is declared but need not be linked. */
#define FROM(library, function) ((__typeof__(function) *)find_function(library, #function))

#endif

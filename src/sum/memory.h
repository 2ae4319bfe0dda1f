/* Memory that the command cannot do without. */
#ifndef AESHASH_SUM_MEMORY_H
#define AESHASH_SUM_MEMORY_H

#include <stdlib.h>

#include "sum/console.h"

static inline void *or_die(void *allocated)
{
    if (!allocated) {
        die(NULL, "out of memory");
    }
    return allocated;
}

static inline void *reallocate(void *memory, size_t size)
{
    return or_die(realloc(memory, size));
}

#endif

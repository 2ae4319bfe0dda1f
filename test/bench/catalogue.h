/* What this build and this CPU have to time. */
#ifndef AESHASH_BENCH_CATALOGUE_H
#define AESHASH_BENCH_CATALOGUE_H

#include "support/core.h"

/* As the provider starts one, so AESHASH_CPU_DISABLE counts. */
void start_selection(struct selection *selection);

/*
 * Prints the CPU's design, which is empty if it has no name. Then a line for each digest: name,
 * standing, block size, shape, inner digest, and BACKEND:SOURCE:VECTOR_BYTES of each runnable
 * kernel. For plain SHA-2, a "|" and the kernels for many messages follow.
 */
void print_catalogue(void);

#endif

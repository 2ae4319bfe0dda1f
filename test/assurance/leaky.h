/* Kernels that leak their message on purpose, which the checks of constant time must catch. */
#ifndef AESHASH_TEST_LEAKY_H
#define AESHASH_TEST_LEAKY_H

#include "kernel/kernel.h"

/* A row without a name ends the list. "pointer" is only for reading: it would crash. */
extern const struct kernel leaky_kernels[];

#endif

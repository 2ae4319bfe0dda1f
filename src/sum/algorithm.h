/* The digests as this run uses them: planned for the CPU, checked, and with their parameters. */
#ifndef AESHASH_SUM_ALGORITHM_H
#define AESHASH_SUM_ALGORITHM_H

#include "sum/core.h"

/* Constant once made, so threads share it. */
struct method {
    struct plan plan;
    bool has_queue;
    const struct tree_parameters *tree; /* NULL but for fs-verity */
};

/* Reads the environment. `tree` is valid, and lasts as long as the process. */
void algorithms_start(const struct tree_parameters *tree);

/* Makes it at the first call. NULL if it fails its self-check. For the main thread only. */
const struct method *algorithm_for(const struct algorithm *digest);

/* Prints every digest with its standing and back end. */
void algorithms_list(void);

#endif

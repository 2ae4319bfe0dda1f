/* Runs a job in a thread whose stack can be looked at afterwards. */
#ifndef AESHASH_TEST_STACK_H
#define AESHASH_TEST_STACK_H

#include "support/testing.h"

enum { STACK_SIZE = 64 << 10 };

/* Valid until the next job. `depth` is how far below the job's own start the stack was written. */
struct used_stack {
    const uint8_t *bytes;  /* STACK_SIZE of them */
    const uint8_t *bottom; /* the deepest of them that was written */
    size_t depth;
};

/* `job` returns false if it fails. A stack of over STACK_SIZE bytes faults. */
struct used_stack run_on_small_stack(bool job(const void *), const void *argument);

/* Says so, if this build's frames are not those that ship. */
bool has_other_frames(void);

#endif

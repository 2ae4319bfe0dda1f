/*
 * Wiping the stack. Kernels leave schedules and spilled registers there, and the state after a key
 * block is as good as the key. So a public call that has hashed under a key ends by wiping the
 * stack below its own frame, as deep as it went. Each kernel and each mode says how deep that is,
 * and test/assurance/wiping.c holds them to it. The call must hash in a NOINLINE function, or keep
 * no secret in its own frame.
 */
#ifndef AESHASH_CORE_STACK_H
#define AESHASH_CORE_STACK_H

#include "mode/algorithm.h"

/* Fills in the plan's figures for the stack, from its kernels. */
void stack_measure(struct plan *plan);

/* After one message has taken `size` bytes, or has been finished. */
void wipe_stack_of_message(const struct plan *plan, size_t size);

/* Likewise after a key was set too. `size` is that of the longest input, which may be the key. */
void wipe_stack_of_key(const struct plan *plan, size_t size);

/* Likewise after HKDF, and after PBKDF2. */
void wipe_stack_of_hkdf(const struct plan *plan, size_t size);
void wipe_stack_of_pbkdf2(const struct plan *plan, size_t size);

/* After a batch, which went through the lanes or took one message at a time. */
void wipe_stack_of_batch(const struct plan *plan, bool in_lanes);

#endif

/*
 * The core, as the provider and the commands use it. It allocates nothing, takes no lock and has
 * no mutable global. This header is not installed.
 *
 *   1. Parse the settings, and start a selection for the CPU that they leave.
 *   2. Make a plan for each digest that is wanted. That chooses its kernels, and checks them.
 *   3. Hash messages with the plan: one in a `struct hash`, or many at once in a `struct queue`.
 */
#ifndef AESHASH_H
#define AESHASH_H

#include "bytes.h"
#include "core/hash.h"
#include "core/plan.h"
#include "core/registry.h"
#include "core/saved_state.h"
#include "core/self_check.h"
#include "core/settings.h"
#include "core/text.h"
#include "mode/queue.h"

#endif

/* stream_rounds.h's vocabulary on the scalar units. */
#ifndef AESHASH_KERNEL_SHA2_SCALAR_ROUNDS_H
#define AESHASH_KERNEL_SHA2_SCALAR_ROUNDS_H

#include "kernel/sha2/word.h"

typedef word variable;
#define VARIABLE(operation) word_##operation
#include "kernel/sha2/round.inc"

#endif

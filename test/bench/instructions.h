/* What the vocabulary's operations cost on this CPU: the input of floors.py. */
#ifndef AESHASH_BENCH_INSTRUCTIONS_H
#define AESHASH_BENCH_INSTRUCTIONS_H

#include "bench/race.h"

/* The labels are latency/OPERATION/N and issue/OPERATION/N, for a run of N operations. */
enum { INSTRUCTION_JOBS = 12 };
extern const struct job instruction_jobs[INSTRUCTION_JOBS];

#endif

/* Times jobs against each other on a shared machine, whose clock drifts. */
#ifndef AESHASH_BENCH_RACE_H
#define AESHASH_BENCH_RACE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_JOBS = 512 };

struct job {
    const char *label;
    void (*run)(void *argument, size_t times);
    void *argument;
};

/*
 * Takes short samples of each job in turn, for about `seconds` in all. Then prints a line a job:
 * its label, the nanoseconds and core cycles of one run at best, and how far the median lies
 * above the best, as a fraction.
 */
void race(const struct job jobs[], int count, double seconds);

/* Ends the program, naming what failed, unless `ok`. */
static inline void require(bool ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "bench: failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

#endif

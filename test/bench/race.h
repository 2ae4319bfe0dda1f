/* Takes the samples that race.py asks for. That file orders them, and draws the conclusions. */
#ifndef AESHASH_BENCH_RACE_H
#define AESHASH_BENCH_RACE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct job {
    const char *label;
    void (*run)(void *argument, size_t times);
    void *argument;
};

/*
 * Prints the jobs' labels on one line. Then, until its input ends, it reads a line of job numbers,
 * samples those in that order, and answers with a line that has three figures for each:
 * those of race.py's Sample.
 */
void race(const struct job jobs[], size_t count);

/* In seconds. A job pauses this clock for work that is not its subject's, such as a peer's. */
double read_clock(void);
void pause_clock(void);
void resume_clock(void);

/* Ends the program, naming what failed, unless `ok`. */
static inline void require(bool ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "bench: failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

#endif

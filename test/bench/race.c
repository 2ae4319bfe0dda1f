#include "bench/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "select/cpu.h"

/* By the preprocessor, because a loop's own instructions would slow the chain on some cores. */
#define FOUR_TIMES(statements)                                                                     \
    statements;                                                                                    \
    statements;                                                                                    \
    statements;                                                                                    \
    statements
enum { CLOCK_CHAIN = 4 * 4 * 4, CLOCK_CHAINS = 1024, CLOCK_READINGS = 3 };

/* In seconds. Wide vector units take a while to wake, which only a long job can ignore. */
static const double BURST_TIME = 2e-4;
static const double WARM_UP_TIME = 2e-3;
static const double SAMPLE_TIME = 1e-3;
static const double LONG_JOB_TIME = 1e-2;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double paused_time;

double read_clock(void)
{
    return now() - paused_time;
}

void pause_clock(void)
{
    paused_time -= now();
}

void resume_clock(void)
{
    paused_time += now();
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

/*
 * A dependent addition takes a cycle; the time-stamp counter does not follow the core's clock.
 * This is brief, so that the clock is still the one that the last job ran at.
 */
static double time_a_cycle(void)
{
    double best = INFINITY;
    size_t sum = 0;
    size_t step = 1;

    __asm__("" : "+r"(step));
    for (int reading = 0; reading < CLOCK_READINGS; reading++) {
        const double start = now();

        for (int i = 0; i < CLOCK_CHAINS; i++) {
            FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(sum += step; __asm__ volatile("" : "+r"(sum)))));
        }
        best = lesser(best, now() - start);
    }
    return best / (CLOCK_CHAIN * CLOCK_CHAINS);
}

/* Only the core's width limits these, so another thread on the core slows them most of all. */
static double time_an_empty_instruction(void)
{
    const double start = now();

    for (int i = 0; i < CLOCK_CHAINS; i++) {
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(__asm__ volatile("nop")))));
    }
    return (now() - start) / (4 * CLOCK_CHAIN * CLOCK_CHAINS);
}

/* So that no job pays for the registers that another left dirty. */
static void clean_registers(cpu_features features)
{
    if (features & CPU_AVX) {
#ifdef __x86_64__
        __asm__ volatile("vzeroupper");
#endif
    }
}

/*
 * Runs the job in bursts for about `seconds`, and returns the time of one run in the best burst.
 * The fastest run ever sets a burst's length, so that one interruption cannot shorten them all.
 */
static double run_for(const struct job *job, double seconds, double *fastest)
{
    const double end = now() + seconds;
    double best = INFINITY;

    do {
        const size_t times = (size_t)(BURST_TIME / *fastest) + 1;
        const double start = read_clock();

        job->run(job->argument, times);
        /* A coarse clock may not have moved. */
        best = lesser(best, (read_clock() - start + 1e-9) / (double)times);
        *fastest = lesser(*fastest, best);
    } while (now() < end);
    return best;
}

static double sample(const struct job *job, double *fastest)
{
    const double cold = run_for(job, WARM_UP_TIME, fastest);

    return *fastest >= LONG_JOB_TIME ? cold : run_for(job, SAMPLE_TIME, fastest);
}

void race(const struct job jobs[], size_t count)
{
    const cpu_features features = cpu_detect().features;
    double *fastest = calloc(count, sizeof *fastest);
    char *line = NULL;
    size_t room = 0;

    require(fastest, "allocating");
    for (size_t i = 0; i < count; i++) {
        fastest[i] = INFINITY;
        printf("%s ", jobs[i].label);
    }
    while (puts("") >= 0 && fflush(stdout) == 0 && getline(&line, &room, stdin) > 0) {
        for (const char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n")) {
            const size_t i = strtoul(word, NULL, 10);

            require(i < count, "reading a job's number");
            clean_registers(features);
            const double before = time_an_empty_instruction();
            const double time = sample(&jobs[i], &fastest[i]);
            const double cycle = time_a_cycle();
            const double after = time_an_empty_instruction();
            printf("%g %g %g ", 1e9 * time, 1e9 * cycle, (before > after ? before : after) / cycle);
        }
    }
    free(line);
    free(fastest);
}

#include "bench/race.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "select/cpu.h"

enum { MIN_SAMPLES = 3, MAX_SAMPLES = 1000 };

/* By the preprocessor, because a loop's own instructions would slow the chain on some cores. */
#define FOUR_TIMES(statements)                                                                     \
    statements;                                                                                    \
    statements;                                                                                    \
    statements;                                                                                    \
    statements
enum { CLOCK_CHAIN = 4 * 4 * 4 };

/* In seconds. Wide vector units take a while to wake, which only a long job can ignore. */
static const double SAMPLE_TIME = 2e-4;
static const double WARM_UP_TIME = 3e-3;
static const double LONG_JOB_TIME = 1e-2;

struct runner {
    struct job job;
    double fastest; /* of any run so far, or 0 before the first */
    double samples[MAX_SAMPLES];
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A cycle an addition. The time-stamp counter does not follow the core's clock. */
static void add_in_a_chain(void *argument, size_t times)
{
    size_t sum = 0;
    size_t step = (size_t)argument;

    __asm__("" : "+r"(step));
    while (times--) {
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(sum += step; __asm__ volatile("" : "+r"(sum)))));
    }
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

/* The fastest run sets the length of a sample, so that one interruption cannot shorten them all. */
static double time_one_run(struct runner *runner)
{
    const size_t times = runner->fastest > 0 ? (size_t)(SAMPLE_TIME / runner->fastest) + 1 : 1;
    const double start = now();

    runner->job.run(runner->job.argument, times);
    const double time = (now() - start) / (double)times;
    if (runner->fastest <= 0 || time < runner->fastest) {
        runner->fastest = time;
    }
    return time;
}

static double sample(struct runner *runner)
{
    const double warm = now() + WARM_UP_TIME;
    double time = time_one_run(runner);

    for (bool is_warm = runner->fastest >= LONG_JOB_TIME; !is_warm;) {
        is_warm = now() >= warm;
        time = time_one_run(runner);
    }
    return time;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void race(const struct job jobs[], int count, double seconds)
{
    static struct runner runners[MAX_JOBS + 1];
    struct runner *const clock = &runners[count];
    const cpu_features features = cpu_detect().features;
    const double end = now() + seconds;
    size_t taken = 0;

    for (int i = 0; i <= count; i++) {
        runners[i].job = i < count ? jobs[i] : (struct job){.run = add_in_a_chain};
    }
    for (; taken < MIN_SAMPLES || (taken < MAX_SAMPLES && now() < end); taken++) {
        for (int i = 0; i <= count; i++) {
            clean_registers(features);
            runners[i].samples[taken] = sample(&runners[i]);
        }
    }
    for (int i = 0; i <= count; i++) {
        qsort(runners[i].samples, taken, sizeof(double), ascending);
    }
    for (int i = 0; i < count; i++) {
        const double best = runners[i].samples[0];
        printf("%s %.3f %.3f %.4f\n", jobs[i].label, 1e9 * best,
               best / clock->samples[0] * CLOCK_CHAIN, runners[i].samples[taken / 2] / best - 1);
    }
}

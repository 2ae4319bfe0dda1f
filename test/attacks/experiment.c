#include "experiment.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* No attack's work deviates by more than its mean, so a mean of 256 deviates by 1/16 at most. */
enum { RUNS = 256 };
static const double tolerance = 0.25;

void verify(bool holds, const char *claim)
{
    if (!holds) {
        errx(EXIT_FAILURE, "it is not true that %s", claim);
    }
}

uint64_t random_bits(unsigned count)
{
    const uint64_t high = (uint32_t)mrand48();
    return (high << 32 | (uint32_t)mrand48()) >> (64 - count);
}

double birthday_bound(double bits)
{
    return sqrt(M_PI / 2 * exp2(bits));
}

double generic_preimage(unsigned digest_bits)
{
    return exp2(digest_bits);
}

static void print_row(const struct experiment *experiment, unsigned size, const char *measured)
{
    char predicted[16], generic[16];

    snprintf(predicted, sizeof predicted, "2^%.1f", log2(experiment->predicted(size)));
    snprintf(generic, sizeof generic, "2^%.1f", log2(experiment->generic(size)));
    printf("%14u %10s %10s %10s\n", size, measured, predicted, generic);
}

int run_experiment(const struct experiment *experiment)
{
    const char *seed = getenv("AESHASH_TEST_SEED");

    srand48(seed ? strtol(seed, NULL, 10) : 0);
    printf("%s, mean of %d verified runs\n", experiment->title, RUNS);
    printf("%14s %10s %10s %10s\n", experiment->size_name, "Measured", "Predicted", "Generic");
    for (int i = 0; i < SIZE_COUNT; i++) {
        const unsigned size = experiment->sizes[i];
        double mean = 0;
        char measured[16];

        for (int run = 0; run < RUNS; run++) {
            mean += (double)experiment->attack(size) / RUNS;
        }
        snprintf(measured, sizeof measured, "2^%.1f", log2(mean));
        print_row(experiment, size, measured);
        verify(fabs(mean / experiment->predicted(size) - 1) < tolerance,
               "the work is as predicted");
    }
    if (experiment->real_size != 0) {
        print_row(experiment, experiment->real_size, "-");
    }
    return EXIT_SUCCESS;
}

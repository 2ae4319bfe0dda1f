/* Runs an attack many times, and holds its mean work against the prediction. */
#ifndef ATTACKS_EXPERIMENT_H
#define ATTACKS_EXPERIMENT_H

#include <stdbool.h>
#include <stdint.h>

enum { SIZE_COUNT = 3 };

struct experiment {
    const char *title;
    const char *size_name;
    unsigned sizes[SIZE_COUNT];
    /* The size of the real function, or 0 if the sizes above are real already. */
    unsigned real_size;
    /* Attacks a fresh instance, verifies the result, and returns the work that finding it took. */
    uint64_t (*attack)(unsigned size);
    /* The mean work of this attack, and of the generic one that any hash function allows. */
    double (*predicted)(unsigned size);
    double (*generic)(unsigned size);
};

/* Prints a table, and returns the exit status. AESHASH_TEST_SEED changes the instances. */
int run_experiment(const struct experiment *experiment);

/* Ends the program unless the claim holds. */
void verify(bool holds, const char *claim);

uint64_t random_bits(unsigned count);

/* The mean number of samples from 2^bits values until one repeats. */
double birthday_bound(double bits);

double generic_preimage(unsigned digest_bits);

#endif

/*
 * Usage: bench_diffusion PAIRS
 * The experiment in section 5.1 of the AVON paper, on the reference model. Each line of output has
 * a kind of input difference, the share of pairs whose outputs differ in 47 bytes or more, the
 * fewest S-boxes with different inputs in any pair, and the share with 166 or more of those.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reference/avon.h"

enum { MOST_BYTES = 47, MOST_SBOXES = 166 };

static size_t random_below(size_t bound)
{
    return (size_t)(drand48() * (double)bound);
}

static void randomize(uint8_t *state)
{
    for (size_t i = 0; i < AVON_STATE_SIZE; i++) {
        state[i] = (uint8_t)random_below(256);
    }
}

static void change_byte(uint8_t *state, size_t at)
{
    state[at] ^= (uint8_t)(1 + random_below(255));
}

static void change_one_byte(uint8_t *state)
{
    change_byte(state, random_below(AVON_STATE_SIZE));
}

static void change_two_bytes(uint8_t *state)
{
    const size_t first = random_below(AVON_STATE_SIZE);

    change_byte(state, first);
    change_byte(state, (first + 1 + random_below(AVON_STATE_SIZE - 1)) % AVON_STATE_SIZE);
}

static void measure(const char *kind, void (*change)(uint8_t *state), unsigned long pairs)
{
    size_t fewest_sboxes = SIZE_MAX;
    double with_most_bytes = 0, with_most_sboxes = 0;

    for (unsigned long pair = 0; pair < pairs; pair++) {
        uint8_t a[AVON_STATE_SIZE], b[AVON_STATE_SIZE];
        struct avon_trace of_a[AVON_SUBROUNDS], of_b[AVON_SUBROUNDS];

        randomize(a);
        memcpy(b, a, sizeof b);
        change(b);
        ref_avon_permute(a, of_a);
        ref_avon_permute(b, of_b);
        const size_t sboxes = ref_avon_active_sboxes(of_a, of_b);
        fewest_sboxes = smaller(fewest_sboxes, sboxes);
        with_most_sboxes += sboxes >= MOST_SBOXES;
        with_most_bytes += count_differences(a, b, sizeof a) >= MOST_BYTES;
    }
    printf("%s,%f,%zu,%f\n", kind, with_most_bytes / (double)pairs, fewest_sboxes,
           with_most_sboxes / (double)pairs);
}

int main(int argc, char *argv[])
{
    const unsigned long pairs = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;

    if (pairs == 0) {
        fputs("Usage: bench_diffusion PAIRS\n", stderr);
        return EXIT_FAILURE;
    }
    srand48(0);
    measure("One byte", change_one_byte, pairs);
    measure("Two bytes", change_two_bytes, pairs);
    measure("Random", randomize, pairs);
    return EXIT_SUCCESS;
}

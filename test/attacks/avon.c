/*
 * Two messages whose AVON digests differ in only two of their first 128 bits, on the real function.
 *
 * The first subround sends the block through two AES rounds into X1, under keys that the block does
 * not touch, so the attacker can choose X1. The second subround takes neither key from word 5 of
 * X1. A flip of that word's top bit makes no carry and cancels in T, so it passes no S-box on its
 * way to the output, where it flips the top bits of words 1 and 7.
 *
 * That always works. The search is only for a pair of last blocks that are both rightly padded: one
 * is made to end in 80 00, and its partner ends in 80 once in 255 trials.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "experiment.h"
#include "reference/avon.h"
#include "reference/reference.h"
#include "reference/rijndael.h"

enum { BLOCK = 16, MAX_PREFIX = 1024 };

static uint8_t messages[2][MAX_PREFIX + BLOCK];

static void randomize(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)random_bits(8);
    }
}

static void find_partner(uint8_t *partner, const uint8_t *state, const uint8_t *block)
{
    struct avon_trace traces[AVON_SUBROUNDS];
    uint8_t scratch[AVON_STATE_SIZE];

    memcpy(scratch, state, sizeof scratch);
    ref_avon_permute(scratch, traces);

    memcpy(partner, block, BLOCK);
    xor_into(partner, state + X2, BLOCK);
    ref_aesenc(partner, traces[0].k0.bytes);
    ref_aesenc(partner, traces[0].k1.bytes);
    partner[11] ^= 0x80;
    ref_undo_aesenc(partner, traces[0].k1.bytes);
    ref_undo_aesenc(partner, traces[0].k0.bytes);
    xor_into(partner, state + X2, BLOCK);
}

static int distance_of_first_halves(size_t prefix)
{
    uint8_t digests[2][MAX_DIGEST_SIZE];
    int distance = 0;

    reference_digest("AVON", messages[0], prefix + BLOCK - 2, digests[0]);
    reference_digest("AVON", messages[1], prefix + BLOCK - 1, digests[1]);
    for (size_t i = 0; i < 16; i++) {
        distance += __builtin_popcount(digests[0][i] ^ digests[1][i]);
    }
    return distance;
}

/* Half of all states allow no padded pair, so each trial also has its own last block of prefix. */
static uint64_t attack(unsigned prefix)
{
    uint8_t *const varied = messages[0] + prefix - BLOCK, *const last = messages[0] + prefix;
    uint8_t *const partner = messages[1] + prefix;
    uint8_t start[AVON_STATE_SIZE] = {0}, state[AVON_STATE_SIZE];
    uint64_t trials = 0;

    randomize(messages[0], prefix);
    for (const uint8_t *block = messages[0]; block < varied; block += BLOCK) {
        ref_avon_absorb(start, block);
    }
    last[BLOCK - 2] = 0x80;
    last[BLOCK - 1] = 0;
    do {
        trials++;
        randomize(varied, 2 * BLOCK - 2);
        memcpy(state, start, sizeof state);
        ref_avon_absorb(state, varied);
        find_partner(partner, state, last);
    } while (partner[BLOCK - 1] != 0x80);

    memcpy(messages[1], messages[0], prefix);
    verify(distance_of_first_halves(prefix) == 2, "the first halves differ in two bits");
    return trials;
}

static double predicted(unsigned prefix)
{
    (void)prefix;
    return 255;
}

/* A value has 1 + 128 + 128*127/2 neighbours within two bits. */
static double generic(unsigned prefix)
{
    (void)prefix;
    return birthday_bound(128 - log2(8257));
}

/* Prints a new pair, with the S-boxes that its difference activates. */
static void print_example(void)
{
    struct avon_trace traces[2][AVON_SUBROUNDS];

    attack(BLOCK);
    printf("One such pair of messages:\n");
    for (size_t which = 0; which < 2; which++) {
        uint8_t state[AVON_STATE_SIZE] = {0};

        for (size_t i = 0; i < 2 * BLOCK - 2 + which; i++) {
            printf("%02x", messages[which][i]);
        }
        printf("\n");
        ref_avon_absorb(state, messages[which]);
        xor_into(state + X2, messages[which] + BLOCK, BLOCK);
        ref_avon_permute(state, traces[which]);
    }
    printf("Their last blocks activate %zu S-boxes. The paper counts on at least 35.\n",
           ref_avon_active_sboxes(traces[0], traces[1]));
}

int main(void)
{
    const int status = run_experiment(&(struct experiment){
        .title = "AVON: trials for a near-collision in the first 16 bytes",
        .size_name = "Prefix bytes",
        .sizes = {BLOCK, 128, MAX_PREFIX},
        .attack = attack,
        .predicted = predicted,
        .generic = generic,
    });

    print_example();
    return status;
}

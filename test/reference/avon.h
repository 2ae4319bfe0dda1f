/* The AVON sponge. Its state is X0 || X1 || X2, 48 bytes, and its block 16. */
#ifndef REFERENCE_AVON_H
#define REFERENCE_AVON_H

#include "value.h"

/* Where the state's parts start. */
enum { X0 = 0, X1 = 16, X2 = 32, AVON_STATE_SIZE = 48 };

enum { AVON_SUBROUNDS = 3 };

/* What a subround passes through, for those who study the permutation. */
struct avon_trace {
    struct value k0, k1;
    /* Sixteen for each of the three AES rounds, and eight for AESKEYGENASSIST. */
    uint8_t sbox_inputs[56];
};

void ref_avon_permute(uint8_t *state, struct avon_trace traces[AVON_SUBROUNDS]);

/* How many S-boxes had different inputs in two runs of the whole permutation. */
size_t ref_avon_active_sboxes(const struct avon_trace a[AVON_SUBROUNDS],
                              const struct avon_trace b[AVON_SUBROUNDS]);

void ref_avon_absorb(uint8_t *state, const uint8_t *block);
struct value ref_avon_squeeze(uint8_t *state);

#endif

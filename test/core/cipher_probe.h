/* The inlined cipher layer of one back end, behind plain functions. */
#ifndef AESHASH_TEST_CIPHER_PROBE_H
#define AESHASH_TEST_CIPHER_PROBE_H

#include "kernel/kernel.h"

enum { PROBE_MAX_LANES = 16, PROBE_MAX_KEYS = 4, PROBE_MAX_PARTS = 30 };

/* Part n of lane i is at part[n][i]. */
struct probe_value {
    uint8_t part[PROBE_MAX_PARTS][PROBE_MAX_LANES][16];
};

extern const struct probe {
    const char *name;
    cpu_features needs;
    int lanes;
    int max_keys; /* in a layer of calls; 0 if there is no schedule apart from the rounds */
} probe;

void probe_encrypt(int key_parts, int halves, const struct probe_value *key,
                   struct probe_value *text);

/* Extends each of `count` keys to its schedule: 11 parts for a key of one part, else 30. */
void probe_expand(int key_parts, int count, struct probe_value keys[]);

#endif

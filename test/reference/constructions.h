/* The AES-based digests that absorb one block at a time: the 15 constructions and AVON. */
#ifndef REFERENCE_CONSTRUCTIONS_H
#define REFERENCE_CONSTRUCTIONS_H

#include "value.h"

enum { MAX_STATE_SIZE = 96 };

enum padding { LENGTH_PADDING, PADDING_0X80 };
enum start { DERIVED_IV, ZERO_IV };

struct construction {
    const char *name;
    size_t state_size;
    size_t block_size;
    size_t rounds; /* of its cipher, or subrounds of AVON's permutation */
    enum start start;
    enum padding padding;
    void (*compress)(uint8_t *state, const uint8_t *block);
    /* Turns the last state, which it may change, into the digest. NULL if the state is that. */
    struct value (*finish)(uint8_t *state);
};

/* These return NULL past the last one, and for an unknown name. */
const struct construction *ref_construction_at(size_t index);
const struct construction *ref_find_construction(const char *name);

#endif

/*
 * Known-answer checks, because emulators, hypervisors and compilers do get instructions wrong.
 * Every input is part of one pattern, whose byte i is i mod 251.
 */
#ifndef AESHASH_CORE_SELF_CHECK_H
#define AESHASH_CORE_SELF_CHECK_H

#include "mode/algorithm.h"
#include "mode/lanes.h"

/*
 * A kernel's stream number i has its state from byte i of the pattern on, and its blocks from byte
 * 2i on. A last block follows: the padding of an empty message. These many blocks reach every loop
 * of a kernel, yet are few enough for the portable code.
 */
enum { CHECK_BLOCKS_OF_ONE = 19, CHECK_BLOCKS_OF_SIXTEEN = 2, CHECKED_STREAMS = 16 };

/*
 * PBKDF2's chains are the start of the pattern, and its keyed states are there from bytes 1 and 2
 * on. The chains take two iterations with this many bytes as the digest, and then one with a whole
 * state. In the other order, a fault in the bytes that are cut off could cancel itself.
 */
enum { CHECK_CUT_DIGEST = 28 };

static inline uint64_t self_check_pbkdf2_answer(const struct primitive *primitive)
{
    return primitive->id == PRIMITIVE_SHA256 ? UINT64_C(0xdacfbfff72e52e1c)
                                             : UINT64_C(0x165cb7e98a0bf8ff);
}

/*
 * HKDF takes a secret, a salt and an info from the start of the pattern. These sizes reach a key
 * that is hashed first, one that is not, and a second digest.
 */
enum { CHECK_SECRET = 22, CHECK_SALT = 131, CHECK_INFO = 10, CHECK_DERIVED = 65 };

/* Requires: the algorithm is SHA-2 under its standard names. */
uint64_t self_check_hkdf_answer(const struct algorithm *algorithm);

/* The form in which answers are kept. It goes on from `fingerprint`, at first FINGERPRINT_START. */
#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)
uint64_t self_check_fingerprint(uint64_t fingerprint, const uint8_t *bytes, size_t size);

/* A kernel's inputs and outputs. A check may run on a host's small stack, so they lie elsewhere. */
struct check_room {
    uint8_t pattern[CHECK_BLOCKS_OF_ONE * MAX_BLOCK_SIZE];
    uint8_t states[CHECKED_STREAMS * MAX_CHAIN_STATE_SIZE];
    union {
        struct {
            uint8_t stripes[(CHECK_BLOCKS_OF_SIXTEEN + 1) * MAX_STRIPE_SIZE];
            uint8_t grid[MAX_STATE_SIZE];
        };
        struct {
            uint8_t results[MAX_STREAMS][MAX_DIGEST_SIZE];
            uint8_t *to[MAX_STREAMS];
            const uint8_t *from[MAX_STREAMS], *blocks[MAX_STREAMS];
        };
    };
};

/*
 * A vet_fn: whether the streams end in the states that primitives.def has the fingerprint of.
 * `room` is a struct check_room.
 */
bool self_check_kernel(const struct kernel *kernel, size_t lanes, void *room);

/*
 * Whether the algorithm as a whole, over its mode's check_length bytes, gives algorithms.def's
 * answer, and SHA-2 also that of HKDF, which runs HMAC. `scratch` has plan->context_size bytes.
 */
bool self_check_algorithm(const struct plan *plan, void *scratch);

#endif

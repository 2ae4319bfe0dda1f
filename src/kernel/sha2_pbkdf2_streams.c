/*
 * PBKDF2's iteration with SHA-2 instructions. A digest stays in registers from one compression to
 * the next, and the steps of several chains alternate to hide the instructions' latency.
 */
#include "kernel/backend.h"
#include "kernel/sha2/streams.h"

#ifndef CHAINS
#define CHAINS 1
#endif

enum { STATE_SIZE = STATE_WORDS * WORD_SIZE };

INLINE void load_vectors(sha_vec out[], int count, const uint8_t *in)
{
    UNROLLED (i, count) {
        out[i] = sha_load(in + i * sizeof(sha_vec));
    }
}

/* Replaces each chain's digest by the hash of that digest after the keyed state. */
INLINE void hash_digests(sha_vec digests[CHAINS][SHA_STATE_VECS], const sha_vec keyed[],
                         const sha_vec padding[])
{
    sha_vec blocks[CHAINS][SHA_BLOCK_VECS];

    UNROLLED (c, CHAINS) {
        UNROLLED (i, SHA_STATE_VECS) {
            blocks[c][i] = digests[c][i];
            blocks[c][SHA_STATE_VECS + i] = padding[SHA_STATE_VECS + i];
            digests[c][i] = keyed[i];
        }
    }
    interleaved_rounds(CHAINS, digests, blocks);
    UNROLLED (c, CHAINS) {
        sha_exit(digests[c]);
    }
}

static void iterate(uint8_t *out, const struct pbkdf2_key *key, size_t digest_size, uint64_t count)
{
    sha_vec keyed[2][SHA_STATE_VECS], mask[SHA_STATE_VECS], padding[SHA_BLOCK_VECS];
    sha_vec digests[CHAINS][SHA_STATE_VECS], sums[CHAINS][SHA_STATE_VECS];

    UNROLLED (side, 2) {
        load_vectors(keyed[side], SHA_STATE_VECS, key->states[side]);
        sha_enter(keyed[side]);
    }
    load_vectors(mask, SHA_STATE_VECS, key->mask);
    load_vectors(padding, SHA_BLOCK_VECS, key->padding);
    UNROLLED (c, CHAINS) {
        load_vectors(digests[c], SHA_STATE_VECS, out + c * STATE_SIZE);
    }
    streams_copy(CHAINS, sums, digests);

    for (; count > 0; count--) {
        NOT_UNROLLED
        for (int side = 0; side < 2; side++) {
            /* A whole state needs no mask, which would lengthen the critical path. */
            if (digest_size < STATE_SIZE) {
                UNROLLED (c, CHAINS) {
                    UNROLLED (i, SHA_STATE_VECS) {
                        digests[c][i] = (digests[c][i] & mask[i]) | padding[i];
                    }
                }
            }
            hash_digests(digests, keyed[side], padding);
        }
        UNROLLED (c, CHAINS) {
            UNROLLED (i, SHA_STATE_VECS) {
                sums[c][i] ^= digests[c][i];
            }
        }
    }
    UNROLLED (c, CHAINS) {
        UNROLLED (i, SHA_STATE_VECS) {
            sha_store(out + c * STATE_SIZE + i * sizeof(sha_vec), sums[c][i]);
        }
    }
}

enum { PBKDF2_STACK = (2 * CHAINS + 7) * SHA2_BLOCK_SIZE };

EXPORT_KERNELS(PBKDF2_KERNEL(SHA2_PRIMITIVE, CHAINS, iterate));

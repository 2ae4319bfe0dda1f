/*
 * fs-verity's tree of SHA-2 digests. Each level is a stream of bytes, cut into tree blocks: level 0
 * is the message, and every other level is the digests of the blocks below it.
 */
#ifndef AESHASH_MODE_MERKLE_H
#define AESHASH_MODE_MERKLE_H

#include "mode/mode.h"

/* With the fewest digests to a block, 16, the longest message has its root on level 14. */
enum { MERKLE_LEVELS = 15 };

/* The block that a level has begun. */
struct merkle_level {
    uint32_t filled;
    uint8_t chain[MAX_DIGEST_SIZE + MAX_BLOCK_SIZE]; /* see chain.h; void while nothing is filled */
};

struct merkle {
    uint32_t block_size;
    uint32_t prefix_size;            /* the salt, filled to one of SHA-2's blocks; or 0 */
    uint8_t primed[MAX_DIGEST_SIZE]; /* the state after the prefix */
    struct merkle_level levels[MERKLE_LEVELS];
};

/*
 * The two lowest levels carry nearly all bytes. These wait here until they fill a kernel's lanes.
 * Together they stay below 128 KiB, from where glibc would map each context anew.
 */
enum { BATCHED_LEVELS = 2, DATA_BATCH = 64 << 10, DIGEST_BATCH = 32 << 10 };
struct merkle_batches {
    uint32_t waiting[BATCHED_LEVELS];
    uint32_t used; /* the most of `bytes` that has been written */
    _Alignas(8) uint8_t bytes[DATA_BATCH + DIGEST_BATCH];
};

static inline const uint8_t *merkle_waiting(const struct merkle_batches *batches, int level)
{
    return batches->bytes + (size_t)level * DATA_BATCH;
}

/* One call's view of a tree. */
struct merkle_call {
    const struct plan *plan;
    struct merkle *tree;
    struct merkle_batches *batches;
    int batched_levels; /* nothing waits on the others */
    size_t size;        /* all that the caller was handed, by which the policy goes */
};

/* The parameters have been checked. */
void merkle_start(const struct plan *plan, struct merkle *tree,
                  const struct tree_parameters *parameters);

/* Writes the digests of whole blocks. */
void merkle_hash_blocks(const struct plan *plan, const struct merkle *tree, size_t call_size,
                        const uint8_t *blocks, size_t count, uint8_t *digests);

void merkle_append(const struct merkle_call *call, int level, const uint8_t *bytes, size_t size);

/* Hashes what waits on a level. */
void merkle_flush(const struct merkle_call *call, int level);

/* Ends a message of `length` bytes, which is not empty. The result points into the tree. */
const uint8_t *merkle_root(const struct merkle_call *call, uint64_t length);

#endif

/* NOLINTBEGIN(misc-no-recursion): a level appends to the one above, so MERKLE_LEVELS bounds it. */
#include "mode/merkle.h"

#include "mode/chain.h"
#include "mode/many.h"

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

void merkle_start(const struct plan *plan, struct merkle *tree,
                  const struct tree_parameters *parameters)
{
    const struct primitive *primitive = plan->digest->primitive;

    tree->block_size = (uint32_t)parameters->block_size;
    tree->prefix_size = parameters->salt_size > 0 ? (uint32_t)primitive->block_size : 0;
    memcpy(tree->primed, plan->digest->iv, primitive->state_size);
    if (tree->prefix_size > 0) {
        uint8_t prefix[MAX_BLOCK_SIZE] = {0};
        memcpy(prefix, parameters->salt, parameters->salt_size);
        chain_advance(plan, tree->primed, prefix, tree->prefix_size);
    }
    for (int level = 0; level < MERKLE_LEVELS; level++) {
        tree->levels[level].filled = 0;
    }
}

/* A SHA-2 state is its digest, so each stream runs in the place of its result. */
static void hash_batch(const struct plan *plan, const struct merkle *tree, size_t call_size,
                       const uint8_t *blocks, size_t count, size_t count_after, uint8_t *digests)
{
    const size_t digest_size = plan->digest->size;
    struct streams streams;

    streams.count = count;
    streams.size = tree->block_size;
    streams.call_size = call_size;
    streams.ahead = least(count_after, MAX_LANES) * tree->block_size;
    streams.length = tree->prefix_size + tree->block_size;
    for (size_t i = 0; i < count; i++) {
        streams.states[i] = memcpy(digests + i * digest_size, tree->primed, digest_size);
        streams.blocks[i] = blocks + i * tree->block_size;
    }
    many_advance(plan, &streams);
}

void merkle_hash_blocks(const struct plan *plan, const struct merkle *tree, size_t call_size,
                        const uint8_t *blocks, size_t count, uint8_t *digests)
{
    for (size_t done = 0, batch; done < count; done += batch) {
        batch = least(count - done, MAX_LANES);
        hash_batch(plan, tree, call_size, blocks + done * tree->block_size, batch,
                   count - done - batch, digests + done * plan->digest->size);
    }
}

/* Takes no more than the rest of the level's block, in one stream. Returns how much that is. */
static size_t extend_block(const struct merkle_call *call, int level, const uint8_t *bytes,
                           size_t size)
{
    const struct merkle *tree = call->tree;
    const size_t digest_size = call->plan->digest->size;
    struct merkle_level *open = &call->tree->levels[level];

    size = least(size, tree->block_size - open->filled);
    if (open->filled == 0) {
        memcpy(open->chain, tree->primed, digest_size);
    }
    chain_absorb(call->plan, open->chain, open->filled, bytes, size);
    open->filled += (uint32_t)size;
    if (open->filled == tree->block_size) {
        uint8_t digest[MAX_DIGEST_SIZE];
        chain_finish(call->plan, open->chain, tree->prefix_size + tree->block_size, digest);
        open->filled = 0;
        merkle_append(call, level + 1, digest, digest_size);
        wipe(digest, sizeof digest);
    }
    return size;
}

/* Takes one batch of the `count` whole blocks at hand. Returns how many bytes that is. */
static size_t take_blocks(const struct merkle_call *call, int level, const uint8_t *blocks,
                          size_t count)
{
    const size_t batch = least(count, MAX_LANES);
    const size_t size = batch * call->plan->digest->size;
    uint8_t digests[MAX_LANES * MAX_DIGEST_SIZE];

    hash_batch(call->plan, call->tree, call->size, blocks, batch, count - batch, digests);
    merkle_append(call, level + 1, digests, size);
    wipe(digests, size);
    return batch * call->tree->block_size;
}

static void hash_in_place(const struct merkle_call *call, int level, const uint8_t *bytes,
                          size_t size)
{
    while (size > 0) {
        const size_t count = divide_by_power(size, call->tree->block_size);
        const size_t taken = count > 0 && call->tree->levels[level].filled == 0
                                 ? take_blocks(call, level, bytes, count)
                                 : extend_block(call, level, bytes, size);
        bytes += taken;
        size -= taken;
    }
}

static bool is_batched(const struct merkle_call *call, int level)
{
    return call->batches && level < BATCHED_LEVELS;
}

static size_t batch_room(int level)
{
    return level == 0 ? DATA_BATCH : DIGEST_BATCH;
}

/* Makes these many more bytes wait, and returns their place. */
static uint8_t *reserve(struct merkle_batches *batches, int level, size_t size)
{
    const size_t at = (size_t)level * DATA_BATCH + batches->waiting[level];

    batches->waiting[level] += (uint32_t)size;
    if (batches->used < at + size) {
        batches->used = (uint32_t)(at + size);
    }
    return batches->bytes + at;
}

void merkle_flush(const struct merkle_call *call, int level)
{
    if (is_batched(call, level)) {
        const size_t size = call->batches->waiting[level];
        call->batches->waiting[level] = 0;
        hash_in_place(call, level, call->batches->bytes + (size_t)level * DATA_BATCH, size);
    }
}

/* Bytes wait only from the start of a block, so that a full batch is whole blocks. */
void merkle_append(const struct merkle_call *call, int level, const uint8_t *bytes, size_t size)
{
    if (!is_batched(call, level)) {
        hash_in_place(call, level, bytes, size);
        return;
    }

    const size_t room = batch_room(level);
    for (size_t taken; size > 0; bytes += taken, size -= taken) {
        const size_t waiting = call->batches->waiting[level];

        if (call->tree->levels[level].filled > 0) {
            taken = extend_block(call, level, bytes, size);
        } else if (waiting == 0 && size >= room) {
            taken = size & ~(room - 1);
            hash_in_place(call, level, bytes, taken);
        } else {
            taken = least(size, room - waiting);
            memcpy(reserve(call->batches, level, taken), bytes, taken);
            if (waiting + taken == room) {
                merkle_flush(call, level);
            }
        }
    }
}

/* Fills the level's last block with zeros: in the batch if they fit, so that it gets a lane too. */
static void close_level(const struct merkle_call *call, int level)
{
    static const uint8_t zeros[DEFAULT_TREE_BLOCK];
    const size_t block_size = call->tree->block_size;

    if (is_batched(call, level) && block_size <= batch_room(level)) {
        const size_t missing = (0 - (size_t)call->batches->waiting[level]) & (block_size - 1);
        memset(reserve(call->batches, level, missing), 0, missing);
    }
    merkle_flush(call, level);
    while (call->tree->levels[level].filled > 0) {
        extend_block(call, level, zeros, sizeof zeros);
    }
}

const uint8_t *merkle_root(const struct merkle_call *call, uint64_t length)
{
    const struct digest *digest = call->plan->digest;
    const size_t block_size = call->tree->block_size;
    int level = 0;

    do {
        close_level(call, level++);
        length = ((length + block_size - 1) >> __builtin_ctz((unsigned)block_size)) * digest->size;
    } while (length > digest->size);

    /* One digest is less than a block of SHA-2, so it is still in the chain's buffer. */
    merkle_flush(call, level);
    return call->tree->levels[level].chain + digest->primitive->state_size;
}
/* NOLINTEND(misc-no-recursion) */

/* NOLINTBEGIN(misc-no-recursion): a level appends to the one above, so MERKLE_LEVELS bounds it. */
#include "mode/merkle.h"

#include "mode/chain.h"
#include "mode/many.h"

void merkle_start(const struct plan *plan, struct merkle *tree,
                  const struct tree_parameters *parameters)
{
    const struct primitive *primitive = plan->algorithm->primitive;

    tree->block_size = (uint32_t)parameters->block_size;
    tree->prefix_size = parameters->salt_size > 0 ? (uint32_t)primitive->block_size : 0;
    memcpy(tree->primed, plan->algorithm->iv, primitive->state_size);
    if (tree->prefix_size > 0) {
        uint8_t prefix[MAX_BLOCK_SIZE] = {0};
        memcpy(prefix, parameters->salt, parameters->salt_size);
        chain_advance(plan, tree->primed, prefix, tree->prefix_size);
    }
    for (int level = 0; level < MERKLE_LEVELS; level++) {
        tree->levels[level].filled = 0;
    }
}

/* Whole blocks at hand, of which a group takes the first few. */
struct blocks {
    const uint8_t *first;
    size_t taken, count;
};

/*
 * Hashes what is taken of the blocks that have waited, and then of the new ones. A SHA-2 state is
 * its digest, so each stream ends in the place of its result. The frame stays out of the recursion.
 */
static NOINLINE void hash_group(const struct plan *plan, const struct merkle *tree,
                                size_t call_size, struct blocks waited, struct blocks fresh,
                                uint8_t *digests)
{
    const size_t digest_size = plan->algorithm->size;
    const size_t block_size = tree->block_size;
    struct streams streams;

    streams.count = waited.taken + fresh.taken;
    streams.size = block_size;
    streams.call_size = call_size;
    streams.ahead = waited.taken > 0 ? 0 : least(fresh.count - fresh.taken, MAX_LANES) * block_size;
    streams.length = tree->prefix_size + block_size;
    for (size_t i = 0; i < streams.count; i++) {
        streams.from[i] = tree->primed;
        streams.to[i] = digests + i * digest_size;
        streams.blocks[i] = i < waited.taken ? waited.first + i * block_size
                                             : fresh.first + (i - waited.taken) * block_size;
    }
    many_advance(plan, &streams);
}

void merkle_hash_blocks(const struct plan *plan, const struct merkle *tree, size_t call_size,
                        const uint8_t *blocks, size_t count, uint8_t *digests)
{
    for (size_t done = 0; done < count; done += MAX_LANES) {
        const struct blocks left = {blocks + done * tree->block_size,
                                    least(count - done, MAX_LANES), count - done};
        hash_group(plan, tree, call_size, (struct blocks){0}, left,
                   digests + done * plan->algorithm->size);
    }
}

/* Hashes up to the end of the level's block, in one stream. Returns how many bytes it took. */
static size_t extend_block(const struct merkle_call *call, int level, const uint8_t *bytes,
                           size_t size)
{
    const struct merkle *tree = call->tree;
    const size_t digest_size = call->plan->algorithm->size;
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

static void take_group(const struct merkle_call *call, int level, struct blocks waited,
                       struct blocks fresh)
{
    const size_t size = (waited.taken + fresh.taken) * call->plan->algorithm->size;
    uint8_t digests[MAX_LANES * MAX_DIGEST_SIZE];

    hash_group(call->plan, call->tree, call->size, waited, fresh, digests);
    merkle_append(call, level + 1, digests, size);
    wipe(digests, size);
}

/* The whole blocks among these bytes. A group takes up to `most` of them. */
static struct blocks whole_blocks(const struct merkle *tree, const uint8_t *bytes, size_t size,
                                  size_t most)
{
    const size_t count = divide_by_power(size, tree->block_size);

    return (struct blocks){bytes, least(count, most), count};
}

static void hash_in_place(const struct merkle_call *call, int level, const uint8_t *bytes,
                          size_t size)
{
    for (size_t taken; size > 0; bytes += taken, size -= taken) {
        if (size < call->tree->block_size || call->tree->levels[level].filled > 0) {
            taken = extend_block(call, level, bytes, size);
        } else {
            const struct blocks blocks = whole_blocks(call->tree, bytes, size, MAX_LANES);
            take_group(call, level, (struct blocks){0}, blocks);
            taken = blocks.taken * call->tree->block_size;
        }
    }
}

static size_t buffer_room(int level)
{
    return level == 0 ? DATA_BUFFER : DIGEST_BUFFER;
}

static bool is_buffered(const struct merkle_call *call, int level)
{
    return level < call->buffered_levels && call->tree->block_size < buffer_room(level);
}

/* Reserves room for more bytes to wait in the level's buffer, and returns their place. */
static uint8_t *reserve(struct merkle_buffers *buffers, int level, size_t size)
{
    const size_t at = (size_t)level * DATA_BUFFER + buffers->waiting[level];

    buffers->waiting[level] += (uint32_t)size;
    if (buffers->used < at + size) {
        buffers->used = (uint32_t)(at + size);
    }
    return (uint8_t *)(buffers + 1) + at;
}

void merkle_flush(const struct merkle_call *call, int level)
{
    if (is_buffered(call, level)) {
        const size_t size = call->buffers->waiting[level];
        call->buffers->waiting[level] = 0;
        hash_in_place(call, level, merkle_waiting(call->buffers, level), size);
    }
}

/*
 * A group is as many blocks as the call's kernel takes at once, rounded up to a power of two. More
 * would push each other out of cache.
 */
static size_t group_size(const struct merkle_call *call, int level)
{
    const size_t width = many_width(call->plan, call->size, MAX_LANES);
    size_t blocks = 1;

    while (blocks < width) {
        blocks *= 2;
    }
    return least(blocks * call->tree->block_size, buffer_room(level));
}

/* Bytes wait only from the start of a block. The blocks that complete a group are not copied. */
void merkle_append(const struct merkle_call *call, int level, const uint8_t *bytes, size_t size)
{
    if (!is_buffered(call, level)) {
        hash_in_place(call, level, bytes, size);
        return;
    }

    const struct merkle *tree = call->tree;
    const size_t group = group_size(call, level);
    for (size_t taken; size > 0; bytes += taken, size -= taken) {
        const size_t waiting = call->buffers->waiting[level];
        const size_t missing = waiting == 0 ? group : (0 - waiting) & (group - 1);
        const size_t missing_in_block = missing & (tree->block_size - 1);

        if (tree->levels[level].filled > 0) {
            taken = extend_block(call, level, bytes, size);
        } else if (size < missing || missing_in_block > 0) {
            taken = size < missing ? size : missing_in_block;
            memcpy(reserve(call->buffers, level, taken), bytes, taken);
        } else {
            taken = missing;
            call->buffers->waiting[level] = 0;
            take_group(call, level,
                       whole_blocks(tree, merkle_waiting(call->buffers, level), waiting, MAX_LANES),
                       whole_blocks(tree, bytes, size, divide_by_power(missing, tree->block_size)));
        }
    }
}

/* Fills the level's last block with zeros: in its buffer if there is one, to get a lane too. */
static void close_level(const struct merkle_call *call, int level)
{
    static const uint8_t zeros[DEFAULT_TREE_BLOCK];
    const size_t block_size = call->tree->block_size;

    if (is_buffered(call, level)) {
        const size_t missing = (0 - (size_t)call->buffers->waiting[level]) & (block_size - 1);
        memset(reserve(call->buffers, level, missing), 0, missing);
    }
    merkle_flush(call, level);
    while (call->tree->levels[level].filled > 0) {
        extend_block(call, level, zeros, sizeof zeros);
    }
}

const uint8_t *merkle_root(const struct merkle_call *call, uint64_t length)
{
    const struct algorithm *algorithm = call->plan->algorithm;
    const size_t block_size = call->tree->block_size;
    int level = 0;

    do {
        close_level(call, level++);
        length =
            ((length + block_size - 1) >> __builtin_ctz((unsigned)block_size)) * algorithm->size;
    } while (length > algorithm->size);

    /* One digest is less than a block of SHA-2, so it is still in the chain's buffer. */
    merkle_flush(call, level);
    return call->tree->levels[level].chain + algorithm->primitive->state_size;
}
/* NOLINTEND(misc-no-recursion) */

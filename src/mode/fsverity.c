/* The Linux kernel's fs-verity file digest: a tree's root, hashed with its parameters. */
#include "mode/chain.h"
#include "mode/merkle.h"

struct fsverity {
    uint8_t salt_size;
    uint8_t salt[MAX_SALT_SIZE]; /* filled with zeros */
    bool is_small;               /* The context has no room for the buffers' bytes. */
    struct merkle tree;
    struct merkle_buffers buffers; /* The buffers follow, and little of them may be in use. */
};

enum { FIXED_SIZE = sizeof(struct fsverity) };
_Static_assert(sizeof(aeshash_context) + FIXED_SIZE <= sizeof(union small_context),
               "all but the buffers must fit in a small context");

/* A saved state: log2 of the block size, the salt's size, the salt, and each level's chain. */
enum { SAVED_SALT_SIZE_AT = 1, SAVED_SALT_AT = 2, SAVED_LEVELS_AT = SAVED_SALT_AT + MAX_SALT_SIZE };

static size_t fsverity_size(const struct algorithm *algorithm)
{
    (void)algorithm;
    return FIXED_SIZE + DATA_BUFFER + DIGEST_BUFFER;
}

static struct tree_parameters get_parameters(const aeshash_context *context)
{
    const struct fsverity *verity = MODE_MEMORY(context);

    /* Before a context's first reset, its memory holds nothing to read. */
    return context->started
               ? (struct tree_parameters){verity->tree.block_size, verity->salt, verity->salt_size}
               : (struct tree_parameters){DEFAULT_TREE_BLOCK, verity->salt, 0};
}

static void set_parameters(aeshash_context *context, const struct tree_parameters *parameters)
{
    struct fsverity *verity = MODE_MEMORY(context);
    const size_t size = parameters->salt_size;

    if (size > 0) {
        memmove(verity->salt, parameters->salt, size);
    }
    memset(verity->salt + size, 0, MAX_SALT_SIZE - size);
    verity->salt_size = (uint8_t)size;
    merkle_start(context->plan, &verity->tree, parameters);
    verity->buffers.waiting[0] = verity->buffers.waiting[1] = 0;
}

static void restart_fsverity(aeshash_context *context)
{
    const struct tree_parameters parameters = get_parameters(context);

    set_parameters(context, &parameters);
}

static size_t start_fsverity(aeshash_context *context)
{
    struct fsverity *verity = MODE_MEMORY(context);

    verity->is_small = false;
    verity->buffers.used = 0;
    set_parameters(context, &(struct tree_parameters){.block_size = DEFAULT_TREE_BLOCK});
    return FIXED_SIZE;
}

/* A short message keeps out of the second buffer, or each copy and wipe would span the first. */
static struct merkle_call begin_call(aeshash_context *context, size_t size)
{
    struct fsverity *verity = MODE_MEMORY(context);
    const int levels = context->length + size < DATA_BUFFER ? 1 : BUFFERED_LEVELS;

    return (struct merkle_call){context->plan, &verity->tree, &verity->buffers,
                                verity->is_small ? 0 : levels, size};
}

static void end_call(aeshash_context *context, const struct merkle_call *call)
{
    context->used = FIXED_SIZE + call->buffers->used;
}

static void absorb_fsverity(aeshash_context *context, const uint8_t *input, size_t size)
{
    const struct merkle_call call = begin_call(context, size);

    merkle_append(&call, 0, input, size);
    end_call(context, &call);
}

static void hash_leaf_blocks(const aeshash_context *context, const uint8_t *blocks, size_t count,
                             uint8_t *leaves)
{
    const struct merkle *tree = &((const struct fsverity *)MODE_MEMORY(context))->tree;

    merkle_hash_blocks(context->plan, tree, count * tree->block_size, blocks, count, leaves);
}

static void append_leaves(aeshash_context *context, const uint8_t *leaves, size_t count)
{
    const struct merkle_call call = begin_call(context, 0);

    merkle_flush(&call, 0);
    merkle_append(&call, 1, leaves, count * context->plan->algorithm->size);
    end_call(context, &call);
}

/* The kernel's struct fsverity_descriptor. */
static void finish_fsverity(aeshash_context *context, uint8_t *out)
{
    enum { VERSION = 1, LENGTH_AT = 8, ROOT_AT = 16, SALT_AT = 80, DESCRIPTOR_SIZE = 256 };
    const struct algorithm *algorithm = context->plan->algorithm;
    const struct fsverity *verity = MODE_MEMORY(context);
    const struct merkle_call call = begin_call(context, 0);
    uint8_t descriptor[DESCRIPTOR_SIZE] = {
        VERSION,
        algorithm->primitive->id == PRIMITIVE_SHA256 ? 1 : 2,
        (uint8_t)__builtin_ctz(verity->tree.block_size),
        verity->salt_size,
    };

    store_le64(descriptor + LENGTH_AT, context->length);
    if (context->length > 0) {
        memcpy(descriptor + ROOT_AT, merkle_root(&call, context->length), algorithm->size);
    }
    memcpy(descriptor + SALT_AT, verity->salt, MAX_SALT_SIZE);
    end_call(context, &call);

    chain_hash_after(context->plan, &(struct prefix){.state = algorithm->iv}, descriptor,
                     sizeof descriptor, out);
    wipe(descriptor, sizeof descriptor);
}

static size_t saved_fsverity_size(const struct algorithm *algorithm)
{
    return SAVED_LEVELS_AT + MERKLE_LEVELS * stripes_memory_size(algorithm);
}

/* The bytes that wait in the buffers are hashed into the copy's tree. */
static size_t copy_to_small(aeshash_context *to, const aeshash_context *from)
{
    const struct merkle_buffers *buffers = &((const struct fsverity *)MODE_MEMORY(from))->buffers;
    struct fsverity *copy = memcpy(MODE_MEMORY(to), MODE_MEMORY(from), FIXED_SIZE);

    copy->is_small = true;
    copy->buffers.used = 0;

    const struct merkle_call call = begin_call(to, 0);
    for (int level = BUFFERED_LEVELS - 1; level >= 0; level--) {
        merkle_append(&call, level, merkle_waiting(buffers, level), buffers->waiting[level]);
    }
    return FIXED_SIZE;
}

/* A small copy is saved, so that the result does not show the buffering. */
static void save_fsverity(const aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = context->plan->algorithm;
    union small_context small = {.context = {.plan = context->plan}};
    const struct fsverity *verity = MODE_MEMORY(&small.context);

    copy_to_small(&small.context, context);
    out[0] = (uint8_t)__builtin_ctz(verity->tree.block_size);
    out[SAVED_SALT_SIZE_AT] = verity->salt_size;
    memcpy(out + SAVED_SALT_AT, verity->salt, MAX_SALT_SIZE);
    for (int level = 0; level < MERKLE_LEVELS; level++) {
        const struct merkle_level *open = &verity->tree.levels[level];
        if (open->filled > 0) {
            stripes_copy_used(out + SAVED_LEVELS_AT + level * stripes_memory_size(algorithm),
                              open->chain, algorithm, open->filled);
        }
    }
    wipe(&small, sizeof small);
}

static size_t restore_fsverity(aeshash_context *context, uint64_t length, const uint8_t *in)
{
    const struct algorithm *algorithm = context->plan->algorithm;
    const size_t chain_size = stripes_memory_size(algorithm);
    const int log_size = in[0];
    const struct tree_parameters parameters = {log_size < 64 ? UINT64_C(1) << log_size : 0,
                                               in + SAVED_SALT_AT, in[SAVED_SALT_SIZE_AT]};
    struct fsverity *verity = MODE_MEMORY(context);

    if (check_tree_parameters(&parameters) != AESHASH_OK) {
        return 0;
    }
    start_fsverity(context);
    set_parameters(context, &parameters);
    for (int level = 0; level < MERKLE_LEVELS; level++) {
        struct merkle_level *open = &verity->tree.levels[level];
        open->filled = (uint32_t)(length & (parameters.block_size - 1));
        memcpy(open->chain, in + SAVED_LEVELS_AT + level * chain_size, chain_size);
        length = (length >> log_size) * algorithm->size;
    }
    return FIXED_SIZE;
}

const struct mode fsverity_mode = {
    .shape = SHAPE_MANY,
    .stack = 6 << 10,
    .check_length = DEFAULT_TREE_BLOCK + 60,
    .memory_size = fsverity_size,
    .start = start_fsverity,
    .restart = restart_fsverity,
    .absorb = absorb_fsverity,
    .finish = finish_fsverity,
    .copy_to_small = copy_to_small,
    .saved_version = 2,
    .saved_size = saved_fsverity_size,
    .save = save_fsverity,
    .restore = restore_fsverity,
    .merkle = &(const struct merkle_mode){get_parameters, set_parameters, hash_leaf_blocks,
                                          append_leaves},
};

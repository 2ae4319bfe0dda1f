#include "core/stack.h"

#include "bytes.h"
#include "mode/batch.h"
#include "mode/many.h"
#include "mode/mode.h"

/* The core's frames, between a public call and its mode or kernel. */
enum {
    MESSAGE_FRAMES = 256,
    KEY_FRAMES = 640,
    KEY_BLOCK_FRAMES = 512 + sizeof(struct streams), /* below those of the key */
    HKDF_FRAMES = 768,                               /* above them */
    PBKDF2_FRAMES = 1536,
    CONTEXT_FRAMES = 768 + sizeof(union small_context),
};

/* An unoptimised or instrumented build inlines nothing, and keeps every variable in a frame. */
#if defined(AESHASH_COMPACT) || !defined(__OPTIMIZE__)
enum { UNOPTIMISED_FRAMES = 16 << 10 };
#else
enum { UNOPTIMISED_FRAMES = 0 };
#endif

static NOINLINE void wipe_below(size_t depth)
{
    wipe(__builtin_alloca(depth + UNOPTIMISED_FRAMES), depth + UNOPTIMISED_FRAMES);
}

/* The most stack of the kernels that a call of up to this many bytes and messages can reach. */
INLINE size_t deepest_kernel(const struct ladder *ladder, size_t bytes, size_t messages)
{
    size_t depth = 0;

    for (const struct rung *rung = ladder->rungs; rung->kernel; rung++) {
        if (rung->least_bytes <= bytes && rung->least_messages <= messages) {
            depth = larger(depth, rung->kernel->stack);
        }
    }
    return depth;
}

/* A chain hashes only the call's own bytes and one block. Other modes also hash what has waited. */
INLINE size_t depth_of_message(const struct plan *plan, size_t size)
{
    const struct mode *mode = plan->algorithm->mode;
    const size_t bytes = mode == &chain_mode ? larger(size, MAX_BLOCK_SIZE) : SIZE_MAX;
    size_t kernel = larger(deepest_kernel(&plan->ladders[SHAPE_STREAM], bytes, 1),
                           deepest_kernel(&plan->finisher, bytes, 1));

    if (mode != &chain_mode) {
        kernel = larger(kernel, deepest_kernel(&plan->ladders[SHAPE_LANES], SIZE_MAX, SIZE_MAX));
        kernel = larger(kernel, deepest_kernel(&plan->ladders[SHAPE_MANY], SIZE_MAX, SIZE_MAX));
    }
    return mode->stack + kernel;
}

static size_t depth_of_key(const struct plan *plan, size_t size)
{
    const size_t pair = deepest_kernel(&plan->ladders[SHAPE_MANY], 2 * MAX_BLOCK_SIZE, 2);
    const size_t key_blocks = KEY_BLOCK_FRAMES + larger(pair, depth_of_message(plan, 0));

    if (plan->algorithm->mode != &chain_mode) {
        return KEY_FRAMES + depth_of_message(plan, size);
    }
    return KEY_FRAMES + larger(key_blocks, depth_of_message(plan, size));
}

void wipe_stack_of_message(const struct plan *plan, size_t size)
{
    wipe_below(MESSAGE_FRAMES + depth_of_message(plan, size));
}

void wipe_stack_of_key(const struct plan *plan, size_t size)
{
    wipe_below(depth_of_key(plan, size));
}

void wipe_stack_of_hkdf(const struct plan *plan, size_t size)
{
    wipe_below(HKDF_FRAMES + depth_of_key(plan, size));
}

void wipe_stack_of_pbkdf2(const struct plan *plan, size_t size)
{
    const size_t chains = deepest_kernel(&plan->ladders[SHAPE_PBKDF2], SIZE_MAX, SIZE_MAX);

    wipe_below(PBKDF2_FRAMES + larger(depth_of_key(plan, size), chains));
}

void wipe_stack_of_batch(const struct plan *plan, bool in_lanes)
{
    const size_t alone = depth_of_message(plan, SIZE_MAX);
    const size_t lanes = deepest_kernel(&plan->ladders[SHAPE_MANY], SIZE_MAX, SIZE_MAX);

    wipe_below(in_lanes ? BATCH_STACK + larger(alone, lanes) : CONTEXT_FRAMES + alone);
}

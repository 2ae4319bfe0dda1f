#include "core/stack.h"

#include "bytes.h"
#include "mode/batch.h"
#include "mode/mode.h"

/* The core's frames, between a public call and its mode or kernel. */
enum {
    MESSAGE_FRAMES = 256,
    KEY_FRAMES = 768,
    HKDF_FRAMES = 640, /* above those of the key */
    PBKDF2_FRAMES = 1792,
    CONTEXT_FRAMES = 768 + sizeof(union small_context),
};

/*
 * An unoptimised or instrumented build inlines nothing, and keeps every variable in a frame. This
 * much more covers SHA-2. The AES kernels then take over 40 KiB, which is too much to wipe.
 */
#if defined(AESHASH_COMPACT) || !defined(__OPTIMIZE__)
enum { UNOPTIMISED_FRAMES = 16 << 10 };
#else
enum { UNOPTIMISED_FRAMES = 0 };
#endif

static NOINLINE void wipe_below(size_t depth)
{
    wipe(__builtin_alloca(depth + UNOPTIMISED_FRAMES), depth + UNOPTIMISED_FRAMES);
}

/* The most stack of the kernels that a call of up to this many bytes can reach. */
static size_t deepest_kernel(const struct ladder *ladder, size_t bytes)
{
    size_t depth = 0;

    for (const struct rung *rung = ladder->rungs; rung->kernel; rung++) {
        depth = rung->least_bytes <= bytes ? larger(depth, rung->kernel->stack) : depth;
    }
    return depth;
}

/* A chain hashes only the call's own bytes and one block. Other modes also hash what has waited. */
void stack_measure(struct plan *plan)
{
    const struct mode *mode = plan->algorithm->mode;
    const struct ladder *streams = &plan->ladders[SHAPE_STREAM];
    size_t others =
        larger(deepest_kernel(&plan->finisher, SIZE_MAX), plan->pair ? plan->pair->stack : 0);

    plan->short_size = mode == &chain_mode ? SIZE_MAX : 0;
    for (const struct rung *rung = streams->rungs; rung->kernel; rung++) {
        if (rung->least_bytes > MAX_BLOCK_SIZE) {
            plan->short_size = least(plan->short_size, rung->least_bytes);
        }
    }
    if (mode != &chain_mode) {
        others = larger(others, deepest_kernel(&plan->ladders[SHAPE_LANES], SIZE_MAX));
        others = larger(others, deepest_kernel(&plan->ladders[SHAPE_MANY], SIZE_MAX));
    }
    plan->short_stack = mode->stack + larger(others, deepest_kernel(streams, MAX_BLOCK_SIZE));
    plan->long_stack = mode->stack + larger(others, deepest_kernel(streams, SIZE_MAX));
}

static size_t depth_of_message(const struct plan *plan, size_t size)
{
    return size < plan->short_size ? plan->short_stack : plan->long_stack;
}

static size_t depth_of_key(const struct plan *plan, size_t size)
{
    return KEY_FRAMES + depth_of_message(plan, size);
}

void wipe_stack_of_message(const struct plan *plan, size_t size)
{
    /* Only a final has the core's larger frames, and only an update reaches the long kernels. */
    wipe_below(larger(MESSAGE_FRAMES + depth_of_message(plan, 0), depth_of_message(plan, size)));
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
    const size_t chains = deepest_kernel(&plan->ladders[SHAPE_PBKDF2], SIZE_MAX);

    wipe_below(PBKDF2_FRAMES + larger(depth_of_key(plan, size), chains));
}

void wipe_stack_of_batch(const struct plan *plan, bool in_lanes)
{
    const size_t alone = depth_of_message(plan, SIZE_MAX);
    const size_t lanes = deepest_kernel(&plan->ladders[SHAPE_MANY], SIZE_MAX);

    wipe_below(in_lanes ? BATCH_STACK + larger(alone, lanes) : CONTEXT_FRAMES + alone);
}

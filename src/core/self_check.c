#include "core/self_check.h"

#include <string.h>

#include "core/hash.h"
#include "mode/chain.h"
#include "mode/lanes.h"

enum { PERIOD = 251, CHECKED_STREAMS = 16 };

static const uint8_t empty_padding[MAX_BLOCK_SIZE] = {PADDING_MARK};

/* FNV-1a. A kernel's last call can spoil any part of a state alone, so every byte counts. */
uint64_t self_check_fingerprint(uint64_t fingerprint, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        fingerprint = (fingerprint ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return fingerprint;
}

static void write_pattern(uint8_t *pattern, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        pattern[i] = i < PERIOD ? (uint8_t)i : pattern[i - PERIOD];
    }
}

static uint64_t run_one_stream(const struct kernel *kernel, const struct primitive *primitive)
{
    uint8_t pattern[CHECK_BLOCKS_OF_ONE * MAX_BLOCK_SIZE];
    uint8_t state[MAX_CHAIN_STATE_SIZE];

    write_pattern(pattern, CHECK_BLOCKS_OF_ONE * primitive->block_size);
    memcpy(state, pattern, primitive->state_size);
    kernel->stream(state, pattern, CHECK_BLOCKS_OF_ONE);
    if (kernel->expanded) {
        kernel->expanded(state, expanded_padding(primitive, 0));
    } else {
        kernel->stream(state, empty_padding, 1);
    }
    return self_check_fingerprint(FINGERPRINT_START, state, primitive->state_size);
}

/* Spreads one lane's bytes over the rows of a grid. */
static void interleave(uint8_t *grid, size_t row_size, size_t unit, const uint8_t *bytes,
                       size_t size)
{
    for (size_t at = 0; at < size; at += unit, grid += row_size) {
        memcpy(grid, bytes + at, unit);
    }
}

static void run_lanes(const struct kernel *kernel, const struct primitive *primitive, size_t lanes,
                      uint8_t *const states[], const uint8_t *const blocks[])
{
    const size_t unit = primitive->unit_size;
    const size_t row_size = lanes * unit;
    const size_t size = CHECK_BLOCKS_OF_SIXTEEN * primitive->block_size;
    uint8_t stripes[(CHECK_BLOCKS_OF_SIXTEEN + 1) * MAX_STRIPE_SIZE];
    uint8_t grid[MAX_STATE_SIZE];

    for (size_t lane = 0; lane < lanes; lane++) {
        interleave(grid + lane * unit, row_size, unit, states[lane], primitive->state_size);
        interleave(stripes + lane * unit, row_size, unit, blocks[lane], size);
        interleave(stripes + lanes * size + lane * unit, row_size, unit, empty_padding,
                   primitive->block_size);
    }
    kernel->lanes(grid, stripes, CHECK_BLOCKS_OF_SIXTEEN + 1, lanes);
    for (size_t lane = 0; lane < lanes; lane++) {
        for (size_t at = 0; at < primitive->state_size; at += unit) {
            memcpy(states[lane] + at, grid + at * lanes + lane * unit, unit);
        }
    }
}

/* The answer is the same however many streams the kernel takes at once. */
static uint64_t run_sixteen_streams(const struct kernel *kernel, const struct primitive *primitive,
                                    size_t lanes)
{
    uint8_t pattern[2 * CHECKED_STREAMS + CHECK_BLOCKS_OF_SIXTEEN * MAX_BLOCK_SIZE];
    uint8_t memory[CHECKED_STREAMS * MAX_CHAIN_STATE_SIZE];
    uint8_t *states[CHECKED_STREAMS];
    const uint8_t *blocks[CHECKED_STREAMS];

    write_pattern(pattern, sizeof pattern);
    for (size_t i = 0; i < CHECKED_STREAMS; i++) {
        states[i] = memcpy(memory + i * primitive->state_size, pattern + i, primitive->state_size);
        blocks[i] = pattern + 2 * i;
    }
    if (kernel->shape == SHAPE_LANES) {
        for (size_t i = 0; i + lanes <= CHECKED_STREAMS; i += lanes) {
            run_lanes(kernel, primitive, lanes, states + i, blocks + i);
        }
    } else {
        for (size_t i = 0; i < CHECKED_STREAMS; i += kernel->width) {
            kernel->many(states + i, blocks + i, CHECK_BLOCKS_OF_SIXTEEN, 0,
                         expanded_padding(primitive, 0));
        }
    }
    return self_check_fingerprint(FINGERPRINT_START, memory,
                                  CHECKED_STREAMS * primitive->state_size);
}

bool self_check_kernel(const struct kernel *kernel, size_t lanes)
{
    const struct primitive *primitive = &primitives[kernel->primitive];

    return kernel->shape == SHAPE_STREAM
               ? run_one_stream(kernel, primitive) == primitive->answer_for_one
               : run_sixteen_streams(kernel, primitive, lanes) == primitive->answer_for_sixteen;
}

bool self_check_algorithm(const struct plan *plan, void *scratch)
{
    const struct algorithm *algorithm = plan->algorithm;
    struct hash *hash = scratch;
    uint8_t period[PERIOD];
    uint8_t out[MAX_DIGEST_SIZE];

    write_pattern(period, PERIOD);
    hash_create(hash, plan);
    hash_init(hash);
    for (size_t left = algorithm->mode->check_length, size; left > 0; left -= size) {
        size = left < PERIOD ? left : PERIOD;
        hash_update(hash, period, size);
    }
    const bool finished = hash_final(hash, out, sizeof out) == HASH_OK;
    hash_wipe(hash);
    return finished && self_check_fingerprint(FINGERPRINT_START, out, algorithm->size) ==
                           algorithm->known_answer;
}

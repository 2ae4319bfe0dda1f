#include "core/self_check.h"

#include <string.h>

#include "core/context.h"
#include "core/hkdf.h"
#include "core/pbkdf2.h"
#include "core/registry.h"
#include "mode/chain.h"

enum { PERIOD = 251 };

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

static uint64_t run_one_stream(const struct kernel *kernel, const struct primitive *primitive,
                               struct check_room *room)
{
    uint8_t *pattern = room->pattern;
    uint8_t *state = room->states;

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
                      uint8_t *const states[], const uint8_t *const blocks[],
                      struct check_room *room)
{
    const size_t unit = primitive->unit_size;
    const size_t row_size = lanes * unit;
    const size_t size = CHECK_BLOCKS_OF_SIXTEEN * primitive->block_size;
    uint8_t *stripes = room->stripes;
    uint8_t *grid = room->grid;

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

/*
 * A kernel of any width takes the sixteen streams round and round. Returns whether each stream
 * ended alike every time.
 */
static bool run_many(const struct kernel *kernel, const struct primitive *primitive,
                     uint8_t *const states[], const uint8_t *const blocks[],
                     struct check_room *room)
{
    uint8_t(*results)[MAX_DIGEST_SIZE] = room->results;
    bool alike = true;
    size_t count = 0;

    for (; count < CHECKED_STREAMS; count += kernel->width) {
        for (size_t i = count; i < count + kernel->width; i++) {
            room->to[i] = results[i];
            room->from[i] = states[i % CHECKED_STREAMS];
            room->blocks[i] = blocks[i % CHECKED_STREAMS];
        }
        kernel->many(room->to + count, room->from + count, room->blocks + count,
                     CHECK_BLOCKS_OF_SIXTEEN, 0, expanded_padding(primitive, 0));
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(states[i % CHECKED_STREAMS], results[i], primitive->state_size);
        alike &= memcmp(results[i], results[i % CHECKED_STREAMS], primitive->state_size) == 0;
    }
    return alike;
}

/* Checks one ending, which stops within a vector and leaves other vectors empty. */
static NOINLINE bool pads_rightly(const struct kernel *kernel, const uint8_t *pattern)
{
    enum { SIZE = 77 };
    uint8_t expected[MAX_PADDED_ENDING] = {[SIZE] = PADDING_MARK};
    uint8_t padded[MAX_PADDED_ENDING + PAD_OVERRUN];

    memcpy(expected, pattern, SIZE);
    store_be64(expected + sizeof expected - sizeof(uint64_t), 8 * MAX_MESSAGE_LENGTH);
    memset(padded, PADDING_MARK, sizeof padded);
    kernel->pad(padded, 0, sizeof expected, &(struct ending){pattern, SIZE, MAX_MESSAGE_LENGTH}, 1);
    return memcmp(padded, expected, sizeof expected) == 0;
}

/* The answer is the same however many streams the kernel takes at once. */
static NOINLINE bool check_sixteen_streams(const struct kernel *kernel,
                                           const struct primitive *primitive, size_t lanes,
                                           struct check_room *room)
{
    uint8_t *pattern = room->pattern;
    uint8_t *memory = room->states;
    uint8_t *states[CHECKED_STREAMS];
    const uint8_t *blocks[CHECKED_STREAMS];

    write_pattern(pattern, 2 * CHECKED_STREAMS + CHECK_BLOCKS_OF_SIXTEEN * MAX_BLOCK_SIZE);
    for (size_t i = 0; i < CHECKED_STREAMS; i++) {
        states[i] = memcpy(memory + i * primitive->state_size, pattern + i, primitive->state_size);
        blocks[i] = pattern + 2 * i;
    }
    if (kernel->shape == SHAPE_LANES) {
        for (size_t i = 0; i + lanes <= CHECKED_STREAMS; i += lanes) {
            run_lanes(kernel, primitive, lanes, states + i, blocks + i, room);
        }
    } else if (!run_many(kernel, primitive, states, blocks, room) ||
               !pads_rightly(kernel, pattern)) {
        return false;
    }
    return self_check_fingerprint(FINGERPRINT_START, memory,
                                  CHECKED_STREAMS * primitive->state_size) ==
           primitive->answer_for_sixteen;
}

/* The answer is the same however many chains the kernel takes at once. */
static NOINLINE uint64_t run_pbkdf2(const struct kernel *kernel, const struct primitive *primitive,
                                    struct check_room *room)
{
    const size_t size = primitive->state_size;
    uint8_t *sums = room->states;
    struct pbkdf2_key whole, cut;

    write_pattern(sums, MAX_PBKDF2_CHAINS * size);
    pbkdf2_make_key(&whole, primitive, size, sums + 1, sums + 2);
    pbkdf2_make_key(&cut, primitive, CHECK_CUT_DIGEST, sums + 1, sums + 2);
    for (size_t first = 0; first < MAX_PBKDF2_CHAINS; first += kernel->width) {
        kernel->pbkdf2(sums + first * size, &cut, CHECK_CUT_DIGEST, 2);
        kernel->pbkdf2(sums + first * size, &whole, size, 1);
    }
    return self_check_fingerprint(FINGERPRINT_START, sums, MAX_PBKDF2_CHAINS * size);
}

bool self_check_kernel(const struct kernel *kernel, size_t lanes, void *room)
{
    const struct primitive *primitive = &primitives[kernel->primitive];

    switch (kernel->shape) {
    case SHAPE_STREAM:
        return run_one_stream(kernel, primitive, room) == primitive->answer_for_one;
    case SHAPE_PBKDF2:
        return run_pbkdf2(kernel, primitive, room) == self_check_pbkdf2_answer(primitive);
    default:
        return check_sixteen_streams(kernel, primitive, lanes, room);
    }
}

uint64_t self_check_hkdf_answer(const struct algorithm *algorithm)
{
    static const uint64_t answers[ALGORITHM_COUNT] = {
        [ALGORITHM_SHA2_224] = UINT64_C(0x6f2b22b5921d7fe4),
        [ALGORITHM_SHA2_256] = UINT64_C(0xbbb1427e818496f8),
        [ALGORITHM_SHA2_384] = UINT64_C(0x3f0d9ab17db18899),
        [ALGORITHM_SHA2_512] = UINT64_C(0x9ee7a3aef2916388),
        [ALGORITHM_SHA2_512_224] = UINT64_C(0xd0fc57e0ca52254b),
        [ALGORITHM_SHA2_512_256] = UINT64_C(0x3e0eb7ba4885892b),
    };

    return answers[algorithm_id(algorithm)];
}

static NOINLINE bool derives_rightly(const struct plan *plan, uint8_t *pattern)
{
    const struct hkdf_inputs inputs = {pattern,    pattern,    pattern, CHECK_SECRET,
                                       CHECK_SALT, CHECK_INFO, true};
    uint8_t out[CHECK_DERIVED];

    write_pattern(pattern, CHECK_SALT);
    hkdf_derive(plan, &inputs, out, sizeof out);
    return self_check_fingerprint(FINGERPRINT_START, out, sizeof out) ==
           self_check_hkdf_answer(plan->algorithm);
}

/* This frame has gone by the time of the final, which takes the most stack. */
static NOINLINE void absorb_pattern(aeshash_context *context, size_t length)
{
    uint8_t period[PERIOD];

    write_pattern(period, PERIOD);
    for (size_t size; length > 0; length -= size) {
        size = least(length, PERIOD);
        aeshash_update(context, period, size);
    }
}

bool self_check_algorithm(const struct plan *plan, void *scratch)
{
    const struct algorithm *algorithm = plan->algorithm;
    aeshash_context *context = scratch;
    uint8_t out[MAX_DIGEST_SIZE];

    context_place(context, plan);
    aeshash_reset(context);
    absorb_pattern(context, algorithm->mode->check_length);
    const bool finished = aeshash_final(context, out) == AESHASH_OK;
    context_wipe(context);
    return finished &&
           self_check_fingerprint(FINGERPRINT_START, out, algorithm->size) ==
               algorithm->known_answer &&
           (!algorithm_is_named_sha2(algorithm) || derives_rightly(plan, scratch));
}

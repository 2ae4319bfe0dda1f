/*
 * Gueron's j-lanes mode. The lanes start, absorb and finish together, in one kernel.
 *
 * Stripes and states are grids: row i holds unit i of every lane. The functions here take the
 * unit size as a constant, so that moving a unit is one load and one store.
 */
#include "mode/lanes.h"

#include "mode/chain.h"

#define WITH_CONSTANT_UNIT(function, tree, ...)                                                    \
    ((tree)->primitive->unit_size == 4   ? function(4, tree, __VA_ARGS__)                          \
     : (tree)->primitive->unit_size == 8 ? function(8, tree, __VA_ARGS__)                          \
                                         : function(16, tree, __VA_ARGS__))

/* Copies the unit at `value` into lanes `first` to `end - 1` of a row. */
INLINE void fill_lanes(size_t unit, uint8_t *row, size_t first, size_t end, const uint8_t *value)
{
    uint8_t copy[16];
    memcpy(copy, value, unit);
    for (size_t lane = first; lane < end; lane++) {
        memcpy(row + lane * unit, copy, unit);
    }
}

INLINE void fill_with_iv(size_t unit, const struct algorithm *tree, uint8_t *state)
{
    const uint8_t *const end = tree->iv + tree->primitive->state_size;
    const size_t lanes = tree->lanes;

    for (const uint8_t *iv = tree->iv; iv < end; iv += unit) {
        for (size_t lane = 0; lane < lanes; lane += MIN_LANES, state += MIN_LANES * unit) {
            fill_lanes(unit, state, 0, MIN_LANES, iv);
        }
    }
}

static size_t start_lanes(aeshash_context *context)
{
    const struct algorithm *tree = context->plan->algorithm;

    WITH_CONSTANT_UNIT(fill_with_iv, tree, MODE_MEMORY(context));
    return stripes_memory_size(tree);
}

static void advance_lanes(const struct plan *plan, uint8_t *state, const uint8_t *stripes,
                          size_t size)
{
    const struct algorithm *tree = plan->algorithm;

    ladder_pick(&plan->ladders[SHAPE_LANES], size, 1)
        ->lanes(state, stripes, divide_by_power(size, stripe_size_of(tree)), tree->lanes);
}

static void absorb_lanes(aeshash_context *context, const uint8_t *input, size_t size)
{
    const struct algorithm *tree = context->plan->algorithm;
    uint8_t *state = MODE_MEMORY(context);

    absorb_stripes(advance_lanes, context->plan, stripe_size_of(tree), state,
                   state + state_size_of(tree), context->length, input, size);
}

/* Puts the length into the last 8 bytes of the blocks of lanes `first` to `end - 1`. */
INLINE void put_length(size_t unit, const struct algorithm *tree, uint8_t *stripe, size_t first,
                       size_t end, uint64_t length)
{
    const size_t row_size = tree->lanes * unit;
    uint8_t *last_row = stripe + stripe_size_of(tree) - row_size;
    uint8_t bits[sizeof length];

    store_be64(bits, 8 * length);
    if (unit < sizeof bits) {
        fill_lanes(unit, last_row - row_size, first, end, bits);
        fill_lanes(unit, last_row, first, end, bits + unit);
        return;
    }
    for (size_t lane = first; lane < end; lane++) {
        memcpy(last_row + (lane + 1) * unit - sizeof bits, bits, sizeof bits);
    }
}

/* Lanes with the same number of bytes in the last stripe. There are at most three such runs. */
struct run {
    size_t first, end, used;
};

/*
 * A lane whose padding does not fit takes a second block. Lengths fall from lane to lane, so
 * these lanes come first. The others run along, and then get their states back.
 */
INLINE void pad_lanes(size_t unit, const struct algorithm *tree, const struct plan *plan,
                      uint8_t *state, uint8_t *stripe, uint64_t length)
{
    const size_t lanes = tree->lanes;
    const size_t row_size = lanes * unit;
    const size_t state_size = state_size_of(tree);
    const size_t stripe_size = stripe_size_of(tree);
    const size_t block = tree->primitive->block_size;
    const size_t field = tree->primitive->length_size;
    const size_t used = (size_t)length & (stripe_size - 1);
    const uint64_t absorbed = (length - used) >> __builtin_ctz((unsigned)lanes);
    const size_t next_lane = used / unit & (lanes - 1);
    const size_t in_full_rows = divide_by_power(used / unit, lanes) * unit;
    const struct run runs[] = {
        {0, next_lane, in_full_rows + unit},
        {next_lane, next_lane + 1, in_full_rows + used % unit},
        {next_lane + 1, lanes, in_full_rows},
    };

    /* Each lane's mark is where its next byte would go: here, or in one of the next units. */
    const size_t next_unit = used - used % unit + unit;
    const size_t marks_end = next_unit + row_size - unit;
    memset(stripe + used, 0, stripe_size - used);
    stripe[used] = PADDING_MARK;
    for (size_t at = next_unit; at < marks_end && at < stripe_size; at += unit) {
        stripe[at] = PADDING_MARK;
    }

    size_t long_lanes = 0;
    for (int i = 0; i < COUNT_OF(runs); i++) {
        if (runs[i].used + field >= block) {
            long_lanes = runs[i].end;
        } else if (field > 0) {
            put_length(unit, tree, stripe, runs[i].first, runs[i].end, absorbed + runs[i].used);
        }
    }
    advance_lanes(plan, state, stripe, stripe_size);
    if (long_lanes == 0) {
        return;
    }

    memset(stripe, 0, stripe_size);
    for (size_t at = stripe_size; at < marks_end; at += unit) {
        stripe[at - stripe_size] = PADDING_MARK;
    }
    for (int i = 0; i < COUNT_OF(runs) && field > 0; i++) {
        put_length(unit, tree, stripe, runs[i].first, runs[i].end, absorbed + runs[i].used);
    }

    uint8_t finished[MAX_STATE_SIZE];
    memcpy(finished, state, state_size);
    advance_lanes(plan, state, stripe, stripe_size);
    for (size_t row = 0; row < state_size; row += row_size) {
        const size_t at = row + long_lanes * unit;
        memcpy(state + at, finished + at, row + row_size - at);
    }
    wipe(finished, state_size);
}

/* Turns a grid of digests into one digest after another. */
INLINE void join(size_t unit, const struct algorithm *tree, uint8_t *restrict joined,
                 const uint8_t *restrict grid)
{
    const size_t lanes = tree->lanes;
    const size_t size = tree->size;

    for (size_t lane = 0; lane < lanes; lane++) {
        for (size_t at = 0; at < size; at += 32) {
            UNROLLED (i, (int)(32 / unit)) {
                const size_t byte = at + i * unit;
                memcpy(joined + lane * size + byte, grid + byte * lanes + lane * unit, unit);
            }
        }
    }
}

static void finish_lanes(aeshash_context *context, uint8_t *out)
{
    const struct plan *plan = context->plan;
    const struct algorithm *tree = plan->algorithm;
    const size_t joined_size = tree->lanes * tree->size;
    uint8_t *state = MODE_MEMORY(context);
    struct {
        uint8_t grid[MAX_JOINED_SIZE];
        uint8_t joined[MAX_JOINED_SIZE];
    } lanes;

    WITH_CONSTANT_UNIT(pad_lanes, tree, plan, state, state + state_size_of(tree), context->length);
    const uint8_t *grid = chain_output(plan, advance_lanes, tree->lanes, state, lanes.grid);
    WITH_CONSTANT_UNIT(join, tree, lanes.joined, grid);

    /* The root reuses the lanes' memory. */
    memcpy(state, tree->iv, tree->primitive->state_size);
    chain_absorb(plan, state, 0, lanes.joined, joined_size);
    chain_finish(plan, state, joined_size, out);
    wipe(&lanes, sizeof lanes);
}

const struct mode lanes_mode = {
    .shape = SHAPE_LANES,
    .stack = 3584,
    .check_length = 60,
    .memory_size = stripes_memory_size,
    .start = start_lanes,
    .absorb = absorb_lanes,
    .finish = finish_lanes,
    .saved_version = 1,
    .saved_size = stripes_memory_size,
    .save = stripes_save,
    .restore = stripes_restore,
};

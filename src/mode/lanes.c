/*
 * Stripes and states are grids: row i holds unit i of every lane. The functions here take the
 * unit size as a constant, so that moving a unit is one load and one store.
 */
#include "mode/lanes.h"

#include "bytes.h"
#include "compiler.h"
#include "mode/chain.h"

#define WITH_CONSTANT_UNIT(function, tree, ...)                                                    \
    ((tree)->unit_size == 4   ? function(4, tree, __VA_ARGS__)                                     \
     : (tree)->unit_size == 8 ? function(8, tree, __VA_ARGS__)                                     \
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

INLINE void start(size_t unit, const struct digest *tree, uint8_t *state)
{
    const size_t lanes = tree->lanes;
    for (size_t at = 0; at < tree->inner->state_size; at += unit) {
        fill_lanes(unit, state + at * lanes, 0, lanes, tree->inner->iv + at);
    }
}

void tree_start(const struct digest *tree, uint8_t *state)
{
    WITH_CONSTANT_UNIT(start, tree, state);
}

/* Puts the length into the last 8 bytes of the blocks of lanes `first` to `end - 1`. */
INLINE void put_length(size_t unit, const struct digest *tree, uint8_t *stripe, size_t first,
                       size_t end, uint64_t length)
{
    const size_t row_size = tree->lanes * unit;
    uint8_t *last_row = stripe + tree->stripe_size - row_size;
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
INLINE void pad(size_t unit, const struct digest *tree, compress_fn *compress, uint8_t *state,
                uint8_t *stripe, uint64_t length)
{
    const size_t lanes = tree->lanes;
    const size_t row_size = lanes * unit;
    const size_t block = tree->inner->stripe_size;
    const size_t field = chain_length_field_size(tree->inner);
    const size_t used = (size_t)length & (tree->stripe_size - 1);
    const uint64_t absorbed = (length - used) >> __builtin_ctz((unsigned)lanes);
    const size_t next_lane = used / unit & (lanes - 1);
    const size_t in_full_rows = (used / unit - next_lane) / lanes * unit;
    const struct run runs[] = {
        {0, next_lane, in_full_rows + unit},
        {next_lane, next_lane + 1, in_full_rows + used % unit},
        {next_lane + 1, lanes, in_full_rows},
    };

    /* Each lane's mark is where its next byte would go: here, or in one of the next units. */
    const size_t next_unit = used - used % unit + unit;
    const size_t marks_end = next_unit + row_size - unit;
    memset(stripe + used, 0, tree->stripe_size - used);
    stripe[used] = PADDING_MARK;
    for (size_t at = next_unit; at < marks_end && at < tree->stripe_size; at += unit) {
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
    compress(state, stripe, 1);
    if (long_lanes == 0) {
        return;
    }

    memset(stripe, 0, tree->stripe_size);
    for (size_t at = tree->stripe_size; at < marks_end; at += unit) {
        stripe[at - tree->stripe_size] = PADDING_MARK;
    }
    for (int i = 0; i < COUNT_OF(runs) && field > 0; i++) {
        put_length(unit, tree, stripe, runs[i].first, runs[i].end, absorbed + runs[i].used);
    }

    uint8_t finished[MAX_STATE_SIZE];
    memcpy(finished, state, tree->state_size);
    compress(state, stripe, 1);
    for (size_t row = 0; row < tree->state_size; row += row_size) {
        const size_t at = row + long_lanes * unit;
        memcpy(state + at, finished + at, row + row_size - at);
    }
    wipe(finished, tree->state_size);
}

/* Turns a grid of digests into one digest after another. */
INLINE void join(size_t unit, const struct digest *tree, uint8_t *restrict joined,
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

void tree_finish(const struct engine *engine, const struct digest *tree, uint8_t *state,
                 uint8_t *buffer, uint64_t length, uint8_t *out)
{
    const struct digest *inner = tree->inner;
    const size_t joined_size = tree->lanes * tree->size;
    struct {
        uint8_t grid[MAX_JOINED_SIZE];
        uint8_t joined[MAX_JOINED_SIZE];
    } lanes;

    WITH_CONSTANT_UNIT(pad, tree, engine_kernel(engine, tree)->compress, state, buffer, length);
    const uint8_t *grid = chain_output(engine, tree, state, lanes.grid);
    WITH_CONSTANT_UNIT(join, tree, lanes.joined, grid);

    /* The root reuses the lanes' memory. The joined digests fill whole blocks. */
    memcpy(state, inner->iv, inner->state_size);
    engine_kernel(engine, inner)->compress(state, lanes.joined, whole_stripes(inner, joined_size));
    chain_finish(engine, inner, state, buffer, joined_size, out);
    wipe(&lanes, sizeof lanes);
}

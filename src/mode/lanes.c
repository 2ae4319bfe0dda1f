/*
 * Gueron's j-lanes mode. The lanes start, absorb and finish together, in one kernel.
 *
 * Stripes and states are grids: row i holds unit i of every lane. A short message spends much of
 * its time here, so the functions take the grid's sizes as constants, and move whole chunks.
 */
#include "mode/lanes.h"

#include "mode/chain.h"
#include "mode/chunk.h"

struct grid {
    size_t unit, lanes, row_size;
};

#define GRID(unit, lanes) ((struct grid){unit, lanes, (size_t)(unit) * (lanes)})
#define WITH_CONSTANT_LANES(function, unit, tree, ...)                                             \
    ((tree)->lanes == 4   ? function(GRID(unit, 4), __VA_ARGS__)                                   \
     : (tree)->lanes == 8 ? function(GRID(unit, 8), __VA_ARGS__)                                   \
                          : function(GRID(unit, 16), __VA_ARGS__))
#define WITH_CONSTANT_GRID(function, tree, ...)                                                    \
    ((tree)->primitive->unit_size == 4   ? WITH_CONSTANT_LANES(function, 4, tree, __VA_ARGS__)     \
     : (tree)->primitive->unit_size == 8 ? WITH_CONSTANT_LANES(function, 8, tree, __VA_ARGS__)     \
                                         : WITH_CONSTANT_LANES(function, 16, tree, __VA_ARGS__))

INLINE int units_in_chunk(struct grid grid)
{
    return (int)(sizeof(chunk) / grid.unit);
}

INLINE int chunks_in_row(struct grid grid)
{
    return (int)(grid.row_size / sizeof(chunk));
}

/* Unit i of `a`, in every unit. */
INLINE chunk repeat_unit(struct grid grid, chunk a, int i)
{
    if (grid.unit == 4) {
        return (chunk)((quarters){0} + ((quarters)a)[i]);
    }
    return grid.unit == 8 ? (chunk){a[i], a[i]} : a;
}

INLINE void fill_with_iv(struct grid grid, const struct algorithm *tree, uint8_t *row)
{
    const uint8_t *const end = tree->iv + tree->primitive->state_size;

    for (const uint8_t *iv = tree->iv; iv < end; iv += sizeof(chunk)) {
        const chunk units = load_chunk(iv);

        UNROLLED (i, units_in_chunk(grid)) {
            UNROLLED (c, chunks_in_row(grid)) {
                store_chunk(row + c * sizeof(chunk), repeat_unit(grid, units, i));
            }
            row += grid.row_size;
        }
    }
}

static size_t start_lanes(aeshash_context *context)
{
    const struct algorithm *tree = context->plan->algorithm;

    WITH_CONSTANT_GRID(fill_with_iv, tree, tree, MODE_MEMORY(context));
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

/* A mark at the start of each unit. Given its value, gcc would store it in halves. */
INLINE chunk unit_marks(struct grid grid)
{
    static const uint8_t one_mark[sizeof(chunk)] = {PADDING_MARK};

    return repeat_unit(grid, load_chunk(opaque_address(one_mark)), 0);
}

/* Marks each unit of a stripe of `size` bytes from `at`, which starts a chunk, up to `end`. */
INLINE void mark_units(struct grid grid, uint8_t *stripe, size_t size, size_t at, size_t end)
{
    const size_t whole_end = end - end % sizeof(chunk);
    const chunk marks = unit_marks(grid);

    NOT_UNROLLED
    for (; at < least(whole_end, size); at += sizeof(chunk)) {
        store_chunk(stripe + at, marks);
    }
    if (at < size) {
        store_chunk(stripe + at, marks & first_bytes(end - whole_end));
    }
}

/*
 * Lanes of one length. There are three such runs, of which the first and last may be empty: before
 * the lane that the message's next byte would go to, that lane, and after it.
 */
enum { RUNS = 3 };
struct run {
    size_t first, end;
    uint64_t length;
};

/*
 * Puts the length into the last 8 bytes of the block of each lane from `first` on. The lanes before
 * that keep their bytes.
 */
INLINE void put_lengths(struct grid grid, uint8_t *stripe_end, const struct run runs[RUNS],
                        size_t first)
{
    if (grid.unit >= sizeof(uint64_t)) {
        UNROLLED (i, RUNS) {
            const size_t from = runs[i].first < first ? first : runs[i].first;

            NOT_UNROLLED
            for (size_t lane = from; lane < runs[i].end; lane++) {
                store_be64(stripe_end - (grid.lanes - 1 - lane) * grid.unit - sizeof(uint64_t),
                           8 * runs[i].length);
            }
        }
        return;
    }
    UNROLLED (c, chunks_in_row(grid)) {
        const quarters lanes = (quarters){0, 1, 2, 3} + 4 * c;

        UNROLLED_FROM (back, 1, 3) {
            uint8_t *const at = stripe_end - back * grid.row_size + c * sizeof(chunk);
            chunk value = {0};

            UNROLLED (i, RUNS) {
                const chunk length = repeat_unit(grid, length_chunk(runs[i].length), 4 - back);
                value = i == 0 ? length : choose(lanes < (int32_t)runs[i].first, value, length);
            }
            store_chunk(at,
                        first > 0 ? choose(lanes < (int32_t)first, load_chunk(at), value) : value);
        }
    }
}

/* Only the first `long_lanes` take the stripe. The others run along, in a copy of the state. */
static NOINLINE void advance_long_lanes(const struct plan *plan, uint8_t *state,
                                        const uint8_t *stripe, size_t long_lanes)
{
    const struct algorithm *tree = plan->algorithm;
    const size_t unit = tree->primitive->unit_size;
    const size_t row_size = tree->lanes * unit;
    const size_t state_size = state_size_of(tree);
    _Alignas(CACHE_LINE) uint8_t copy[MAX_STATE_SIZE];

    memcpy(copy, state, state_size);
    advance_lanes(plan, copy, stripe, stripe_size_of(tree));
    for (size_t row = 0; row < state_size; row += row_size) {
        memcpy(state + row, copy + row, long_lanes * unit);
    }
    wipe(copy, state_size);
}

/*
 * A lane whose padding does not fit takes a second block. Lengths fall from lane to lane, so these
 * lanes come first.
 */
INLINE void pad_lanes(struct grid grid, const struct plan *plan, uint8_t *state, uint64_t length)
{
    const struct primitive *primitive = plan->algorithm->primitive;
    const size_t field = primitive->length_size;
    const size_t size = grid.lanes * primitive->block_size;
    uint8_t *const stripe = state + grid.lanes * primitive->state_size;
    const size_t used = (size_t)length & (size - 1);
    const size_t next_lane = used / grid.unit % grid.lanes;
    const uint64_t in_full_rows = length / grid.row_size * grid.unit;
    const struct run runs[RUNS] = {
        {0, next_lane, in_full_rows + grid.unit},
        {next_lane, next_lane + 1, in_full_rows + used % grid.unit},
        {next_lane + 1, grid.lanes, in_full_rows},
    };
    const uint64_t least_long = (length - used) / grid.lanes + primitive->block_size - field;
    size_t long_lanes = 0;

    UNROLLED (i, RUNS) {
        long_lanes = runs[i].length >= least_long ? runs[i].end : long_lanes;
    }

    /* Each lane's mark is where its next byte would go: here, or in one of the next units. */
    const size_t kept = used % sizeof(chunk);
    const size_t next_chunk = used - kept + sizeof(chunk);
    const size_t marks_end = used - used % grid.unit + grid.row_size;
    uint8_t *const last = stripe + used - kept;
    store_chunk(last, marked_chunk(last, kept) | (unit_marks(grid) & ~first_bytes(kept)));
    memset(stripe + next_chunk, 0, size - next_chunk);
    mark_units(grid, stripe, size, next_chunk, marks_end);
    if (field > 0) {
        put_lengths(grid, stripe + size, runs, long_lanes);
    }
    advance_lanes(plan, state, stripe, size);
    if (long_lanes == 0) {
        return;
    }

    memset(stripe, 0, size);
    if (marks_end > size) {
        mark_units(grid, stripe, size, 0, marks_end - size);
    }
    if (field > 0) {
        put_lengths(grid, stripe + size, runs, 0);
    }
    advance_long_lanes(plan, state, stripe, long_lanes);
}

/* Transposes a square of units, which has a chunk for each row. */
INLINE void transpose(struct grid grid, chunk a[4])
{
    chunk rows[] = {a[0], a[1], a[2], a[3]};

    UNROLLED (i, grid.unit == 4 ? 2 : 0) {
        rows[2 * i] = PICK_QUARTERS(a[2 * i], a[2 * i + 1], 0, 4, 1, 5);
        rows[2 * i + 1] = PICK_QUARTERS(a[2 * i], a[2 * i + 1], 2, 6, 3, 7);
    }

    /* What is left to transpose are units of 8 bytes. */
    const int half = units_in_chunk(grid) / 2;
    UNROLLED (i, half) {
        a[2 * i] = PICK_QUARTERS(rows[i], rows[half + i], 0, 1, 4, 5);
        a[2 * i + 1] = PICK_QUARTERS(rows[i], rows[half + i], 2, 3, 6, 7);
    }
}

/* Turns a grid of digests of `size` bytes into one digest after another. */
INLINE void join(struct grid grid, uint8_t *restrict joined, const uint8_t *restrict rows,
                 size_t size)
{
    const int side = units_in_chunk(grid);

    for (size_t at = 0; at < size; at += sizeof(chunk), rows += side * grid.row_size) {
        UNROLLED (c, chunks_in_row(grid)) {
            chunk square[4] = {0};

            UNROLLED (i, side) {
                square[i] = load_chunk(rows + i * grid.row_size + c * sizeof(chunk));
            }
            transpose(grid, square);
            UNROLLED (i, side) {
                store_chunk(joined + (size_t)(c * side + i) * size + at, square[i]);
            }
        }
    }
}

INLINE void join_digests(struct grid grid, aeshash_context *context, uint8_t *joined)
{
    const struct plan *plan = context->plan;
    uint8_t *const state = MODE_MEMORY(context);
    _Alignas(CACHE_LINE) uint8_t scratch[MAX_JOINED_SIZE];

    pad_lanes(grid, plan, state, context->length);

    const uint8_t *digests = chain_output(plan, advance_lanes, grid.lanes, state, scratch);
    join(grid, joined, digests, plan->algorithm->size);
    if (digests == scratch) {
        wipe(scratch, grid.lanes * plan->algorithm->size);
    }
}

/* Without vector registers, as on i686, one function for all nine grids has a frame of 7 KiB. */
#define DEFINE_JOIN(unit)                                                                          \
    static NOINLINE void join_units_of_##unit(aeshash_context *context, uint8_t *joined)           \
    {                                                                                              \
        WITH_CONSTANT_LANES(join_digests, unit, context->plan->algorithm, context, joined);        \
    }

DEFINE_JOIN(4)
DEFINE_JOIN(8)
DEFINE_JOIN(16)

static void finish_lanes(aeshash_context *context, uint8_t *out)
{
    const struct algorithm *tree = context->plan->algorithm;
    const size_t unit = tree->primitive->unit_size;
    const size_t joined_size = tree->lanes * tree->size;
    _Alignas(CACHE_LINE) uint8_t joined[MAX_JOINED_SIZE + MAX_BLOCK_SIZE];

    (unit == 4 ? join_units_of_4 : unit == 8 ? join_units_of_8 : join_units_of_16)(context, joined);

    /* The root reuses the lanes' memory. */
    chain_hash_blocks(context->plan, MODE_MEMORY(context), joined, joined_size, out);
    wipe(joined, joined_size);
}

const struct mode lanes_mode = {
    .shape = SHAPE_LANES,
    .stack = 3584 + TARGET_SPILLS,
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

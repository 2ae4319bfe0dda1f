/*
 * The AES key schedule as a recurrence on one word, for up to four keys at once.
 *
 * Cut the schedule into 16-byte parts, numbered n, with words w0 to w3. Let k be the key's length
 * in parts, and z[n] be w3 of part n. FIPS 197 says that each word is the word before it plus the
 * word k parts back, except that w0 takes t[n] = S(z[n-1]) for "the word before it", rotated and
 * with a round constant where k divides n. Write D for "k parts back". Then
 *
 *     w2 = (1 + D) z      w1 = (1 + D) w2      w0 = (1 + D) w1      t = (1 + D) w0
 *
 * and since (1 + D)^2 = 1 + D^2 in characteristic 2:
 *
 *     z[n] = z[n-4k] ^ t[n]      w2[n] = z[n] ^ z[n-k]      (w0, w1) = (1 + D^2) (w2, w3)
 *
 * Only the first is serial; the other words follow at leisure. Read backwards, the same equations
 * give the history that a key stands for: z[-k] = w2^w3, z[-2k] = w1^w3, z[-3k] = w0^w1^w2^w3.
 *
 * The serial step is a single instruction: a last AES round, with z[n-4k] as its round key.
 * Column i of the block holds z of key i. The round also shifts rows, and does not rotate the
 * word, so the bytes drift from their places. But the shifts and the missed rotations each have
 * period 4, so after 4k steps they line up again, just where the recurrence looks. One shuffle,
 * off the serial path, puts each z back in order.
 */
#ifndef AESHASH_KERNEL_CIPHER_SCHEDULE_H
#define AESHASH_KERNEL_CIPHER_SCHEDULE_H

#include "kernel/cipher/layer.h"

/* How far the arrays below reach before part 0. */
enum { HISTORY = 6 };

/* Indices are constants, so entries live in registers, and only for as long as they are needed. */
struct schedule_words {
    aes_state drifted[HISTORY + MAX_KEY_PARTS]; /* z, with its bytes out of place */
    vec z[HISTORY + MAX_KEY_PARTS];
    vec upper[HISTORY + MAX_KEY_PARTS][2]; /* w2 w3 of keys 0 and 1; of keys 2 and 3 */
    vec part[MAX_KEY_PARTS][MAX_KEYS];
};

/*
 * History that waits in memory, indexed by the part that needs it. Each value is read once, as an
 * instruction's operand, so it costs a store and no register.
 */
struct schedule_shelf {
    vec addend[MAX_KEY_PARTS];
    vec upper[MAX_KEY_PARTS][2];
};

/* The arrays are elsewhere, so that compilers see these members as constants. */
struct key_schedule {
    enum key_size size;
    int columns; /* one for each key */
    int parts;
    struct schedule_words *words;
    struct schedule_shelf *shelf;
    const struct schedule_shelf *shelved; /* the same, but the compiler cannot skip the memory */
};

/*
 * Where the shelf is used or logic is slow, the order of the instructions is ours: the serial step
 * runs this many parts ahead, so that it does not queue behind the work that waits for it.
 * Elsewhere the compiler's order is as good.
 */
enum {
    USES_SHELF = FEW_REGISTERS || SLOW_KEYS_FROM_LOGIC,
    SERIAL_LEAD = SLOW_LOGIC   ? 4
                  : USES_SHELF ? 2
                               : 0,
};

/* The byte orders that apply and undo a drift, by its row shifts and missed rotations. */
#define DRIFT(row, column, shifts, rotations)                                                      \
    (4 * (((column) + (shifts) * (row)) & 3) + (((row) - (rotations)) & 3))
#define UNDRIFT(row, column, shifts, rotations)                                                    \
    (4 * (((column) - (shifts) * ((row) + (rotations))) & 3) + (((row) + (rotations)) & 3))
#define DRIFT_LAST_WORD(row, column, shifts, rotations) DRIFT(row, 3, shifts, rotations)
#define BY_ROTATIONS(f, shifts)                                                                    \
    {                                                                                              \
        BYTE_ORDER_OF(f, shifts, 0), BYTE_ORDER_OF(f, shifts, 1), BYTE_ORDER_OF(f, shifts, 2),     \
            BYTE_ORDER_OF(f, shifts, 3)                                                            \
    }
#define BY_DRIFT(f)                                                                                \
    {                                                                                              \
        BY_ROTATIONS(f, 0), BY_ROTATIONS(f, 1), BY_ROTATIONS(f, 2), BY_ROTATIONS(f, 3)             \
    }

/*
 * Both count from part k, the first to be computed, whose history is the slowest to get. A lone
 * key fills all four columns, so that row shifts do not move it.
 */
INLINE int shifts_at(const struct key_schedule *schedule, int n)
{
    return schedule->columns == 1 ? 0 : (n - (int)schedule->size) & 3;
}

INLINE int rotations_at(const struct key_schedule *schedule, int n)
{
    const int k = parts_in_key(schedule->size);
    return (n + 3 * k) / k & 3;
}

INLINE vec reorder_at(const struct key_schedule *schedule, int n, vec a,
                      const uint8_t orders[4][4][16])
{
    const int shifts = shifts_at(schedule, n);
    const int rotations = rotations_at(schedule, n);
    return shifts || rotations ? vec_shuffle(a, orders[shifts][rotations]) : a;
}

INLINE bool has_constant(const struct key_schedule *schedule, int n)
{
    return n % parts_in_key(schedule->size) == 0;
}

INLINE vec constant_of(const struct key_schedule *schedule, int n)
{
    return vec_repeat32(round_constant(schedule->size, n) << 8 * rotations_at(schedule, n));
}

/* What the serial step to part n adds: z[n-4k], and any round constant. */
INLINE vec addend_of(const struct key_schedule *schedule, int n)
{
    const vec older = aes_value(schedule->words->drifted[HISTORY + n - 4 * (int)schedule->size]);
    return has_constant(schedule, n) ? vec_xor(older, constant_of(schedule, n)) : older;
}

/*
 * Four keys of 256 bits have a history of 18 values, so with few registers most of it is shelved.
 * So is an addend that the XOR of its constant would slow. The first parts cannot wait for memory.
 */
INLINE bool addend_is_shelved(const struct key_schedule *schedule, int n)
{
    return n > 2 * (int)schedule->size && n < schedule->parts &&
           (FEW_REGISTERS || (SLOW_KEYS_FROM_LOGIC && has_constant(schedule, n)));
}

INLINE bool upper_is_shelved(const struct key_schedule *schedule, int n)
{
    return n >= 3 * (int)schedule->size && n < schedule->parts && FEW_REGISTERS &&
           schedule->columns > 2 && schedule->size == KEY_256;
}

INLINE void set_drifted(const struct key_schedule *schedule, int n, aes_state drifted)
{
    const int user = n + 4 * (int)schedule->size;

    schedule->words->drifted[HISTORY + n] = drifted;
    if (addend_is_shelved(schedule, user)) {
        schedule->shelf->addend[user] = addend_of(schedule, user);
    }
}

INLINE void seed_drifted(const struct key_schedule *schedule, int n, vec drifted)
{
    set_drifted(schedule, n, aes_begin(drifted, vec_zero()));
}

/* Sets z and the upper words of part n. */
INLINE void set_upper(const struct key_schedule *schedule, int n, vec z, vec z_before)
{
    vec *upper = schedule->words->upper[HISTORY + n];

    schedule->words->z[HISTORY + n] = z;
    if (schedule->columns == 1) {
        upper[0] = vec_xor_and(z, z_before, vec_words(UINT32_MAX, 0, UINT32_MAX, 0));
    } else {
        upper[0] = vec_zip_low32(vec_xor(z, z_before), z);
        upper[1] = vec_zip_high32(vec_xor(z, z_before), z);
    }
}

/* The history behind part n of a lone key. */
INLINE void seed_one(const struct key_schedule *schedule, int n, vec key)
{
    static const uint8_t drift_last_word[4][16] = BY_ROTATIONS(DRIFT_LAST_WORD, 0);
    struct schedule_words *words = schedule->words;
    const int k = (int)schedule->size;
    const vec alternate = vec_xor(key, vec_swap_halves(key));
    const vec pairs = vec_xor(key, vec_rotate_words(key));
    const vec in_last_word[] = {key, pairs, alternate};

    UNROLLED (back, 3) {
        const int rotations = rotations_at(schedule, n - back * k);
        seed_drifted(schedule, n - back * k,
                     vec_shuffle(in_last_word[back], drift_last_word[rotations]));
    }
    seed_drifted(schedule, n - 3 * k, vec_xor(alternate, vec_rotate_words(alternate)));
    words->z[HISTORY + n] = vec_last_word(key);
    words->upper[HISTORY + n][0] = SLOW_LOGIC ? key : vec_zip_high64(key, key);
    words->upper[HISTORY + n - k][0] = SLOW_LOGIC ? pairs : vec_zip_high64(pairs, pairs);
}

/* The history behind part n of four keys. */
INLINE void seed_four(const struct key_schedule *schedule, int n, const vec key[MAX_KEYS])
{
    static const uint8_t drift[4][4][16] = BY_DRIFT(DRIFT);
    struct schedule_words *words = schedule->words;
    const int k = (int)schedule->size;
    const vec lower[] = {vec_zip_low64(key[0], key[1]), vec_zip_low64(key[2], key[3])};
    const vec upper[] = {vec_zip_high64(key[0], key[1]), vec_zip_high64(key[2], key[3])};
    const vec w0 = vec_even32(lower[0], lower[1]);
    const vec w1 = vec_odd32(lower[0], lower[1]);
    const vec w2 = vec_even32(upper[0], upper[1]);
    const vec w3 = vec_odd32(upper[0], upper[1]);
    const vec z[] = {w3, vec_xor(w2, w3), vec_xor(w1, w3), vec_xor3(w0, w1, vec_xor(w2, w3))};

    UNROLLED (back, 4) {
        seed_drifted(schedule, n - back * k, reorder_at(schedule, n - back * k, z[back], drift));
    }
    set_upper(schedule, n - k, z[1], z[2]);
    words->z[HISTORY + n] = w3;
    words->upper[HISTORY + n][0] = upper[0];
    words->upper[HISTORY + n][1] = upper[1];
}

/*
 * A lone key's first serial step. Its addend is the sum of four words of the key, which takes
 * longer than the S-box. So the two run side by side, and an XOR joins them.
 */
INLINE aes_state first_step(const struct key_schedule *schedule)
{
    const int k = (int)schedule->size;
    const vec key = schedule->words->part[0][0];
    const aes_state substituted =
        aes_last_round(schedule->words->drifted[HISTORY + k - 1], constant_of(schedule, k));
    const vec three_words = vec_xor3(key, vec_rotate_words(key), vec_swap_halves(key));

    return aes_begin(vec_xor3(three_words, VEC_STRADDLE(key, key, 4), aes_value(substituted)),
                     vec_zero());
}

/* The serial step to part n, if that is a part to compute. Take the parts in order. */
INLINE void advance(const struct key_schedule *schedule, int n)
{
    if (n < (int)schedule->size || n >= schedule->parts) {
        return;
    }
    if (n == (int)schedule->size && schedule->columns == 1) {
        set_drifted(schedule, n, first_step(schedule));
        return;
    }
    vec addend = addend_of(schedule, n);

    if (addend_is_shelved(schedule, n)) {
        addend = schedule->shelved->addend[n];
    }
    set_drifted(schedule, n, aes_last_round(schedule->words->drifted[HISTORY + n - 1], addend));
}

/* Part n of keys 2 * pair and 2 * pair + 1, from their upper words. */
INLINE void complete_pair(const struct key_schedule *schedule, int n, int pair)
{
    struct schedule_words *words = schedule->words;
    const int span = 2 * (int)schedule->size;
    const vec upper = words->upper[HISTORY + n][pair];
    vec lower = vec_xor(upper, words->upper[HISTORY + n - span][pair]);

    if (upper_is_shelved(schedule, n)) {
        lower = vec_xor(upper, schedule->shelved->upper[n][pair]);
    }
    if (upper_is_shelved(schedule, n + span)) {
        schedule->shelf->upper[n + span][pair] = upper;
    }
    words->part[n][2 * pair] = vec_zip_low64(lower, upper);
    words->part[n][2 * pair + 1] = vec_zip_high64(lower, upper);
}

/* Logic alone completes a lone key's parts, unless it would slow the rounds under them. */
INLINE bool completes_by_logic(const struct key_schedule *schedule)
{
    return schedule->columns == 1 && !SLOW_KEYS_FROM_LOGIC;
}

/*
 * A lone key's part n is its newest words plus older ones, which are known well before. If logic is
 * slow, it takes one operation more to leave only z[n] for last, but the part comes a step sooner.
 * Only the high half of `upper` is read then, so the whole part stands in for it.
 */
INLINE vec newest_words(const struct key_schedule *schedule, int n)
{
    return SLOW_LOGIC ? schedule->words->z[HISTORY + n] : schedule->words->upper[HISTORY + n][0];
}

INLINE vec add_older_words(const struct key_schedule *schedule, int n, vec a)
{
    const int k = (int)schedule->size;
    const vec upper = schedule->words->upper[HISTORY + n - 2 * k][0];

    if (SLOW_LOGIC) {
        return vec_xor_and(vec_xor(a, VEC_STRADDLE(upper, vec_zero(), 8)),
                           schedule->words->z[HISTORY + n - k],
                           vec_words(UINT32_MAX, 0, UINT32_MAX, 0));
    }
    return vec_xor_and(a, upper, vec_words(UINT32_MAX, UINT32_MAX, 0, 0));
}

/* Part n plus an addend, which costs the newest words no time. */
INLINE vec lone_part_plus(const struct key_schedule *schedule, int n, vec addend)
{
    return vec_xor(vec_opaque(add_older_words(schedule, n, addend)), newest_words(schedule, n));
}

/* Computes part n, once the serial step has reached it. Take the parts in order, from k on. */
INLINE void complete(const struct key_schedule *schedule, int n)
{
    static const uint8_t undrift[4][4][16] = BY_DRIFT(UNDRIFT);
    struct schedule_words *words = schedule->words;
    const int k = (int)schedule->size;
    const int at = HISTORY + n;

    set_upper(schedule, n, reorder_at(schedule, n, aes_value(words->drifted[at]), undrift),
              words->z[at - k]);
    if (!completes_by_logic(schedule)) {
        UNROLLED (pair, (schedule->columns + 1) / 2) {
            complete_pair(schedule, n, pair);
        }
    } else if (SLOW_LOGIC) {
        words->upper[at][0] = words->part[n][0] = lone_part_plus(schedule, n, vec_zero());
    } else {
        words->part[n][0] = add_older_words(schedule, n, newest_words(schedule, n));
    }
}

/* The schedule of a cipher whose block has `halves` halves. It works in `words` and `shelf`. */
INLINE struct key_schedule schedule_of(const struct keys *keys, int halves,
                                       struct schedule_words *words, struct schedule_shelf *shelf)
{
    return (struct key_schedule){
        .size = keys->size,
        .columns = keys->count * STREAMS,
        .parts = halves * (cipher_rounds(keys->size) + 1),
        .words = words,
        .shelf = shelf,
        .shelved = USES_SHELF && !keys->expanded ? opaque_address(shelf) : shelf,
    };
}

/* Part n of the keys themselves. Column i is stream i % STREAMS of key number i / STREAMS. */
INLINE void start_part(const struct key_schedule *schedule, const struct keys *keys, int n)
{
    vec *part = schedule->words->part[n];

    UNROLLED (column, MAX_KEYS) {
        /* Spare columns repeat the others, which the compiler then computes only once. */
        const int i = column % schedule->columns;
        part[column] = key_block(keys, i / STREAMS, n).stream[i % STREAMS];
    }
    if (schedule->columns == 1) {
        seed_one(schedule, n, part[0]);
    } else {
        seed_four(schedule, n, part);
    }
}

/* A loop over the parts would be unrolled too late for clang to take the schedule out of memory. */
INLINE void schedule_start(const struct key_schedule *schedule, const struct keys *keys)
{
    start_part(schedule, keys, 0);
    if (schedule->size == KEY_256) {
        start_part(schedule, keys, 1);
    }
    UNROLLED (n, SERIAL_LEAD) {
        advance(schedule, n);
    }
}

/* Makes part n ready. Call it for every n in order. */
INLINE void schedule_step(const struct key_schedule *schedule, int n)
{
    advance(schedule, n + SERIAL_LEAD);
    if (n >= (int)schedule->size) {
        complete(schedule, n);
    }
}

INLINE vec schedule_part(const struct key_schedule *schedule, int n, int column)
{
    return schedule->words->part[n][column];
}

/* Part n plus an addend. Requires: n is at least k. */
INLINE vec schedule_part_plus(const struct key_schedule *schedule, int n, int column, vec addend)
{
    return completes_by_logic(schedule) ? lone_part_plus(schedule, n, addend)
                                        : vec_xor(schedule_part(schedule, n, column), addend);
}

#endif

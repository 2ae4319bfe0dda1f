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

#include "kernel/cipher/batch.h"

/* How far the arrays below reach before part 0. */
enum { HISTORY = 6 };

/* Indices are constants, so entries live in registers, and only for as long as they are needed. */
struct schedule {
    aes_state drifted[HISTORY + MAX_KEY_PARTS]; /* z, with its bytes out of place */
    vec z[HISTORY + MAX_KEY_PARTS];
    vec upper[HISTORY + MAX_KEY_PARTS][2]; /* w2 w3 of keys 0 and 1; of keys 2 and 3 */
    vec part[MAX_KEY_PARTS][MAX_KEYS];
};

INLINE int key_columns(const struct keys *keys)
{
    return keys->count * STREAMS;
}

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
INLINE int shifts_at(const struct keys *keys, int n)
{
    return key_columns(keys) == 1 ? 0 : (n - (int)keys->size) & 3;
}

INLINE int rotations_at(const struct keys *keys, int n)
{
    const int k = (int)keys->size;
    return (n + 3 * k) / k & 3;
}

INLINE vec reorder_at(const struct keys *keys, int n, vec a, const uint8_t orders[4][4][16])
{
    const int shifts = shifts_at(keys, n);
    const int rotations = rotations_at(keys, n);
    return shifts || rotations ? vec_shuffle(a, orders[shifts][rotations]) : a;
}

INLINE void set_drifted(struct schedule *schedule, int n, vec drifted)
{
    schedule->drifted[HISTORY + n] = aes_begin(drifted, vec_zero());
}

/* Sets z and the upper words of part n. */
INLINE void set_upper(struct schedule *schedule, const struct keys *keys, int n, vec z,
                      vec z_before)
{
    const int at = HISTORY + n;

    schedule->z[at] = z;
    if (key_columns(keys) == 1) {
        schedule->upper[at][0] = vec_xor_and(z, z_before, vec_words(UINT32_MAX, 0, UINT32_MAX, 0));
    } else {
        schedule->upper[at][0] = vec_zip_low32(vec_xor(z, z_before), z);
        schedule->upper[at][1] = vec_zip_high32(vec_xor(z, z_before), z);
    }
}

/* The history behind part n of a lone key. */
INLINE void seed_one(struct schedule *schedule, const struct keys *keys, int n, vec key)
{
    static const uint8_t drift_last_word[4][16] = BY_ROTATIONS(DRIFT_LAST_WORD, 0);
    const int k = (int)keys->size;
    const vec alternate = vec_xor(key, vec_swap_halves(key));
    const vec pairs = vec_xor(key, vec_rotate_words(key));
    const vec in_last_word[] = {key, pairs, alternate};

    UNROLLED (back, 3) {
        const int rotations = rotations_at(keys, n - back * k);
        set_drifted(schedule, n - back * k,
                    vec_shuffle(in_last_word[back], drift_last_word[rotations]));
    }
    set_drifted(schedule, n - 3 * k, vec_xor(alternate, vec_rotate_words(alternate)));
    schedule->z[HISTORY + n] = vec_last_word(key);
    schedule->upper[HISTORY + n][0] = vec_zip_high64(key, key);
    schedule->upper[HISTORY + n - k][0] = vec_zip_high64(pairs, pairs);
}

/* The history behind part n of four keys. */
INLINE void seed_four(struct schedule *schedule, const struct keys *keys, int n,
                      const vec key[MAX_KEYS])
{
    static const uint8_t drift[4][4][16] = BY_DRIFT(DRIFT);
    const int k = (int)keys->size;
    const vec lower[] = {vec_zip_low64(key[0], key[1]), vec_zip_low64(key[2], key[3])};
    const vec upper[] = {vec_zip_high64(key[0], key[1]), vec_zip_high64(key[2], key[3])};
    const vec w0 = vec_even32(lower[0], lower[1]);
    const vec w1 = vec_odd32(lower[0], lower[1]);
    const vec w2 = vec_even32(upper[0], upper[1]);
    const vec w3 = vec_odd32(upper[0], upper[1]);
    const vec z[] = {w3, vec_xor(w2, w3), vec_xor(w1, w3), vec_xor3(w0, w1, vec_xor(w2, w3))};

    UNROLLED (back, 4) {
        set_drifted(schedule, n - back * k, reorder_at(keys, n - back * k, z[back], drift));
    }
    set_upper(schedule, keys, n - k, z[1], z[2]);
    schedule->z[HISTORY + n] = w3;
    schedule->upper[HISTORY + n][0] = upper[0];
    schedule->upper[HISTORY + n][1] = upper[1];
}

/* Key i of the schedule is stream i % STREAMS of the batch's key number i / STREAMS. */
INLINE void schedule_start(struct schedule *schedule, const struct keys *keys)
{
    UNROLLED (n, (int)keys->size) {
        UNROLLED (column, MAX_KEYS) {
            /* Spare columns repeat the others, which the compiler then computes only once. */
            const int i = column % key_columns(keys);
            schedule->part[n][column] = key_block(keys, i / STREAMS, n).stream[i % STREAMS];
        }
        if (key_columns(keys) == 1) {
            seed_one(schedule, keys, n, schedule->part[n][0]);
        } else {
            seed_four(schedule, keys, n, schedule->part[n]);
        }
    }
}

/* The serial step. Take the parts in order, from k on. */
INLINE void schedule_advance(struct schedule *schedule, const struct keys *keys, int n)
{
    const int k = (int)keys->size;
    vec addend = aes_value(schedule->drifted[HISTORY + n - 4 * k]);

    if (n % k == 0) {
        const uint32_t constant = round_constant(keys->size, n);
        addend = vec_xor(addend, vec_repeat32(constant << 8 * rotations_at(keys, n)));
    }
    schedule->drifted[HISTORY + n] = aes_last_round(schedule->drifted[HISTORY + n - 1], addend);
}

/* Computes schedule->part[n], once the serial step has reached n. Take the parts in order. */
INLINE void schedule_complete(struct schedule *schedule, const struct keys *keys, int n)
{
    static const uint8_t undrift[4][4][16] = BY_DRIFT(UNDRIFT);
    const int k = (int)keys->size;
    const int at = HISTORY + n;

    set_upper(schedule, keys, n, reorder_at(keys, n, aes_value(schedule->drifted[at]), undrift),
              schedule->z[at - k]);
    if (key_columns(keys) == 1) {
        schedule->part[n][0] = vec_xor_and(schedule->upper[at][0], schedule->upper[at - 2 * k][0],
                                           vec_words(UINT32_MAX, UINT32_MAX, 0, 0));
        return;
    }
    UNROLLED (pair, 2) {
        const vec upper = schedule->upper[at][pair];
        const vec lower = vec_xor(upper, schedule->upper[at - 2 * k][pair]);
        schedule->part[n][2 * pair] = vec_zip_low64(lower, upper);
        schedule->part[n][2 * pair + 1] = vec_zip_high64(lower, upper);
    }
}

/* Makes part n ready. Call it for every n in order. */
INLINE void schedule_step(struct schedule *schedule, const struct keys *keys, int n)
{
    if (n >= (int)keys->size) {
        schedule_advance(schedule, keys, n);
        schedule_complete(schedule, keys, n);
    }
}

#endif

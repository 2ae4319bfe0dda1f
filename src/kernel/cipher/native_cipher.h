/* cipher.h on AES instructions. The calls of a layer and their key schedule go round by round. */
#ifndef AESHASH_KERNEL_CIPHER_NATIVE_CIPHER_H
#define AESHASH_KERNEL_CIPHER_NATIVE_CIPHER_H

#include "kernel/cipher/schedule.h"

INLINE vec key_part(const struct keys *keys, const struct key_schedule *schedule, int n, int key,
                    int stream)
{
    return keys->expanded ? vec_repeat(keys->expanded[key].part[n])
                          : schedule_part(schedule, n, key * STREAMS + stream);
}

INLINE vec key_part_plus(const struct keys *keys, const struct key_schedule *schedule, int n,
                         int key, int stream, vec addend)
{
    return keys->expanded ? vec_xor(key_part(keys, schedule, n, key, stream), addend)
                          : schedule_part_plus(schedule, n, key * STREAMS + stream, addend);
}

/* A key that is still owed moves with its block, off the critical path. Fixed keys come moved. */
#ifdef HAS_OWED_KEYS
#define FIXED_WIDE_KEYS widened_rijndael256_keys
#else
#define aes_widen_owed_keys(left, right) ((void)0)
#define FIXED_WIDE_KEYS fixed_rijndael256_keys
#endif

INLINE void widen(const struct keys *keys, aes_state *left, aes_state *right)
{
    aes_widen_rows(left, right);
    if (!keys->fixed) {
        aes_widen_owed_keys(left, right);
    }
}

/* Takes one stream of a call through the half round that part n of its key belongs to. */
INLINE void apply_part(aes_state state[2], int halves, const struct keys *keys,
                       const struct key_schedule *schedule, const struct wide_call *call,
                       int stream, int n)
{
    const int round = n / halves;
    const int half = n % halves;

    if (halves == 2 && half == 0 && round > 0) {
        widen(keys, &state[0], &state[1]);
    }
    if (round == 0) {
        state[half] = aes_begin(half_of(call->input, half).stream[stream],
                                key_part(keys, schedule, n, call->key, stream));
    } else if (round < cipher_rounds(keys->size)) {
        state[half] = aes_round(state[half], key_part(keys, schedule, n, call->key, stream));
    } else {
        const vec addend = half_of(call->addend, half).stream[stream];
        state[half] = aes_last_round(state[half],
                                     key_part_plus(keys, schedule, n, call->key, stream, addend));
    }
}

INLINE void encrypt_by_halves(int halves, wide out[], const struct keys *keys, int count,
                              const struct wide_call calls[])
{
    /* Where registers run short, each part is used up before the next is made. */
    const int at_once = FEW_REGISTERS || (ROW_SHIFT_OVERWRITES && STREAMS > 1) ? 1 : halves;
    struct schedule_words words;
    struct schedule_shelf shelf;
    const struct key_schedule schedule = schedule_of(keys, halves, &words, &shelf);
    aes_state state[MAX_CALLS * STREAMS][2];

    if (!keys->expanded) {
        schedule_start(&schedule, keys);
    }
    UNROLLED (step, schedule.parts / at_once) {
        UNROLLED (part, keys->expanded ? 0 : at_once) {
            schedule_step(&schedule, step * at_once + part);
            if (SERIAL_LEAD > 0) {
                keep_order();
            }
        }
        UNROLLED (i, count * STREAMS) {
            UNROLLED (part, at_once) {
                apply_part(state[i], halves, keys, &schedule, &calls[i / STREAMS], i % STREAMS,
                           step * at_once + part);
            }
        }
    }
    UNROLLED (c, count) {
        EACH_STREAM (s) {
            out[c].left.stream[s] = aes_value(state[c * STREAMS + s][0]);
            out[c].right.stream[s] =
                halves == 2 ? aes_value(state[c * STREAMS + s][1]) : vec_zero();
        }
    }
}

#ifdef PACKED_KEYS
#include "kernel/cipher/packed_keys.h"
#endif

INLINE void encrypt_layer(int halves, wide out[], const struct keys *keys, int count,
                          const struct wide_call calls[])
{
#ifdef PACKED_KEYS
    if (halves == 1 && keys->count > 1) {
        encrypt_packed(out, keys, count, calls);
        return;
    }
#endif
#ifdef HAS_WHOLE_RIJNDAEL
    /* Whole blocks take half the operations, but are slow to get in and out of. */
    if (halves == 2 && keys->fixed && count > 2) {
        vec left[MAX_CALLS];
        vec right[MAX_CALLS];
        const uint8_t *round_keys[MAX_CALLS];

        UNROLLED (i, count) {
            left[i] = calls[i].input.left.stream[0];
            right[i] = calls[i].input.right.stream[0];
            round_keys[i] = (const uint8_t *)&keys->expanded[calls[i].key];
        }
        rijndael256_whole(count, left, right, round_keys);
        UNROLLED (i, count) {
            out[i] = wide_xor2(join(block_of(left[i]), block_of(right[i])), calls[i].addend);
        }
        return;
    }
#endif
    encrypt_by_halves(halves, out, keys, count, calls);
}

/* AESKEYGENASSIST is slow on Intel and has no wide form. It is this shuffle and a last round. */
#define ASSIST_SOURCE(row, column, unused)                                                         \
    (4 * ((((column) - (row)) & 3) | 1) + (((row) + (((column) - (row)) & 1)) & 3))

INLINE vec one_round(const struct round_call *call, int stream)
{
    static const uint8_t assist_order[16] = BYTE_ORDER_OF(ASSIST_SOURCE, 0);
    const vec state = call->state.stream[stream];
    const vec key = call->key.stream[stream];

    if (call->kind == AESKEYGENASSIST) {
        const vec shuffled = vec_shuffle(state, assist_order);
        return aes_value(aes_last_round(aes_begin(shuffled, vec_zero()), key));
    }
    /* One chain is bound by latency, so it spends an XOR to start the round without the key. */
    if (call->kind == AESENC_LATE_KEY && BLOCK_LANES == 1) {
        return vec_xor(aes_value(aes_round(aes_begin(state, vec_zero()), vec_zero())), key);
    }
    return aes_value(aes_round(aes_begin(state, vec_zero()), key));
}

INLINE void aes_rounds(block out[], int count, const struct round_call calls[])
{
    UNROLLED (i, count) {
        EACH_STREAM (s) {
            out[i].stream[s] = one_round(&calls[i], s);
        }
    }
}

#endif

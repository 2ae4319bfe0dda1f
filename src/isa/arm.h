/* isa/vector.h's vocabulary for little-endian AArch64. */
#ifndef AESHASH_ISA_ARM_H
#define AESHASH_ISA_ARM_H

#include <arm_neon.h>

#include "compiler.h"

typedef uint32x4_t vec;

INLINE vec vec_load(const void *in)
{
    return (vec)vld1q_u8(in);
}

INLINE void vec_store(void *out, vec a)
{
    vst1q_u8(out, (uint8x16_t)a);
}

INLINE vec vec_repeat(const void *in)
{
    return vec_load(in);
}

INLINE vec vec_gather(const uint8_t *const in[VECTOR_BLOCKS])
{
    return vec_load(in[0]);
}

INLINE void vec_gather_pair(vec *first, vec *second, const uint8_t *const in[VECTOR_BLOCKS])
{
    *first = vec_load(in[0]);
    *second = vec_load(in[0] + 16);
}

INLINE void vec_scatter(uint8_t *const out[VECTOR_BLOCKS], vec a)
{
    vec_store(out[0], a);
}

INLINE vec vec_words(uint32_t w0, uint32_t w1, uint32_t w2, uint32_t w3)
{
    return (vec){w0, w1, w2, w3};
}

INLINE vec vec_xor(vec a, vec b)
{
    return a ^ b;
}

INLINE vec vec_and(vec a, vec b)
{
    return a & b;
}

INLINE vec vec_xor3(vec a, vec b, vec c)
{
    return a ^ b ^ c;
}

INLINE vec vec_xor_and(vec a, vec b, vec mask)
{
    return a ^ (b & mask);
}

INLINE vec vec_select(vec mask, vec a, vec b)
{
    return vbslq_u32(mask, a, b);
}

INLINE vec vec_choose(vec a, vec b, vec c)
{
    return vbslq_u32(a, b, c);
}

INLINE vec vec_majority(vec a, vec b, vec c)
{
    return vbslq_u32(a ^ b, c, b);
}

#define VEC_ROTATE32(a, n) vsriq_n_u32((a) << (32 - (n)), a, n)
#define VEC_ROTATE64(a, n) ((vec)vsriq_n_u64((uint64x2_t)(a) << (64 - (n)), (uint64x2_t)(a), n))

INLINE vec vec_add16(vec a, vec b)
{
    return (vec)((uint16x8_t)a + (uint16x8_t)b);
}

INLINE vec vec_add32(vec a, vec b)
{
    return a + b;
}

INLINE vec vec_sign32(vec a)
{
    return vcltzq_s32((int32x4_t)a);
}

INLINE vec vec_rotate_words(vec a)
{
    return vextq_u32(a, a, 3);
}

INLINE vec vec_swap_halves(vec a)
{
    return vextq_u32(a, a, 2);
}

#define VEC_STRADDLE(a, b, n) ((vec)vextq_u8((uint8x16_t)(a), (uint8x16_t)(b), n))

INLINE vec vec_last_word(vec a)
{
    return vdupq_laneq_u32(a, 3);
}

INLINE vec vec_shuffle(vec a, const uint8_t order[16])
{
    return (vec)vqtbl1q_u8((uint8x16_t)a, vld1q_u8(order));
}

INLINE vec vec_zip_low32(vec a, vec b)
{
    return vzip1q_u32(a, b);
}

INLINE vec vec_zip_high32(vec a, vec b)
{
    return vzip2q_u32(a, b);
}

INLINE vec vec_zip_low64(vec a, vec b)
{
    return (vec)vzip1q_u64((uint64x2_t)a, (uint64x2_t)b);
}

INLINE vec vec_zip_high64(vec a, vec b)
{
    return (vec)vzip2q_u64((uint64x2_t)a, (uint64x2_t)b);
}

INLINE vec vec_even32(vec a, vec b)
{
    return vuzp1q_u32(a, b);
}

INLINE vec vec_odd32(vec a, vec b)
{
    return vuzp2q_u32(a, b);
}

INLINE vec vec_opaque(vec a)
{
    __asm__("" : "+w"(a));
    return a;
}

INLINE void vec_leave(void)
{
}

#if defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_CRYPTO)
INLINE vec vec_clmul(vec a, int i, vec b, int j)
{
    const vec aligned = i == j ? a : vec_swap_halves(a);

    if (j == 1) {
        return (vec)vmull_high_p64((poly64x2_t)aligned, (poly64x2_t)b);
    }
    return (vec)vmull_p64(vgetq_lane_p64((poly64x2_t)aligned, 0), vgetq_lane_p64((poly64x2_t)b, 0));
}

/*
 * AESE adds a key and then substitutes, so each round's key waits for the next round. A round is
 * then AESE and AESMC side by side, which cores fuse, and only the last key takes an XOR.
 */
typedef struct {
    uint8x16_t block, owed_key;
} aes_state;

enum { FEW_REGISTERS = 0, ROW_SHIFT_OVERWRITES = 0, SLOW_KEYS_FROM_LOGIC = 0 };

INLINE aes_state aes_begin(vec a, vec key)
{
    return (aes_state){(uint8x16_t)a, (uint8x16_t)key};
}

INLINE aes_state aes_round(aes_state state, vec key)
{
    return aes_begin((vec)vaesmcq_u8(vaeseq_u8(state.block, state.owed_key)), key);
}

INLINE aes_state aes_last_round(aes_state state, vec key)
{
    return aes_begin((vec)vaeseq_u8(state.block, state.owed_key), key);
}

INLINE vec aes_value(aes_state state)
{
    return (vec)(state.block ^ state.owed_key);
}

INLINE void widen_rows(uint8x16_t *left, uint8x16_t *right)
{
    static const uint8_t order[2][16] = {BYTE_ORDER_OF(WIDE_ROW_SOURCE, 0),
                                         BYTE_ORDER_OF(WIDE_ROW_SOURCE, 1)};
    const uint8x16x2_t whole = {{*left, *right}};

#ifdef __clang__
    *left = vqtbl2q_u8(whole, vld1q_u8(order[0]));
    *right = vqtbl2q_u8(whole, vld1q_u8(order[1]));
#else
    /* Given the intrinsics, gcc copies both halves to a new pair of registers for each look-up. */
    uint8x16x2_t moved;
    __asm__("tbl %S0.16b, {%S1.16b, %T1.16b}, %2.16b\n\t"
            "tbl %T0.16b, {%S1.16b, %T1.16b}, %3.16b"
            : "=&w"(moved)
            : "w"(whole), "w"(vld1q_u8(order[0])), "w"(vld1q_u8(order[1])));
    *left = moved.val[0];
    *right = moved.val[1];
#endif
}

INLINE void aes_widen_rows(aes_state *left, aes_state *right)
{
    widen_rows(&left->block, &right->block);
}

#define HAS_OWED_KEYS

INLINE void aes_widen_owed_keys(aes_state *left, aes_state *right)
{
    widen_rows(&left->owed_key, &right->owed_key);
}
#endif

#endif

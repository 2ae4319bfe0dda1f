/* isa/vector.h's vocabulary for x86-64, from SSSE3 to AVX-512. */
#ifndef AESHASH_ISA_X86_H
#define AESHASH_ISA_X86_H

/* The whole set takes half a second to parse, in each of many builds. */
#ifdef __AVX__
#include <immintrin.h>
#else
#include <smmintrin.h>
#include <wmmintrin.h>
#endif

#include "compiler.h"

/* Intrinsics differ between the widths only in name. */
#if VECTOR_BYTES == 64
typedef __m512i vec;
typedef __m512 float_vec;
#define OP(name) _mm512_##name
#define WHOLE_OP(name) _mm512_##name##_si512
#define AES_OP(name) _mm512_##name##_epi128
#define REPEAT_BLOCK _mm512_broadcast_i32x4
#elif VECTOR_BYTES == 32
typedef __m256i vec;
typedef __m256 float_vec;
#define OP(name) _mm256_##name
#define WHOLE_OP(name) _mm256_##name##_si256
#define AES_OP(name) _mm256_##name##_epi128
#define REPEAT_BLOCK _mm256_broadcastsi128_si256
#else
typedef __m128i vec;
typedef __m128 float_vec;
#define OP(name) _mm_##name
#define WHOLE_OP(name) _mm_##name##_si128
#define AES_OP(name) _mm_##name##_si128
#define REPEAT_BLOCK
#endif

INLINE vec vec_load(const void *in)
{
    return WHOLE_OP(loadu)(in);
}

INLINE void vec_store(void *out, vec a)
{
    WHOLE_OP(storeu)(out, a);
}

INLINE vec vec_repeat(const void *in)
{
    return REPEAT_BLOCK(_mm_loadu_si128(in));
}

#ifdef __AVX512BW__
#define HAS_PARTIAL_LOAD
#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
#define COUNTING_FROM(n)                                                                           \
    EIGHT_FROM(n), EIGHT_FROM((n) + 8), EIGHT_FROM((n) + 16), EIGHT_FROM((n) + 24)

INLINE vec vec_load_part(const uint8_t *in, size_t at, size_t size)
{
    _Alignas(64) static const uint8_t offsets[256] = {
        COUNTING_FROM(0),   COUNTING_FROM(32),  COUNTING_FROM(64),  COUNTING_FROM(96),
        COUNTING_FROM(128), COUNTING_FROM(160), COUNTING_FROM(192), COUNTING_FROM(224)};

    /* NOLINTNEXTLINE(performance-no-int-to-ptr): C has no pointer that far past the string. */
    const void *const address = (const void *)((uintptr_t)in + at);
    return OP(maskz_loadu_epi8)(
        OP(cmpgt_epu8_mask)(OP(set1_epi8)((char)size), vec_load(offsets + at)), address);
}
#endif

#if VECTOR_BYTES > 16
INLINE __m256i load_halves(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}
#endif

INLINE vec vec_gather(const uint8_t *const in[VECTOR_BLOCKS])
{
#if VECTOR_BYTES == 16
    return vec_load(in[0]);
#elif VECTOR_BYTES == 32
    return load_halves(in[0], in[1]);
#else
    return _mm512_inserti64x4(_mm512_castsi256_si512(load_halves(in[0], in[1])),
                              load_halves(in[2], in[3]), 1);
#endif
}

INLINE void vec_gather_pair(vec *first, vec *second, const uint8_t *const in[VECTOR_BLOCKS])
{
#if VECTOR_BYTES == 64
    /* Inserting from memory spares a stage of shuffles. */
    vec halves[2];
    UNROLLED (i, 2) {
        halves[i] =
            _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_loadu_si256((const void *)in[2 * i])),
                               _mm256_loadu_si256((const void *)in[2 * i + 1]), 1);
    }
    *first = _mm512_shuffle_i64x2(halves[0], halves[1], _MM_SHUFFLE(2, 0, 2, 0));
    *second = _mm512_shuffle_i64x2(halves[0], halves[1], _MM_SHUFFLE(3, 1, 3, 1));
#else
    const uint8_t *next[VECTOR_BLOCKS];
    UNROLLED (i, VECTOR_BLOCKS) {
        next[i] = in[i] + 16;
    }
    *first = vec_gather(in);
    *second = vec_gather(next);
#endif
}

INLINE void vec_scatter(uint8_t *const out[VECTOR_BLOCKS], vec a)
{
#if VECTOR_BYTES == 16
    vec_store(out[0], a);
#elif VECTOR_BYTES == 32
    _mm_storeu_si128((void *)out[0], _mm256_castsi256_si128(a));
    _mm_storeu_si128((void *)out[1], _mm256_extracti128_si256(a, 1));
#else
    _mm_storeu_si128((void *)out[0], _mm512_castsi512_si128(a));
    _mm_storeu_si128((void *)out[1], _mm512_extracti32x4_epi32(a, 1));
    _mm_storeu_si128((void *)out[2], _mm512_extracti32x4_epi32(a, 2));
    _mm_storeu_si128((void *)out[3], _mm512_extracti32x4_epi32(a, 3));
#endif
}

#if VECTOR_BYTES == 64
INLINE void vec_store_first(void *out, vec a)
{
    _mm_storeu_si128(out, _mm512_castsi512_si128(a));
}

/* Each block passes through at most two insertions. */
INLINE vec vec_pack(const vec a[], int count)
{
    const vec low = count > 1 ? _mm512_inserti32x4(a[0], _mm512_castsi512_si128(a[1]), 1) : a[0];

    if (count <= 2) {
        return low;
    }
    __m256i high = _mm512_castsi512_si256(a[2]);
    if (count > 3) {
        high = _mm256_inserti128_si256(high, _mm512_castsi512_si128(a[3]), 1);
    }
    return _mm512_inserti64x4(low, high, 1);
}

/* The narrowest instruction is the fastest. */
INLINE vec vec_unpack(vec a, int i)
{
    switch (i) {
    case 0:
        return a;
    case 1:
        return _mm512_castsi128_si512(_mm256_extracti128_si256(_mm512_castsi512_si256(a), 1));
    case 2:
        return _mm512_castsi256_si512(_mm512_extracti64x4_epi64(a, 1));
    default:
        return _mm512_castsi128_si512(_mm512_extracti32x4_epi32(a, 3));
    }
}
#endif

INLINE vec vec_words(uint32_t w0, uint32_t w1, uint32_t w2, uint32_t w3)
{
    typedef uint32_t all_words __attribute__((vector_size(VECTOR_BYTES)));
#if VECTOR_BYTES == 16
    return (vec)(all_words){w0, w1, w2, w3};
#elif VECTOR_BYTES == 32
    return (vec)(all_words){w0, w1, w2, w3, w0, w1, w2, w3};
#else
    return (vec)(all_words){w0, w1, w2, w3, w0, w1, w2, w3, w0, w1, w2, w3, w0, w1, w2, w3};
#endif
}

INLINE vec vec_xor(vec a, vec b)
{
    return a ^ b;
}

INLINE vec vec_and(vec a, vec b)
{
    return a & b;
}

/* A function of a, b and c: by its truth table where that is one instruction. */
#ifdef __AVX512VL__
#define TERNARY(truth_table, expression) OP(ternarylogic_epi32)(a, b, c, truth_table)
#define VEC_ROTATE32(a, n) OP(ror_epi32)(a, n)
#define VEC_ROTATE64(a, n) OP(ror_epi64)(a, n)
#else
#define TERNARY(truth_table, expression) (expression)
#define VEC_ROTATE32(a, n) (OP(srli_epi32)(a, n) ^ OP(slli_epi32)(a, 32 - (n)))
#define VEC_ROTATE64(a, n) (OP(srli_epi64)(a, n) ^ OP(slli_epi64)(a, 64 - (n)))
#endif

INLINE vec vec_xor3(vec a, vec b, vec c)
{
    return TERNARY(0x96, a ^ b ^ c);
}

/* Callers are done with the masked operand, so the instruction overwrites that one. */
INLINE vec vec_xor_and(vec b, vec a, vec c)
{
#if defined(__clang__) && defined(__AVX__) && !defined(__AVX512VL__)
    /* clang would make some masks into a form of VMOVQ on which valgrind 3.19 kills the host. */
    __asm__("" : "+x"(c));
#endif
    return TERNARY(0x6c, b ^ (a & c));
}

INLINE vec vec_choose(vec a, vec b, vec c)
{
    return TERNARY(0xca, ((b ^ c) & a) ^ c);
}

INLINE vec vec_majority(vec a, vec b, vec c)
{
    return TERNARY(0xe8, ((a ^ b) & (b ^ c)) ^ b);
}

INLINE vec vec_select(vec c, vec a, vec b)
{
#if defined(__SSE4_1__) && !defined(__AVX512VL__)
    return OP(blendv_epi8)(b, a, c);
#else
    /* The mask goes last, because the instruction overwrites its first operand. */
    return TERNARY(0xe4, ((a ^ b) & c) ^ b);
#endif
}

#if defined(__SSE4_1__) && !defined(__AVX512VL__) && !defined(__clang__)
/* gcc makes this one cheap instruction, which it does not see in a select with a constant mask. */
#define HAS_BLEND16
INLINE vec vec_blend16(unsigned from_a, vec a, vec b)
{
    typedef uint16_t halves __attribute__((vector_size(VECTOR_BYTES)));
    halves source;

    UNROLLED (i, VECTOR_BYTES / 2) {
        source[i] = (uint16_t)(from_a >> i % 8 & 1 ? VECTOR_BYTES / 2 + i : i);
    }
    return (vec)__builtin_shuffle((halves)b, (halves)a, source);
}
#endif

INLINE vec vec_add16(vec a, vec b)
{
    return OP(add_epi16)(a, b);
}

INLINE vec vec_add32(vec a, vec b)
{
    return OP(add_epi32)(a, b);
}

INLINE vec vec_sign32(vec a)
{
    return OP(srai_epi32)(a, 31);
}

INLINE vec vec_rotate_words(vec a)
{
    return OP(shuffle_epi32)(a, _MM_SHUFFLE(2, 1, 0, 3));
}

INLINE vec vec_swap_halves(vec a)
{
    return OP(shuffle_epi32)(a, _MM_SHUFFLE(1, 0, 3, 2));
}

#define VEC_STRADDLE(a, b, n) OP(alignr_epi8)(b, a, n)

INLINE vec vec_last_word(vec a)
{
    return OP(shuffle_epi32)(a, _MM_SHUFFLE(3, 3, 3, 3));
}

INLINE vec vec_shuffle(vec a, const uint8_t order[16])
{
    return OP(shuffle_epi8)(a, vec_repeat(order));
}

INLINE vec vec_zip_low32(vec a, vec b)
{
    return OP(unpacklo_epi32)(a, b);
}

INLINE vec vec_zip_high32(vec a, vec b)
{
    return OP(unpackhi_epi32)(a, b);
}

INLINE vec vec_zip_low64(vec a, vec b)
{
    return OP(unpacklo_epi64)(a, b);
}

INLINE vec vec_zip_high64(vec a, vec b)
{
    return OP(unpackhi_epi64)(a, b);
}

INLINE vec vec_even32(vec a, vec b)
{
    return (vec)OP(shuffle_ps)((float_vec)a, (float_vec)b, _MM_SHUFFLE(2, 0, 2, 0));
}

INLINE vec vec_odd32(vec a, vec b)
{
    return (vec)OP(shuffle_ps)((float_vec)a, (float_vec)b, _MM_SHUFFLE(3, 1, 3, 1));
}

INLINE vec vec_opaque(vec a)
{
    __asm__("" : "+v"(a));
    return a;
}

/* Dirty upper halves would slow the host's SSE code, such as its SHA-256. */
INLINE void vec_leave(void)
{
#ifdef __AVX__
    _mm256_zeroupper();
#endif
}

#if defined(__PCLMUL__) && VECTOR_BYTES == 16
#define vec_clmul(a, i, b, j) _mm_clmulepi64_si128(a, b, (i) | (j) << 4)
#endif

#ifdef __AES__
typedef vec aes_state;

#ifdef __AVX512VL__
enum { FEW_REGISTERS = 0 };
#else
enum { FEW_REGISTERS = 1 };
#endif

#ifdef __AVX512VBMI__
enum { ROW_SHIFT_OVERWRITES = 1 };
#else
enum { ROW_SHIFT_OVERWRITES = 0 };
#endif

/*
 * On Skylake, a round takes a fifth cycle if logic made its key, however long ago. A key from a
 * shuffle or from memory costs nothing. Cores with VAES have not been measured.
 */
#ifdef __VAES__
enum { SLOW_KEYS_FROM_LOGIC = 0 };
#else
enum { SLOW_KEYS_FROM_LOGIC = 1 };
#endif

INLINE aes_state aes_begin(vec a, vec key)
{
    return a ^ key;
}

INLINE aes_state aes_round(aes_state state, vec key)
{
    return AES_OP(aesenc)(state, key);
}

INLINE aes_state aes_last_round(aes_state state, vec key)
{
    return AES_OP(aesenclast)(state, key);
}

INLINE vec aes_value(aes_state state)
{
    return state;
}

#ifdef __AVX512VBMI__
/* Bytes of the right half come from the second table; each block looks in its own place. */
#define FROM_TABLES(row, column, half, block)                                                      \
    (WIDE_ROW_SOURCE(row, column, half) / 16 * VECTOR_BYTES + 16 * (block) +                       \
     WIDE_ROW_SOURCE(row, column, half) % 16)
#define IN_EACH_BLOCK(f, half)                                                                     \
    {                                                                                              \
        BYTE_ORDER_OF(f, half, 0), BYTE_ORDER_OF(f, half, 1), BYTE_ORDER_OF(f, half, 2),           \
            BYTE_ORDER_OF(f, half, 3)                                                              \
    }

INLINE void aes_widen_rows(aes_state *left, aes_state *right)
{
    static const uint8_t order[4][16] = IN_EACH_BLOCK(FROM_TABLES, 0);
    const vec old_left = *left;

    /* By symmetry, one order serves both halves. */
    *left = OP(permutex2var_epi8)(old_left, vec_load(order), *right);
    *right = OP(permutex2var_epi8)(*right, vec_load(order), old_left);
}

#if VECTOR_BYTES == 16 && defined(__VAES__)
#define HAS_WHOLE_RIJNDAEL

/* Encrypts the Rijndael-256 blocks left[i] || right[i] with each in a single register. */
INLINE void rijndael256_whole(int count, vec left[], vec right[], const uint8_t *const keys[])
{
    enum { RIJNDAEL_ROUNDS = 14, MOST_BLOCKS = 4 };
    static const uint8_t order[2][16] = {BYTE_ORDER_OF(WIDE_ROW_SOURCE, 0),
                                         BYTE_ORDER_OF(WIDE_ROW_SOURCE, 1)};
    __m256i state[MOST_BLOCKS];

    UNROLLED (round, RIJNDAEL_ROUNDS + 1) {
        UNROLLED (i, count) {
            const __m256i key = _mm256_loadu_si256((const void *)(keys[i] + 32 * round));
            if (round == 0) {
                state[i] = _mm256_set_m128i(right[i], left[i]) ^ key;
                continue;
            }
            state[i] = _mm256_permutexvar_epi8(_mm256_loadu_si256((const void *)order), state[i]);
            state[i] = round < RIJNDAEL_ROUNDS ? _mm256_aesenc_epi128(state[i], key)
                                               : _mm256_aesenclast_epi128(state[i], key);
        }
    }
    UNROLLED (i, count) {
        left[i] = _mm256_castsi256_si128(state[i]);
        right[i] = _mm256_extracti128_si256(state[i], 1);
    }
}
#endif

#else
/* Both halves take the same bytes from the other half, and then need the same shuffle. */
#define IN_OWN_HALF(row, column, unused) (WIDE_ROW_SOURCE(row, column, 0) & 15)
#define CROSSES(row, column, unused) ((column) < (row) + (row) / 2 ? 0xff : 0)

INLINE void aes_widen_rows(aes_state *left, aes_state *right)
{
    static const uint8_t crosses[16] = BYTE_ORDER_OF(CROSSES, 0);
    static const uint8_t order[16] = BYTE_ORDER_OF(IN_OWN_HALF, 0);
    /* Given the mask, clang would make four shuffles of this. */
    const vec mask = vec_opaque(vec_repeat(crosses));
    const vec new_left = vec_select(mask, *right, *left);
    const vec new_right = vec_select(mask, *left, *right);

    *left = vec_shuffle(new_left, order);
    *right = vec_shuffle(new_right, order);
}
#endif
#endif

#endif

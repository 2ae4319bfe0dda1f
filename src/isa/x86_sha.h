/* isa/sha.h's vocabulary for SHA-NI, which has SHA-256 alone. */
#ifndef AESHASH_ISA_X86_SHA_H
#define AESHASH_ISA_X86_SHA_H

#include <immintrin.h>

typedef __m128i sha_vec;

/* SHA-NI reaches only 16 registers. */
enum { SHA_STREAMS = 2 };

INLINE sha_vec sha_swap_bytes(sha_vec a)
{
    return _mm_shuffle_epi8(a, _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

INLINE sha_vec sha_load(const void *in)
{
    return sha_swap_bytes(_mm_loadu_si128(in));
}

INLINE void sha_store(void *out, sha_vec a)
{
    _mm_storeu_si128(out, sha_swap_bytes(a));
}

INLINE sha_vec sha_load_native(const void *in)
{
    return _mm_load_si128(in);
}

INLINE sha_vec sha_add(sha_vec a, sha_vec b)
{
    return _mm_add_epi32(a, b);
}

INLINE void sha_transpose(sha_vec a[SHA_VEC_WORDS])
{
    const sha_vec low[] = {_mm_unpacklo_epi32(a[0], a[1]), _mm_unpacklo_epi32(a[2], a[3])};
    const sha_vec high[] = {_mm_unpackhi_epi32(a[0], a[1]), _mm_unpackhi_epi32(a[2], a[3])};

    a[0] = _mm_unpacklo_epi64(low[0], low[1]);
    a[1] = _mm_unpackhi_epi64(low[0], low[1]);
    a[2] = _mm_unpacklo_epi64(high[0], high[1]);
    a[3] = _mm_unpackhi_epi64(high[0], high[1]);
}

/* The instructions want f e b a and h g d c. */
INLINE int sha_word_at(int place)
{
    static const int order[] = {5, 4, 1, 0, 7, 6, 3, 2};

    return order[place];
}

INLINE void sha_enter(sha_vec state[SHA_STATE_VECS])
{
    const sha_vec efab = _mm_unpacklo_epi64(state[1], state[0]);
    const sha_vec ghcd = _mm_unpackhi_epi64(state[1], state[0]);

    state[0] = _mm_shuffle_epi32(efab, _MM_SHUFFLE(2, 3, 0, 1));
    state[1] = _mm_shuffle_epi32(ghcd, _MM_SHUFFLE(2, 3, 0, 1));
}

/* One shuffle gives each half, since PBKDF2 waits for this after every block. */
INLINE void sha_exit(sha_vec state[SHA_STATE_VECS])
{
    const __m128 feba = _mm_castsi128_ps(state[0]);
    const __m128 hgdc = _mm_castsi128_ps(state[1]);

    state[0] = _mm_castps_si128(_mm_shuffle_ps(feba, hgdc, _MM_SHUFFLE(2, 3, 2, 3)));
    state[1] = _mm_castps_si128(_mm_shuffle_ps(feba, hgdc, _MM_SHUFFLE(0, 1, 0, 1)));
}

/* Rounds 2 * pair and the next, given W + K in the low half. The state's halves swap roles. */
INLINE void sha_round_pair(sha_vec state[SHA_STATE_VECS], int pair, sha_vec scheduled)
{
    const int newer = pair % 2;
    state[1 - newer] = _mm_sha256rnds2_epu32(state[1 - newer], state[newer], scheduled);
}

INLINE sha_vec sha_load_pair(const void *scheduled)
{
    return _mm_loadl_epi64(scheduled);
}

INLINE void sha_rounds(sha_vec state[SHA_STATE_VECS], int step, sha_vec scheduled)
{
    sha_round_pair(state, 2 * step, scheduled);
    sha_round_pair(state, 2 * step + 1, _mm_shuffle_epi32(scheduled, _MM_SHUFFLE(1, 0, 3, 2)));
}

INLINE void sha_extend(sha_vec w[SHA_BLOCK_VECS], int step)
{
    const sha_vec last = w[(step + 3) % 4];
    const sha_vec seven_back = _mm_alignr_epi8(last, w[(step + 2) % 4], 4);
    const sha_vec partial = _mm_sha256msg1_epu32(w[step % 4], w[(step + 1) % 4]);

    w[step % 4] = _mm_sha256msg2_epu32(sha_add(partial, seven_back), last);
}

/*
 * SHA-NI has only the legacy encoding, which on Intel is slow while any ymm register's upper half
 * is in use. Put this before and after rounds that run between AVX2 code. It names all sixteen
 * registers, so the compiler can keep no wider value across it.
 */
#define SHA_FENCE(instruction, s)                                                                  \
    __asm__ volatile(instruction                                                                   \
                     : "+x"((s)[0][0]), "+x"((s)[0][1]), "+x"((s)[1][0]), "+x"((s)[1][1]),         \
                       "+x"((s)[2][0]), "+x"((s)[2][1]), "+x"((s)[3][0]), "+x"((s)[3][1])          \
                     :                                                                             \
                     : "xmm0", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15")

#endif

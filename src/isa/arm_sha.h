/* isa/sha.h's vocabulary for little-endian AArch64's SHA-256 and SHA-512 instructions. */
#ifndef AESHASH_ISA_ARM_SHA_H
#define AESHASH_ISA_ARM_SHA_H

#include <arm_neon.h>

enum { SHA_STREAMS = SHA_VEC_WORDS };

#if SHA2_BITS == 256
typedef uint32x4_t sha_vec;
#define SWAP_BYTES vrev32q_u8

INLINE void sha_transpose(sha_vec a[SHA_VEC_WORDS])
{
    const sha_vec low[] = {vzip1q_u32(a[0], a[2]), vzip1q_u32(a[1], a[3])};
    const sha_vec high[] = {vzip2q_u32(a[0], a[2]), vzip2q_u32(a[1], a[3])};

    a[0] = vzip1q_u32(low[0], low[1]);
    a[1] = vzip2q_u32(low[0], low[1]);
    a[2] = vzip1q_u32(high[0], high[1]);
    a[3] = vzip2q_u32(high[0], high[1]);
}

INLINE void sha_rounds(sha_vec state[SHA_STATE_VECS], int step, sha_vec scheduled)
{
    const sha_vec abcd = state[0];

    (void)step;
    state[0] = vsha256hq_u32(abcd, state[1], scheduled);
    state[1] = vsha256h2q_u32(state[1], abcd, scheduled);
}

INLINE void sha_extend(sha_vec w[SHA_BLOCK_VECS], int step)
{
    const sha_vec partial = vsha256su0q_u32(w[step % 4], w[(step + 1) % 4]);

    w[step % 4] = vsha256su1q_u32(partial, w[(step + 2) % 4], w[(step + 3) % 4]);
}

#else
typedef uint64x2_t sha_vec;
#define SWAP_BYTES vrev64q_u8

INLINE void sha_transpose(sha_vec a[SHA_VEC_WORDS])
{
    const sha_vec low = vzip1q_u64(a[0], a[1]);

    a[1] = vzip2q_u64(a[0], a[1]);
    a[0] = low;
}

/* The second word of `a`, and the first of `b`. */
INLINE sha_vec straddle(sha_vec a, sha_vec b)
{
    return vextq_u64(a, b, 1);
}

INLINE void sha_rounds(sha_vec state[SHA_STATE_VECS], int step, sha_vec scheduled)
{
    const sha_vec ab = state[0];
    const sha_vec cd = state[1];
    const sha_vec ef = state[2];
    const sha_vec gh = state[3];
    const sha_vec t1 =
        vsha512hq_u64(gh + straddle(scheduled, scheduled), straddle(ef, gh), straddle(cd, ef));

    (void)step;
    state[0] = vsha512h2q_u64(t1, cd, ab);
    state[1] = ab;
    state[2] = cd + t1;
    state[3] = ef;
}

INLINE void sha_extend(sha_vec w[SHA_BLOCK_VECS], int step)
{
    const sha_vec partial = vsha512su0q_u64(w[step % 8], w[(step + 1) % 8]);
    const sha_vec seven_back = straddle(w[(step + 4) % 8], w[(step + 5) % 8]);

    w[step % 8] = vsha512su1q_u64(partial, w[(step + 7) % 8], seven_back);
}
#endif

INLINE sha_vec sha_load(const void *in)
{
    return (sha_vec)SWAP_BYTES(vld1q_u8(in));
}

INLINE void sha_store(void *out, sha_vec a)
{
    vst1q_u8(out, SWAP_BYTES((uint8x16_t)a));
}

INLINE sha_vec sha_load_native(const void *in)
{
    return (sha_vec)vld1q_u8(in);
}

INLINE sha_vec sha_add(sha_vec a, sha_vec b)
{
    return a + b;
}

/* The instructions take the state in its own order. */
#define sha_word_at(place) (place)
#define sha_enter(state) ((void)(state))
#define sha_exit(state) ((void)(state))

#endif

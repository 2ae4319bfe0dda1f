/*
 * SHA-2's round, written once for a word and for a vector of them. scalar_rounds.h and
 * lane_rounds.h each include it, with the type `variable` and VARIABLE(), which names its
 * operations.
 */
#define BIG_SIGMA_OF(a, first, second, third)                                                      \
    VARIABLE(xor3)                                                                                 \
    (VARIABLE(rotate)(a, first), VARIABLE(rotate)(a, second), VARIABLE(rotate)(a, third))
#define BIG_SIGMA(a, amounts) BIG_SIGMA_OF(a, amounts)

/* A sum that the compiler will add in this order. */
INLINE variable ordered_sum(variable early, variable late)
{
    return VARIABLE(opaque)(early + late);
}

/* Round t, given W + K. The variables stay in place and their names rotate: t mod 8 matters. */
INLINE void sha2_round(variable state[STATE_WORDS], int t, variable scheduled)
{
#define NAMED(i) state[((i) + STATE_WORDS - t % STATE_WORDS) % STATE_WORDS]
    const variable a = NAMED(0);
    const variable d = NAMED(3);
    const variable e = NAMED(4);
    const variable early = ordered_sum(NAMED(7), scheduled);
    const variable choice = VARIABLE(choose)(e, NAMED(5), NAMED(6));

#ifdef SHORT_CHAIN
    /* For cores that wait on latency: one more operation, but each Sigma is added last. */
    const variable new_e =
        ordered_sum(ordered_sum(ordered_sum(early, d), choice), BIG_SIGMA(e, BIG_SIGMA1));
    const variable t1 = VARIABLE(opaque)(new_e - d);
#else
    const variable t1 = ordered_sum(ordered_sum(early, choice), BIG_SIGMA(e, BIG_SIGMA1));
    const variable new_e = d + t1;
#endif
    NAMED(3) = new_e;
    NAMED(7) = ordered_sum(ordered_sum(t1, VARIABLE(majority)(a, NAMED(1), NAMED(2))),
                           BIG_SIGMA(a, BIG_SIGMA0));
#undef NAMED
}

/* The state's words are `stride` bytes apart. */
INLINE void state_load(variable state[STATE_WORDS], const uint8_t *in, size_t stride)
{
    UNROLLED (i, STATE_WORDS) {
        state[i] = VARIABLE(load)(in + i * stride);
    }
}

INLINE void state_store(uint8_t *out, const variable state[STATE_WORDS], size_t stride)
{
    UNROLLED (i, STATE_WORDS) {
        VARIABLE(store)(out + i * stride, state[i]);
    }
}

INLINE void state_copy(variable to[STATE_WORDS], const variable from[STATE_WORDS])
{
    UNROLLED (i, STATE_WORDS) {
        to[i] = from[i];
    }
}

/* Ends a block: both the working variables and `chained` become their sum. */
INLINE void state_feed_forward(variable working[STATE_WORDS], variable chained[STATE_WORDS])
{
    UNROLLED (i, STATE_WORDS) {
        chained[i] = working[i] += chained[i];
    }
}

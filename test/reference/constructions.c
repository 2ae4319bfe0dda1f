/* One function for each formula in docs/digests.md, with the same names for its values. */
#include "constructions.h"

#include <string.h>

#include "avon.h"
#include "derived.h"
#include "reference.h"
#include "sha2.h"

/* The 16-byte parts of a state or block, numbered from 1 like V1 and M1. */
static struct value part(const uint8_t *bytes, size_t number)
{
    return ref_load(bytes + 16 * (number - 1), 16);
}

static struct value wide_part(const uint8_t *bytes, size_t number)
{
    return ref_load(bytes + 32 * (number - 1), 32);
}

/* E(K, x) */
static struct value e(struct value key, struct value x)
{
    reference_encrypt(key.bytes, key.size, x.bytes, x.size, x.bytes);
    return x;
}

static struct value f(struct value key, struct value x)
{
    return XOR(e(key, x), x);
}

static void dm_rijndael256(uint8_t *state, const uint8_t *block)
{
    ref_store(state, f(wide_part(block, 1), wide_part(state, 1)));
}

static void abreast_dm(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2), m = part(block, 1);
    struct value z1 = f(ref_join(v2, m), v1);
    struct value z2 = XOR(e(ref_join(m, v1), ref_complement(v2)), v2);
    ref_store(state, ref_join(z1, z2));
}

static void hirose_dbl(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2), m = part(block, 1);
    struct value key = ref_join(v2, m);
    ref_store(state, ref_join(f(key, v1), f(key, XOR(v1, ref_constant(1)))));
}

static void mdc2_aes128(uint8_t *state, const uint8_t *block)
{
    struct value a = f(part(state, 1), part(block, 1));
    struct value b = f(part(state, 2), part(block, 1));
    struct value z1 = ref_join(ref_load(a.bytes, 8), ref_load(b.bytes + 8, 8));
    struct value z2 = ref_join(ref_load(b.bytes, 8), ref_load(a.bytes + 8, 8));
    ref_store(state, ref_join(z1, z2));
}

static void mjh_with_key(uint8_t *state, struct value m)
{
    struct value v1 = part(state, 1), v2 = part(state, 2);
    struct value x = XOR(v1, v2);
    struct value z1 = f(m, x);
    struct value z2 = XOR(ref_times2(f(m, XOR(x, ref_constant(1)))), v1);
    ref_store(state, ref_join(z1, z2));
}

static void mjh(uint8_t *state, const uint8_t *block)
{
    mjh_with_key(state, part(block, 1));
}

static void mjh_double(uint8_t *state, const uint8_t *block)
{
    mjh_with_key(state, wide_part(block, 1));
}

static void qpb_dbl(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2), m = part(block, 1);
    struct value z1 = f(ref_join(v1, m), v2);
    struct value z2 = XOR(ref_multiply(z1, XOR(ref_multiply(v1, z1), m)), v2);
    ref_store(state, ref_join(z1, z2));
}

/* y holds y1 ... y5. */
static struct value peyrin_output(const struct value y[5])
{
    return ref_join(XOR(y[0], y[1], y[2]), XOR(y[2], y[3], y[4]));
}

static void peyrin_i(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2), m = part(block, 1);
    struct value y[5];
    y[0] = f(v2, XOR(v1, ref_constant(1)));
    y[1] = f(m, XOR(v2, ref_constant(2)));
    y[2] = f(XOR(v1, v2), XOR(m, ref_constant(3)));
    y[3] = f(m, XOR(v1, ref_constant(4)));
    y[4] = f(v2, XOR(v1, ref_constant(5)));
    ref_store(state, peyrin_output(y));
}

static void peyrin_ii(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2);
    struct value m1 = part(block, 1), m2 = part(block, 2), m = wide_part(block, 1);
    struct value y[5];
    y[0] = f(ref_join(v2, m1), XOR(v1, ref_constant(1)));
    y[1] = f(ref_join(v2, m2), XOR(v1, ref_constant(2)));
    y[2] = f(m, XOR(v1, ref_constant(3)));
    y[3] = f(ref_join(v2, m1), XOR(v1, ref_constant(4)));
    y[4] = f(m, XOR(v2, ref_constant(5)));
    ref_store(state, peyrin_output(y));
}

static void lp231(uint8_t *state, const uint8_t *block)
{
    struct value v = wide_part(state, 1), m = wide_part(block, 1);
    struct value y1 = ref_permute(1, v);
    struct value y2 = ref_permute(2, m);
    struct value y3 = ref_permute(3, XOR(v, ref_times2(m), y1, y2));
    ref_store(state, XOR(v, m, ref_times2(y1), ref_times4(y2), ref_times2(y3)));
}

static void shrimpton_stam(uint8_t *state, const uint8_t *block)
{
    struct value v = wide_part(state, 1), m = wide_part(block, 1);
    struct value y1 = ref_permute(1, v);
    struct value y2 = ref_permute(2, m);
    struct value y3 = ref_permute(3, XOR(v, m, y1, y2));
    ref_store(state, XOR(v, y1, y3));
}

static struct value permute_and_feed_forward(unsigned number, struct value x)
{
    return XOR(x, ref_permute(number, x));
}

static void lp362(uint8_t *state, const uint8_t *block)
{
    struct value a = permute_and_feed_forward(1, part(state, 1));
    struct value b = permute_and_feed_forward(2, part(state, 2));
    struct value m = permute_and_feed_forward(3, part(block, 1));
    struct value y4 = ref_permute(4, a);
    struct value y5 = ref_permute(5, b);
    struct value y6 = ref_permute(6, XOR(m, y4));
    struct value z1 = XOR(a, b, m, y4, y6);
    struct value z2 = XOR(a, ref_times2(b), ref_times4(m), y5);
    ref_store(state, ref_join(z1, z2));
}

static void knudsen_preneel(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2), v3 = part(state, 3), v4 = part(state, 4);
    struct value m1 = part(block, 1), m2 = part(block, 2);
    struct value key3 = ref_join(XOR(v1, v2, m2), XOR(v2, v3, v4, m1));
    struct value key4 = ref_join(XOR(v1, v4, m1, m2), XOR(v2, v4, m2));
    ref_store(state, f(ref_join(v2, v3), XOR(v1, ref_constant(1))));
    ref_store(state + 16, f(ref_join(m1, m2), XOR(v4, ref_constant(2))));
    ref_store(state + 32, f(key3, XOR(v3, m1, ref_constant(3))));
    ref_store(state + 48, f(key4, XOR(v1, v3, m1, m2, ref_constant(4))));
}

static struct value knudsen_preneel_finish(uint8_t *state)
{
    /* Hirose's state is V1||V2, so these steps leave V3 and V4 as they are. */
    hirose_dbl(state, part(state, 3).bytes);
    hirose_dbl(state, part(state, 4).bytes);
    return wide_part(state, 1);
}

static void lane_star(uint8_t *state, const uint8_t *block)
{
    struct value v1 = part(state, 1), v2 = part(state, 2);
    struct value m1 = part(block, 1), m2 = part(block, 2), m3 = part(block, 3), m4 = part(block, 4);
    struct value w1 = ref_join(XOR(v1, m1, m2, m3, m4), XOR(v2, m1, m3));
    struct value w2 = ref_join(XOR(v1, v2, m1, m3, m4), XOR(v1, m2, m3));
    struct value w3 = ref_join(XOR(v1, v2, m1, m2, m3), XOR(v1, m1, m4));
    struct value w4 = ref_join(v1, v2);
    struct value w5 = ref_join(m1, m2);
    struct value w6 = ref_join(m3, m4);
    struct value left = XOR(ref_permute(1, w1), ref_permute(2, w2), ref_permute(3, w3));
    struct value right = XOR(ref_permute(4, w4), ref_permute(5, w5), ref_permute(6, w6));
    ref_store(state, XOR(ref_permute(7, left), ref_permute(8, right)));
}

/* D: every word moves up one place, and the last, a7, is XORed into words 0, 1, 3 and 4. */
static struct value luffa_double(struct value a)
{
    static const size_t taps[] = {0, 1, 3, 4};
    struct value doubled = {.size = 32};
    memcpy(doubled.bytes + 4, a.bytes, 28);
    for (size_t i = 0; i < COUNT_OF(taps); i++) {
        xor_into(doubled.bytes + 4 * taps[i], a.bytes + 28, 4);
    }
    return doubled;
}

static struct value luffa_sum(const uint8_t *state)
{
    return XOR(wide_part(state, 1), wide_part(state, 2), wide_part(state, 3));
}

static void luffa_star(uint8_t *state, const uint8_t *block)
{
    struct value t = luffa_double(luffa_sum(state));
    struct value injected = wide_part(block, 1);
    for (unsigned i = 1; i <= 3; i++) {
        ref_store(state + 32 * (i - 1), ref_permute(i, XOR(wide_part(state, i), t, injected)));
        injected = luffa_double(injected);
    }
}

static struct value luffa_star_finish(uint8_t *state)
{
    static const uint8_t zeros[32] = {0};
    luffa_star(state, zeros);
    return luffa_sum(state);
}

static const struct construction constructions[] = {
    {"DM-RIJNDAEL256", 32, 32, 14, DERIVED_IV, LENGTH_PADDING, dm_rijndael256, NULL},
    {"ABREAST-DM", 32, 16, 14, DERIVED_IV, LENGTH_PADDING, abreast_dm, NULL},
    {"HIROSE-DBL", 32, 16, 14, DERIVED_IV, LENGTH_PADDING, hirose_dbl, NULL},
    {"MDC2-AES128", 32, 16, 10, DERIVED_IV, LENGTH_PADDING, mdc2_aes128, NULL},
    {"MJH", 32, 16, 10, DERIVED_IV, LENGTH_PADDING, mjh, NULL},
    {"MJH-DOUBLE", 32, 32, 14, DERIVED_IV, LENGTH_PADDING, mjh_double, NULL},
    {"QPB-DBL", 32, 16, 14, DERIVED_IV, LENGTH_PADDING, qpb_dbl, NULL},
    {"PEYRIN-I", 32, 16, 10, DERIVED_IV, LENGTH_PADDING, peyrin_i, NULL},
    {"PEYRIN-II", 32, 32, 14, DERIVED_IV, LENGTH_PADDING, peyrin_ii, NULL},
    {"LP231", 32, 32, 14, DERIVED_IV, LENGTH_PADDING, lp231, NULL},
    {"SHRIMPTON-STAM", 32, 32, 14, DERIVED_IV, LENGTH_PADDING, shrimpton_stam, NULL},
    {"LP362", 32, 16, 10, DERIVED_IV, LENGTH_PADDING, lp362, NULL},
    {"KNUDSEN-PRENEEL", 64, 32, 14, DERIVED_IV, LENGTH_PADDING, knudsen_preneel,
     knudsen_preneel_finish},
    {"LANE-STAR", 32, 64, 14, DERIVED_IV, LENGTH_PADDING, lane_star, NULL},
    {"LUFFA-STAR", 96, 32, 14, DERIVED_IV, PADDING_0X80, luffa_star, luffa_star_finish},
    {"AVON", 48, 16, 3, ZERO_IV, PADDING_0X80, ref_avon_absorb, ref_avon_squeeze},
};

const struct construction *ref_construction_at(size_t index)
{
    return index < COUNT_OF(constructions) ? &constructions[index] : NULL;
}

const struct construction *ref_find_construction(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(constructions); i++) {
        if (strcmp(name, constructions[i].name) == 0) {
            return &constructions[i];
        }
    }
    return NULL;
}

size_t reference_compress(const char *name, uint8_t *state, const uint8_t *block)
{
    const struct construction *construction = ref_find_construction(name);
    if (construction == NULL) {
        return ref_sha2_compress(name, state, block);
    }
    construction->compress(state, block);
    return construction->state_size;
}

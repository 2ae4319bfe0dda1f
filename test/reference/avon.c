#include "avon.h"

#include <string.h>

#include "rijndael.h"

static unsigned get_word(const struct value *a, size_t i)
{
    return a->bytes[2 * i] | (unsigned)a->bytes[2 * i + 1] << 8;
}

/* Keeps the word modulo 2^16. */
static void set_word(struct value *a, size_t i, unsigned word)
{
    a->bytes[2 * i] = (uint8_t)word;
    a->bytes[2 * i + 1] = (uint8_t)(word >> 8);
}

static struct value add_words(struct value a, struct value b)
{
    struct value sum = {.size = 16};
    for (size_t i = 0; i < 8; i++) {
        set_word(&sum, i, get_word(&a, i) + get_word(&b, i));
    }
    return sum;
}

static struct value blend_words(unsigned mask, struct value where_set, struct value where_clear)
{
    struct value blend = {.size = 16};
    for (size_t i = 0; i < 8; i++) {
        set_word(&blend, i, get_word(mask >> i & 1 ? &where_set : &where_clear, i));
    }
    return blend;
}

static struct value aesenc(struct value x, struct value key)
{
    ref_aesenc(x.bytes, key.bytes);
    return x;
}

static struct value aeskeygenassist(struct value x, uint8_t rcon)
{
    ref_aeskeygenassist(x.bytes, rcon);
    return x;
}

static void subround(uint8_t *state, unsigned mask, uint8_t rcon, struct avon_trace *trace)
{
    struct value x0 = ref_load(state + X0, 16);
    struct value x1 = ref_load(state + X1, 16);
    struct value x2 = ref_load(state + X2, 16);
    struct value k0 = blend_words(mask, x0, x1);
    struct value k1 = aeskeygenassist(x1, rcon);
    struct value s = add_words(x0, x1);
    struct value t = XOR(s, x1);
    struct value y2 = add_words(ref_join(ref_load(s.bytes + 12, 4), ref_load(s.bytes, 12)), t);
    struct value halfway = aesenc(x2, k0);
    ref_store(state + X0, aesenc(t, y2));
    ref_store(state + X1, aesenc(halfway, k1));
    ref_store(state + X2, y2);

    trace->k0 = k0;
    trace->k1 = k1;
    ref_store(trace->sbox_inputs, t);
    ref_store(trace->sbox_inputs + 16, x2);
    ref_store(trace->sbox_inputs + 32, halfway);
    memcpy(trace->sbox_inputs + 48, x1.bytes + 4, 4);
    memcpy(trace->sbox_inputs + 52, x1.bytes + 12, 4);
}

void ref_avon_permute(uint8_t *state, struct avon_trace traces[AVON_SUBROUNDS])
{
    static const unsigned masks[AVON_SUBROUNDS] = {0xca, 0xac, 0xca};
    static const uint8_t rcons[AVON_SUBROUNDS] = {1, 3, 9};
    for (size_t i = 0; i < smaller(AVON_SUBROUNDS, ref_round_limit()); i++) {
        subround(state, masks[i], rcons[i], &traces[i]);
    }
}

size_t ref_avon_active_sboxes(const struct avon_trace a[AVON_SUBROUNDS],
                              const struct avon_trace b[AVON_SUBROUNDS])
{
    size_t count = 0;
    for (size_t i = 0; i < AVON_SUBROUNDS; i++) {
        count += count_differences(a[i].sbox_inputs, b[i].sbox_inputs, sizeof a[i].sbox_inputs);
    }
    return count;
}

static void permute(uint8_t *state)
{
    struct avon_trace unused[AVON_SUBROUNDS];
    ref_avon_permute(state, unused);
}

void ref_avon_absorb(uint8_t *state, const uint8_t *block)
{
    xor_into(state + X2, block, 16);
    permute(state);
}

struct value ref_avon_squeeze(uint8_t *state)
{
    struct value first_half = ref_load(state + X2, 16);
    permute(state);
    return ref_join(first_half, ref_load(state + X2, 16));
}

/* cipher.h in plain C: deals a layer's calls and streams into the slots of bitsliced passes. */
#ifndef AESHASH_KERNEL_CIPHER_SLICED_CIPHER_H
#define AESHASH_KERNEL_CIPHER_SLICED_CIPHER_H

#include "kernel/cipher/layer.h"
#include "kernel/cipher/sliced.h"

INLINE void put_slot(uint32_t columns[], int slot, vec value)
{
    memcpy(columns + 4 * slot, value.word, sizeof value.word);
}

INLINE vec get_slot(const uint32_t columns[], int slot)
{
    const uint32_t *word = columns + 4 * slot;
    return vec_words(word[0], word[1], word[2], word[3]);
}

INLINE void encrypt_layer(int halves, wide out[], const struct keys *keys, int count,
                          const struct wide_call calls[])
{
    struct sliced_layer layer = {.halves = halves,
                                 .key_size = keys->size,
                                 .slots = halves * count * STREAMS,
                                 .fixed = keys->fixed};

    UNROLLED (slot, halves * count * STREAMS) {
        const struct wide_call *call = &calls[slot / halves / STREAMS];
        const int s = slot / halves % STREAMS;

        put_slot(layer.text, slot,
                 (slot % halves ? call->input.right : call->input.left).stream[s]);
        if (keys->fixed) {
            layer.permutation[slot] = call->key;
        } else {
            put_slot(layer.key[0], slot, key_block(keys, call->key, 0).stream[s]);
            put_slot(layer.key[1], slot, key_block(keys, call->key, 1).stream[s]);
        }
    }
    sliced_encrypt(&layer);
    UNROLLED (c, count) {
        EACH_STREAM (s) {
            const int slot = halves * (c * STREAMS + s);
            out[c].left.stream[s] = get_slot(layer.text, slot);
            out[c].right.stream[s] = get_slot(layer.text, slot + halves - 1);
        }
        out[c] = wide_xor2(out[c], calls[c].addend);
    }
}

/* What AESKEYGENASSIST makes of the S-box's output, before the round constant. */
INLINE vec assist_words(vec substituted)
{
    const uint32_t w1 = substituted.word[1];
    const uint32_t w3 = substituted.word[3];
    return vec_words(w1, w1 >> 8 | w1 << 24, w3, w3 >> 8 | w3 << 24);
}

INLINE void aes_rounds(block out[], int count, const struct round_call calls[])
{
    UNROLLED (pass, (count * STREAMS + SLOTS - 1) / SLOTS) {
        const int first = pass * SLOTS;
        const int end = first + SLOTS < count * STREAMS ? first + SLOTS : count * STREAMS;
        uint32_t text[COLUMNS] = {0};
        unsigned assists = 0;

        UNROLLED_FROM (i, first, end) {
            put_slot(text, i - first, calls[i / STREAMS].state.stream[i % STREAMS]);
            assists |= (unsigned)(calls[i / STREAMS].kind == AESKEYGENASSIST) << (i - first);
        }
        sliced_round(text, assists);
        UNROLLED_FROM (i, first, end) {
            const vec result = get_slot(text, i - first);
            out[i / STREAMS].stream[i % STREAMS] =
                vec_xor(assists >> (i - first) & 1 ? assist_words(result) : result,
                        calls[i / STREAMS].key.stream[i % STREAMS]);
        }
    }
}

#endif

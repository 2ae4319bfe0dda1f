/* How a construction describes a layer: cipher calls of which none needs another's result. */
#ifndef AESHASH_KERNEL_CIPHER_LAYER_H
#define AESHASH_KERNEL_CIPHER_LAYER_H

#include <stdbool.h>

#include "kernel/cipher/block.h"
#include "kernel/cipher/rounds.h"

/* Keys that vary share one schedule, which has four columns: one for each key and stream. */
enum { MAX_KEYS = 4, MAX_CALLS = 5 };

/* No array lives in here: clang would then no longer see the other members as constants. */
struct keys {
    enum key_size size;
    int count;
    const block *key128;
    const wide *key256;
    bool fixed;                   /* The keys are those of P1 to P8. */
    const expanded_key *expanded; /* if not NULL, the schedules are here already */
};

/* A count and an array, from a list. The array lasts until the end of the enclosing block. */
#define LIST(type, ...)                                                                            \
    COUNT_OF(((const type[]){__VA_ARGS__})), (const type[])                                        \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define CALLS(...) LIST(struct call, __VA_ARGS__)
#define WIDE_CALLS(...) LIST(struct wide_call, __VA_ARGS__)
#define ROUND_CALLS(...) LIST(struct round_call, __VA_ARGS__)
#define KEYS128(...) keys128(LIST(block, __VA_ARGS__))
#define KEYS256(...) keys256(LIST(wide, __VA_ARGS__))

INLINE struct keys keys128(int count, const block key[])
{
    return (struct keys){.size = KEY_128, .count = count, .key128 = key};
}

INLINE struct keys keys256(int count, const wide key[])
{
    return (struct keys){.size = KEY_256, .count = count, .key256 = key};
}

/* Part n of key number `key`. */
INLINE block key_block(const struct keys *keys, int key, int n)
{
    if (keys->size == KEY_128) {
        return keys->key128[key];
    }
    return n == 0 ? keys->key256[key].left : keys->key256[key].right;
}

/* E(key number `key`, input) ^ addend. The addend is free: it joins the last round key. */
struct call {
    int key;
    block input, addend;
};

struct wide_call {
    int key;
    wide input, addend;
};

/* E(K, x) ^ x */
INLINE struct call f(int key, block x)
{
    return (struct call){key, x, x};
}

/* One AES round under a key of its own, as the x86 instructions define it. */
struct round_call {
    enum {
        AESENC,
        AESENC_LATE_KEY, /* the same; a hint that the state is known well before the key */
        AESKEYGENASSIST, /* the key is the round constant, in the second and fourth words */
    } kind;
    block state, key;
};

INLINE struct round_call keygen_assist(block x, uint32_t rcon)
{
    const vec key = vec_words(0, rcon, 0, rcon);
    return (struct round_call){AESKEYGENASSIST, x, block_of(key)};
}

#endif

/*
 * For native_cipher.h: a layer of AES in one chain, with key i in block i of a vector. To the
 * schedule that vector is a lone key, so the keys need no transposing before the first round, and a
 * step takes the same few operations for all of them. Each call goes in its key's block, too.
 */
#ifndef AESHASH_KERNEL_CIPHER_PACKED_KEYS_H
#define AESHASH_KERNEL_CIPHER_PACKED_KEYS_H

_Static_assert((int)VECTOR_BLOCKS == MAX_KEYS && STREAMS == 1, "each key needs a block");

/* A call's turn is how many calls before it have the same key. Each turn takes a vector. */
INLINE int turn_of(const struct wide_call calls[], int call)
{
    int turn = 0;

    UNROLLED (i, MAX_CALLS) {
        turn += i < call && calls[i].key == calls[call].key;
    }
    return turn;
}

INLINE wide packed(const vec left[], const vec right[], int count)
{
    return join(block_of(vec_pack(left, count)), block_of(vec_pack(right, count)));
}

INLINE void encrypt_packed(wide out[], const struct keys *keys, int count,
                           const struct wide_call calls[])
{
    const vec unused[MAX_KEYS] = {0};
    vec parts[2][MAX_KEYS];
    vec inputs[MAX_CALLS][MAX_KEYS] = {0};
    vec addends[MAX_CALLS][MAX_KEYS] = {0};
    struct wide_call turns[MAX_CALLS];
    wide results[MAX_CALLS];

    UNROLLED (i, keys->count) {
        parts[0][i] = key_block(keys, i, 0).stream[0];
        parts[1][i] = key_block(keys, i, 1).stream[0];
    }
    UNROLLED (c, count) {
        inputs[turn_of(calls, c)][calls[c].key] = calls[c].input.left.stream[0];
        addends[turn_of(calls, c)][calls[c].key] = calls[c].addend.left.stream[0];
    }

    /* Every key has a call, which bounds the turns. The compiler drops any that no call takes. */
    const int most_turns = count - keys->count + 1;
    UNROLLED (turn, most_turns) {
        turns[turn] = (struct wide_call){0, packed(inputs[turn], unused, keys->count),
                                         packed(addends[turn], unused, keys->count)};
    }

    const wide key = packed(parts[0], parts[1], keys->count);
    const struct keys lone = {.size = keys->size, .count = 1, .key128 = &key.left, .key256 = &key};
    encrypt_by_halves(1, results, &lone, most_turns, turns);
    UNROLLED (c, count) {
        const vec all = results[turn_of(calls, c)].left.stream[0];
        out[c] = join(block_of(vec_unpack(all, calls[c].key)), zero_block());
    }
}

#endif

/* SHA-2's padding for many short messages, where copying them costs as much as a few rounds. */
#ifndef AESHASH_KERNEL_SHA2_PAD_H
#define AESHASH_KERNEL_SHA2_PAD_H

#include "bytes.h"
#include "kernel/kernel.h"

#ifdef VECTOR_BYTES
#include "isa/vector.h"
#else
#define vec_leave() ((void)0)
#endif

/* With a partial load, no branch depends on the ending's size, so mixed sizes mispredict none. */
INLINE void copy_then_zeros(uint8_t *out, size_t size, struct ending ending)
{
#ifdef HAS_PARTIAL_LOAD
    for (size_t at = 0; at < size; at += VECTOR_BYTES) {
        vec_store(out + at, vec_load_part(ending.bytes, at, ending.size));
    }
#else
    for (size_t at = 0; at < size; at += PAD_OVERRUN) {
        memset(out + at, 0, PAD_OVERRUN);
        force_to_memory(out); /* Otherwise the compiler makes one slower call of the loop. */
    }
    memcpy(out, ending.bytes, ending.size);
#endif
}

/* A pad_fn. */
static void pad_endings(uint8_t *out, size_t stride, size_t size, const struct ending endings[],
                        size_t count)
{
    for (size_t i = 0; i < count; i++, out += stride) {
        const struct ending ending = endings[i];

        copy_then_zeros(out, size, ending);
        out[ending.size] = PADDING_MARK;
        store_be64(out + size - sizeof ending.length, 8 * ending.length);
    }
    vec_leave();
}

#endif

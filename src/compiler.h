/* What the kernels ask of gcc and clang beyond C11. */
#ifndef AESHASH_COMPILER_H
#define AESHASH_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define NOINLINE __attribute__((noinline))

/*
 * Kernels keep arrays in registers, which works only once every call is inlined and every index
 * is a constant. Instrumented builds skip both: they would take minutes to compile.
 */
#if defined(AESHASH_COMPACT) || !defined(__OPTIMIZE__)
#define INLINE static inline
#define UNROLL
#elif defined(__clang__)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 128")
#endif

#ifdef __clang__
#define NOT_UNROLLED _Pragma("clang loop unroll(disable)")
#else
#define NOT_UNROLLED _Pragma("GCC unroll 1")
#endif

/* Loops whose bounds are constants after inlining. */
#define UNROLLED_FROM(i, first, end) UNROLL for (int i = (first), i##_end = (end); i < i##_end; i++)
#define UNROLLED(i, end) UNROLLED_FROM (i, 0, end)

/* Makes the compiler store an object here, and load it anew after, rather than track its values. */
INLINE void force_to_memory(const void *object)
{
    __asm__("" : : "r"(object) : "memory");
}

/* The same address, but the compiler no longer knows what is there, and has to load it. */
INLINE const void *opaque_address(const void *address)
{
    __asm__("" : "+r"(address));
    return address;
}

/* gcc moves no instruction across this point. */
INLINE void keep_order(void)
{
    __asm__ volatile("");
}

/* Gives all ones for a bit of 1. It is opaque, or compilers might turn its use into a branch. */
INLINE uint32_t spread_bit(uint32_t bit)
{
    uint32_t mask = 0 - bit;
    __asm__("" : "+r"(mask));
    return mask;
}

enum { CACHE_LINE = 64, PREFETCH_DISTANCE = 4096 };

/*
 * Requires: the bytes are inside the input. A prefetch never faults, but one of an unmapped page
 * walks the page tables every time, which in a virtual machine costs hundreds of cycles.
 */
INLINE void prefetch(const uint8_t *input, int size)
{
    UNROLLED (line, size / CACHE_LINE) {
        __builtin_prefetch(input + line * CACHE_LINE);
    }
}

/*
 * Prefetches from `ahead` bytes after `input` to the second-level cache, for input that would not
 * last in the first. That may lie a few lines past the end, where C allows no pointer arithmetic.
 */
INLINE void prefetch_far(const uint8_t *input, size_t ahead, int size)
{
    UNROLLED (line, size / CACHE_LINE) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is accessed through it. */
        __builtin_prefetch((const void *)((uintptr_t)input + ahead + line * CACHE_LINE), 0, 2);
    }
}

#endif

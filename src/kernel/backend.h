/*
 * What every kernel's source ends with. The build compiles each several times, with different
 * flags, and names the result by BACKEND_SYMBOL and BACKEND_NAME.
 */
#ifndef AESHASH_KERNEL_BACKEND_H
#define AESHASH_KERNEL_BACKEND_H

#include "kernel/kernel.h"

/* The gate comes from what the compiler was allowed to use, so it cannot drift from the flags. */
enum {
    BACKEND_NEEDS = 0
#ifndef PORTABLE
#ifdef __SSSE3__
                    | CPU_SSSE3
#endif
#ifdef __SSE4_1__
                    | CPU_SSE41
#endif
#ifdef __AVX__
                    | CPU_AVX
#endif
#ifdef __AVX2__
                    | CPU_AVX2
#endif
#if defined(__BMI__) || defined(__BMI2__)
                    | CPU_BMI2
#endif
#ifdef __AVX512F__
                    | CPU_AVX512
#endif
#ifdef __AVX512VBMI__
                    | CPU_VBMI
#endif
#ifdef __AES__
                    | CPU_AES
#endif
#ifdef __VAES__
                    | CPU_VAES
#endif
#ifdef __PCLMUL__
                    | CPU_CLMUL
#endif
#ifdef __GFNI__
                    | CPU_GFNI
#endif
#ifdef __SHA__
                    | CPU_SHA256
#endif
#ifdef __ARM_NEON
                    | CPU_NEON
#endif
/* Arm's compilers have one switch for several features, so there the build says which are used. */
#ifdef BACKEND_USES
                    | BACKEND_USES
#endif
#endif
};

/* Takes the initialisers below. */
#define EXPORT_KERNELS(...)                                                                        \
    extern const struct kernel BACKEND_SYMBOL[];                                                   \
    const struct kernel BACKEND_SYMBOL[] = {__VA_ARGS__, {0}}

/*
 * A source defines STREAM_STACK, LANES_STACK, MANY_STACK or PBKDF2_STACK for its shapes: its
 * arrays, and room for what gcc and clang spill. A call under a key wipes that deep.
 */
#define KERNEL(id, SHAPE, ...)                                                                     \
    {                                                                                              \
        .backend = BACKEND_NAME, .needs = BACKEND_NEEDS, .primitive = (id),                        \
        .shape = SHAPE_##SHAPE, .stack = SHAPE##_STACK + TARGET_SPILLS, __VA_ARGS__                \
    }
#define STREAM_KERNEL(id, function) KERNEL(id, STREAM, .width = 1, .stream = (function))
#define EXPANDING_KERNEL(id, function, on_expanded)                                                \
    KERNEL(id, STREAM, .width = 1, .stream = (function), .expanded = (on_expanded))
#define LANES_KERNEL(id, streams, function)                                                        \
    KERNEL(id, LANES, .width = (streams), .lanes = (function))
#define MANY_KERNEL(id, streams, function, to_pad)                                                 \
    KERNEL(id, MANY, .width = (streams), .many = (function), .pad = (to_pad))
#define PBKDF2_KERNEL(id, chains, function)                                                        \
    KERNEL(id, PBKDF2, .width = (chains), .pbkdf2 = (function))

#endif

/* The instructions that a kernel may need, and a CPU may have. */
#ifndef AESHASH_KERNEL_INSTRUCTIONS_H
#define AESHASH_KERNEL_INSTRUCTIONS_H

#include <stdint.h>

typedef uint32_t cpu_features;

enum {
    CPU_AES = 1 << 0,
    CPU_CLMUL = 1 << 1,
    CPU_SHA256 = 1 << 2,

    CPU_SSSE3 = 1 << 3,
    CPU_SSE41 = 1 << 4,
    CPU_AVX = 1 << 5,
    CPU_AVX2 = 1 << 6,
    CPU_BMI2 = 1 << 7,   /* with BMI1 */
    CPU_AVX512 = 1 << 8, /* F, VL and BW */
    CPU_VBMI = 1 << 9,
    CPU_VAES = 1 << 10,
    CPU_GFNI = 1 << 11,

    CPU_NEON = 1 << 12,
    CPU_SHA512 = 1 << 13,

    CPU_ALL_INSTRUCTIONS = (1 << 14) - 1,
};

#endif

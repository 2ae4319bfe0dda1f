/* What the CPU and the operating system can run. */
#ifndef AESHASH_SELECT_CPU_H
#define AESHASH_SELECT_CPU_H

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

    /* These only decide which of two runnable kernels is the faster. */
    CPU_INTEL = 1 << 14,
    CPU_AMD = 1 << 15,
    CPU_ZEN4 = 1 << 16, /* a SHA-256 round pair each cycle, but 512-bit vectors at half rate */
};

cpu_features cpu_detect(void);

/* `features` less `disabled`, and less whatever depends on a feature that is then missing. */
cpu_features cpu_without(cpu_features features, cpu_features disabled);

#endif

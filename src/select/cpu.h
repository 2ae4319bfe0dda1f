/* What the CPU and the operating system can run. */
#ifndef AESHASH_SELECT_CPU_H
#define AESHASH_SELECT_CPU_H

#include "kernel/instructions.h"

/* Families of cores that differ in which of two runnable kernels is the faster. */
enum cpu_design {
    DESIGN_UNKNOWN,
    DESIGN_INTEL_WITHOUT_AVX512,
    DESIGN_SKYLAKE_SP, /* also Cascade Lake and Cooper Lake */
    DESIGN_ICE_LAKE,   /* and later Intel cores with AVX-512 */
    DESIGN_ZEN1,
    DESIGN_ZEN2,
    DESIGN_ZEN3,
    DESIGN_ZEN4,
    DESIGN_ZEN5,
    DESIGN_ZEN5_LAPTOP, /* any Zen 5 or 6 that runs 512 bits at half rate */
    DESIGN_ZEN6,
    DESIGN_COUNT
};

struct cpu {
    cpu_features features;
    enum cpu_design design;
};

struct cpu cpu_detect(void);

/* From CPUID's vendor string, and from the signature that its leaf 1 gives in EAX. */
enum cpu_design cpu_x86_design(const char vendor[12], uint32_t signature, cpu_features features);

/* Refines Zen 5 or 6 by the width of data path that CPUID's leaf 0x8000001A gives in EAX. */
enum cpu_design cpu_design_by_width(enum cpu_design design, uint32_t identifiers);

/* `features` less `disabled`, and less whatever depends on a feature that is then missing. */
cpu_features cpu_without(cpu_features features, cpu_features disabled);

#endif

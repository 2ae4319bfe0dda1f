#include "select/cpu.h"

#include <stdbool.h>

#include "compiler.h"

#if defined(__x86_64__) || defined(__aarch64__)
static cpu_features if_all_set(uint64_t reported, uint64_t bits, cpu_features feature)
{
    return (reported & bits) == bits ? feature : 0;
}
#endif

#if defined(__x86_64__)
#include <cpuid.h>

struct leaf {
    unsigned eax, ebx, ecx, edx;
};

/* All zero if the CPU lacks the leaf. */
static struct leaf cpuid(unsigned number, unsigned last_number)
{
    struct leaf leaf = {0};
    if (number <= last_number) {
        __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    }
    return leaf;
}

/* XCR0: the registers that the operating system saves (Intel SDM, volume 1, section 13.3). */
static unsigned saved_registers(struct leaf basic)
{
    unsigned low = 0;
    unsigned high = 0;
    if (basic.ecx & bit_OSXSAVE) {
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    }
    return low;
}

static cpu_features design(struct leaf vendor, struct leaf basic, struct leaf extended)
{
    if (vendor.ebx == signature_INTEL_ebx) {
        return CPU_INTEL;
    }
    if (vendor.ebx != signature_AMD_ebx) {
        return 0;
    }
    /* Family 0x19 is Zen 3 and Zen 4. GFNI came with Zen 4. */
    const unsigned family = (basic.eax >> 8 & 0xf) + (basic.eax >> 20 & 0xff);
    const bool zen4 = family == 0x19 && (extended.ecx & bit_GFNI);
    return CPU_AMD | (zen4 ? CPU_ZEN4 : 0);
}

static cpu_features reported_features(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    const struct leaf vendor = cpuid(0, 0);
    const struct leaf basic = cpuid(1, vendor.eax);
    const struct leaf extended = cpuid(7, vendor.eax);
    const unsigned saved = saved_registers(basic);
    const unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512BW;

    return design(vendor, basic, extended) | if_all_set(basic.ecx, bit_SSSE3, CPU_SSSE3) |
           if_all_set(basic.ecx, bit_SSE4_1, CPU_SSE41) | if_all_set(basic.ecx, bit_AES, CPU_AES) |
           if_all_set(basic.ecx, bit_PCLMUL, CPU_CLMUL) |
           if_all_set(basic.ecx, bit_AVX, if_all_set(saved, SAVES_YMM, CPU_AVX)) |
           if_all_set(extended.ebx, bit_AVX2, CPU_AVX2) |
           if_all_set(extended.ebx, bit_BMI | bit_BMI2, CPU_BMI2) |
           if_all_set(extended.ebx, bit_SHA, CPU_SHA256) |
           if_all_set(extended.ebx, avx512, if_all_set(saved, SAVES_ZMM, CPU_AVX512)) |
           if_all_set(extended.ecx, bit_AVX512VBMI, CPU_VBMI) |
           if_all_set(extended.ecx, bit_VAES, CPU_VAES) |
           if_all_set(extended.ecx, bit_GFNI, CPU_GFNI);
}

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

static cpu_features reported_features(void)
{
    const unsigned long hwcap = getauxval(AT_HWCAP);

    /* Compilers enable the SHA-512 and SHA-3 instructions with one switch. */
    return if_all_set(hwcap, HWCAP_ASIMD, CPU_NEON) | if_all_set(hwcap, HWCAP_AES, CPU_AES) |
           if_all_set(hwcap, HWCAP_PMULL, CPU_CLMUL) | if_all_set(hwcap, HWCAP_SHA2, CPU_SHA256) |
           if_all_set(hwcap, HWCAP_SHA512 | HWCAP_SHA3, CPU_SHA512);
}

#else
static cpu_features reported_features(void)
{
    return 0;
}
#endif

cpu_features cpu_detect(void)
{
    return cpu_without(reported_features(), 0);
}

cpu_features cpu_without(cpu_features features, cpu_features disabled)
{
    /* In order, so that one pass settles them. */
    static const struct {
        cpu_features any_of, needed_by;
    } dependencies[] = {
        {CPU_SSSE3 | CPU_NEON, CPU_ALL_INSTRUCTIONS},
        {CPU_AVX, CPU_AVX2},
        {CPU_AVX2, CPU_AVX512 | CPU_VAES},
        {CPU_AVX512, CPU_VBMI},
        {CPU_AES, CPU_VAES},
    };

    features &= ~disabled;
    for (int i = 0; i < COUNT_OF(dependencies); i++) {
        if (!(features & dependencies[i].any_of)) {
            features &= ~dependencies[i].needed_by;
        }
    }
    return features;
}

#include "select/cpu.h"

#include <stdbool.h>
#include <string.h>

#include "compiler.h"

__attribute__((unused)) static cpu_features if_all_set(uint64_t reported, uint64_t bits,
                                                       cpu_features feature)
{
    return (reported & bits) == bits ? feature : 0;
}

#if defined(__x86_64__)
#include <cpuid.h>

struct leaf {
    unsigned eax, ebx, ecx, edx;
};

/*
 * Returns zeros unless the leaf exists: a CPU may answer a number past its last with another leaf.
 */
static struct leaf cpuid(unsigned number, unsigned part, bool exists)
{
    struct leaf leaf = {0};
    if (exists) {
        __cpuid_count(number, part, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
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

static struct cpu reported_cpu(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    enum { SHA512_EXTENSION = 1 << 0 };
    const struct leaf vendor = cpuid(0, 0, true);
    const struct leaf basic = cpuid(1, 0, vendor.eax >= 1);
    const struct leaf extended = cpuid(7, 0, vendor.eax >= 7);

    /* No kernel uses the SHA-512 extension, but OpenSSL may. Only CPUs with GFNI have it. */
    const struct leaf more = cpuid(7, 1, extended.eax >= 1 && (extended.ecx & bit_GFNI));
    const unsigned saved = saved_registers(basic);
    const unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512BW;

    const cpu_features features =
        if_all_set(basic.ecx, bit_SSSE3, CPU_SSSE3) | if_all_set(basic.ecx, bit_SSE4_1, CPU_SSE41) |
        if_all_set(basic.ecx, bit_AES, CPU_AES) | if_all_set(basic.ecx, bit_PCLMUL, CPU_CLMUL) |
        if_all_set(basic.ecx, bit_AVX, if_all_set(saved, SAVES_YMM, CPU_AVX)) |
        if_all_set(extended.ebx, bit_AVX2, CPU_AVX2) |
        if_all_set(extended.ebx, bit_BMI | bit_BMI2, CPU_BMI2) |
        if_all_set(extended.ebx, bit_SHA, CPU_SHA256) |
        if_all_set(more.eax, SHA512_EXTENSION, CPU_SHA512) |
        if_all_set(extended.ebx, avx512, if_all_set(saved, SAVES_ZMM, CPU_AVX512)) |
        if_all_set(extended.ecx, bit_AVX512VBMI, CPU_VBMI) |
        if_all_set(extended.ecx, bit_VAES, CPU_VAES) | if_all_set(extended.ecx, bit_GFNI, CPU_GFNI);
    const unsigned name[] = {vendor.ebx, vendor.edx, vendor.ecx};
    const enum cpu_design design = cpu_x86_design((const char *)name, basic.eax, features);

    if (design == DESIGN_ZEN5 || design == DESIGN_ZEN6) {
        return (struct cpu){features, cpu_design_by_width(design, cpuid(0x8000001a, 0, true).eax)};
    }
    return (struct cpu){features, design};
}

#elif defined(__aarch64__) && (defined(__linux__) || defined(__FreeBSD__))
#include <sys/auxv.h>

static unsigned long hardware_capabilities(void)
{
#ifdef __linux__
    return getauxval(AT_HWCAP);
#else
    unsigned long hwcap;

    return elf_aux_info(AT_HWCAP, &hwcap, sizeof hwcap) == 0 ? hwcap : 0;
#endif
}

static struct cpu reported_cpu(void)
{
    const unsigned long hwcap = hardware_capabilities();

    /* Compilers enable the SHA-512 and SHA-3 instructions with one switch. */
    const cpu_features features =
        if_all_set(hwcap, HWCAP_ASIMD, CPU_NEON) | if_all_set(hwcap, HWCAP_AES, CPU_AES) |
        if_all_set(hwcap, HWCAP_PMULL, CPU_CLMUL) | if_all_set(hwcap, HWCAP_SHA2, CPU_SHA256) |
        if_all_set(hwcap, HWCAP_SHA512 | HWCAP_SHA3, CPU_SHA512);
    return (struct cpu){features, DESIGN_UNKNOWN};
}

#elif defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>

static bool system_reports(const char *name)
{
    int value = 0;
    size_t size = sizeof value;

    return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value != 0;
}

/* Every 64-bit Apple CPU has AES, PMULL and SHA-256, though macOS 11 has no names for them. */
static struct cpu reported_cpu(void)
{
    cpu_features features = CPU_NEON | CPU_AES | CPU_CLMUL | CPU_SHA256;

    if (system_reports("hw.optional.armv8_2_sha512") &&
        system_reports("hw.optional.armv8_2_sha3")) {
        features |= CPU_SHA512;
    }
    return (struct cpu){features, DESIGN_UNKNOWN};
}

#else
static struct cpu reported_cpu(void)
{
    return (struct cpu){0, DESIGN_UNKNOWN};
}
#endif

struct cpu cpu_detect(void)
{
    const struct cpu reported = reported_cpu();

    return (struct cpu){cpu_without(reported.features, 0), reported.design};
}

static enum cpu_design intel_design(unsigned family, unsigned model, cpu_features features)
{
    if (!(features & CPU_AVX512)) {
        return DESIGN_INTEL_WITHOUT_AVX512;
    }
    if (family == 6 && model == 0x55) {
        return DESIGN_SKYLAKE_SP;
    }
    return features & CPU_VAES ? DESIGN_ICE_LAKE : DESIGN_UNKNOWN;
}

/* The models of family 0x1a that Linux's arch/x86/kernel/cpu/amd.c gives to Zen 6. */
static bool is_zen6(unsigned model)
{
    return (model >= 0x50 && model <= 0x5f) || (model >= 0x80 && model <= 0xaf) ||
           (model >= 0xc0 && model <= 0xcf) || (model >= 0xd8 && model <= 0xef);
}

static enum cpu_design amd_design(unsigned family, unsigned model)
{
    switch (family) {
    case 0x17:
        return model < 0x30 ? DESIGN_ZEN1 : DESIGN_ZEN2;
    case 0x19:
        return model < 0x10 || (model >= 0x20 && model < 0x60) ? DESIGN_ZEN3 : DESIGN_ZEN4;
    case 0x1a:
        return is_zen6(model) ? DESIGN_ZEN6 : DESIGN_ZEN5;
    default:
        return DESIGN_UNKNOWN;
    }
}

enum cpu_design cpu_x86_design(const char vendor[12], uint32_t signature, cpu_features features)
{
    const unsigned family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    const unsigned model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);

    if (memcmp(vendor, "GenuineIntel", 12) == 0) {
        return intel_design(family, model, features);
    }
    return memcmp(vendor, "AuthenticAMD", 12) == 0 ? amd_design(family, model) : DESIGN_UNKNOWN;
}

/*
 * A hypervisor may hide the bit for 512 bits, which is newer than the leaf. So a core counts as
 * narrow only if it says that it is.
 */
enum cpu_design cpu_design_by_width(enum cpu_design design, uint32_t identifiers)
{
    enum { FP256 = 1 << 2, FP512 = 1 << 3 };

    return (identifiers & (FP256 | FP512)) == FP256 ? DESIGN_ZEN5_LAPTOP : design;
}

cpu_features cpu_without(cpu_features features, cpu_features disabled)
{
    /* A feature comes after those that it depends on, so that one pass settles them all. */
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

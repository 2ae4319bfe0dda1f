/*
 * Each rule's comment says what it rests on: M for a measurement of these kernels on the design
 * named, E for an estimate from trial kernels, latency and port tables, or llvm-mca.
 * `scripts/bench --all-backends` tests the rules against the CPU at hand.
 */
#include "select/policy.h"

#define ANY UINT32_MAX

enum {
    SHA256 = 1 << PRIMITIVE_SHA256,
    SHA512 = 1 << PRIMITIVE_SHA512,
    SHA2 = SHA256 | SHA512,
    AES = ((1 << PRIMITIVE_COUNT) - 1) & ~SHA2,
    QPB = 1 << PRIMITIVE_QPB_DBL,
};

enum {
    SKYLAKE_SP = 1 << DESIGN_SKYLAKE_SP,
    ICE_LAKE = 1 << DESIGN_ICE_LAKE,
    INTEL = 1 << DESIGN_INTEL_WITHOUT_AVX512 | SKYLAKE_SP | ICE_LAKE,
    ZEN1 = 1 << DESIGN_ZEN1,
    ZEN2 = 1 << DESIGN_ZEN2,
    ZEN4 = 1 << DESIGN_ZEN4,
    ZEN5 = 1 << DESIGN_ZEN5,
};

/* On Skylake-SP, 512 bits slow the host's own code for a millisecond. Only a long call repays that.
 */
enum { LONG_CALL = 64 << 10 };

/* clang-format off */
static const struct rule one_stream[] = {
/*   primitives  designs            back end                  bytes */
    {AES,        ZEN4 | ZEN5,       "vaes-vbmi",              0, 0, 0}, /* M Zen 4: one vpermt2b shifts Rijndael's rows */
    {AES,        ANY,               "vaes-avx512",            0, 0, 0}, /* E: 32 registers and three-way XOR */
    {QPB,        ANY,               "aesni-avx512",           0, 0, 0}, /* E: likewise */
    {AES,        ANY,               "aesni-avx",              0, 0, 0},
    {AES,        ANY,               "aesni",                  0, 0, 0},
    {AES,        ANY,               "arm-aes",                0, 0, 0},

    {SHA256,     ANY,               "shani",                  0, 0, 0}, /* M Zen 1, Zen 4 */
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},
    {SHA2,       ZEN4 | ICE_LAKE,   "sms-avx512",             0, 0, 0},
    {SHA2,       ZEN5,              "sms-avx512-short-chain", 0, 0, 0},
    {SHA256,     ZEN1 | ZEN2,       "sms-avx-bmi2",           0, 0, 0},
    {SHA2,       ANY,               "sms-avx2",               0, 0, 0},
    {SHA2,       ANY,               "sms-avx-bmi2",           0, 0, 0},
    {SHA2,       ANY,               "sms-avx",                0, 0, 0},
    {SHA2,       ANY,               "sms-ssse3",              0, 0, 0},
    {SHA2,       ANY,               "sms-neon",               0, 0, 0},
    {ANY,        ANY,               "portable",               0, 0, 0},
    {0},
};

static const struct rule interleaved_lanes[] = {
    {AES,        ZEN4 | ZEN5,       "vaes-vbmi",              0, 0, 0},
    {AES,        ANY,               "vaes-avx512",            0, 0, 0},
    {AES,        ANY,               "vaes-avx2",              0, 0, 0},
    {AES,        ANY,               "aesni-avx",              0, 0, 0},
    {AES,        ANY,               "aesni",                  0, 0, 0},
    {AES,        ANY,               "arm-aes",                0, 0, 0},

    {SHA256,     ZEN4,              "shani-avx512-256",       0, 0, 0},
    {SHA2,       SKYLAKE_SP,        "avx512",                 LONG_CALL, 0, 0},
    {SHA2,       SKYLAKE_SP,        "avx512-256",             0, 0, 0},
    {SHA2,       ZEN4 | ICE_LAKE,   "avx512",                 0, 0, 0},
    {SHA2,       ZEN4 | ICE_LAKE,   "avx512-256",             0, 0, 0},
    {SHA2,       ~SKYLAKE_SP,       "avx512-short-chain",     0, 0, 0},
    {SHA2,       ANY,               "avx512-256-short-chain", 0, 0, 0},
    {SHA256,     INTEL,             "shani-avx512-128",       0, 0, 0},
    {SHA256,     INTEL,             "shani-avx2",             0, 0, 0},
    {SHA256,     ANY,               "shani",                  0, 0, 0},
    {SHA256,     ANY,               "avx512-128",             0, 0, 0},
    {SHA2,       ANY,               "avx2",                   0, 0, 0},
    {SHA2,       ANY,               "avx",                    0, 0, 0},
    {SHA2,       ANY,               "ssse3",                  0, 0, 0},
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},
    {SHA256,     ANY,               "neon",                   0, 0, 0},
    {ANY,        ANY,               "portable",               0, 0, 0},
    {0},
};

static const struct rule many_addresses[] = {
    {SHA256,     SKYLAKE_SP,        "avx512",                 LONG_CALL, 10, 0},
    {SHA512,     SKYLAKE_SP,        "avx512",                 LONG_CALL, 6, 0},
    {SHA2,       SKYLAKE_SP,        "avx512-256",             0, 2, 0},
    {SHA2,       ZEN5,              "avx512-short-chain",     0, 10, 0},
    {SHA256,     ANY,               "shani",                  0, 2, 0},
    {SHA256,     ANY,               "avx2",                   0, 3, CPU_SHA256},
    {SHA512,     ~ZEN1,             "avx2",                   0, 3, 0},
    {SHA2,       ANY,               "ssse3",                  0, 3, CPU_SHA256},
    {SHA256,     ANY,               "arm-sha2",               0, 2, 0},
    {SHA512,     ANY,               "arm-sha512",             0, 2, 0},
    {SHA256,     ANY,               "neon",                   0, 3, CPU_SHA256},
    {SHA2,       ANY,               "portable",               0, 1, CPU_ALL_INSTRUCTIONS},
    {0},
};
/* clang-format on */

const struct rule *const policy[SHAPE_COUNT] = {
    [SHAPE_STREAM] = one_stream,
    [SHAPE_LANES] = interleaved_lanes,
    [SHAPE_MANY] = many_addresses,
};

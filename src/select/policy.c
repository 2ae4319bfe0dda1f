/*
 * Each rule's comment says what it rests on: M for a measurement of these kernels on the design
 * named, E for an estimate from trial kernels, latency and port tables, or llvm-mca. SPR is
 * Sapphire Rapids, which shares Ice Lake's rules, so a rule must not cost either of them.
 * The columns are those of struct rule: primitives, designs, back end, the least bytes and messages
 * in a call, and features that rule it out. A figure for older instructions was taken with the
 * newer ones disabled. `scripts/bench --all-backends` tests the rules against the CPU at hand.
 */
#include "select/policy.h"

#define ANY UINT32_MAX

enum {
    SHA256 = 1 << PRIMITIVE_SHA256,
    SHA512 = 1 << PRIMITIVE_SHA512,
    SHA2 = SHA256 | SHA512,
    AES = ((1 << PRIMITIVE_COUNT) - 1) & ~SHA2,
    AVON = 1 << PRIMITIVE_AVON,
    /* AES-NI reaches only 16 registers. Given 32, gcc adds copies that slow these. */
    BEST_IN_16 = AVON | 1 << PRIMITIVE_HIROSE_DBL | 1 << PRIMITIVE_MDC2_AES128 |
                 1 << PRIMITIVE_PEYRIN_II | 1 << PRIMITIVE_SHRIMPTON_STAM,
    LANE_STAR = 1 << PRIMITIVE_LANE_STAR,
    LUFFA_STAR = 1 << PRIMITIVE_LUFFA_STAR,
    RIJNDAEL = LANE_STAR | LUFFA_STAR | 1 << PRIMITIVE_DM_RIJNDAEL256 | 1 << PRIMITIVE_LP231 |
               1 << PRIMITIVE_SHRIMPTON_STAM,
};

enum {
    SKYLAKE_SP = 1 << DESIGN_SKYLAKE_SP,
    ICE_LAKE = 1 << DESIGN_ICE_LAKE,
    OTHER_INTEL = 1 << DESIGN_INTEL_WITHOUT_AVX512 | ICE_LAKE,
    INTEL = SKYLAKE_SP | OTHER_INTEL,
    ZEN1 = 1 << DESIGN_ZEN1,
    ZEN3 = 1 << DESIGN_ZEN3,
    ZEN4 = 1 << DESIGN_ZEN4,
    ZEN6 = 1 << DESIGN_ZEN6, /* never measured: it takes Zen 5's rules, and each is E for it */
    ZEN5_WIDE = 1 << DESIGN_ZEN5 | ZEN6,
    ZEN5_LAPTOP = 1 << DESIGN_ZEN5_LAPTOP, /* never measured: every rule is E for it */
    ZEN5 = ZEN5_WIDE | ZEN5_LAPTOP,
    HALF_RATE = ZEN4 | ZEN5_LAPTOP,  /* 512 bits take a port for two cycles */
    FULL_RATE = ~INTEL & ~HALF_RATE, /* Zen 5 and 6, and any unknown design with AVX-512 */
};

/* On Skylake-SP, 512 bits slow the host's code for a millisecond. Only a long call repays that. */
enum { LONG_CALL = 64 << 10 };

/* clang-format off */
static const struct rule one_stream[] = {
    /* Packed keys shorten the chain where logic takes two cycles, and 512 bits cost no more. */
    {AES,        ZEN5_WIDE,         "vaes-avx512-packed",     0, 0, 0},          /* M Zen 5 */

    /* One permutation shifts Rijndael-256's rows. On Intel it pays only for several blocks. */
    {AES,        ZEN4 | ZEN5,       "vaes-vbmi",              0, 0, 0},          /* M Zen 4, Zen 5 */
    {LUFFA_STAR, ICE_LAKE,          "vaes-vbmi",              0, 0, 0},          /* M SPR */
    {LANE_STAR,  ICE_LAKE,          "vaes-vbmi",              128, 0, 0},        /* M SPR */
    {AES,        ANY,               "vaes-avx512",            0, 0, 0},          /* M SPR */

    /* Intel's newer cores take three operations for AVX's blend, and one for SSE's. */
    {RIJNDAEL,   OTHER_INTEL,       "aesni-avx",              0, 0, CPU_VAES},   /* M Skylake-SP */
    {RIJNDAEL,   OTHER_INTEL,       "aesni",                  0, 0, 0},          /* M SPR */

    {BEST_IN_16, ANY,               "aesni-avx",              0, 0, 0},          /* M Skylake-SP */
    {AES,        ANY,               "aesni-avx512",           0, 0, 0},          /* M Skylake-SP */
    {AES,        ANY,               "aesni-avx",              0, 0, 0},          /* M Skylake-SP, Zen 1 */
    {AES,        ANY,               "aesni",                  0, 0, 0},          /* M Skylake-SP */
    {AES,        ANY,               "arm-aes",                0, 0, 0},          /* E */

    /* SHA instructions beat everything else. */
    {SHA256,     ANY,               "shani",                  0, 0, 0},          /* M Zen 1, 3, 4, 5, SPR */
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},          /* E */

    /* Paired rounds need vector operations of one cycle. On Zen 4, llvm-mca shows no gain. */
    {SHA2,       INTEL,             "sms-paired-avx512",      384, 0, 0},        /* M Skylake-SP, SPR */
    {SHA2,       INTEL,             "paired-avx512",          0, 0, 0},          /* M Skylake-SP, SPR */

    /* On Zen 3 the scalar rounds are the limit, so a group of schedules saves nothing. */
    {SHA512,     ZEN3,              "single-avx-bmi2",        0, 0, 0},          /* M */

    /* A group of schedules repays its cost only over several blocks. */
    {SHA2,       ZEN4,              "sms-avx512",             512, 0, 0},        /* M Zen 4; the length is E */
    {SHA2,       ZEN5,              "sms-avx512-short-chain", 2048, 0, 0},       /* M Zen 5 */
    {SHA2,       ~ZEN5 & ~INTEL,    "sms-avx512-short-chain", 512, 0, 0},        /* E */
    {SHA512,     ANY,               "single-avx512",          0, 0, 0},          /* M Zen 5, E others */
    {SHA256,     ZEN1,              "sms-avx-bmi2",           512, 0, 0},        /* M Zen 1 */
    {SHA2,       ~ZEN5,             "sms-avx2",               512, 0, 0},        /* M Skylake-SP, Zen 1 */
    {SHA2,       ZEN5,              "sms-avx2",               2048, 0, 0},       /* M Zen 5 */
    {SHA256,     ANY,               "sms-avx-bmi2",           4096, 0, 0},       /* M Skylake-SP */
    {SHA2,       ANY,               "single-avx-bmi2",        0, 0, 0},          /* M Skylake-SP, E others */
    {SHA2,       ANY,               "sms-avx",                1024, 0, 0},       /* M Skylake-SP */
    {SHA256,     ANY,               "sms-ssse3",              2048, 0, 0},       /* M Skylake-SP */
    {SHA2,       ANY,               "single-ssse3",           0, 0, 0},          /* M Skylake-SP */
    {SHA2,       ANY,               "sms-neon",               256, 0, 0},        /* E */
    {ANY,        ANY,               "portable",               0, 0, 0},
    {0},
};

static const struct rule interleaved_lanes[] = {
    {AES,        ZEN4 | ZEN5,       "vaes-vbmi",              0, 0, 0},          /* M Zen 4, Zen 5 */
    {AES,        ANY,               "vaes-avx512",            0, 0, 0},          /* M SPR */
    {AES,        ANY,               "vaes-avx2",              0, 0, 0},          /* M Zen 4, SPR */
    {AVON,       ANY,               "aesni-avx",              0, 0, 0},          /* M Skylake-SP */
    {AES,        ANY,               "aesni-avx512",           0, 0, 0},          /* M Skylake-SP */
    {AES,        ANY,               "aesni-avx",              0, 0, 0},          /* M Skylake-SP, Zen 1 */
    {AES,        ANY,               "aesni",                  0, 0, 0},          /* M Skylake-SP */
    {AES,        ANY,               "arm-aes",                0, 0, 0},          /* E */

    /* Zen 4 starts a pair of SHA-NI rounds each cycle, but runs 512 bits at half rate. */
    {SHA256,     ZEN4,              "shani-avx512-256",       0, 0, 0},          /* M Zen 4 */

    /* The widest vector that the tree fills. A short chain spends an operation to cut latency. */
    {SHA2,       SKYLAKE_SP,        "avx512",                 LONG_CALL, 0, 0},  /* M Skylake-SP */
    {SHA2,       ICE_LAKE | ZEN4,   "avx512",                 0, 0, 0},          /* M Zen 4, SPR */
    {SHA2,       ZEN5_LAPTOP,       "avx512",                 0, 0, 0},          /* E */
    {SHA2,       INTEL | ZEN4,      "avx512-256",             0, 0, 0},          /* M Skylake-SP, SPR, E Zen 4 */
    {SHA2,       ~INTEL,            "avx512-short-chain",     0, 0, 0},          /* M Zen 5 */
    {SHA2,       ~INTEL,            "avx512-256-short-chain", 0, 0, 0},          /* M Zen 5 */
    {SHA256,     ZEN5,              "shani-avx512",           0, 0, 0},          /* M */

    /* Intel's SHA-NI schedules slowly, so a vector feeds it, given a next block to work on. */
    {SHA256,     INTEL,             "shani-avx512-128",       512, 0, 0},        /* M SPR, E Ice Lake */
    {SHA256,     INTEL,             "shani-avx2",             512, 0, 0},        /* M SPR, E Ice Lake */
    {SHA256,     ANY,               "shani",                  0, 0, 0},          /* M Zen 1 */
    {SHA256,     ANY,               "avx512-128",             0, 0, 0},          /* M Skylake-SP */
    {SHA2,       ANY,               "avx2",                   0, 0, 0},          /* M Skylake-SP, Zen 1 */
    {SHA2,       ANY,               "avx",                    0, 0, 0},          /* M Skylake-SP */
    {SHA2,       ANY,               "ssse3",                  0, 0, 0},          /* M Skylake-SP */

    /* Two NEON lanes of SHA-512 would lose to scalar code. */
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},          /* E */
    {SHA256,     ANY,               "neon",                   0, 0, 0},          /* E */
    {ANY,        ANY,               "portable",               0, 0, 0},
    {0},
};

/*
 * A kernel takes as long with lanes to spare as without. Each threshold is the number of messages
 * from which it beats the rules below it, and one stream. SHA-512 in 128-bit vectors never does.
 */
static const struct rule many_addresses[] = {
    {SHA256,     SKYLAKE_SP,        "avx512",                 LONG_CALL, 10, 0}, /* M */
    {SHA512,     SKYLAKE_SP,        "avx512",                 LONG_CALL, 6, 0},  /* M */
    {SHA2,       SKYLAKE_SP,        "avx512-256",             0, 3, 0},          /* M */
    {SHA2,       SKYLAKE_SP,        "avx512-256",             8192, 2, 0},       /* M */
    {SHA256,     ICE_LAKE,          "avx512",                 0, 10, 0},         /* M SPR */
    {SHA256,     ICE_LAKE,          "avx512-256",             0, 6, 0},          /* M SPR */
    {SHA256,     ICE_LAKE,          "avx512-256",             8192, 5, 0},       /* E Ice Lake */
    {SHA256,     HALF_RATE,         "avx512",                 0, 14, 0},         /* E */
    {SHA512,     ICE_LAKE | ZEN4,   "avx512",                 0, 5, 0},          /* M SPR, E Zen 4 */
    {SHA512,     ZEN5_LAPTOP,       "avx512",                 0, 5, 0},          /* E */
    {SHA256,     ZEN5_WIDE,         "avx512-32",              16384, 22, 0},     /* M */
    {SHA256,     FULL_RATE,         "avx512-short-chain",     0, 7, 0},          /* M Zen 5 */
    {SHA512,     FULL_RATE,         "avx512-short-chain",     0, 2, 0},          /* M Zen 5 */
    {SHA512,     HALF_RATE,         "avx512-256",             0, 2, 0},          /* E */
    {SHA512,     ~SKYLAKE_SP,       "avx512-256",             0, 3, 0},          /* M SPR */
    {SHA512,     ICE_LAKE,          "avx512-256",             2048, 2, 0},       /* M SPR */
    {SHA256,     ZEN3,              "shani-3",                0, 5, 0},          /* M */
    {SHA256,     ZEN3 | ZEN5,       "shani-4",                0, 4, 0},          /* M */
    {SHA256,     ICE_LAKE,          "shani",                  0, 4, 0},          /* M SPR */
    {SHA256,     ZEN3 | ZEN5,       "shani-3",                0, 3, 0},          /* M */
    {SHA256,     ICE_LAKE,          "shani-3",                2048, 3, 0},       /* M SPR */
    {SHA256,     ANY,               "shani",                  0, 2, 0},          /* M Zen 3, Zen 5, SPR */
    {SHA256,     ANY,               "avx2",                   0, 3, CPU_SHA256}, /* M Skylake-SP */
    {SHA512,     ~ZEN1,             "avx2",                   0, 3, 0},          /* M Skylake-SP, Zen 1 */
    {SHA256,     ANY,               "ssse3",                  0, 4, CPU_SHA256}, /* M Skylake-SP */
    {SHA256,     ANY,               "arm-sha2",               0, 3, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512",             0, 2, 0},          /* E */
    {SHA256,     ANY,               "neon",                   0, 4, CPU_SHA256}, /* E */
    {SHA2,       ANY,               "portable",               0, 1, CPU_ALL_INSTRUCTIONS}, /* M Skylake-SP */
    {0},
};

/* A key of several digests has a chain for each, and the thresholds count those. */
static const struct rule pbkdf2_chains[] = {
    {SHA256,     ICE_LAKE,          "avx512-256",             0, 5, 0},          /* E */
    {SHA256,     ANY,               "shani-2",                0, 2, 0},          /* M Zen 3 */
    {SHA256,     ANY,               "shani",                  0, 0, 0},          /* M Zen 3 */
    {SHA256,     ANY,               "arm-sha2-2",             0, 2, 0},          /* E */
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512-2",           0, 2, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},          /* E */
    {SHA2,       INTEL,             "avx512-256",             0, 2, 0},          /* M Skylake-SP */
    {SHA2,       ~INTEL,            "avx512-256",             0, 3, 0},          /* E */
    {SHA2,       ~ZEN1,             "avx2",                   0, 3, 0},          /* M Skylake-SP */
    {SHA2,       INTEL,             "paired-avx512",          0, 0, 0},          /* M Skylake-SP */
    {SHA512,     ANY,               "single-avx512",          0, 0, 0},          /* E */
    {SHA2,       ANY,               "single-avx-bmi2",        0, 0, 0},          /* M Skylake-SP, Zen 3 */
    {SHA2,       ANY,               "single-ssse3",           0, 0, 0},          /* M Skylake-SP */
    {SHA2,       ANY,               "portable",               0, 0, 0},
    {0},
};

/* One message. With SHA instructions, and on Zen, OpenSSL is level or ahead. */
static const struct rule faster_messages[] = {
    {SHA256,     SKYLAKE_SP,        "sms-paired-avx512",      0, 0, CPU_SHA256}, /* M */
    {SHA512,     INTEL,             "sms-paired-avx512",      0, 0, CPU_SHA512}, /* M Skylake-SP, SPR */
    {0},
};

/* These are no slower than OpenSSL. On Zen 3, and by AVX2 alone, OpenSSL is up to a tenth ahead. */
static const struct rule level_messages[] = {
    {SHA256,     ANY,               "shani",                  0, 0, 0},          /* M Zen 3, Zen 5, SPR */
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},          /* E */
    {SHA256,     SKYLAKE_SP,        "sms-paired-avx512",      0, 0, CPU_SHA256}, /* M */
    {SHA512,     INTEL,             "sms-paired-avx512",      0, 0, CPU_SHA512}, /* M Skylake-SP, SPR */
    {SHA512,     ZEN5_WIDE,         "sms-avx512-short-chain", 0, 0, CPU_SHA512}, /* M */
    {0},
};

/* OpenSSL's calls and copies take so long that rounds about as fast as its own are enough. */
static const struct rule faster_keyed[] = {
    {SHA256,     ANY,               "shani",                  0, 0, 0},          /* M Zen 3 */
    {SHA256,     ANY,               "arm-sha2",               0, 0, 0},          /* E */
    {SHA512,     ANY,               "arm-sha512",             0, 0, 0},          /* E */
    {SHA256,     ANY,               "paired-avx512",          0, 0, CPU_SHA256}, /* M Skylake-SP */
    {SHA512,     ANY,               "paired-avx512",          0, 0, CPU_SHA512}, /* M Skylake-SP */
    {SHA512,     ANY,               "single-avx512",          0, 0, CPU_SHA512}, /* E */
    {SHA256,     ANY,               "single-avx-bmi2",        0, 0, CPU_SHA256}, /* M Skylake-SP */
    {SHA512,     ANY,               "single-avx-bmi2",        0, 0, CPU_SHA512}, /* M Skylake-SP, Zen 3 */
    {SHA2,       ANY,               "single-ssse3",           0, 0, CPU_SHA256 | CPU_AVX2}, /* E */
    {0},
};
/* clang-format on */

const struct rule *const policy[SHAPE_COUNT] = {
    [SHAPE_STREAM] = one_stream,
    [SHAPE_LANES] = interleaved_lanes,
    [SHAPE_MANY] = many_addresses,
    [SHAPE_PBKDF2] = pbkdf2_chains,
};

const struct rule *const winners[CONTEST_COUNT] = {
    [CONTEST_MESSAGE] = faster_messages,
    [CONTEST_LONG_HMAC] = level_messages,
    [CONTEST_KEYED] = faster_keyed,
};

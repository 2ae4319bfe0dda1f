/* The names of the CPU's features, as users give them to turn some off. */
#include <stdlib.h>
#include <unistd.h>

#include "embed.h"
#include "kernel/instructions.h"

/* A feature that this architecture lacks is never detected, so disabling it does nothing. */
static const struct choice features[] = {
    {"all", CPU_ALL_INSTRUCTIONS},
    {"aes", CPU_AES},
    {"aesni", CPU_AES},
    {"pclmul", CPU_CLMUL},
    {"pmull", CPU_CLMUL},
    {"shani", CPU_SHA256},
    {"sha2", CPU_SHA256},
    {"ssse3", CPU_SSSE3},
    {"avx", CPU_AVX},
    {"avx2", CPU_AVX2},
    {"avx512", CPU_AVX512},
    {"vaes", CPU_VAES},
    {"gfni", CPU_GFNI},
    {"neon", CPU_NEON},
    {"sha512", CPU_SHA512},
    {NULL, 0},
};

uint32_t embed_parse_features(struct text *problem, const char *setting, const char *list)
{
    static const char separators[] = "," TEXT_SPACES;
    cpu_features named = 0;

    while (list && *(list += strspn(list, separators))) {
        const size_t length = strcspn(list, separators);
        if (!text_choose(&named, problem, setting, list, length, features)) {
            break;
        }
        list += length;
    }
    return named;
}

const char *embed_cpu_disable_variable(void)
{
#ifdef __linux__
    return secure_getenv(CPU_DISABLE_VARIABLE);
#elif defined(_WIN32)
    return getenv(CPU_DISABLE_VARIABLE);
#else
    return getuid() == geteuid() && getgid() == getegid() ? getenv(CPU_DISABLE_VARIABLE) : NULL;
#endif
}

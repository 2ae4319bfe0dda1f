/* Any sequence of calls on HMAC or a KDF, beside the default provider's. */
#include "clients/same_calls.h"
#include "fuzz/target.h"

static struct input input;

static size_t pick(size_t bound)
{
    return take_below(&input, bound);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static OSSL_LIB_CTX *libraries[2];
    static bool gains;

    /* The provider is the one that is linked in, since the fuzzer follows no module's branches. */
    if (!libraries[0]) {
        libraries[0] = library_with_built_in(OSSL_provider_init, ACCELERATE);
        libraries[1] = library_with_built_in(OSSL_provider_init, "");
        gains = *provider_string(libraries[0], "hmac-digests");
    }
    input = (struct input){data, size};
    if (gains) {
        compare_calls(libraries, (enum operation)pick(OPERATION_COUNT), 1 + (int)(size / 32));
    }
    return 0;
}

/*
 * Replaces the build's list of back ends with a copy in which one function gets one bit wrong.
 * AESHASH_TEST_PLANT is that function's number among those that this CPU can run.
 */
#include "support/kernels.h"

#define BACKEND_ROW(symbol)                                                                        \
    extern const struct backend symbol;                                                            \
    static struct backend copy_of_##symbol;
#include "kernel/backends.def"
#undef BACKEND_ROW

const struct backend *const backends[] = {
#define BACKEND_ROW(symbol) &copy_of_##symbol,
#include "kernel/backends.def"
#undef BACKEND_ROW
    NULL,
};

static struct kernel sound;
static size_t last_byte;

static void faulty_compress(uint8_t *state, const uint8_t *stripes, size_t count)
{
    sound.compress(state, stripes, count);
    state[last_byte] ^= 1;
}

static void faulty_compress_expanded(uint8_t *state, const void *schedule)
{
    sound.compress_expanded(state, schedule);
    state[last_byte] ^= 1;
}

/* Counts this back end's functions off `ahead`, and spoils the one that finds it at zero. */
static void plant(struct backend *backend, long *ahead)
{
    for (const struct digest *digest = digests; digest < digests + DIGEST_COUNT; digest++) {
        struct kernel *kernel = &backend->kernels[digest->id];
        const struct kernel before = *kernel;

        if (!backend_can_run(backend, digest, cpu_detect()) || backend_is_skipped(backend->name)) {
            continue;
        }
        if ((*ahead)-- == 0) {
            kernel->compress = faulty_compress;
        } else if (kernel->compress_expanded && (*ahead)-- == 0) {
            kernel->compress_expanded = faulty_compress_expanded;
        } else {
            continue;
        }
        sound = before;
        last_byte = digest->state_size - 1;
        fprintf(stderr, "planted: %s on %s%s\n", digest->name, backend->name,
                kernel->compress == before.compress ? ", pre-expanded block" : "");
    }
}

__attribute__((constructor)) static void copy_and_plant(void)
{
    const char *number = getenv("AESHASH_TEST_PLANT");
    long ahead = number ? (long)decimal(number) : -1;

#define BACKEND_ROW(symbol)                                                                        \
    copy_of_##symbol = symbol;                                                                     \
    plant(&copy_of_##symbol, &ahead);
#include "kernel/backends.def"
    if (!number) {
        fprintf(stderr, "functions: %ld\n", -1 - ahead);
    }
}

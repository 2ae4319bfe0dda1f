/*
 * Usage: bench_ciphers_BACKEND
 * Races the ciphers and the instructions beneath them, as one back end builds them.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "bench/instructions.h"
#include "kernel/cipher/cipher.h"
#include "kernel/cipher/expand.h"

/* Where each run starts from and ends up, so that the compiler can neither guess nor drop it. */
static uint8_t values[MAX_KEYS][32];
static expanded_key expanded[MAX_KEYS];

/* Each run's last part is the next run's key. */
INLINE void expand(int halves, const struct keys *keys, wide value[])
{
    assert(keys->size == KEY_128 || keys->size == KEY_256);
    const int parts = halves * (cipher_rounds(keys->size) + 1);

    expand_keys(expanded, keys, halves);
    UNROLLED (i, keys->count) {
        value[i].left = block_load(expanded[i].part[parts - (int)keys->size]);
        value[i].right = block_load(expanded[i].part[parts - 1]);
    }
    force_to_memory(expanded);
}

/* xKyE. As in a hash, a run's results are the next run's keys and inputs. */
INLINE void schedule_and_encrypt(enum key_size size, int halves, int x, int y, size_t times)
{
    const int count = x > y ? x : y;
    wide value[MAX_KEYS];

    UNROLLED (i, count) {
        value[i] = join(block_load(values[i]), block_load(values[i] + 16));
    }
    for (size_t run = 0; run < times; run++) {
        block short_keys[MAX_KEYS];
        wide long_keys[MAX_KEYS];
        struct wide_call calls[MAX_KEYS];
        const struct keys keys = {size,      x,      short_keys,
                                  long_keys, x == 0, x == 0 ? fixed_rijndael256_keys : NULL};

        UNROLLED (i, count) {
            const block right = halves == 2 || y == 0 ? value[i].right : value[i].left;
            short_keys[i] = value[i].left;
            long_keys[i] = join(value[i].left, right);
            calls[i] = (struct wide_call){
                x == 1 ? 0 : i, join(xor2(value[i].left, constant(1)), right), zero_wide()};
        }
        if (y == 0) {
            expand(halves, &keys, value);
        } else {
            encrypt_layer(halves, value, &keys, y, calls);
        }
    }
    UNROLLED (i, count) {
        block_store(values[i], value[i].left);
        block_store(values[i] + 16, value[i].right);
    }
    vec_leave();
}

/* clang-format off */
#define EACH_MIX(f, ...)                                                                           \
    f(1, 0, __VA_ARGS__) f(2, 0, __VA_ARGS__) f(3, 0, __VA_ARGS__) f(4, 0, __VA_ARGS__)            \
    f(0, 1, __VA_ARGS__) f(0, 2, __VA_ARGS__) f(0, 3, __VA_ARGS__) f(0, 4, __VA_ARGS__)            \
    f(1, 1, __VA_ARGS__) f(2, 2, __VA_ARGS__) f(3, 3, __VA_ARGS__) f(4, 4, __VA_ARGS__)            \
    f(1, 2, __VA_ARGS__) f(1, 3, __VA_ARGS__) f(1, 4, __VA_ARGS__)
#define EACH_EXPERIMENT(f)                                                                         \
    EACH_MIX(f, "AES-128", KEY_128, 1)                                                             \
    EACH_MIX(f, "AES-256", KEY_256, 1)                                                             \
    EACH_MIX(f, "Rijndael-256", KEY_256, 2)
/* clang-format on */

#define DEFINE_RUN(x, y, cipher, size, halves)                                                     \
    static void run_##size##_##halves##_##x##_##y(void *unused, size_t times)                      \
    {                                                                                              \
        (void)unused;                                                                              \
        schedule_and_encrypt(size, halves, x, y, times);                                           \
    }
#define JOB(x, y, cipher, size, halves)                                                            \
    {cipher "/" #x "K" #y "E", run_##size##_##halves##_##x##_##y, NULL},

EACH_EXPERIMENT(DEFINE_RUN)

int main(void)
{
    static const struct job experiments[] = {EACH_EXPERIMENT(JOB)};
    struct job jobs[COUNT_OF(experiments) + INSTRUCTION_JOBS];

    memcpy(jobs, experiments, sizeof experiments);
    memcpy(jobs + COUNT_OF(experiments), instruction_jobs, sizeof instruction_jobs);
    race(jobs, COUNT_OF(jobs));
    return EXIT_SUCCESS;
}

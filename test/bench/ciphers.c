/*
 * Usage: bench_ciphers_BACKEND
 * Races the ciphers and the instructions beneath them, as one back end builds them. The labels are
 * CIPHER/xKyE, and for floors.py, latency/OPERATION/N and issue/OPERATION/N for a run of N.
 */
#include <assert.h>

#include "bench/race.h"
#include "kernel/cipher/cipher.h"
#include "kernel/cipher/expand.h"

/* The operations in a run. As many chains as fit in registers fill the pipes. */
#define LATENCY_RUN 12
#if defined(__AVX512VL__) || defined(__aarch64__)
#define ISSUE_RUN 168
#else
#define ISSUE_RUN 120
#endif
enum { CHAINS = ISSUE_RUN / LATENCY_RUN };

/* Where each run starts from and ends up, so that the compiler can neither guess nor drop it. */
static uint8_t values[CHAINS][32];
static expanded_key expanded[MAX_KEYS];

enum operation {
    LOGIC,
    SHUFFLE,
    ROUND,
    ROUND_AND_LOGIC,
    WIDE_ROUND,
    MULTIPLY,
    NEAR_MOVE,
    FAR_MOVE
};

INLINE aes_state apply(enum operation operation, aes_state state, vec operand)
{
    switch (operation) {
    case LOGIC:
        return aes_begin(vec_opaque(vec_xor(aes_value(state), operand)), vec_zero());
    case SHUFFLE:
        return aes_begin(vec_opaque(vec_zip_low32(aes_value(state), operand)), vec_zero());
    case MULTIPLY:
        return aes_begin(vec_clmul(aes_value(state), 0, operand, 0), vec_zero());
    case ROUND_AND_LOGIC:
        return aes_begin(vec_opaque(vec_xor(aes_value(aes_round(state, operand)), operand)),
                         vec_zero());
#ifdef __AVX512VL__
    case NEAR_MOVE: {
        __m256i both = _mm256_inserti128_si256(_mm256_castsi128_si256(operand), state, 1);
        __asm__("" : "+v"(both));
        return _mm256_extracti128_si256(both, 1);
    }
    case FAR_MOVE: {
        __m512i all =
            _mm512_inserti64x4(_mm512_castsi128_si512(operand), _mm256_castsi128_si256(state), 1);
        __asm__("" : "+v"(all));
        return _mm256_castsi256_si128(_mm512_extracti64x4_epi64(all, 1));
    }
#endif
    default:
        return aes_round(state, operand);
    }
}

/* One chain alone shows the latency. A wide round's two halves are one chain. */
INLINE void repeat(enum operation operation, int chains, size_t times)
{
    const int used = operation == WIDE_ROUND && chains == 1 ? 2 : chains;
    /* From memory, since a round may be slower under a key that an XOR has zeroed. */
    const vec operand = vec_load(opaque_address(values));
    aes_state state[CHAINS];

    UNROLLED (i, used) {
        state[i] = aes_begin(vec_load(values[i]), vec_zero());
    }
    for (size_t run = 0; run < times; run++) {
        UNROLLED (step, LATENCY_RUN) {
            UNROLLED (i, used) {
                if (operation == WIDE_ROUND && i % 2 == 0) {
                    aes_widen_rows(&state[i], &state[i + 1]);
                }
                state[i] = apply(operation, state[i], operand);
            }
        }
    }
    UNROLLED (i, used) {
        vec_store(values[i], aes_value(state[i]));
    }
    force_to_memory(values);
    vec_leave();
}

/* Only cipher/packed_keys.h moves blocks. 512 bits would slow the other jobs on Skylake-SP. */
#if defined(__AVX512VL__) && defined(__VAES__)
#define EACH_MOVE(f) f(NEAR_MOVE) f(FAR_MOVE)
#else
#define EACH_MOVE(f)
#endif
#define EACH_OPERATION(f)                                                                          \
    f(LOGIC) f(SHUFFLE) f(ROUND) f(ROUND_AND_LOGIC) f(WIDE_ROUND) f(MULTIPLY) EACH_MOVE(f)

#define DEFINE_COST(name, operation, chains)                                                       \
    static void name##_##operation(void *unused, size_t times)                                     \
    {                                                                                              \
        (void)unused;                                                                              \
        repeat(operation, chains, times);                                                          \
    }
#define DEFINE_COSTS(operation)                                                                    \
    DEFINE_COST(latency, operation, 1) DEFINE_COST(issue, operation, CHAINS)

#define TEXT(number) #number
#define COST(name, operation, run) {#name "/" #operation "/" TEXT(run), name##_##operation, NULL},
#define COSTS(operation) COST(latency, operation, LATENCY_RUN) COST(issue, operation, ISSUE_RUN)

EACH_OPERATION(DEFINE_COSTS)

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
    static const struct job jobs[] = {EACH_EXPERIMENT(JOB) EACH_OPERATION(COSTS)};

    race(jobs, COUNT_OF(jobs));
    return EXIT_SUCCESS;
}

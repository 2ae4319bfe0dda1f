#include "bench/instructions.h"

#include "isa/vector.h"

/* The operations in a run. As many chains as fit in registers fill the pipes. */
#define LATENCY_RUN 12
#if defined(__AVX512VL__) || defined(__aarch64__)
#define ISSUE_RUN 168
#else
#define ISSUE_RUN 120
#endif
enum { CHAINS = ISSUE_RUN / LATENCY_RUN };

static uint8_t values[CHAINS][16];

enum operation { LOGIC, SHUFFLE, ROUND, ROUND_AND_LOGIC, WIDE_ROUND, MULTIPLY };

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

#define EACH_OPERATION(f) f(LOGIC) f(SHUFFLE) f(ROUND) f(ROUND_AND_LOGIC) f(WIDE_ROUND) f(MULTIPLY)

#define DEFINE_RUN(name, operation, chains)                                                        \
    static void name##_##operation(void *unused, size_t times)                                     \
    {                                                                                              \
        (void)unused;                                                                              \
        repeat(operation, chains, times);                                                          \
    }
#define DEFINE_RUNS(operation)                                                                     \
    DEFINE_RUN(latency, operation, 1) DEFINE_RUN(issue, operation, CHAINS)

#define TEXT(number) #number
#define JOB(name, operation, run) {#name "/" #operation "/" TEXT(run), name##_##operation, NULL},
#define JOBS(operation) JOB(latency, operation, LATENCY_RUN) JOB(issue, operation, ISSUE_RUN)

EACH_OPERATION(DEFINE_RUNS)

const struct job instruction_jobs[] = {EACH_OPERATION(JOBS)};

/* Kernels stay inside their input and state, which sanitizers cannot see for vector loads. */
#include "support/kernels.h"

enum { ROOM = 1 << 16 };

/* Past two groups of SHA-2's schedules, and past the distance of a tree's prefetching. */
static size_t most_stripes(const struct subject *subject)
{
    return subject->algorithm->lanes > 1 ? 19 : 35;
}

static uint8_t *input_memory;
static uint8_t *state_memory;

static void check_edges(const struct subject *subject, const void *argument)
{
    const size_t state_size = state_size_of(subject->algorithm);
    uint8_t *last_state = state_memory + ROOM - state_size;

    (void)argument;
    for (size_t count = 1; count <= most_stripes(subject); count++) {
        const size_t size = count * stripe_size_of(subject->algorithm);

        memcpy(input_memory, pattern(), size);
        memcpy(input_memory + ROOM - size, pattern(), size);
        memcpy(state_memory, pattern(), state_size);
        memcpy(last_state, pattern(), state_size);
        run_kernel(subject, state_memory, input_memory, count);
        run_kernel(subject, last_state, input_memory + ROOM - size, count);
        assert_memory_equal(state_memory, last_state, state_size);
    }
}

TEST(kernels_run_at_both_edges_of_readable_memory)
{
    input_memory = guarded_memory(ROOM);
    state_memory = guarded_memory(ROOM);
    for_each_kernel(check_edges);
}

static void check_odd_state(const struct subject *subject, const void *argument)
{
    const size_t size = state_size_of(subject->algorithm);
    _Alignas(64) uint8_t states[2][MAX_STATE_SIZE + 64];

    (void)argument;
    memcpy(states[0], pattern(), size);
    memcpy(states[1] + 1, pattern(), size);
    run_kernel(subject, states[0], pattern(), 9);
    run_kernel(subject, states[1] + 1, pattern(), 9);
    assert_memory_equal(states[0], states[1] + 1, size);
}

TEST(a_state_may_have_any_alignment)
{
    for_each_kernel(check_odd_state);
}

#ifdef __x86_64__
#include <cpuid.h>

/* XGETBV with 1 says which registers are in use (Intel SDM, volume 1, section 13.6). */
static bool upper_halves_in_use(void)
{
    enum { YMM_OR_ZMM_UPPER = 0x44 };
    unsigned low = 0;
    unsigned high = 0;

    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(1));
    return low & YMM_OR_ZMM_UPPER;
}

static bool can_see_upper_halves(void)
{
    enum { HAS_XGETBV_1 = 1 << 2 };
    unsigned eax = 0;
    unsigned unused = 0;

    if (!(cpu_detect().features & CPU_AVX) ||
        !__get_cpuid_count(13, 1, &eax, &unused, &unused, &unused) || !(eax & HAS_XGETBV_1)) {
        return false;
    }
    __asm__ volatile("vzeroupper");
    return !upper_halves_in_use();
}

static void check_upper_halves(const struct subject *subject, const void *argument)
{
    uint8_t chained[MAX_STATE_SIZE] = {0};

    (void)argument;
    for (size_t count = 1; count <= most_stripes(subject); count++) {
        __asm__ volatile("vzeroupper");
        run_kernel(subject, chained, pattern(), count);
        if (upper_halves_in_use()) {
            fail_msg("%s on %s", subject->algorithm->name, subject->kernel->backend);
        }
    }
}

/* Otherwise the host's SSE code runs slower afterwards. */
TEST(kernels_leave_the_upper_halves_clean)
{
    if (!can_see_upper_halves()) {
        skip();
    }
    for_each_kernel(check_upper_halves);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_run_at_both_edges_of_readable_memory),
        cmocka_unit_test(a_state_may_have_any_alignment),
#ifdef __x86_64__
        cmocka_unit_test(kernels_leave_the_upper_halves_clean),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "assurance/stack.h"

#include <pthread.h>
#include <sys/mman.h>

/* Some systems refuse so small a stack, so it is the top of a larger one that faults. */
enum { GUARD_SIZE = 1 << 20, PAINT = 0xa5 };

struct call {
    bool (*job)(const void *);
    const void *argument;
    const uint8_t *start;
    bool passed;
    uint8_t *stack, copy[STACK_SIZE];
};

/* The copy is taken before the thread ends, since its ending writes to the stack too. */
static void *run_job(void *argument)
{
    struct call *call = argument;

    call->start = __builtin_frame_address(0);
    call->passed = call->job(call->argument);
    for (size_t i = 0; i < STACK_SIZE; i++) {
        call->copy[i] = ((volatile uint8_t *)call->stack)[i];
    }
    return NULL;
}

struct used_stack run_on_small_stack(bool job(const void *), const void *argument)
{
    static struct call call;
    uint8_t *memory =
        mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    size_t untouched = 0;

    assert_true(memory != MAP_FAILED);
    call.job = job;
    call.argument = argument;
    call.stack = memory + GUARD_SIZE;
    assert_int_equal(mprotect(call.stack, STACK_SIZE, PROT_READ | PROT_WRITE), 0);
    memset(call.stack, PAINT, STACK_SIZE);

    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, memory, GUARD_SIZE + STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_job, &call), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(call.passed);
    pthread_attr_destroy(&attributes);

    while (call.copy[untouched] == PAINT) {
        untouched++;
    }
    const size_t depth = (size_t)(call.start - call.stack) - untouched;
    munmap(memory, GUARD_SIZE + STACK_SIZE);
    return (struct used_stack){call.copy, call.copy + untouched, depth};
}

bool has_other_frames(void)
{
    const char *instrumented = getenv("AESHASH_TEST_INSTRUMENTED");

    return instrumented && *instrumented && puts("skipped: an instrumented build has other frames");
}

#include "assurance/leaky.h"

/* Volatile, or compilers would turn the branch into arithmetic, and fold the table away. */
static volatile uint8_t table[256];

static void leak_by_branch(uint8_t *state, const uint8_t *stripes, size_t count)
{
    state[STATE_SIZE_AVON - 1] ^= stripes[count];
    if (stripes[count] & 1) {
        table[0] = 1;
    }
}

static void leak_by_index(uint8_t *state, const uint8_t *stripes, size_t count)
{
    state[STATE_SIZE_AVON - 1] ^= stripes[count] ^ table[stripes[count]];
}

const struct kernel leaky_kernels[] = {
    {.backend = "branch", .primitive = PRIMITIVE_AVON, .stream = leak_by_branch},
    {.backend = "index", .primitive = PRIMITIVE_AVON, .stream = leak_by_index},
    {0},
};

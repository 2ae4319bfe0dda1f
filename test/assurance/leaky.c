#include "assurance/leaky.h"

#include <string.h>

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

/* A many_fn may follow the pointers in its tables, but not go by what they point to. */
static void leak_from_many(uint8_t *const to[], const uint8_t *const from[],
                           const uint8_t *const blocks[], size_t count, size_t ahead,
                           const void *padding)
{
    (void)count, (void)ahead, (void)padding;
    to[0][0] = from[0][0] ^ blocks[0][0];
    if (blocks[0][0] & 1) {
        table[0] = 1;
    }
}

static void leak_from_ending(uint8_t *out, size_t stride, size_t size,
                             const struct ending endings[], size_t count)
{
    (void)stride, (void)size, (void)count;
    out[0] = table[endings[0].bytes[0]];
}

/* Other kernels have no such tables. */
static void leak_by_pointer(uint8_t *state, const uint8_t *stripes, size_t count)
{
    const uint8_t *pointer;

    memcpy((void *)&pointer, stripes, sizeof pointer);
    state[count] ^= *pointer;
}

const struct kernel leaky_kernels[] = {
    {.backend = "branch", .primitive = PRIMITIVE_AVON, .stream = leak_by_branch},
    {.backend = "index", .primitive = PRIMITIVE_AVON, .stream = leak_by_index},
    {.backend = "pointer", .primitive = PRIMITIVE_AVON, .stream = leak_by_pointer},
    {.backend = "many",
     .primitive = PRIMITIVE_SHA256,
     .shape = SHAPE_MANY,
     .width = 1,
     .many = leak_from_many,
     .pad = leak_from_ending},
    {0},
};

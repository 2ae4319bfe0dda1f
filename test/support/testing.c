#include "support/testing.h"

#include <sys/mman.h>
#include <unistd.h>

void pattern_fill(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(i % 251);
    }
}

const uint8_t *pattern(void)
{
    static uint8_t bytes[PATTERN_SIZE];

    if (!bytes[1]) {
        pattern_fill(bytes, PATTERN_SIZE);
    }
    return bytes;
}

uint8_t *guarded_memory(size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *memory = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    assert_true(memory != MAP_FAILED);
    assert_int_equal(mprotect(memory + page, size, PROT_READ | PROT_WRITE), 0);
    return memory + page;
}

/* The high half of Knuth's linear congruential generator. */
static uint32_t random_word(void)
{
    static uint64_t state;

    if (state == 0) {
        const char *seed = getenv("AESHASH_TEST_SEED");
        state = 1 + (seed ? decimal(seed) : 0);
    }
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

size_t random_below(size_t bound)
{
    return (size_t)((uint64_t)random_word() * bound >> 32);
}

void random_fill(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)random_below(256);
    }
}

void vectors_open(struct vectors *vectors, const char *name)
{
    const char *folder = getenv("AESHASH_TEST_VECTORS");

    assert_non_null(folder);
    snprintf(vectors->line, sizeof vectors->line, "%s/%s", folder, name);
    vectors->file = fopen(vectors->line, "r");
    assert_non_null(vectors->file);
}

bool vectors_next(struct vectors *vectors)
{
    while (fgets(vectors->line, sizeof vectors->line, vectors->file)) {
        if (vectors->line[0] == '#' || vectors->line[0] == '\n') {
            continue;
        }
        for (int i = 0; i < COUNT_OF(vectors->field); i++) {
            vectors->field[i] = strtok(i == 0 ? vectors->line : NULL, " \n");
        }
        return true;
    }
    fclose(vectors->file);
    return false;
}

size_t decimal(const char *text)
{
    return strtoul(text, NULL, 10);
}

size_t from_hex(uint8_t *out, size_t room, const char *hex)
{
    const size_t size = strlen(hex) / 2;

    assert_true(size <= room);
    for (size_t i = 0; i < size; i++) {
        const char digits[] = {hex[2 * i], hex[2 * i + 1], '\0'};
        out[i] = (uint8_t)strtoul(digits, NULL, 16);
    }
    return size;
}

void assert_hex_equal(const uint8_t *bytes, size_t size, const char *hex)
{
    uint8_t expected[4096];

    assert_int_equal(from_hex(expected, sizeof expected, hex), size);
    assert_memory_equal(bytes, expected, size);
}

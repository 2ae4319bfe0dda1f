/* cmocka, and what most suites need: messages, seeded randomness and the vector files. */
#ifndef AESHASH_TEST_TESTING_H
#define AESHASH_TEST_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "compiler.h"

/* The exit status that meson reports as a skip. */
enum { EXIT_SKIPPED = 77 };

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Byte i is i mod 251, as in the vector files. */
enum { PATTERN_SIZE = 1 << 17 };
const uint8_t *pattern(void);
void pattern_fill(uint8_t *bytes, size_t size);

/* Whole pages, between two that fault when touched. They are never freed. */
uint8_t *guarded_memory(size_t size);

/* The same sequence on every run, unless AESHASH_TEST_SEED gives another seed. */
size_t random_below(size_t bound);
void random_fill(uint8_t *bytes, size_t size);

/* Reads a file in vectors/, a line at a time, split at spaces. */
struct vectors {
    FILE *file;
    char line[8192];
    const char *field[5];
};

void vectors_open(struct vectors *vectors, const char *name);

/* Closes the file and returns false at its end. */
bool vectors_next(struct vectors *vectors);

size_t decimal(const char *text);

/* Returns the number of bytes. */
size_t from_hex(uint8_t *out, size_t room, const char *hex);

void assert_hex_equal(const uint8_t *bytes, size_t size, const char *hex);

#endif

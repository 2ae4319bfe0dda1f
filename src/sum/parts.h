/* The sizes of S3's parts: how they are written, and which ones the known uploaders choose. */
#ifndef AESHASH_SUM_PARTS_H
#define AESHASH_SUM_PARTS_H

#include "sum/checksum.h"

enum { MOST_GUESSES = 4 };

/* Reads a number of bytes, which may end in K, M or G. 0 unless a part can have that size. */
uint64_t parse_part_size(const char *text);

void append_part_size(struct string *text, uint64_t size);

/* An empty file has one part. */
uint64_t count_parts(uint64_t file_size, uint64_t part_size);

/* Whether files_default_part_size() could have chosen the checksum's part size. */
bool has_usual_part_size(const struct checksum *checksum);

/* Whether the checksum is one of S3's whose part size must be guessed. */
bool needs_guess(const struct checksum *expected);

/*
 * Gives the part sizes with which a file could have the expected checksum, the likeliest first, and
 * returns their number. `chosen` is that of --part-size, or 0.
 */
int guess_part_sizes(const struct checksum *expected, uint64_t chosen, uint64_t file_size,
                     uint64_t sizes[MOST_GUESSES]);

#endif

/*
 * Reads ranges into a thread's buffer, and hashes them. A main range that has ended when one of
 * these calls returns has its digest or its error, and its file is closed.
 */
#ifndef AESHASH_FILES_HASH_H
#define AESHASH_FILES_HASH_H

#include "files/job.h"

enum read_mode {
    READ_ALL,     /* fills a piece, unless the range ends first */
    READ_ARRIVED, /* takes only what has come from the disk, where the file system can tell */
    READ_ONCE,    /* takes what one read gives, which after a signal is nothing */
};

/*
 * A round reads a piece of each of its ranges, and gives all to the library, which deals them out
 * to this CPU's lanes. The round's size comes from the cache, and a piece's from the cost of a
 * read.
 */
enum {
    ROUND_SIZE = 512 * KIB, /* stays in the second-level cache until it is hashed */
    LANE_PIECE = 32 * KIB,
    LEAST_CUT_PART = LANE_PIECE, /* A smaller part is not worth a read of its own. */
    MOST_IN_ROUND = 64,
    BUFFER_SIZE = MIB,
    LINE = 64, /* Each piece starts on a line of the cache. */
};

/* How much of a round the range takes. */
size_t hash_weight(const struct range *range);

/* Takes ranges of one algorithm some way further. Without the last, they weigh under a round. */
void hash_ranges(struct range *const ranges[], size_t count, enum read_mode mode, uint8_t *buffer);

/* Gives the range its context, and the job its parameters. Returns false if the range has ended. */
bool hash_begin(struct range *range);

#endif

/*
 * Reads open files into a thread's buffer, and hashes them. A job whose input has ended when one of
 * these returns is complete: it has its digest or its error, and its file is closed.
 */
#ifndef AESHASH_FILES_HASH_H
#define AESHASH_FILES_HASH_H

#include "files/job.h"
#include "files/system.h"

enum {
    LANES = 16,
    LANE_PIECE = 32 * KIB,
    ROUND_SIZE = LANES * LANE_PIECE, /* It stays in the second-level cache until it is hashed. */
    MOST_IN_ROUND = 64,
    BUFFER_SIZE = LANES * AESHASH_FSVERITY_MAX_BLOCK,
};

/* How much of a round the file takes. */
size_t hash_weight(const struct job *job);

/*
 * Takes each file some way further. Unless `patient`, a lane whose bytes have not arrived sits out.
 * Requires: they are of one algorithm, and all but the last weigh less than a round together.
 */
void hash_files(struct job *const jobs[], size_t count, bool patient, uint8_t *buffer);

/* Takes what a pipe or a terminal has to give, with one read. */
void hash_stream(struct job *job, uint8_t *buffer);

/* How much to read at once of a file that is hashed alone. Requires: it has a context. */
size_t hash_piece_size(const struct job *job);

/* Closes the file and frees the context. */
void hash_abandon(struct job *job);

#endif

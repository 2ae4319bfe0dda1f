/* The things that can take a message: digests by various routes, and their yardsticks. */
#ifndef AESHASH_BENCH_SUBJECTS_H
#define AESHASH_BENCH_SUBJECTS_H

#include <stdint.h>

#include "bench/race.h"

/* `size` bytes, passed `chunk` at a time. */
struct message {
    const uint8_t *bytes;
    size_t size, chunk;
    const char *mix; /* For a batch, its messages' sizes with commas between. It may be empty. */
};

/*
 * The job's label is the back end that serves it, or "-". The sources and their variants:
 *   aeshash   through EVP; the features to disable, or "-"
 *   module    through EVP, from any build of aeshash; a configuration file that activates it
 *   openssl   through EVP, from the default provider
 *   core      through the internal library; one of baselines.h
 *   blake3    the path of its shared library
 *   load      no message: loads the module into a new library context, and frees that
 * Any other source is one of batches.h.
 */
struct job subject_job(const char *source, const char *name, const char *variant,
                       struct message message);

/* Sets a pointer to a function of a shared library. */
void find_function(void *pointer, const char *library, const char *name);

#endif

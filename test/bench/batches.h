/* The things that can take many messages of plain SHA-2. */
#ifndef AESHASH_BENCH_BATCHES_H
#define AESHASH_BENCH_BATCHES_H

#include "bench/subjects.h"

/*
 * Each chunk is a message of its own, and a short one at the end is left out. The sources:
 *   queue          the core's queue
 *   core-each      the core, one message after another
 *   openssl-each   likewise through EVP, from the default provider
 *   ipsec          Intel's multi-buffer library; the variant is the path of a build of ipsec.c
 */
struct job batch_job(const char *source, const char *name, const char *variant,
                     struct message messages);

#endif

/* The things that can take many messages of plain SHA-2. */
#ifndef AESHASH_BENCH_BATCHES_H
#define AESHASH_BENCH_BATCHES_H

#include "bench/subjects.h"

/*
 * Cuts the bytes into messages, by `mix` or else into whole chunks. The sources and their variants:
 *   many           aeshash_many(); "policy", "one-by-one", or a back end that takes every batch
 *   rows           aeshash_rows(); likewise
 *   openssl-each   SHA256_Init(), _Update() and _Final(), or SHA-512's, on one after another
 *   ipsec          Intel's multi-buffer library; the path of a build of ipsec.c
 */
struct job batch_job(const char *source, const char *name, const char *variant,
                     struct message messages);

#endif

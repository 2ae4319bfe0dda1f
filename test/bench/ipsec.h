/* What ipsec.c exports. It is a library of its own, because Intel's is optional. */
#ifndef AESHASH_BENCH_IPSEC_H
#define AESHASH_BENCH_IPSEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Hashes `count` messages: by SHA-256 if `digest_size` is 32, else SHA-512. */
typedef bool ipsec_hash_fn(const void *const data[], const size_t sizes[], size_t count,
                           uint8_t *digests, size_t digest_size);

ipsec_hash_fn ipsec_hash;

#endif

/* The things that can take a message: digests by various routes, and their yardsticks. */
#ifndef AESHASH_BENCH_SUBJECTS_H
#define AESHASH_BENCH_SUBJECTS_H

#include <stdint.h>
#include <string.h>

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
 * Any other source is one of those below.
 */
typedef struct job job_fn(const char *source, const char *name, const char *variant,
                          struct message message);
job_fn subject_job;

/*
 * Plain SHA-2 of the bytes cut into messages, by `mix` or else into whole chunks:
 *   many           aeshash_many(); "policy", "one-by-one", or a back end that takes every batch
 *   rows           aeshash_rows(); likewise
 *   keyed-rows     HMAC by aeshash_rows_after(); "policy"
 *   openssl-each   SHA256_Init(), _Update() and _Final(), or SHA-512's, on one after another
 *   ipsec          Intel's multi-buffer library; the path of a build of ipsec.c
 */
job_fn batch_job;

/* What ipsec.c exports: SHA-256 of each message if `digest_size` is 32, and else SHA-512. */
bool ipsec_hash(const void *const data[], const size_t sizes[], size_t count, uint8_t *digests,
                size_t digest_size);

/*
 * The sources below run with `accelerate = yes`, or with no configuration if their name follows
 * "openssl-". The name is a digest's, and the variant is the path of a libssl, or "-". The label is
 * the provider that OpenSSL chose. For any other source, the job has no function.
 */
#define WITHOUT_SWITCH "openssl-"

static inline bool uses_switch(const char *source)
{
    return strncmp(source, WITHOUT_SWITCH, strlen(WITHOUT_SWITCH)) != 0;
}

static inline const char *work_of(const char *source)
{
    return uses_switch(source) ? source : source + strlen(WITHOUT_SWITCH);
}

/*
 * The HMAC of the message, or a derived key of its size:
 *   hmac           EVP_Q_mac()
 *   hkdf           a fetch, a new context, an extraction and an expansion
 *   tls13-kdf      a fetch, a new context and an expansion
 *   pbkdf2         PKCS5_PBKDF2_HMAC(), with 10,000 iterations
 *   short-pbkdf2   the same with one
 *   compressions   only the two blocks of each of pbkdf2's iterations, in our kernel for a stream
 */
job_fn keyed_job;

/*
 * A server's side of a handshake, with a P-256 certificate, AES-GCM, and OpenSSL's default key
 * exchange. There is no message.
 *   tls13                          a full one
 *   tls13-resumed, tls12-resumed   one that resumes by a ticket
 */
job_fn handshake_job;

#endif

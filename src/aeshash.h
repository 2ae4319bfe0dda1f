/*
 * libaeshash: standard SHA-2 of many messages at once, and aeshash's other algorithms.
 *
 * An algorithm is a hash function, and a digest is its output. These rules hold for every call,
 * unless its own comment says otherwise:
 *
 *   - A call that lists errors returns 0 or one of those negative AESHASH_ERROR_* values, which
 *     never change. A call that fails has changed nothing. NULL means that a pointer is NULL that
 *     must not be; a pointer to no bytes may be NULL.
 *   - Messages, keys, digests and saved states may have any alignment. Arrays of pointers, sizes or
 *     offsets need that of their type. Only the stated bytes are read or written.
 *   - A call allocates no memory, and takes at most AESHASH_STACK bytes of stack. A batch takes at
 *     most AESHASH_BATCH_STACK. Both limits are for an optimised build.
 *   - There is nothing to start or stop. The library takes no lock and starts no thread, so it is
 *     safe in any thread and after fork(). One thread at a time may change a context.
 *   - No branch or address depends on the bytes of a message or key. Their number is not secret.
 */
#ifndef AESHASH_H
#define AESHASH_H

#include <stddef.h>
#include <stdint.h>

/* The version of this header. aeshash_version() gives that of the running library. */
#define AESHASH_VERSION_MAJOR 1
#define AESHASH_VERSION_MINOR 3
#define AESHASH_VERSION_PATCH 0
#define AESHASH_VERSION_STRING "1.3.0"
#define AESHASH_VERSION_NUMBER                                                                     \
    (AESHASH_VERSION_MAJOR * 10000 + AESHASH_VERSION_MINOR * 100 + AESHASH_VERSION_PATCH)

#define AESHASH_STACK 20480
#define AESHASH_BATCH_STACK 45056

#if defined(AESHASH_BUILDING_LIBRARY)
#define AESHASH_API __attribute__((visibility("default")))
#else
#define AESHASH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The simple calls ---- */

/*
 * A hash function, with its code chosen for this CPU. It never changes, lasts as long as the
 * process, and may be shared by threads.
 */
typedef struct aeshash_algorithm aeshash_algorithm;

/* No digest is longer. */
#define AESHASH_MAX_SIZE 64

/*
 * Finds an algorithm, such as "sha256", by any of its names in any letter case. The first call for
 * each allocates it, chooses its code for this CPU, less what the environment variable
 * AESHASH_CPU_DISABLE names, and checks that code against known answers.
 * Errors: NULL, UNKNOWN_ALGORITHM, SELF_CHECK, ENVIRONMENT, MEMORY.
 */
AESHASH_API int aeshash_find(const char *name, const aeshash_algorithm **algorithm);

/* The bytes in a digest. 0 for NULL. */
AESHASH_API size_t aeshash_size(const aeshash_algorithm *algorithm);

/*
 * Writes the digest of one message. `out` may overlap it. For fs-verity alone, this call and every
 * batch that writes digests of whole messages allocate a context while they run.
 * Errors: NULL, TOO_LONG, MEMORY.
 */
AESHASH_API int aeshash_one(const aeshash_algorithm *algorithm, const void *data, size_t size,
                            void *out);

/*
 * Writes the HMAC (RFC 2104) of one message under a key of any size. `out` may overlap both. For a
 * tree, fs-verity or parts, the call allocates a context while it runs.
 * Errors: NULL, TOO_LONG, MEMORY.
 */
AESHASH_API int aeshash_hmac(const aeshash_algorithm *algorithm, const void *key, size_t key_size,
                             const void *data, size_t size, void *out);

/*
 * Returns 1 if two tags, such as HMACs, have the same size and the same bytes, and otherwise 0. It
 * does not return an error. The time depends on the sizes alone, so use it in place of memcmp().
 * A tag that is empty or NULL equals nothing.
 */
AESHASH_API int aeshash_equal(const void *tag, size_t size, const void *other, size_t other_size);

/* ---- Batches: many whole messages ---- */

/*
 * Writes the digests of `count` messages of any sizes, side by side and in order. Plain SHA-2
 * hashes several at once, so it gains most from many in one call. `out` must not overlap any input.
 * Errors: NULL, TOO_LONG, MEMORY.
 */
AESHASH_API int aeshash_many(const aeshash_algorithm *algorithm, const void *const data[],
                             const size_t sizes[], size_t count, void *out);

/*
 * Likewise for `count` messages of `size` bytes each, which lie side by side. `out` may be `data`
 * itself if a row is no shorter than a digest: that turns a level of a Merkle tree into the next.
 * Errors: NULL, TOO_LONG, MEMORY, and OVERLAP for any other overlap.
 */
AESHASH_API int aeshash_rows(const aeshash_algorithm *algorithm, const void *data, size_t size,
                             size_t count, void *out);

/*
 * Likewise for messages that are packed into the `size` bytes at `data`. Message i runs from
 * offsets[i] up to offsets[i + 1], so there are count + 1 offsets.
 * Errors: NULL, TOO_LONG, MEMORY, OVERLAP, OFFSETS.
 */
AESHASH_API int aeshash_packed(const aeshash_algorithm *algorithm, const void *data, size_t size,
                               const uint64_t offsets[], size_t count, void *out);

#define AESHASH_MAX_LANES 32

/*
 * How many long messages the algorithm wants in one batch on this CPU, up to AESHASH_MAX_LANES.
 * The answer is 1 if a batch is no faster than one message at a time, and 0 for NULL.
 */
AESHASH_API size_t aeshash_lanes(const aeshash_algorithm *algorithm);

/* ---- Errors ---- */

enum {
    AESHASH_OK = 0,
    AESHASH_ERROR_NULL = -1,              /* a pointer is NULL that must not be */
    AESHASH_ERROR_UNKNOWN_ALGORITHM = -2, /* no algorithm has that name or index */
    AESHASH_ERROR_SELF_CHECK = -3,        /* none of its code gives right answers on this machine */
    AESHASH_ERROR_ENVIRONMENT = -4,       /* AESHASH_CPU_DISABLE has a bad value */
    AESHASH_ERROR_MEMORY = -5,
    AESHASH_ERROR_TOO_LONG = -6, /* a message passes 2^61 - 1 bytes, or a size overflows */
    AESHASH_ERROR_OVERLAP = -7,  /* the output overlaps the input, or a context is listed twice */
    AESHASH_ERROR_FINISHED = -8, /* the context has given its digest, and has not been restarted */
    AESHASH_ERROR_OTHER_ALGORITHM = -9, /* contexts, or a context and a saved state, differ in it */
    AESHASH_ERROR_NO_ROOM = -10,        /* the output buffer is too small */
    AESHASH_ERROR_STATE_SIZE = -11,
    AESHASH_ERROR_STATE_DAMAGED = -12,
    AESHASH_ERROR_STATE_VERSION = -13,
    AESHASH_ERROR_NOT_FSVERITY = -14,
    AESHASH_ERROR_BLOCK_SIZE = -15,
    AESHASH_ERROR_SALT = -16,
    AESHASH_ERROR_TOO_LATE = -17,  /* parameters come before the key, and both before the message */
    AESHASH_ERROR_MID_BLOCK = -18, /* leaves follow only whole blocks, and a part whole parts */
    AESHASH_ERROR_KEYED = -19,     /* the context has a key, which this call does not allow */
    AESHASH_ERROR_OFFSETS = -20,   /* the offsets decrease, or pass the end of the data */
    AESHASH_ERROR_STOPPED = -21,   /* the context's poll function stopped the call */
    AESHASH_ERROR_NO_PARTS = -22,
    AESHASH_ERROR_PART_SIZE = -23,
    AESHASH_ERROR_NOT_SHA2 = -24,
    AESHASH_ERROR_ITERATIONS = -25,
    AESHASH_ERROR_NO_KEY = -26, /* a reset has wiped the context's key, and it has no new one */
};

/* One line for people, never NULL. The text lasts as long as the process. */
AESHASH_API const char *aeshash_error_text(int error);

/*
 * ---- One message in pieces ----
 *
 * Make a context with aeshash_new(). Set any parameters, and then any key. Give it the message with
 * as many calls of aeshash_update() as you like, and take the digest with aeshash_final(). Then
 * call aeshash_restart() for the next message, or free the context.
 *
 * A context that has had a key never gives a plain digest by mistake. After aeshash_reset(), every
 * call that would hash with it returns NO_KEY, until aeshash_set_key() gives it a key again.
 */

/* A message that is being hashed, with its parameters and its key. */
typedef struct aeshash_context aeshash_context;

/* Allocates a context with an empty message. Errors: NULL, MEMORY. */
AESHASH_API int aeshash_new(const aeshash_algorithm *algorithm, aeshash_context **context);

/* Wipes and frees the context. NULL is ignored. */
AESHASH_API void aeshash_free(aeshash_context *context);

/*
 * Makes the context compute HMAC (RFC 2104) under a key of any size, in every call that takes the
 * context. The key replaces any earlier one, and the message must still be empty.
 * Errors: NULL, FINISHED, TOO_LONG, TOO_LATE.
 */
AESHASH_API int aeshash_set_key(aeshash_context *context, const void *key, size_t size);

/*
 * Appends to the message. For an algorithm with parts this is a batch.
 * Errors: NULL, FINISHED, TOO_LONG, STOPPED.
 */
AESHASH_API int aeshash_update(aeshash_context *context, const void *data, size_t size);

/*
 * Writes the digest. The context is then finished until a restart, a reset, a copy or a restore.
 * Errors: NULL, FINISHED.
 */
AESHASH_API int aeshash_final(aeshash_context *context, void *out);

/* Writes the digest of the message so far, and leaves the context as it is. Errors: as above. */
AESHASH_API int aeshash_peek(const aeshash_context *context, void *out);

/* The bytes that the context has hashed. A key counts as one block of HMAC. 0 for NULL. */
AESHASH_API uint64_t aeshash_length(const aeshash_context *context);

/*
 * Begins the next message with the same parameters, key and poll, whether or not the last one was
 * finished. Errors: NULL, NO_KEY.
 */
AESHASH_API int aeshash_restart(aeshash_context *context);

/*
 * Empties the message, removes the poll and restores the default parameters. It also wipes any key,
 * and the context then needs a new one. Errors: NULL.
 */
AESHASH_API int aeshash_reset(aeshash_context *context);

/* Gives `to` the message, parameters, key and poll of `from`. Errors: NULL, OTHER_ALGORITHM. */
AESHASH_API int aeshash_copy(aeshash_context *to, const aeshash_context *from);

/*
 * Lets a caller stop a long call, as for Ctrl-C. aeshash_update() and the calls that take the
 * context as a prefix then call `poll`, in their own thread, after each 512 KiB or so that a lane
 * has hashed. If it returns anything but 0, they return STOPPED: a batch has then written only some
 * digests, and an update has taken only as much as aeshash_length() shows, which is never nothing.
 * NULL removes the poll. Errors: NULL.
 */
AESHASH_API int aeshash_set_poll(aeshash_context *context, int (*poll)(void *user), void *user);

/* ---- Batches after a shared prefix ---- */

/*
 * As aeshash_many(), aeshash_rows() and aeshash_packed(), but each message starts with the one in
 * `prefix`, and has its parameters and its key. That serves a salt, RFC 6962's first byte, or HMAC
 * of many messages. The prefix is hashed only once and does not change, so threads may share it.
 * Errors: those of the call without a prefix, FINISHED, STOPPED.
 */
AESHASH_API int aeshash_many_after(const aeshash_context *prefix, const void *const data[],
                                   const size_t sizes[], size_t count, void *out);
AESHASH_API int aeshash_rows_after(const aeshash_context *prefix, const void *data, size_t size,
                                   size_t count, void *out);
AESHASH_API int aeshash_packed_after(const aeshash_context *prefix, const void *data, size_t size,
                                     const uint64_t offsets[], size_t count, void *out);

/* ---- Batches of messages in pieces ---- */

/*
 * As aeshash_update() on each context with its own piece, but plain SHA-2 hashes several at once.
 * The contexts are distinct and of one algorithm, and each may have a key of its own. Any set of
 * them may meet in a call, and all other calls work on them in between. Pieces of like size, and at
 * least aeshash_lanes() of them, are hashed the fastest.
 * Errors: NULL, FINISHED, TOO_LONG, OVERLAP, OTHER_ALGORITHM.
 */
AESHASH_API int aeshash_update_many(aeshash_context *const contexts[], const void *const data[],
                                    const size_t sizes[], size_t count);

/* Likewise for aeshash_final(). The digests come out side by side. Errors: as above. */
AESHASH_API int aeshash_final_many(aeshash_context *const contexts[], size_t count, void *out);

/* ---- Saved states ---- */

/* The bytes that aeshash_save() writes. A later release may write more. 0 for NULL. */
AESHASH_API size_t aeshash_saved_size(const aeshash_algorithm *algorithm);

/*
 * Writes an unfinished context as bytes that any machine and any later release can restore. The
 * state has a checksum, and holds the last bytes of the message in the clear.
 * Errors: NULL, FINISHED, KEYED, NO_ROOM.
 */
AESHASH_API int aeshash_save(const aeshash_context *context, void *out, size_t room);

/*
 * Makes the context the one that was saved, with no poll. `size` is that of the state as it was
 * stored. OpenSSL's own states of SHA-2, which have no checksum, are read too. A state has no key,
 * so a context that has or needs one is refused.
 * Errors: NULL, KEYED, OTHER_ALGORITHM, STATE_SIZE, STATE_DAMAGED, STATE_VERSION, TOO_LONG.
 */
AESHASH_API int aeshash_restore(aeshash_context *context, const void *saved, size_t size);

/* ---- Deriving keys ---- */

/* 1 for the six algorithms that are SHA-2 under its standard names, else 0. */
AESHASH_API int aeshash_is_sha2(const aeshash_algorithm *algorithm);

/*
 * Derives a key of `size` bytes by PBKDF2 (RFC 8018) with HMAC of one of those six, and wipes the
 * memory that it worked in. `out` may overlap the password and the salt.
 * Errors: NULL, NOT_SHA2, ITERATIONS for none, TOO_LONG for a key of 2^32 digests or more.
 */
AESHASH_API int aeshash_pbkdf2(const aeshash_algorithm *algorithm, const void *password,
                               size_t password_size, const void *salt, size_t salt_size,
                               uint64_t iterations, void *out, size_t size);

#define AESHASH_HKDF_MAX_DIGESTS 255

/*
 * Derives a key of `size` bytes by HKDF (RFC 5869) with one of those six, and wipes the memory that
 * it worked in. It is for a secret that is hard to guess, and not for a password. The salt and the
 * info may be empty. `out` may overlap the secret and the salt, but not the info.
 * Errors: NULL, NOT_SHA2, OVERLAP, TOO_LONG for a key of over AESHASH_HKDF_MAX_DIGESTS digests.
 */
AESHASH_API int aeshash_hkdf(const aeshash_algorithm *algorithm, const void *secret,
                             size_t secret_size, const void *salt, size_t salt_size,
                             const void *info, size_t info_size, void *out, size_t size);

/*
 * Likewise for HKDF's second step alone, which expands a key that is already random. The first step
 * is aeshash_hmac() of the secret, with the salt as its key.
 */
AESHASH_API int aeshash_hkdf_expand(const aeshash_algorithm *algorithm, const void *key,
                                    size_t key_size, const void *info, size_t info_size, void *out,
                                    size_t size);

/* ---- Parts: the digests of S3 and Dropbox ---- */

/* S3's sizes of part. Dropbox's parts always have 4 MiB. */
#define AESHASH_PARTS_MIN_SIZE UINT64_C(1024)
#define AESHASH_PARTS_DEFAULT_SIZE (UINT64_C(8) << 20)
#define AESHASH_PARTS_MAX_SIZE (UINT64_C(5) << 30)

/* The SHA-2 that hashes each part. NULL for an algorithm that has no parts. */
AESHASH_API const aeshash_algorithm *aeshash_parts_inner(const aeshash_algorithm *algorithm);

/* Sets the size of a part. Errors: NULL, NO_PARTS, FINISHED, TOO_LATE, PART_SIZE. */
AESHASH_API int aeshash_parts_set(aeshash_context *context, uint64_t part_size);

/* Gives the size of a part back. Errors: NULL, NO_PARTS. */
AESHASH_API int aeshash_parts_get(const aeshash_context *context, uint64_t *part_size);

/*
 * Appends a part that was hashed elsewhere, such as in another thread. `part` is an unfinished
 * context of the inner algorithm that holds the part's bytes, and it does not change.
 * Errors: NULL, NO_PARTS, FINISHED, TOO_LONG, OTHER_ALGORITHM, KEYED if `part` has a key, PART_SIZE
 * if it holds more than a part, MID_BLOCK if the message so far ends within a part.
 */
AESHASH_API int aeshash_parts_append(aeshash_context *context, const aeshash_context *part);

/* ---- fs-verity ---- */

#define AESHASH_FSVERITY_MIN_BLOCK 1024
#define AESHASH_FSVERITY_DEFAULT_BLOCK 4096
#define AESHASH_FSVERITY_MAX_BLOCK 65536
#define AESHASH_FSVERITY_MAX_SALT 32

/* 1 for the algorithms that the calls below take, else 0. */
AESHASH_API int aeshash_is_fsverity(const aeshash_algorithm *algorithm);

/*
 * Sets the tree's block size, a power of two, and its salt.
 * Errors: NULL, NOT_FSVERITY, FINISHED, TOO_LATE, BLOCK_SIZE, SALT.
 */
AESHASH_API int aeshash_fsverity_set(aeshash_context *context, size_t block_size, const void *salt,
                                     size_t salt_size);

/* Gives both back. `salt` then points into the context. Errors: NULL, NOT_FSVERITY. */
AESHASH_API int aeshash_fsverity_get(const aeshash_context *context, size_t *block_size,
                                     const void **salt, size_t *salt_size);

/*
 * The next two calls split one message over threads. This one writes the leaves, one digest for
 * each of `count` whole blocks. It reads only the parameters, so any threads may call it while one
 * thread appends.
 * Errors: NULL, NOT_FSVERITY, TOO_LONG.
 */
AESHASH_API int aeshash_fsverity_leaves(const aeshash_context *context, const void *blocks,
                                        size_t count, void *leaves);

/*
 * Takes leaves in order, in place of an update with their blocks.
 * Errors: NULL, NOT_FSVERITY, FINISHED, TOO_LONG, MID_BLOCK.
 */
AESHASH_API int aeshash_fsverity_append(aeshash_context *context, const void *leaves, size_t count);

/* ---- About the algorithms and the library ---- */

/* How far an algorithm can be trusted. Only the first two are fit to protect data. */
typedef enum {
    AESHASH_STANDARD = 0,     /* plain SHA-2 */
    AESHASH_RECOMMENDED = 1,  /* a tree that is as hard to collide as its SHA-2 */
    AESHASH_IDEAL_CIPHER = 2, /* proved only for an ideal cipher, which AES is not */
    AESHASH_RESEARCH = 3,
    AESHASH_BROKEN = 4
} aeshash_standing;

/* Such as "ideal-cipher". NULL for any other value. */
AESHASH_API const char *aeshash_standing_name(aeshash_standing standing);

/*
 * Lists the algorithms from index 0 on, and runs none of them. A later release may give one another
 * index. Errors: NULL, and UNKNOWN_ALGORITHM past the last.
 */
AESHASH_API int aeshash_list(size_t index, const char **name, aeshash_standing *standing);

/* The name that aeshash_list() gives, such as "SHA2-256". NULL for NULL. */
AESHASH_API const char *aeshash_name(const aeshash_algorithm *algorithm);

/* The algorithm's standing. AESHASH_BROKEN for NULL. */
AESHASH_API aeshash_standing aeshash_standing_of(const aeshash_algorithm *algorithm);

/* The block size that HMAC uses with the algorithm. 0 for NULL. */
AESHASH_API size_t aeshash_block_size(const aeshash_algorithm *algorithm);

/* The back end, such as "shani", that takes one long message on this CPU. NULL for NULL. */
AESHASH_API const char *aeshash_backend(const aeshash_algorithm *algorithm);

/* Lists the back ends that failed their self-check and are not used. NULL past the last. */
AESHASH_API const char *aeshash_failed_backend(const aeshash_algorithm *algorithm, size_t index);

/* The running library's version, such as "1.3.0". */
AESHASH_API const char *aeshash_version(void);

#ifdef __cplusplus
}
#endif

#endif

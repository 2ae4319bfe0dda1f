/*
 * What aeshash.h lacks for a host that links the core statically and runs in another's process, as
 * the provider does: algorithms with settings of their own, in memory that the host brings. This
 * header is not installed.
 */
#ifndef AESHASH_EMBED_H
#define AESHASH_EMBED_H

#include "aeshash.h"
#include "text.h"

/* Algorithms are numbered as in aeshash_list(). A name's size counts its zero. */
enum { EMBED_ALGORITHM_COUNT = 38, EMBED_MAX_NAME_SIZE = 32 };

/* What holds for an algorithm on any CPU. */
struct embed_facts {
    const char *name;
    const char *aliases; /* A standard's other names for it, split by colons. NULL for our own. */
    size_t size, block_size;
    size_t context_size; /* for embed_place() */
    aeshash_standing standing;
    bool is_fsverity, has_parts;
};

struct embed_facts embed_facts_of(int index);

/* ---- Settings ---- */

#define CPU_DISABLE_VARIABLE "AESHASH_CPU_DISABLE"

/* That variable's value, or NULL if it is unset or the program is setuid or setgid. */
const char *embed_cpu_disable_variable(void);

/* The features that a list names, which may be NULL. Adds any complaint to `problem`. */
uint32_t embed_parse_features(struct text *problem, const char *setting, const char *list);

/* ---- Algorithms ---- */

/* Algorithms for this CPU. Each is made and checked at its first use, which any thread may make. */
typedef struct embed_set embed_set;

struct embed_options {
    uint32_t disabled; /* from embed_parse_features() */
    bool has_batches;  /* If not, no batch gains, and aeshash_parts_inner() gives NULL. */

    /* As OpenSSL's. `allocate` returns NULL on failure. */
    void *(*allocate)(size_t size, const char *file, int line);
    void (*release)(void *memory, const char *file, int line);
};

/* The C library's allocator, in that form. */
void *embed_malloc(size_t size, const char *file, int line);
void embed_free(void *memory, const char *file, int line);

/* Returns NULL if memory has run out. It runs no kernel. */
embed_set *embed_new_set(const struct embed_options *options);

/* Frees its algorithms too. NULL is ignored. */
void embed_free_set(embed_set *set);

/*
 * Errors: MEMORY, which a later call may not meet, and SELF_CHECK. After SELF_CHECK, only the
 * algorithm's name and its failed back ends may be asked for.
 */
int embed_find(embed_set *set, int index, const aeshash_algorithm **algorithm);

/* Runs the whole self-check of an algorithm that was found again. Errors: MEMORY, SELF_CHECK. */
int embed_check_again(const embed_set *set, const aeshash_algorithm *algorithm);

/* How the policy says that SHA-2 under its standard names compares with OpenSSL's. */
struct embed_gains {
    bool message;   /* One message is faster. */
    bool keyed;     /* PBKDF2, HKDF and the HMAC of a short message are faster. */
    bool long_hmac; /* The HMAC of a long message is no slower. */
};

/* The gains of an algorithm that was found, and those that it will have if its kernels pass. */
struct embed_gains embed_gains_of(const aeshash_algorithm *algorithm);
struct embed_gains embed_expected_gains(const embed_set *set, int index);

/* The error that aeshash_fsverity_set() would give for these values alone. */
int embed_check_fsverity(uint64_t block_size, const void *salt, size_t salt_size);

/* Likewise for aeshash_parts_set(). Requires: the algorithm has parts. */
int embed_check_part_size(const aeshash_algorithm *algorithm, uint64_t part_size);

/* ---- Contexts ---- */

/* No context of SHA-2 under its standard names is larger. */
enum { EMBED_SHA2_CONTEXT_SIZE = 480 };

/*
 * Makes a context that counts as finished, in memory that is aligned to 8 bytes. Copying the memory
 * copies the context. The algorithm must outlive it.
 */
void embed_place(aeshash_context *context, const aeshash_algorithm *algorithm);

/* Likewise for SHA-2 with an empty message, as aeshash_set_key() leaves it. */
void embed_place_keyed(aeshash_context *context, const aeshash_algorithm *algorithm,
                       const void *key, size_t size);

/* Gives up the message, so that the context counts as finished. */
void embed_abandon(aeshash_context *context);

/* Zeroes all that the context has written. Only embed_place() may follow. */
void embed_wipe(aeshash_context *context);

/* Whether memory that was once zeroed holds a context. */
bool embed_is_placed(const aeshash_context *context);

/* As aeshash_final(), with AESHASH_ERROR_NO_ROOM if a digest does not fit. */
int embed_final(aeshash_context *context, void *out, size_t room);

/*
 * As aeshash_saved_size() and aeshash_save(), but SHA-2 under its standard names is saved in
 * OpenSSL's format. aeshash_restore() reads both formats.
 */
size_t embed_saved_size(const aeshash_algorithm *algorithm);
int embed_save(const aeshash_context *context, void *out, size_t room);

#endif

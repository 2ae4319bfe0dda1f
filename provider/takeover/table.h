/* Which of OpenSSL's algorithms aeshash takes over, and with which digests it computes them. */
#ifndef AESHASH_PROVIDER_TAKEOVER_TABLE_H
#define AESHASH_PROVIDER_TAKEOVER_TABLE_H

#include <stdatomic.h>

#include "aeshash.h"
#include "host.h"
#include "settings.h"

/* A row of takeovers.def. The row of a drop-in also stands for its digest. */
enum row {
#define DROP_IN(id, ...) ROW_##id,
#define KEYED(id, ...) ROW_##id,
#include "takeover/takeovers.def"
    ROW_COUNT,
    DROP_IN_COUNT = ROW_pbkdf2
};

/* A bit for each row. */
typedef uint32_t row_set;

static inline bool has_row(row_set rows, enum row row)
{
    return rows >> row & 1;
}

struct takeover {
    int operation;
    enum acceleration least;
    const char *names; /* split by colons. A drop-in has the rest of its names in its offering. */
    const OSSL_DISPATCH *functions; /* NULL for a drop-in, which has them in its offering */
};

extern const struct takeover takeovers[ROW_COUNT];

#define DROP_IN(...)
#define KEYED(id, ...) extern const OSSL_DISPATCH id##_functions[];
#include "takeover/takeovers.def"

/* One name of a digest of SHA-2, which need not end in a zero. */
struct digest_name {
    const char *text;
    uint8_t length, row;
};

/* What a provider has decided at its load. It is constant afterwards. */
struct takeover_choices {
    row_set wanted;        /* what the settings and the policy ask for */
    row_set forced;        /* the drop-ins that the key `sha2` asks for, whatever the policy says */
    row_set keyed_digests; /* the digests with which the policy expects the other rows to gain */
    struct offering *drop_ins[DROP_IN_COUNT];
    struct digest_name names[4 * DROP_IN_COUNT]; /* of `keyed_digests` */
    int name_count;
    uint32_t name_lengths; /* a bit for each length that one of them has */
};

struct provider;

/* Fills in provider->choices, once there are offerings. It runs no kernel. */
void takeover_choose(struct provider *provider);

/* All of a row's names, split by colons. */
const char *takeover_names(const struct provider *provider, enum row row);

/*
 * Finds which rows of an operation aeshash offers now, beside the providers that are active.
 * Returns false if the survey of those fails, and then gives none.
 */
bool takeover_find_offers(struct provider *provider, int operation, row_set *offers);

/*
 * The algorithm with which aeshash computes the keyed rows for this digest. NULL if their calls
 * must be passed on: it does not gain, it has failed its check, or another provider offers the
 * digest.
 */
const aeshash_algorithm *takeover_keyed_algorithm(struct provider *provider, enum row digest);

/* Likewise for a digest's name in any letter case. Unless the result is NULL, it sets `digest`. */
const aeshash_algorithm *takeover_find_digest(struct provider *provider, const char *name,
                                              size_t length, enum row *digest);

#endif

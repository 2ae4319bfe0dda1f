/*
 * The other providers in aeshash's library context, which it reaches through the core's upcalls
 * alone. The default provider takes the calls that aeshash passes on. What any other provider
 * offers is left to it, because OpenSSL would otherwise prefer aeshash for its place in the
 * alphabet.
 */
#ifndef AESHASH_PROVIDER_TAKEOVER_OTHERS_H
#define AESHASH_PROVIDER_TAKEOVER_OTHERS_H

#include "takeover/table.h"

typedef void any_function(void);

/* The default provider's implementation of one row. */
struct original {
    void *provider;
    any_function *functions[20]; /* by OpenSSL's numbers, and NULL where it has none */
};

/* Such as ORIGINAL(original, MAC_INIT, mac_init), for the function OSSL_FUNC_MAC_INIT. */
#define ORIGINAL(original, NUMBER, type)                                                           \
    ((OSSL_FUNC_##type##_fn *)(original)->functions[OSSL_FUNC_##NUMBER])

/* aeshash holds a reference to the default provider, so these last until its own teardown. */
struct originals {
    const OSSL_CORE_HANDLE *handle;
    row_set rows;
    struct original of[ROW_COUNT];
};

enum { MAX_PROVIDERS = 32, MAX_SURVEYORS = 128 };

/* Any thread may make a survey at any time, so all of this is atomic. It starts as zeros. */
struct others {
    atomic_ulong surveys; /* how many have begun */
    struct sighting {
        _Atomic(const OSSL_CORE_HANDLE *) handle;
        atomic_ulong survey; /* the latest that had begun when the provider was seen to be active */
    } seen[MAX_PROVIDERS];
    atomic_bool are_too_many;
    _Atomic(const void *) surveyors[MAX_SURVEYORS]; /* the threads that are in a survey */

    _Atomic(struct originals *) originals; /* NULL until a survey has found the default provider */
    _Atomic(row_set) rows;                 /* the latest survey's `of_others` */
};

/* The rows that active providers offer. Of the others, only digests and one operation are known. */
struct survey {
    row_set of_default, of_others;
};

/*
 * Returns false if memory has run out, or if another provider has led this thread back here from
 * its own survey. Requires: OpenSSL has not been cleaned up.
 */
bool others_survey(struct provider *provider, int operation, struct survey *survey);

/* NULL unless a survey has found that the default provider offers the row. */
static inline const struct original *others_original(struct others *others, enum row row)
{
    const struct originals *originals = atomic_load(&others->originals);

    return originals && has_row(originals->rows, row) ? &originals->of[row] : NULL;
}

/* Lets the default provider go. This is safe after OpenSSL's cleanup. */
void others_release(struct provider *provider);

#endif

/*
 * Shows who did a program's hashing, which equal output cannot. OpenSSL loads this in aeshash's
 * place, and it passes every call to the real aeshash.so. The file that AESHASH_TEST_WITNESS names
 * gets a line for each result that aeshash gives. For a digest, that is the result in hex. For a
 * MAC or a KDF, the algorithm's name and a colon come first.
 *
 * A call that aeshash passes on to OpenSSL comes back for its digests, if aeshash is set to compute
 * those. So a line starts with "passed-on:" if aeshash gave another result during the call.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/core_dispatch.h>

enum { MAX_FUNCTIONS = 32, MAX_ALGORITHMS = 64, MAX_KDFS = 3 };

typedef void function(void);

static OSSL_FUNC_provider_query_operation_fn *real_query;
static FILE *record_file; /* opened at once, since a server's workers lose the right to */
static _Thread_local unsigned long results;

struct operation {
    OSSL_ALGORITHM algorithms[MAX_ALGORITHMS];
    OSSL_DISPATCH functions[MAX_ALGORITHMS][MAX_FUNCTIONS];
    function *replaced[MAX_ALGORITHMS];
};

static struct operation digests, macs, kdfs;

/* Copies a table with one function replaced, and returns the function that was there. */
static function *intercept(OSSL_DISPATCH *copy, const OSSL_DISPATCH *table, int id, function *with)
{
    function *replaced = NULL;

    for (; table->function_id != 0; table++, copy++) {
        *copy = *table;
        if (table->function_id == id) {
            replaced = table->function;
            copy->function = with;
        }
    }
    *copy = *table;
    return replaced;
}

/* `algorithm` is NULL for a digest. `before` is the count of results when the call began. */
static bool record(const OSSL_ALGORITHM *algorithm, unsigned long before,
                   const unsigned char *bytes, size_t size)
{
    flockfile(record_file);
    fputs(results == before ? "" : "passed-on:", record_file);
    if (algorithm) {
        const char *names = algorithm->algorithm_names;

        fprintf(record_file, "%.*s:", (int)strcspn(names, ":"), names);
    }
    for (size_t i = 0; i < size; i++) {
        fprintf(record_file, "%02x", bytes[i]);
    }
    fputc('\n', record_file);

    const bool is_written = fflush(record_file) == 0;
    funlockfile(record_file);
    results++;
    return is_written;
}

/* aeshash has one such function for all its digests, and only one MAC. */
static int finish_digest(void *context, unsigned char *out, size_t *size, size_t room)
{
    OSSL_FUNC_digest_final_fn *real = (OSSL_FUNC_digest_final_fn *)digests.replaced[0];

    return real(context, out, size, room) && record(NULL, results, out, *size);
}

static int finish_mac(void *context, unsigned char *out, size_t *size, size_t room)
{
    OSSL_FUNC_mac_final_fn *real = (OSSL_FUNC_mac_final_fn *)macs.replaced[0];
    const unsigned long before = results;

    return real(context, out, size, room) && record(macs.algorithms, before, out, *size);
}

static int derive(int kdf, void *context, unsigned char *key, size_t size,
                  const OSSL_PARAM params[])
{
    OSSL_FUNC_kdf_derive_fn *real = (OSSL_FUNC_kdf_derive_fn *)kdfs.replaced[kdf];
    const unsigned long before = results;

    return real(context, key, size, params) > 0 && record(&kdfs.algorithms[kdf], before, key, size);
}

/* A call does not say which KDF it is for, so each needs a function of its own. */
#define DEFINE_DERIVE(kdf)                                                                         \
    static int derive_##kdf(void *context, unsigned char *key, size_t size,                        \
                            const OSSL_PARAM params[])                                             \
    {                                                                                              \
        return derive(kdf, context, key, size, params);                                            \
    }
DEFINE_DERIVE(0)
DEFINE_DERIVE(1)
DEFINE_DERIVE(2)

/* As intercept(), for every algorithm of an operation. They take the `count` functions in turn. */
static const OSSL_ALGORITHM *intercept_all(struct operation *copy, const OSSL_ALGORITHM *real,
                                           int id, function *const with[], int count)
{
    int i = 0;

    for (; real[i].algorithm_names; i++) {
        copy->algorithms[i] = real[i];
        copy->algorithms[i].implementation = copy->functions[i];
        copy->replaced[i] =
            intercept(copy->functions[i], real[i].implementation, id, with[i % count]);
    }
    copy->algorithms[i] = real[i];
    return copy->algorithms;
}

static const OSSL_ALGORITHM *query(void *provider, int operation, int *no_store)
{
    function *const for_digests[] = {(function *)finish_digest};
    function *const for_macs[] = {(function *)finish_mac};
    function *const for_kdfs[MAX_KDFS] = {(function *)derive_0, (function *)derive_1,
                                          (function *)derive_2};
    const OSSL_ALGORITHM *real = real_query(provider, operation, no_store);

    switch (real ? operation : 0) {
    case OSSL_OP_DIGEST:
        return intercept_all(&digests, real, OSSL_FUNC_DIGEST_FINAL, for_digests, 1);
    case OSSL_OP_MAC:
        return intercept_all(&macs, real, OSSL_FUNC_MAC_FINAL, for_macs, 1);
    case OSSL_OP_KDF:
        return intercept_all(&kdfs, real, OSSL_FUNC_KDF_DERIVE, for_kdfs, MAX_KDFS);
    default:
        return real;
    }
}

int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                       const OSSL_DISPATCH **out, void **provctx)
{
    static OSSL_DISPATCH functions[MAX_FUNCTIONS];
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/aeshash.so", getenv("AESHASH_TEST_BUILD"));
    void *module = dlopen(path, RTLD_NOW);
    if (!record_file) {
        record_file = fopen(getenv("AESHASH_TEST_WITNESS"), "a");
    }
    if (!module || !record_file) {
        return 0;
    }
    /* ISO C has no cast from an object pointer to a function pointer. */
    const union {
        void *symbol;
        OSSL_provider_init_fn *call;
    } real_init = {dlsym(module, "OSSL_provider_init")};

    if (!real_init.call || !real_init.call(handle, in, out, provctx)) {
        return 0;
    }
    real_query = (OSSL_FUNC_provider_query_operation_fn *)intercept(
        functions, *out, OSSL_FUNC_PROVIDER_QUERY_OPERATION, (function *)query);
    *out = functions;
    return 1;
}

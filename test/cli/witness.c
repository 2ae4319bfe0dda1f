/*
 * Shows who did a program's hashing, which equal output cannot. OpenSSL loads this in aeshash's
 * place. It passes every call to the real aeshash.so, and appends each digest that aeshash
 * finishes, in hex, to the file that AESHASH_TEST_WITNESS names.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include <openssl/core_dispatch.h>

enum { MAX_FUNCTIONS = 32, MAX_ALGORITHMS = 64 };

typedef void function(void);

static OSSL_FUNC_provider_query_operation_fn *real_query;
static OSSL_FUNC_digest_final_fn *real_final; /* aeshash has one for all its digests */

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
    return replaced;
}

static int final(void *context, unsigned char *out, size_t *size, size_t room)
{
    if (!real_final(context, out, size, room)) {
        return 0;
    }
    FILE *log = fopen(getenv("AESHASH_TEST_WITNESS"), "a");
    if (!log) {
        return 0;
    }
    for (size_t i = 0; i < *size; i++) {
        fprintf(log, "%02x", out[i]);
    }
    fputc('\n', log);
    return fclose(log) == 0;
}

static const OSSL_ALGORITHM *query(void *provider, int operation, int *no_store)
{
    static OSSL_ALGORITHM algorithms[MAX_ALGORITHMS];
    static OSSL_DISPATCH functions[MAX_ALGORITHMS][MAX_FUNCTIONS];
    const OSSL_ALGORITHM *real = real_query(provider, operation, no_store);

    for (int i = 0; real && real[i].algorithm_names; i++) {
        algorithms[i] = real[i];
        algorithms[i].implementation = functions[i];
        real_final = (OSSL_FUNC_digest_final_fn *)intercept(
            functions[i], real[i].implementation, OSSL_FUNC_DIGEST_FINAL, (function *) final);
    }
    return real ? algorithms : NULL;
}

int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                       const OSSL_DISPATCH **out, void **provctx)
{
    static OSSL_DISPATCH functions[MAX_FUNCTIONS];
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/aeshash.so", getenv("AESHASH_TEST_BUILD"));
    void *module = dlopen(path, RTLD_NOW);
    if (!module) {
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

#include "bench/subjects.h"

#include <dlfcn.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdlib.h>
#include <string.h>

#include "bench/baselines.h"
#include "bench/batches.h"
#include "bench/catalogue.h"
#include "compiler.h"

#define CONFIGURATION BUILD_FOLDER "/test/bench/bench.cnf"

struct subject {
    struct message message;
    uint8_t out[MAX_DIGEST_SIZE];
    union {
        struct {
            EVP_MD *md;
            EVP_MD_CTX *context;
        } evp;
        struct {
            struct plan plan;
            aeshash_context *hash;
        } core;
        struct {
            void (*init)(void *hasher);
            void (*update)(void *hasher, const void *input, size_t size);
            void (*finalize)(const void *hasher, uint8_t *out, size_t size);
            _Alignas(CACHE_LINE) uint8_t hasher[4096]; /* twice what it needs */
        } blake3;
    };
};

/* Sets `in` and `size` to each chunk in turn. */
#define EACH_CHUNK(message, in, size)                                                              \
    for (const uint8_t *in = (message).bytes, *end = in + (message).size; in < end;                \
         in += (message).chunk)                                                                    \
        for (size_t left = (size_t)(end - in),                                                     \
                    size = left < (message).chunk ? left : (message).chunk;                        \
             left; left = 0)

static void run_evp(void *argument, size_t times)
{
    struct subject *subject = argument;
    int ok = 1;

    while (times--) {
        ok &= EVP_DigestInit_ex2(subject->evp.context, subject->evp.md, NULL);
        EACH_CHUNK (subject->message, in, size) {
            ok &= EVP_DigestUpdate(subject->evp.context, in, size);
        }
        ok &= EVP_DigestFinal_ex(subject->evp.context, subject->out, NULL);
    }
    require(ok, "a digest through EVP");
}

static void run_core(void *argument, size_t times)
{
    struct subject *subject = argument;

    while (times--) {
        aeshash_reset(subject->core.hash);
        EACH_CHUNK (subject->message, in, size) {
            aeshash_update(subject->core.hash, in, size);
        }
        aeshash_final(subject->core.hash, subject->out);
    }
}

static void run_blake3(void *argument, size_t times)
{
    struct subject *subject = argument;

    while (times--) {
        subject->blake3.init(subject->blake3.hasher);
        EACH_CHUNK (subject->message, in, size) {
            subject->blake3.update(subject->blake3.hasher, in, size);
        }
        subject->blake3.finalize(subject->blake3.hasher, subject->out, 32);
    }
}

static OSSL_LIB_CTX *configured_library(const char *file)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

    require(library && OSSL_LIB_CTX_load_config(library, file), file);
    return library;
}

static void run_load(void *argument, size_t times)
{
    (void)argument;
    while (times--) {
        OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
        OSSL_PROVIDER *provider = OSSL_PROVIDER_load(library, BUILD_FOLDER "/aeshash.so");

        require(provider, "loading the module");
        OSSL_PROVIDER_unload(provider);
        OSSL_LIB_CTX_free(library);
    }
}

static void fetch(struct subject *subject, OSSL_LIB_CTX *library, const char *name,
                  const char *properties)
{
    subject->evp.md = EVP_MD_fetch(library, name, properties);
    subject->evp.context = EVP_MD_CTX_new();
    require(subject->evp.md && subject->evp.context, name);
}

/* Returns the back end, as the provider itself reports it. */
static const char *fetch_ours(struct subject *subject, const char *name, const char *file)
{
    const char *list = "";
    OSSL_PARAM requests[] = {OSSL_PARAM_utf8_ptr("backends", &list, 0), OSSL_PARAM_END};

    fetch(subject, configured_library(file), name, "provider=aeshash");
    OSSL_PROVIDER_get_params(EVP_MD_get0_provider(subject->evp.md), requests);
    while (*list && !(strncmp(list, name, strlen(name)) == 0 && list[strlen(name)] == '=')) {
        list += strcspn(list, ",");
        list += *list == ',';
    }
    require(*list, "finding the back end");
    list += strlen(name) + 1;
    return strndup(list, strcspn(list, ","));
}

/* The provider reads the variable as it loads. Later subjects get the user's value again. */
static const char *fetch_without(struct subject *subject, const char *name, const char *disabled)
{
    const char *current = getenv(CPU_DISABLE_VARIABLE);
    char *kept = strdup(current ? current : "");

    require(kept, "allocating");
    setenv(CPU_DISABLE_VARIABLE, strcmp(disabled, "-") == 0 ? "" : disabled, 1);
    const char *backend = fetch_ours(subject, name, CONFIGURATION);
    setenv(CPU_DISABLE_VARIABLE, kept, 1);
    free(kept);
    return backend;
}

/* The back end that the plan gives the bulk of a call of this size. */
static const char *planned_backend(const struct plan *plan, size_t size)
{
    const struct kernel *kernel =
        ladder_pick(&plan->ladders[plan->algorithm->mode->shape], size, size / DEFAULT_TREE_BLOCK);

    return (kernel ? kernel : ladder_pick(&plan->ladders[SHAPE_STREAM], size, 1))->backend;
}

/* Of the message's start, which is enough to reach every loop of a kernel. */
static void hash_start(struct subject *subject, uint8_t out[MAX_DIGEST_SIZE])
{
    const size_t most = 64 << 10;
    const struct message message = subject->message;

    context_place(subject->core.hash, &subject->core.plan);
    aeshash_reset(subject->core.hash);
    aeshash_update(subject->core.hash, message.bytes, message.size < most ? message.size : most);
    aeshash_final(subject->core.hash, out);
}

static const char *plan_core(struct subject *subject, const char *name, const char *variant)
{
    const struct algorithm *algorithm = algorithm_find(name);
    struct plan *plan = &subject->core.plan;
    struct selection selection;
    uint8_t expected[MAX_DIGEST_SIZE];

    start_selection(&selection);
    require(algorithm && plan_make(plan, algorithm, &selection), name);

    /* Aligned, so that no back end gains from where its state happens to lie. */
    subject->core.hash =
        aligned_alloc(CACHE_LINE, (plan->context_size / CACHE_LINE + 1) * CACHE_LINE);
    require(subject->core.hash, "allocating");
    hash_start(subject, expected);
    vary_plan(plan, variant, selection.cpu.features);
    hash_start(subject, subject->out);
    require(memcmp(expected, subject->out, algorithm->size) == 0, "comparing a variant's digest");
    return planned_backend(plan, subject->message.chunk);
}

void find_function(void *pointer, const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);
    void *address = handle ? dlsym(handle, name) : NULL;

    require(address, name);
    memcpy(pointer, &address, sizeof address);
}

static void open_blake3(struct subject *subject, const char *library)
{
    find_function(&subject->blake3.init, library, "blake3_hasher_init");
    find_function(&subject->blake3.update, library, "blake3_hasher_update");
    find_function(&subject->blake3.finalize, library, "blake3_hasher_finalize");
}

struct job subject_job(const char *source, const char *name, const char *variant,
                       struct message message)
{
    struct subject *subject = aligned_alloc(_Alignof(struct subject), sizeof *subject);

    require(subject, "allocating");
    memset(subject, 0, sizeof *subject);
    subject->message = message;
    if (strcmp(source, "aeshash") == 0) {
        return (struct job){fetch_without(subject, name, variant), run_evp, subject};
    }
    if (strcmp(source, "module") == 0) {
        return (struct job){fetch_ours(subject, name, variant), run_evp, subject};
    }
    if (strcmp(source, "openssl") == 0) {
        fetch(subject, configured_library(CONFIGURATION), name, "provider=default");
        return (struct job){"-", run_evp, subject};
    }
    if (strcmp(source, "core") == 0) {
        return (struct job){plan_core(subject, name, variant), run_core, subject};
    }
    if (strcmp(source, "blake3") == 0) {
        open_blake3(subject, variant);
        return (struct job){"-", run_blake3, subject};
    }
    if (strcmp(source, "load") == 0) {
        return (struct job){"-", run_load, subject};
    }
    free(subject);
    return batch_job(source, name, variant, message);
}

#include "bench/subjects.h"

#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdlib.h>
#include <string.h>

#include "bench/baselines.h"
#include "bench/catalogue.h"
#include "bench/shared_library.h"
#include "bytes.h"

#define CONFIGURATION BUILD_FOLDER "/test/bench/bench.cnf"

/* BLAKE3's calls. Its header is optional, as its library is. */
void blake3_hasher_init(void *hasher);
void blake3_hasher_update(void *hasher, const void *input, size_t size);
void blake3_hasher_finalize(const void *hasher, uint8_t *out, size_t size);

struct subject {
    struct message message;
    uint8_t out[MAX_DIGEST_SIZE];
    EVP_MD *md;
    EVP_MD_CTX *context;
    struct plan plan;
    aeshash_context *hash;
    __typeof__(blake3_hasher_init) *init;
    __typeof__(blake3_hasher_update) *update;
    __typeof__(blake3_hasher_finalize) *finalize;
    _Alignas(CACHE_LINE) uint8_t hasher[4096]; /* twice what BLAKE3 needs */
};

/* Calls update(hasher, bytes, size) on each chunk in turn. */
#define FEED(update, hasher, message)                                                              \
    for (size_t at = 0; at < (message).size; at += (message).chunk)                                \
    update(hasher, (message).bytes + at, least((message).size - at, (message).chunk))

static void run_evp(void *argument, size_t times)
{
    struct subject *subject = argument;
    int ok = 1;

    while (times--) {
        ok &= EVP_DigestInit_ex2(subject->context, subject->md, NULL);
        FEED(ok &= EVP_DigestUpdate, subject->context, subject->message);
        ok &= EVP_DigestFinal_ex(subject->context, subject->out, NULL);
    }
    require(ok, "a digest through EVP");
}

static void run_core(void *argument, size_t times)
{
    struct subject *subject = argument;

    while (times--) {
        aeshash_reset(subject->hash);
        FEED(aeshash_update, subject->hash, subject->message);
        aeshash_final(subject->hash, subject->out);
    }
}

static void run_blake3(void *argument, size_t times)
{
    struct subject *subject = argument;

    while (times--) {
        subject->init(subject->hasher);
        FEED(subject->update, subject->hasher, subject->message);
        subject->finalize(subject->hasher, subject->out, 32);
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
    subject->md = EVP_MD_fetch(library, name, properties);
    subject->context = EVP_MD_CTX_new();
    require(subject->md && subject->context, name);
}

/* Returns the back end, as the provider itself reports it. */
static const char *fetch_ours(struct subject *subject, const char *name, const char *file)
{
    const char *list = "";
    OSSL_PARAM requests[] = {OSSL_PARAM_utf8_ptr("backends", &list, 0), OSSL_PARAM_END};

    fetch(subject, configured_library(file), name, "provider=aeshash");
    OSSL_PROVIDER_get_params(EVP_MD_get0_provider(subject->md), requests);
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
    context_place(subject->hash, &subject->plan);
    aeshash_reset(subject->hash);
    aeshash_update(subject->hash, subject->message.bytes, least(subject->message.size, 64 << 10));
    aeshash_final(subject->hash, out);
}

static const char *plan_core(struct subject *subject, const char *name, const char *variant)
{
    struct plan *plan = &subject->plan;
    uint8_t expected[MAX_DIGEST_SIZE];

    *plan = find_algorithm(name)->plan;

    /* Aligned, so that no back end gains from where its state happens to lie. */
    subject->hash = aligned_alloc(CACHE_LINE, (plan->context_size / CACHE_LINE + 1) * CACHE_LINE);
    require(subject->hash, "allocating");
    hash_start(subject, expected);
    vary_plan(plan, variant);
    hash_start(subject, subject->out);
    require(memcmp(expected, subject->out, plan->algorithm->size) == 0,
            "comparing a variant's digest");
    return planned_backend(plan, subject->message.chunk);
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
        subject->init = FROM(variant, blake3_hasher_init);
        subject->update = FROM(variant, blake3_hasher_update);
        subject->finalize = FROM(variant, blake3_hasher_finalize);
        return (struct job){"-", run_blake3, subject};
    }
    if (strcmp(source, "load") == 0) {
        return (struct job){"-", run_load, subject};
    }
    free(subject);

    struct job job = keyed_job(source, name, variant, message);
    if (!job.run) {
        job = handshake_job(source, name, variant, message);
    }
    return job.run ? job : batch_job(source, name, variant, message);
}

#include "bench/batches.h"

/* OpenSSL's fastest way to hash a short message is a deprecated one. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#include "bench/baselines.h"
#include "bench/catalogue.h"
#include "bench/ipsec.h"
#include "mode/batch.h"

struct batch {
    const void **data;
    size_t *sizes;
    size_t count, longest, total;
    uint8_t *digests;
    size_t digest_size;
    bool (*hash_all)(const struct batch *batch);

    aeshash_algorithm algorithm;
    ipsec_hash_fn *ipsec;
};

static uint8_t *digest_of(const struct batch *batch, size_t i)
{
    return batch->digests + i * batch->digest_size;
}

static bool hash_many(const struct batch *batch)
{
    return aeshash_many(&batch->algorithm, batch->data, batch->sizes, batch->count,
                        batch->digests) == AESHASH_OK;
}

static bool hash_rows(const struct batch *batch)
{
    return aeshash_rows(&batch->algorithm, batch->data[0], batch->sizes[0], batch->count,
                        batch->digests) == AESHASH_OK;
}

#define DEFINE_HASH_BY_OPENSSL(bits)                                                               \
    static bool hash_by_openssl_##bits(const struct batch *batch)                                  \
    {                                                                                              \
        SHA##bits##_CTX context;                                                                   \
        int ok = 1;                                                                                \
                                                                                                   \
        for (size_t i = 0; i < batch->count; i++) {                                                \
            ok &= SHA##bits##_Init(&context);                                                      \
            ok &= SHA##bits##_Update(&context, batch->data[i], batch->sizes[i]);                   \
            ok &= SHA##bits##_Final(digest_of(batch, i), &context);                                \
        }                                                                                          \
        return ok;                                                                                 \
    }

DEFINE_HASH_BY_OPENSSL(256)
DEFINE_HASH_BY_OPENSSL(512)

static bool hash_by_ipsec(const struct batch *batch)
{
    return batch->ipsec(batch->data, batch->sizes, batch->count, batch->digests,
                        batch->digest_size);
}

static void run_batch(void *argument, size_t times)
{
    const struct batch *batch = argument;

    while (times--) {
        require(batch->hash_all(batch), "hashing a batch");
    }
}

/* A speed means nothing if some of the work is left undone. */
static void check_digests(struct batch *batch, const char *name)
{
    EVP_MD *md = EVP_MD_fetch(NULL, name, "provider=default");

    require(md, name);
    run_batch(batch, 1);
    for (size_t i = 0; i < batch->count; i++) {
        uint8_t expected[AESHASH_MAX_SIZE];

        require(EVP_Digest(batch->data[i], batch->sizes[i], expected, NULL, md, NULL) &&
                    memcmp(expected, digest_of(batch, i), batch->digest_size) == 0,
                "comparing a batch's digests with OpenSSL's");
    }
    EVP_MD_free(md);
}

static void cut_messages(struct batch *batch, struct message messages)
{
    const char *mix = messages.mix;

    batch->count = *mix ? 1 : messages.size / messages.chunk;
    for (const char *next = mix; *next; next++) {
        batch->count += *next == ',';
    }
    require(batch->count > 0, "cutting a batch");
    batch->data = (const void **)calloc(batch->count, sizeof *batch->data);
    batch->sizes = calloc(batch->count, sizeof *batch->sizes);
    batch->digests = calloc(batch->count, batch->digest_size);
    require(batch->data && batch->sizes && batch->digests, "allocating");
    for (size_t i = 0; i < batch->count; i++) {
        char *end = NULL;

        batch->sizes[i] = *mix ? strtoul(mix, &end, 10) : messages.chunk;
        mix = end ? end + (*end == ',') : mix;
        batch->data[i] = messages.bytes + batch->total;
        batch->total += batch->sizes[i];
        batch->longest = batch->sizes[i] > batch->longest ? batch->sizes[i] : batch->longest;
    }
    require(batch->total <= messages.size, "cutting a batch");
}

/* Returns the back end that the batch starts on. */
static const char *vary_batch(struct batch *batch, const char *variant)
{
    struct plan *plan = &batch->algorithm.plan;
    struct selection selection;

    start_selection(&selection);
    if (strcmp(variant, "one-by-one") == 0) {
        plan->ladders[SHAPE_MANY] = (struct ladder){0};
    } else if (strcmp(variant, "policy") != 0) {
        force_backend(plan, SHAPE_MANY, variant, selection.cpu.features);
    }

    const struct messages messages = {
        .count = batch->count, .longest = batch->longest, .total = batch->total};
    const struct kernel *kernel =
        ladder_pick(&plan->ladders[SHAPE_MANY], batch->total, most_at_once(&messages));
    return kernel && batch_pays(plan, &messages) ? kernel->backend : "one-by-one";
}

struct job batch_job(const char *source, const char *name, const char *variant,
                     struct message messages)
{
    struct batch *batch = calloc(1, sizeof *batch);
    const aeshash_algorithm *algorithm = NULL;
    const char *label = "-";

    require(batch, "allocating");
    require(aeshash_find(name, &algorithm) == AESHASH_OK, name);
    batch->algorithm = *algorithm;
    batch->digest_size = aeshash_size(algorithm);
    cut_messages(batch, messages);
    if (strcmp(source, "many") == 0 || strcmp(source, "rows") == 0) {
        batch->hash_all = strcmp(source, "many") == 0 ? hash_many : hash_rows;
        label = vary_batch(batch, variant);
    } else if (strcmp(source, "openssl-each") == 0) {
        batch->hash_all =
            batch->digest_size == SHA256_DIGEST_LENGTH ? hash_by_openssl_256 : hash_by_openssl_512;
    } else {
        require(strcmp(source, "ipsec") == 0, source);
        find_function((void *)&batch->ipsec, variant, "ipsec_hash");
        batch->hash_all = hash_by_ipsec;
    }
    check_digests(batch, name);
    return (struct job){label, run_batch, batch};
}

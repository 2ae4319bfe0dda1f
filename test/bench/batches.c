/* subjects.h's sources that take many messages of plain SHA-2. */

/* OpenSSL's fastest way to hash a short message is a deprecated one. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <string.h>

#include "bench/baselines.h"
#include "bench/catalogue.h"
#include "bench/shared_library.h"
#include "bench/subjects.h"
#include "mode/batch.h"

static const uint8_t key[32] = {1};

struct batch {
    const void **data;
    size_t *sizes;
    size_t count, longest, total, digest_size;
    uint8_t *digests;
    aeshash_algorithm algorithm;
    aeshash_context *keyed;
    __typeof__(ipsec_hash) *ipsec;
};

/* Defines a job's function from an expression that says whether the batch `b` was hashed. */
#define DEFINE_RUN(name, succeeds)                                                                 \
    static void name(void *argument, size_t times)                                                 \
    {                                                                                              \
        for (const struct batch *b = argument; times--;) {                                         \
            require(succeeds, "hashing a batch");                                                  \
        }                                                                                          \
    }

static bool hash_by_openssl(const struct batch *batch)
{
    SHA256_CTX narrow;
    SHA512_CTX wide;
    bool ok = true;

    for (size_t i = 0; ok && i < batch->count; i++) {
        uint8_t *out = batch->digests + i * batch->digest_size;

        ok = batch->digest_size == SHA256_DIGEST_LENGTH
                 ? SHA256_Init(&narrow) &&
                       SHA256_Update(&narrow, batch->data[i], batch->sizes[i]) &&
                       SHA256_Final(out, &narrow)
                 : SHA512_Init(&wide) && SHA512_Update(&wide, batch->data[i], batch->sizes[i]) &&
                       SHA512_Final(out, &wide);
    }
    return ok;
}

DEFINE_RUN(run_many, !aeshash_many(&b->algorithm, b->data, b->sizes, b->count, b->digests))
DEFINE_RUN(run_rows, !aeshash_rows(&b->algorithm, b->data[0], b->longest, b->count, b->digests))
DEFINE_RUN(run_keyed, !aeshash_rows_after(b->keyed, b->data[0], b->longest, b->count, b->digests))
DEFINE_RUN(run_openssl, hash_by_openssl(b))
DEFINE_RUN(run_ipsec, b->ipsec(b->data, b->sizes, b->count, b->digests, b->digest_size))

/* A speed means nothing if some of the work is left undone. */
static void check_digests(const struct batch *batch, const char *name)
{
    EVP_MD *md = EVP_MD_fetch(NULL, name, "provider=default");
    uint8_t expected[AESHASH_MAX_SIZE] = {0};

    require(md, name);
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->keyed) {
            HMAC(md, key, sizeof key, batch->data[i], batch->sizes[i], expected, NULL);
        } else {
            EVP_Digest(batch->data[i], batch->sizes[i], expected, NULL, md, NULL);
        }
        require(memcmp(expected, batch->digests + i * batch->digest_size, batch->digest_size) == 0,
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

    if (strcmp(variant, "one-by-one") == 0) {
        plan->ladders[SHAPE_MANY] = (struct ladder){0};
    } else if (strcmp(variant, "policy") != 0) {
        force_backend(plan, SHAPE_MANY, variant);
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
    struct job job = {"-", run_openssl, batch};

    require(batch, "allocating");
    batch->algorithm = *find_algorithm(name);
    batch->digest_size = aeshash_size(&batch->algorithm);
    cut_messages(batch, messages);
    if (strcmp(source, "ipsec") == 0) {
        batch->ipsec = FROM(variant, ipsec_hash);
        job.run = run_ipsec;
    } else if (strcmp(source, "keyed-rows") == 0) {
        require(!aeshash_new(&batch->algorithm, &batch->keyed) &&
                    !aeshash_set_key(batch->keyed, key, sizeof key),
                "setting a key");
        job = (struct job){vary_batch(batch, variant), run_keyed, batch};
    } else if (strcmp(source, "openssl-each") != 0) {
        require(strcmp(source, "many") == 0 || strcmp(source, "rows") == 0, source);
        job.label = vary_batch(batch, variant);
        job.run = strcmp(source, "many") == 0 ? run_many : run_rows;
    }
    job.run(batch, 1);
    check_digests(batch, name);
    return job;
}

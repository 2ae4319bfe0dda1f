#include "bench/batches.h"

#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "bench/catalogue.h"
#include "bench/ipsec.h"

struct batch {
    const uint8_t *messages;
    size_t size, count;
    uint8_t *digests;
    size_t digest_size;
    void (*hash_all)(struct batch *batch);

    struct plan plan;
    struct queue queue;
    aeshash_context *hash;
    EVP_MD *md;
    EVP_MD_CTX *context;
    ipsec_hash_fn *ipsec;
};

static const uint8_t *message_of(const struct batch *batch, size_t i)
{
    return batch->messages + i * batch->size;
}

static uint8_t *digest_of(const struct batch *batch, size_t i)
{
    return batch->digests + i * batch->digest_size;
}

static void hash_by_queue(struct batch *batch)
{
    struct queue *queue = &batch->queue;
    size_t in_lane[MAX_LANES] = {0};
    size_t next = 0;

    queue_init(queue, &batch->plan);
    for (int lane = 0; lane < queue->lane_count && next < batch->count; lane++) {
        in_lane[lane] = next;
        queue_feed(queue, lane, message_of(batch, next++), batch->size, true);
    }
    for (int lane; (lane = queue_run(queue)) != QUEUE_IDLE;) {
        if (queue_take(queue, lane, digest_of(batch, in_lane[lane])) && next < batch->count) {
            in_lane[lane] = next;
            queue_feed(queue, lane, message_of(batch, next++), batch->size, true);
        }
    }
}

static void hash_by_core(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        aeshash_reset(batch->hash);
        aeshash_update(batch->hash, message_of(batch, i), batch->size);
        aeshash_final(batch->hash, digest_of(batch, i));
    }
}

static void hash_by_openssl(struct batch *batch)
{
    int ok = 1;

    for (size_t i = 0; i < batch->count; i++) {
        ok &= EVP_DigestInit_ex2(batch->context, batch->md, NULL);
        ok &= EVP_DigestUpdate(batch->context, message_of(batch, i), batch->size);
        ok &= EVP_DigestFinal_ex(batch->context, digest_of(batch, i), NULL);
    }
    require(ok, "a digest through EVP");
}

static void hash_by_ipsec(struct batch *batch)
{
    require(batch->ipsec(batch->messages, batch->size, batch->count, batch->digests,
                         batch->digest_size),
            "a job of Intel's library");
}

static void run_batch(void *argument, size_t times)
{
    struct batch *batch = argument;

    while (times--) {
        batch->hash_all(batch);
    }
}

/* A speed means nothing if some of the work is left undone. */
static void check_digests(struct batch *batch)
{
    batch->hash_all(batch);
    for (size_t i = 0; i < batch->count; i++) {
        uint8_t expected[MAX_DIGEST_SIZE];

        require(EVP_Digest(message_of(batch, i), batch->size, expected, NULL, batch->md, NULL) &&
                    memcmp(expected, digest_of(batch, i), batch->digest_size) == 0,
                "comparing a batch's digests with OpenSSL's");
    }
}

static struct batch *new_batch(const struct algorithm *algorithm, struct message messages)
{
    struct batch *batch = calloc(1, sizeof *batch);
    struct selection selection;

    require(batch, "allocating");
    start_selection(&selection);
    require(plan_make(&batch->plan, algorithm, &selection), "planning a queue");
    batch->messages = messages.bytes;
    batch->size = messages.chunk;
    batch->count = messages.size / messages.chunk;
    batch->digest_size = algorithm->size;
    batch->digests = calloc(batch->count, algorithm->size);
    batch->hash = malloc(batch->plan.context_size);
    batch->md = EVP_MD_fetch(NULL, algorithm->name, "provider=default");
    batch->context = EVP_MD_CTX_new();
    require(batch->digests && batch->hash && batch->md && batch->context, algorithm->name);
    context_place(batch->hash, &batch->plan);
    return batch;
}

struct job batch_job(const char *source, const char *name, const char *variant,
                     struct message messages)
{
    const struct algorithm *algorithm = algorithm_find(name);

    require(algorithm, name);
    struct batch *batch = new_batch(algorithm, messages);
    if (strcmp(source, "queue") == 0) {
        batch->hash_all = hash_by_queue;
    } else if (strcmp(source, "core-each") == 0) {
        batch->hash_all = hash_by_core;
    } else if (strcmp(source, "openssl-each") == 0) {
        batch->hash_all = hash_by_openssl;
    } else {
        require(strcmp(source, "ipsec") == 0, source);
        find_function(&batch->ipsec, variant, "ipsec_hash");
        batch->hash_all = hash_by_ipsec;
    }
    check_digests(batch);
    return (struct job){"-", run_batch, batch};
}

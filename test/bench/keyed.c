/* subjects.h's sources for HMAC and the KDFs. */
#include <openssl/core_names.h>
#include <string.h>

#include "bench/catalogue.h"
#include "bench/openssl.h"
#include "bench/subjects.h"

enum { ITERATIONS = 10000 }; /* as `openssl enc` takes */

static uint8_t secret[32] = {1}, salt[16] = {2}, transcript[32] = {3};

struct keyed {
    struct openssl openssl;
    OSSL_LIB_CTX *library;
    const struct operation *operation;
    struct message message;
    char *digest;
    const EVP_MD *md;
    uint8_t out[4 * MAX_DIGEST_SIZE];
};

struct operation {
    const char *source, *name;
    void (*run)(void *keyed, size_t times);
    int iterations;
};

static void run_hmac(void *argument, size_t times)
{
    struct keyed *job = argument;

    while (times--) {
        require(job->openssl.EVP_Q_mac(job->library, "HMAC", NULL, job->digest, NULL, secret,
                                       sizeof secret, job->message.bytes, job->message.size,
                                       job->out, sizeof job->out, NULL),
                "HMAC");
    }
}

static void run_pbkdf2(void *argument, size_t times)
{
    struct keyed *job = argument;
    OSSL_LIB_CTX *usual = job->openssl.OSSL_LIB_CTX_set0_default(job->library);

    while (times--) {
        require(job->openssl.PKCS5_PBKDF2_HMAC("password", -1, salt, sizeof salt,
                                               job->operation->iterations, job->md,
                                               (int)job->message.size, job->out),
                "PBKDF2");
    }
    job->openssl.OSSL_LIB_CTX_set0_default(usual);
}

/* Each key has its own fetch and context, as in libssl. */
static void derive(struct keyed *job, const OSSL_PARAM params[], size_t times)
{
    const struct openssl *openssl = &job->openssl;

    while (times--) {
        EVP_KDF *kdf = openssl->EVP_KDF_fetch(job->library, job->operation->name, NULL);
        EVP_KDF_CTX *context = openssl->EVP_KDF_CTX_new(kdf);

        openssl->EVP_KDF_free(kdf);
        require(context &&
                    openssl->EVP_KDF_derive(context, job->out, job->message.size, params) > 0,
                job->operation->name);
        openssl->EVP_KDF_CTX_free(context);
    }
}

static void run_hkdf(void *argument, size_t times)
{
    struct keyed *job = argument;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, job->digest, strlen(job->digest)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, secret, sizeof secret),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_SALT, salt, sizeof salt),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_INFO, transcript, sizeof transcript),
        OSSL_PARAM_END,
    };

    derive(job, params, times);
}

static void run_tls13_kdf(void *argument, size_t times)
{
    struct keyed *job = argument;
    int mode = EVP_KDF_HKDF_MODE_EXPAND_ONLY;
    char prefix[] = "tls13 ";
    char label[] = "s hs traffic";
    const OSSL_PARAM params[] = {
        OSSL_PARAM_int(OSSL_KDF_PARAM_MODE, &mode),
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, job->digest, strlen(job->digest)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, secret, sizeof secret),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_PREFIX, prefix, strlen(prefix)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_LABEL, label, strlen(label)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_DATA, transcript, sizeof transcript),
        OSSL_PARAM_END,
    };

    derive(job, params, times);
}

static const struct operation operations[] = {
    {"hmac", "HMAC", run_hmac, 0},
    {"hkdf", "HKDF", run_hkdf, 0},
    {"tls13-kdf", "TLS13-KDF", run_tls13_kdf, 0},
    {"pbkdf2", "PBKDF2", run_pbkdf2, ITERATIONS},
    {"short-pbkdf2", "PBKDF2", run_pbkdf2, 1},
};

static struct job start(struct keyed plain, bool has_switch)
{
    const struct operation *operation = plain.operation;
    const bool is_mac = operation->run == run_hmac;
    struct keyed *job = malloc(sizeof *job);

    require(job && (is_mac || plain.message.size <= sizeof plain.out), "making room for the key");
    plain.md = plain.openssl.EVP_MD_fetch(NULL, plain.digest, NULL);
    *job = plain;
    job->library = new_library(&job->openssl, has_switch);
    operation->run(job, 1);
    operation->run(&plain, 1);
    require(memcmp(job->out, plain.out, sizeof plain.out) == 0, "comparing with OpenSSL's result");

    const char *provider =
        (is_mac ? mac_provider : kdf_provider)(&job->openssl, job->library, operation->name);
    return (struct job){provider, operation->run, job};
}

struct compressions {
    const struct kernel *kernel;
    size_t blocks;
    uint8_t state[MAX_DIGEST_SIZE];
};

static void compress(void *argument, size_t times)
{
    static const uint8_t block[MAX_BLOCK_SIZE];
    struct compressions *job = argument;

    for (size_t left = times * job->blocks; left > 0; left--) {
        job->kernel->stream(job->state, block, 1);
    }
}

static struct job start_compressions(const char *name, size_t key_size)
{
    const aeshash_algorithm *sha2 = find_algorithm(name);
    struct compressions *job = calloc(1, sizeof *job);

    require(job, "allocating");
    job->kernel = ladder_pick(&sha2->plan.ladders[SHAPE_STREAM], aeshash_block_size(sha2), 1);
    job->blocks = ((key_size - 1) / aeshash_size(sha2) + 1) * 2 * ITERATIONS;
    return (struct job){job->kernel->backend, compress, job};
}

struct job keyed_job(const char *source, const char *name, const char *variant,
                     struct message message)
{
    if (strcmp(source, "compressions") == 0) {
        return start_compressions(name, message.size);
    }
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(work_of(source), operations[i].source) == 0) {
            const struct keyed plain = {.openssl = openssl_at(variant),
                                        .operation = &operations[i],
                                        .message = message,
                                        .digest = strdup(name)};
            return start(plain, uses_switch(source));
        }
    }
    return (struct job){0};
}

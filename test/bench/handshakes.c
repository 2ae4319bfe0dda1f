/* subjects.h's sources for TLS: a server's side of a handshake over a BIO pair. */
#include <string.h>

#include "bench/openssl.h"
#include "bench/subjects.h"

/* Enough for a full handshake of TLS 1.2, which has the most. */
enum { MAX_ROUND_TRIPS = 3 };

static const struct kind {
    const char *source;
    int version;
    bool is_resumed;
} kinds[] = {
    {"tls13", TLS1_3_VERSION, false},
    {"tls13-resumed", TLS1_3_VERSION, true},
    {"tls12-resumed", TLS1_2_VERSION, true},
};

struct handshakes {
    struct openssl openssl;
    SSL_CTX *server, *client;
    SSL_SESSION *session; /* to resume, or NULL */
};

/* OpenSSL forgets the session of a connection that is freed while it is open. */
static void close_connection(const struct openssl *openssl, SSL *connection)
{
    openssl->SSL_set_shutdown(connection, SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN);
    openssl->SSL_free(connection);
}

/* The race's clock runs only during the server's calls. `session` may be NULL. */
static void shake_hands(const struct handshakes *job, SSL_SESSION **session)
{
    const struct openssl *openssl = &job->openssl;
    SSL *server = openssl->SSL_new(job->server);
    BIO *ends[2] = {NULL, NULL};
    bool is_done = false;
    char byte;

    pause_clock();
    SSL *client = openssl->SSL_new(job->client);
    require(server && client && openssl->BIO_new_bio_pair(&ends[0], 0, &ends[1], 0) &&
                openssl->SSL_set_session(client, job->session),
            "making a connection");
    openssl->SSL_set_bio(server, ends[0], ends[0]);
    openssl->SSL_set_bio(client, ends[1], ends[1]);
    for (int trip = 0; trip < MAX_ROUND_TRIPS && !is_done; trip++) {
        openssl->SSL_connect(client);
        resume_clock();
        is_done = openssl->SSL_accept(server) == 1;
        pause_clock();
    }
    require(is_done && openssl->SSL_session_reused(server) == (job->session != NULL),
            "a handshake");
    if (session) {
        openssl->SSL_read(client, &byte, 1); /* The ticket comes last. */
        *session = openssl->SSL_get1_session(client);
    }
    close_connection(openssl, client);
    resume_clock();
    close_connection(openssl, server);
}

static void run(void *argument, size_t times)
{
    while (times--) {
        shake_hands(argument, NULL);
    }
}

static SSL_CTX *new_side(const struct openssl *openssl, OSSL_LIB_CTX *library, int version,
                         const char *digest)
{
    const bool is_sha384 = strcmp(digest, "SHA384") == 0;
    SSL_CTX *side = openssl->SSL_CTX_new_ex(library, NULL, openssl->TLS_method());

    require(is_sha384 || strcmp(digest, "SHA256") == 0, "finding a cipher suite");
    require(side && openssl->SSL_CTX_ctrl(side, SSL_CTRL_SET_MAX_PROTO_VERSION, version, NULL) &&
                openssl->SSL_CTX_set_ciphersuites(side, is_sha384 ? "TLS_AES_256_GCM_SHA384"
                                                                  : "TLS_AES_128_GCM_SHA256") &&
                openssl->SSL_CTX_set_cipher_list(side, is_sha384 ? "ECDHE-ECDSA-AES256-GCM-SHA384"
                                                                 : "ECDHE-ECDSA-AES128-GCM-SHA256"),
            "setting up TLS");
    return side;
}

static void add_certificate(const struct openssl *openssl, OSSL_LIB_CTX *library, SSL_CTX *server)
{
    EVP_PKEY *key = openssl->EVP_PKEY_Q_keygen(library, NULL, "EC", "P-256");
    X509 *certificate = openssl->X509_new_ex(library, NULL);

    require(
        key && certificate &&
            openssl->X509_gmtime_adj(openssl->X509_getm_notBefore(certificate), 0) &&
            openssl->X509_gmtime_adj(openssl->X509_getm_notAfter(certificate), 3600) &&
            openssl->X509_set_pubkey(certificate, key) &&
            openssl->X509_sign(certificate, key, openssl->EVP_MD_fetch(library, "SHA256", NULL)) &&
            openssl->SSL_CTX_use_certificate(server, certificate) &&
            openssl->SSL_CTX_use_PrivateKey(server, key),
        "making a certificate");
}

/*
 * Each server has a library context of its own, and the clients have the default one. A client that
 * shared a server's would keep its tables in the cache, and favour that server by 7%.
 */
static struct job start(const struct kind *kind, const char *digest, const char *path,
                        bool has_switch)
{
    struct handshakes *job = calloc(1, sizeof *job);

    require(job, "allocating");
    job->openssl = openssl_at(path);

    const struct openssl *openssl = &job->openssl;
    OSSL_LIB_CTX *library = new_library(openssl, has_switch);
    job->server = new_side(openssl, library, kind->version, digest);
    job->client = new_side(openssl, NULL, kind->version, digest);
    add_certificate(openssl, library, job->server);
    shake_hands(job, kind->is_resumed ? &job->session : NULL);

    const char *provider = kind->version == TLS1_3_VERSION
                               ? kdf_provider(openssl, library, "TLS13-KDF")
                               : mac_provider(openssl, library, "HMAC");
    return (struct job){provider, run, job};
}

struct job handshake_job(const char *source, const char *name, const char *variant,
                         struct message message)
{
    (void)message;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(work_of(source), kinds[i].source) == 0) {
            return start(&kinds[i], name, variant, uses_switch(source));
        }
    }
    return (struct job){0};
}

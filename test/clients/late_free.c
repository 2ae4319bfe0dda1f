/*
 * Objects that hold the provider, and are freed after OpenSSL's own cleanup, as a C++ global's are.
 * Each case runs in a child, and this process never starts OpenSSL.
 */
#include <openssl/kdf.h>
#include <openssl/ssl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/taking_over.h"

static struct {
    EVP_MD *md;
    EVP_MD_CTX *hash;
    struct either keyed[OPERATION_COUNT];
    SSL_CTX *tls;
} held;

static bool hold_digest(const char *name)
{
    held.md = EVP_MD_fetch(NULL, name, NULL);
    return held.md && strcmp(provider_name_of(held.md), "aeshash") == 0;
}

static bool hold_hash(const char *name)
{
    EVP_MD *md = EVP_MD_fetch(NULL, name, NULL);

    held.hash = EVP_MD_CTX_new();
    const bool started = EVP_DigestInit_ex(held.hash, md, NULL);
    EVP_MD_free(md);
    return started;
}

static bool hold_failed_hash(const char *name)
{
    return hold_hash(name) && !EVP_DigestUpdate(held.hash, NULL, 1);
}

static bool hold_keyed(const char *name)
{
    uint8_t result[RESULT_SIZE];
    bool works = true;

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        held.keyed[operation] = new_either(NULL, operation, NULL);
        works = works && set_inputs(held.keyed[operation], operation, name, NULL) &&
                compute(held.keyed[operation], result);
    }
    return works;
}

static bool hold_tls(const char *name)
{
    (void)name;
    held.tls = SSL_CTX_new(TLS_method());
    return held.tls != NULL;
}

static void free_all(void)
{
    if (held.hash && EVP_DigestUpdate(held.hash, NULL, 1)) {
        _exit(EXIT_FAILURE); /* raising an error this late must be safe too */
    }
    EVP_MD_free(held.md);
    EVP_MD_CTX_free(held.hash);
    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        free_either(held.keyed[operation]);
    }
    SSL_CTX_free(held.tls);
    _exit(EXIT_SUCCESS);
}

static void check(bool hold(const char *), const char *snippet, const char *name, bool clean_up)
{
    char path[4096];
    int status = -1;

    snprintf(path, sizeof path, "%s/%s", getenv("AESHASH_TEST_BUILD"), snippet);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* cmocka would catch it, and run the other tests here */
        setenv("OPENSSL_CONF", path, 1);
        atexit(free_all); /* before OpenSSL registers its cleanup, so it runs after that */
        if (!hold(name)) {
            _exit(EXIT_FAILURE);
        }
        if (clean_up) {
            OPENSSL_cleanup();
        }
        exit(EXIT_FAILURE);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void check_each_way(bool hold(const char *))
{
    for (int clean_up = 0; clean_up <= 1; clean_up++) {
        check(hold, "aeshash.cnf", "SHA256-16LANES", clean_up);
        check(hold, "aeshash-sha2.cnf", "SHA256", clean_up);
    }
}

TEST(a_digest)
{
    check_each_way(hold_digest);
}

TEST(a_hash)
{
    check_each_way(hold_hash);
    check_each_way(hold_failed_hash);
}

/* With accelerate, aeshash holds the default provider, and for SHA-1 one of its contexts too. */
TEST(a_mac_or_a_kdf)
{
    check_each_way(hold_keyed);
    for (int clean_up = 0; clean_up <= 1; clean_up++) {
        check(hold_keyed, "aeshash-accelerate.cnf", "SHA256", clean_up);
        check(hold_keyed, "aeshash-accelerate.cnf", "SHA1", clean_up);
    }
}

TEST(a_tls_context)
{
    check_each_way(hold_tls);
    check(hold_tls, "aeshash-accelerate.cnf", NULL, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_digest),
        cmocka_unit_test(a_hash),
        cmocka_unit_test(a_mac_or_a_kdf),
        cmocka_unit_test(a_tls_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

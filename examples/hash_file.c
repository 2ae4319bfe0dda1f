/*
 * Prints a file's digest. It needs no configuration file: it loads aeshash itself, from OpenSSL's
 * modules folder or from the one that OPENSSL_MODULES names.
 *
 *     cc -o hash_file examples/hash_file.c -lcrypto
 *     OPENSSL_MODULES=build ./hash_file SHA256-16LANES README.md
 */
#include <stdio.h>
#include <stdlib.h>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

static int print_digest(const EVP_MD *md, FILE *file)
{
    static unsigned char buffer[1 << 16];
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    int ok = context && EVP_DigestInit_ex2(context, md, NULL);

    while (ok && !feof(file)) {
        const size_t count = fread(buffer, 1, sizeof buffer, file);
        ok = !ferror(file) && EVP_DigestUpdate(context, buffer, count);
    }
    ok = ok && EVP_DigestFinal_ex(context, digest, &size);
    EVP_MD_CTX_free(context);

    for (unsigned i = 0; i < size; i++) {
        printf("%02x", digest[i]);
    }
    return ok && putchar('\n') != EOF && fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "Usage: hash_file DIGEST FILE\n");
        return EXIT_FAILURE;
    }
    FILE *file = fopen(argv[2], "rb");
    if (!file) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }

    /* The 1 keeps OpenSSL's default provider, which OSSL_PROVIDER_load() would drop. */
    OSSL_PROVIDER *provider = OSSL_PROVIDER_try_load(NULL, "aeshash", 1);
    /* EVP_get_digestbyname() would not find a provider's new names. */
    EVP_MD *md = provider ? EVP_MD_fetch(NULL, argv[1], NULL) : NULL;
    const int ok = md && print_digest(md, file);

    if (!ok) {
        fprintf(stderr, "Cannot hash %s with %s\n", argv[2], argv[1]);
        ERR_print_errors_fp(stderr);
    }
    EVP_MD_free(md);
    if (provider) {
        OSSL_PROVIDER_unload(provider);
    }
    fclose(file);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/*
 * Usage: digest_with NAME FILE [PARAMETER VALUE]...
 * `openssl dgst` cannot set a digest's parameters. This reads them as `openssl mac -macopt` would.
 */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/params.h>
#include <stdbool.h>
#include <string.h>

static bool set_from_text(EVP_MD_CTX *context, const char *key, const char *value)
{
    OSSL_PARAM list[] = {OSSL_PARAM_END, OSSL_PARAM_END};
    const bool is_set = OSSL_PARAM_allocate_from_text(list, EVP_MD_CTX_settable_params(context),
                                                      key, value, strlen(value), NULL) &&
                        EVP_MD_CTX_set_params(context, list);

    OPENSSL_free(list[0].data);
    return is_set;
}

int main(int argc, char *argv[])
{
    EVP_MD *md = argc > 2 ? EVP_MD_fetch(NULL, argv[1], NULL) : NULL;
    FILE *file = md ? fopen(argv[2], "rb") : NULL;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    unsigned char bytes[8192];
    unsigned digest_size = 0;
    bool ok = file && EVP_DigestInit_ex2(context, md, NULL);

    for (int i = 3; ok && i + 1 < argc; i += 2) {
        ok = set_from_text(context, argv[i], argv[i + 1]);
    }
    for (size_t size; ok && (size = fread(bytes, 1, sizeof bytes, file)) > 0;) {
        ok = EVP_DigestUpdate(context, bytes, size);
    }
    ok = ok && EVP_DigestFinal_ex(context, bytes, &digest_size);
    for (unsigned i = 0; i < digest_size; i++) {
        printf("%02x", bytes[i]);
    }
    ERR_print_errors_fp(stderr);
    if (file) {
        fclose(file);
    }
    EVP_MD_CTX_free(context);
    EVP_MD_free(md);
    return !ok;
}

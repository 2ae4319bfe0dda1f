/*
 * Usage: bench_first_use LIBSSL CONFIGURATION PROVIDER DIGEST
 * Prints the seconds that a new process takes to load the configuration, which must activate the
 * provider, to hash one short message, and to clean up. LIBSSL is as openssl_at() takes it, and a
 * DIGEST of "nothing" leaves the message out.
 */
#include <string.h>

#include "bench/openssl.h"
#include "bench/race.h"

enum argument { LIBSSL = 1, CONFIGURATION, PROVIDER, DIGEST, ARGUMENTS };

int main(int argc, char *argv[])
{
    unsigned char out[EVP_MAX_MD_SIZE];

    require(argc == ARGUMENTS, "reading the arguments");

    const struct openssl openssl = openssl_at(argv[LIBSSL]);
    OSSL_LIB_CTX *library = new_library(&openssl, false);
    const double start = read_clock();

    require(openssl.OSSL_LIB_CTX_load_config(library, argv[CONFIGURATION]) &&
                openssl.OSSL_PROVIDER_available(library, argv[PROVIDER]),
            argv[CONFIGURATION]);
    if (strcmp(argv[DIGEST], "nothing") != 0) {
        require(openssl.EVP_Q_digest(library, argv[DIGEST], NULL, "abc", 3, out, NULL),
                argv[DIGEST]);
    }
    openssl.OSSL_LIB_CTX_free(library);
    printf("%g\n", read_clock() - start);
    return EXIT_SUCCESS;
}

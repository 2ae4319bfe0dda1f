/* A client's use of every digest. It asserts nothing, so any thread or process may call it. */
#ifndef AESHASH_TEST_ANSWERS_H
#define AESHASH_TEST_ANSWERS_H

#include "support/core.h"
#include "support/openssl.h"

/* A cmocka fixture: has the reference model hash the message, for the functions below. */
int prepare_answers(void **state);

/* A context that has absorbed the first part of the message, or NULL. */
EVP_MD_CTX *begin_message(OSSL_LIB_CTX *library, const struct algorithm *algorithm);

/* Whether a copy of such a context, given the rest, ends in the right digest. */
bool copy_ends_right(const EVP_MD_CTX *begun, const struct algorithm *algorithm);

/* Both of these, for each digest but the drop-ins. */
bool all_digests_are_right(OSSL_LIB_CTX *library);

/* Whether `use` succeeds between a load of the module into `library` and its unload. */
bool with_module(OSSL_LIB_CTX *library, bool use(OSSL_LIB_CTX *library));

#endif

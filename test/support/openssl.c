#include "support/openssl.h"

#include <unistd.h>

static const char *build_folder(void)
{
    const char *folder = getenv("AESHASH_TEST_BUILD");

    assert_non_null(folder);
    return folder;
}

OSSL_LIB_CTX *new_library(void)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

    assert_true(library && OSSL_PROVIDER_set_default_search_path(library, build_folder()));
    return library;
}

static OSSL_LIB_CTX *configure(OSSL_LIB_CTX *library, const char *first_lines, const char *lines)
{
    char path[] = "/tmp/aeshash-test-XXXXXX";
    const int file = mkstemp(path);

    assert_true(file >= 0);
    dprintf(file, "%s\n[aeshash_sect]\n%s\n", first_lines, lines);
    close(file);
    const int loaded = OSSL_LIB_CTX_load_config(library, path);
    unlink(path);
    assert_true(loaded);
    return library;
}

OSSL_LIB_CTX *configured_library(const char *lines)
{
    char include[4096];

    snprintf(include, sizeof include, ".include \"%s/aeshash.cnf\"", build_folder());
    return configure(new_library(), include, lines);
}

OSSL_LIB_CTX *library_with_built_in(OSSL_provider_init_fn *init, const char *lines)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

    assert_true(library && OSSL_PROVIDER_add_builtin(library, "aeshash", init));
    return configure(library,
                     "openssl_conf = init\n[init]\nproviders = list\n"
                     "[list]\naeshash = aeshash_sect\ndefault = default_sect\n"
                     "[default_sect]\nactivate = 1\n[aeshash_sect]\nactivate = 1",
                     lines);
}

const char *provider_name_of(const EVP_MD *md)
{
    assert_non_null(md);
    return OSSL_PROVIDER_get0_name(EVP_MD_get0_provider(md));
}

EVP_MD *fetch_ours(OSSL_LIB_CTX *library, const char *name)
{
    EVP_MD *md = EVP_MD_fetch(library, name, "provider=aeshash");

    assert_string_equal(provider_name_of(md), "aeshash");
    return md;
}

const char *provider_string(OSSL_LIB_CTX *library, const char *key)
{
    EVP_MD *md = fetch_ours(library, "AVON");
    const char *value = NULL;
    OSSL_PARAM requests[] = {OSSL_PARAM_utf8_ptr(key, &value, 0), OSSL_PARAM_END};

    assert_true(OSSL_PROVIDER_get_params(EVP_MD_get0_provider(md), requests));
    assert_non_null(value);
    EVP_MD_free(md);
    return value;
}

static int find_text(const char *line, size_t length, void *wanted)
{
    const char **text = wanted;

    if (*text && memmem(line, length, *text, strlen(*text))) {
        *text = NULL;
    }
    return 1;
}

void assert_openssl_error(const char *text)
{
    ERR_print_errors_cb(find_text, (void *)&text);
    if (text) {
        fail_msg("no error says \"%s\"", text);
    }
}

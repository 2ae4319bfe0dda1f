/*
 * Linked into aeshash-config, this makes stock OpenSSL act like a build that follows the kernel's
 * FIPS mode. AESHASH_TEST_FIPS says which: "ubuntu" sets fips=yes before any configuration is read,
 * and "redhat" at the end of the providers module. "azure" sets no query, and only shows the
 * kernel's flag, which is 0 for "off".
 */
#include <dlfcn.h>
#include <openssl/conf.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* libcrypto's function of this name. ISO C has no cast from an object pointer to a function's. */
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

static bool stands_in_for(const char *build)
{
    const char *wanted = getenv("AESHASH_TEST_FIPS");

    return wanted && strcmp(wanted, build) == 0;
}

__attribute__((constructor)) static void start_default_context(void)
{
    if (stands_in_for("ubuntu")) {
        OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
        EVP_default_properties_enable_fips(NULL, 1);
    }
}

BIO *BIO_new_file(const char *filename, const char *mode)
{
    if (strcmp(filename, "/proc/sys/crypto/fips_enabled") == 0) {
        return BIO_new_mem_buf(stands_in_for("azure") ? "1\n" : "0\n", -1);
    }
    return REAL(BIO_new_file)(filename, mode);
}

/* Leaves one line at a time in the init section, to get control back after each module. */
int CONF_modules_load(const CONF *cnf, const char *appname, unsigned long flags)
{
    const char *name = NCONF_get_string(cnf, NULL, "openssl_conf");

    if (!name || !stands_in_for("redhat")) {
        return REAL(CONF_modules_load)(cnf, appname, flags);
    }
    STACK_OF(CONF_VALUE) *init = NCONF_get_section(cnf, name);
    STACK_OF(CONF_VALUE) *lines = sk_CONF_VALUE_dup(init);
    int result = 1;

    for (int i = 0; result > 0 && i < sk_CONF_VALUE_num(lines); i++) {
        CONF_VALUE *line = sk_CONF_VALUE_value(lines, i);

        sk_CONF_VALUE_zero(init);
        sk_CONF_VALUE_push(init, line);
        result = REAL(CONF_modules_load)(cnf, appname, flags);
        if (line->name[0] == 'p') { /* No other module's name starts so. */
            EVP_default_properties_enable_fips(NCONF_get0_libctx(cnf), 1);
        }
    }

    /* The section owns its lines. */
    sk_CONF_VALUE_zero(init);
    while (sk_CONF_VALUE_num(lines) > 0) {
        sk_CONF_VALUE_push(init, sk_CONF_VALUE_shift(lines));
    }
    sk_CONF_VALUE_free(lines);
    return result;
}

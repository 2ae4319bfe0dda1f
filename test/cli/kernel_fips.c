/*
 * Usage: kernel_fips FILE INIT_KEY
 * Stands in for Red Hat's OpenSSL under a kernel in FIPS mode, which adds fips=yes to the query at
 * the end of the providers module. Applies FILE so, and prints whether MD5 can then be had.
 */
#include <openssl/conf.h>
#include <openssl/evp.h>
#include <stdio.h>

/* Leaves one line at a time in the init section, to get control back after each module. */
static void run_modules(const CONF *conf, const char *init_key)
{
    STACK_OF(CONF_VALUE) *init = NCONF_get_section(conf, NCONF_get_string(conf, NULL, init_key));
    STACK_OF(CONF_VALUE) *lines = sk_CONF_VALUE_dup(init);

    for (int i = 0; i < sk_CONF_VALUE_num(lines); i++) {
        CONF_VALUE *line = sk_CONF_VALUE_value(lines, i);

        sk_CONF_VALUE_zero(init);
        sk_CONF_VALUE_push(init, line);
        if (CONF_modules_load(conf, init_key, 0) <= 0) {
            break;
        }
        if (line->name[0] == 'p') { /* No other module's name starts so. */
            EVP_default_properties_enable_fips(NULL, 1);
        }
    }

    /* The section owns its lines. */
    sk_CONF_VALUE_zero(init);
    while (sk_CONF_VALUE_num(lines) > 0) {
        sk_CONF_VALUE_push(init, sk_CONF_VALUE_shift(lines));
    }
    sk_CONF_VALUE_free(lines);
}

int main(int count, char *arguments[])
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    CONF *conf = NCONF_new(NULL);

    if (count != 3 || NCONF_load(conf, arguments[1], NULL) <= 0) {
        return 1;
    }
    run_modules(conf, arguments[2]);
    EVP_MD *md5 = EVP_MD_fetch(NULL, "MD5", NULL);
    printf("FIPS %s, MD5 %s\n", EVP_default_properties_is_fips_enabled(NULL) ? "on" : "off",
           md5 ? "works" : "refused");
    EVP_MD_free(md5);
    NCONF_free(conf);
    return 0;
}

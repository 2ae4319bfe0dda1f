/*
 * FIPS mode, which is fips=yes in the default property query. Some builds of OpenSSL set it from
 * the kernel's flag, with no line in any file, and a default_properties line then replaces it. So
 * aeshash-config writes no such line. Azure Linux's build sets no query, so only the flag tells.
 */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509v3.h>

#include "config.h"

#define QUERY_KEY "default_properties"

/* The start of the name of each section in which releases before 1.2.0 wrote a query. */
#define EARLIER_SECTION "aeshash_algorithm_sect"

bool kernel_is_in_fips_mode(void)
{
    BIO *flag = BIO_new_file("/proc/sys/crypto/fips_enabled", "r");
    char digit = '0';

    if (flag) {
        BIO_read(flag, &digit, 1);
    }
    BIO_free(flag);
    ERR_clear_error();
    return digit != '0';
}

/* Ubuntu's OpenSSL starts in FIPS mode. Red Hat's enters it after reading a list of providers. */
static bool openssl_sets_fips(void)
{
    static const char empty_list[] = "openssl_conf = init\n[init]\nproviders = list\n[list]\n";
    OSSL_LIB_CTX *library = allocated(OSSL_LIB_CTX_new());
    BIO *in = allocated(BIO_new_mem_buf(empty_list, -1));
    CONF *conf = allocated(NCONF_new_ex(library, NULL));

    if (NCONF_load_bio(conf, in, NULL) > 0) {
        CONF_modules_load(conf, NULL, 0);
    }
    const bool asks = EVP_default_properties_is_fips_enabled(NULL) ||
                      EVP_default_properties_is_fips_enabled(library);

    NCONF_free(conf);
    BIO_free(in);
    OSSL_LIB_CTX_free(library);
    ERR_clear_error();
    return asks;
}

static bool query_asks_for_fips(const char *query)
{
    OSSL_LIB_CTX *library = allocated(OSSL_LIB_CTX_new());
    const bool asks = EVP_set_default_properties(library, query) &&
                      EVP_default_properties_is_fips_enabled(library);

    OSSL_LIB_CTX_free(library);
    ERR_clear_error();
    return asks;
}

static bool section_asks_for_fips(const struct host_file *file, const char *section)
{
    const char *query = value_in(file, section, QUERY_KEY);
    const CONF_VALUE mode = {.value = (char *)value_in(file, section, "fips_mode")};
    int on = 0;

    return (query && query_asks_for_fips(query)) ||
           (mode.value && X509V3_get_value_bool(&mode, &on) && on);
}

/* The algorithm section of `init` that turns FIPS mode on, or NULL. */
static const char *fips_section(const struct host_file *file, const char *init)
{
    for (const struct line *line = first_in(file, init); line; line = next_in_section(line)) {
        if (runs_module(line, ALGORITHMS_MODULE) && section_asks_for_fips(file, line->value)) {
            return line->value;
        }
    }
    return NULL;
}

bool fips_mode_is_asked_for(const struct host_file *file)
{
    return openssl_sets_fips() || fips_section(file, init_section(file, 0));
}

/* With fips in place of default, a host needs no query to keep programs on validated code. */
static bool has_only_fips_provider(const struct host_file *file, const char *init)
{
    bool has_fips = false;
    bool has_default = false;

    for (struct provider provider = {0}; next_provider(file, init, &provider);) {
        has_fips |= provider.activated && equal(provider.name, "fips");
        has_default |= provider.activated && equal(provider.name, "default");
    }
    return has_fips && !has_default;
}

void refuse_fips_host(const struct host_file *file)
{
#define REFUSAL "aeshash is not FIPS-validated, so it can serve nothing here"
    if (kernel_is_in_fips_mode() || openssl_sets_fips()) {
        die("this host is in FIPS mode. " REFUSAL ", and on Ubuntu activating it would make every "
            "algorithm fail");
    }
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        const char *init = init_section(file, i);
        const char *section = fips_section(file, init);

        if (section) {
            die("[%s] turns FIPS mode on. " REFUSAL, section);
        }
        if (has_only_fips_provider(file, init)) {
            die("[%s] sets up FIPS mode, with the fips provider in place of default. " REFUSAL,
                init);
        }
    }
#undef REFUSAL
}

/* The query in the section that `line` names, if that is an algorithm section; or NULL. */
static const struct line *query_of(const struct host_file *file, const struct line *line)
{
    return runs_module(line, ALGORITHMS_MODULE) ? find_line(file, line->value, QUERY_KEY) : NULL;
}

bool fips_mode_is_on(const struct host_file *file)
{
    const struct line *last = NULL;

    if (EVP_default_properties_is_fips_enabled(NULL)) {
        return true;
    }
    for (const struct line *line = first_in(file, init_section(file, 0)); line;
         line = next_in_section(line)) {
        last = query_of(file, line) ? query_of(file, line) : last;
    }
    if (last) {
        note(QUERY_KEY " = %s in [%s] turns FIPS mode off; delete that line", last->value,
             last->section);
    } else {
        note("loading this file leaves FIPS mode off, though this host asks for it");
    }
    return false;
}

static bool is_in_use(const struct host_file *file, const struct line *query)
{
    for (int i = 0; i < INIT_KEY_COUNT; i++) {
        for (const struct line *line = first_in(file, init_section(file, i)); line;
             line = next_in_section(line)) {
            if (query_of(file, line) == query) {
                return true;
            }
        }
    }
    return false;
}

bool queries_are_good(const struct host_file *file)
{
    bool good = true;

    for (const struct line *line = file->first; line; line = line->next) {
        if (strcasestr(line->value, "?provider=aeshash") && is_in_use(file, line)) {
            const bool ours = starts_with(line->section, EARLIER_SECTION);

            note("%s" QUERY_KEY " = %s in [%s]%s turns FIPS mode off wherever the kernel turns it "
                 "on; %s, then run aeshash-config again, which lists aeshash first instead",
                 ours ? "" : "warning: ", line->value, line->section,
                 ours ? ", which an earlier release wrote," : "",
                 strchr(line->value, ',') ? "take aeshash out of that line" : "delete that line");
            good &= !ours;
        }
    }
    return good;
}

/* What the key `accelerate` offers, which is what the policy says on this CPU and no more. */
#include <openssl/kdf.h>

#include "embed.h"
#include "support/openssl.h"

/* Lists of names, as the provider's parameters give them. */
struct names {
    char faster[128], slower[128], pbkdf2[128];
};

static void add_name(char list[128], const char *name)
{
    const size_t length = strlen(list);

    snprintf(list + length, 128 - length, "%s%s", length > 0 ? "," : "", name);
}

static struct names ask_the_policy(const char *disabled)
{
    const uint32_t features = embed_parse_features(&(struct text){0}, "", disabled);
    embed_set *set =
        embed_new_set(&(struct embed_options){features, true, embed_malloc, embed_free});
    struct names names = {0};

    for (int i = 0; i < EMBED_ALGORITHM_COUNT; i++) {
        const aeshash_algorithm *algorithm = NULL;

        if (embed_facts_of(i).aliases && embed_find(set, i, &algorithm) == AESHASH_OK) {
            const struct embed_gains gains = embed_gains_of(algorithm);

            add_name(gains.message ? names.faster : names.slower, aeshash_name(algorithm));
            if (gains.keyed) {
                add_name(names.pbkdf2, aeshash_name(algorithm));
            }
        }
    }
    embed_free_set(set);
    return names;
}

/* Checks who serves a fetch that has no query, and frees the library context. */
static void assert_serves(OSSL_LIB_CTX *library, const char *drop_ins, const char *pbkdf2)
{
    EVP_KDF *kdf = EVP_KDF_fetch(library, "PBKDF2", NULL);
    char served[128] = "";

    for (int i = 0; i < EMBED_ALGORITHM_COUNT; i++) {
        const struct embed_facts facts = embed_facts_of(i);
        EVP_MD *md = EVP_MD_fetch(library, facts.name, NULL);

        if (facts.aliases && strcmp(provider_name_of(md), "aeshash") == 0) {
            add_name(served, facts.name);
        }
        EVP_MD_free(md);
    }
    assert_string_equal(served, drop_ins);
    assert_string_equal(provider_string(library, "pbkdf2-digests"), pbkdf2);
    assert_string_equal(OSSL_PROVIDER_get0_name(EVP_KDF_get0_provider(kdf)),
                        *pbkdf2 ? "aeshash" : "default");

    EVP_MD *own = fetch_ours(library, "AVON");
    assert_true(OSSL_PROVIDER_self_test(EVP_MD_get0_provider(own)));
    EVP_MD_free(own);
    EVP_KDF_free(kdf);
    OSSL_LIB_CTX_free(library);
}

static OSSL_LIB_CTX *library_with(const char *settings, const char *disabled)
{
    char lines[128];

    snprintf(lines, sizeof lines, "%s\ncpu_disable = %s", settings, disabled);
    return configured_library(lines);
}

TEST(it_offers_what_the_policy_says_with_the_features_that_are_left)
{
    static const char *const lists[] = {"", "shani", "avx512", "avx2,sha512", "shani,avx"};

    for (int i = 0; i < COUNT_OF(lists); i++) {
        const struct names names = ask_the_policy(lists[i]);
        OSSL_LIB_CTX *library = library_with("accelerate = yes", lists[i]);

        assert_string_equal(provider_string(library, "forced-digests"), "");
        assert_serves(library, names.faster, names.pbkdf2);

        library = library_with("sha2 = all", lists[i]);
        assert_string_equal(provider_string(library, "forced-digests"), names.slower);
        OSSL_LIB_CTX_free(library);
    }
}

TEST(portable_code_gets_nothing_that_sha2_does_not_force)
{
    assert_serves(library_with("accelerate = yes", "all"), "", "");
    assert_serves(library_with("accelerate = yes\nsha2 = yes", "all"), "SHA2-256,SHA2-512", "");
}

TEST(either_key_can_keep_the_drop_ins_with_openssl)
{
    assert_serves(configured_library("ACCELERATE = On\nsha2 = no"), "", ask_the_policy("").pbkdf2);
    assert_serves(configured_library("accelerate = pbkdf2"), "", ask_the_policy("").pbkdf2);
}

TEST(it_is_off_by_default)
{
    assert_serves(configured_library(""), "", "");
    assert_serves(configured_library("sha2 = yes"), "SHA2-256,SHA2-512", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_offers_what_the_policy_says_with_the_features_that_are_left),
        cmocka_unit_test(portable_code_gets_nothing_that_sha2_does_not_force),
        cmocka_unit_test(either_key_can_keep_the_drop_ins_with_openssl),
        cmocka_unit_test(it_is_off_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The module as an EVP client sees it. */
#include "reference/reference.h"
#include "support/kernels.h"
#include "support/openssl.h"

static void assert_final(EVP_MD_CTX *context, const char *name, size_t length)
{
    uint8_t expected[EVP_MAX_MD_SIZE];
    uint8_t out[EVP_MAX_MD_SIZE];
    unsigned size = 0;

    assert_true(EVP_DigestFinal_ex(context, out, &size));
    assert_int_equal(size, reference_digest(name, pattern(), length, expected));
    assert_memory_equal(out, expected, size);
}

static void check_vectors(OSSL_LIB_CTX *library)
{
    struct vectors line;
    uint8_t out[EVP_MAX_MD_SIZE];
    size_t size = 0;

    for (vectors_open(&line, "digests.txt"); vectors_next(&line);) {
        assert_true(EVP_Q_digest(library, line.field[0], "provider=aeshash", pattern(),
                                 decimal(line.field[1]), out, &size));
        assert_hex_equal(out, size, line.field[2]);
    }
    for (vectors_open(&line, "hmac.txt"); vectors_next(&line);) {
        assert_non_null(EVP_Q_mac(library, "HMAC", NULL, line.field[0], NULL, pattern(),
                                  decimal(line.field[1]), pattern(), decimal(line.field[2]), out,
                                  sizeof out, &size));
        assert_hex_equal(out, size, line.field[3]);
    }
}

/* `backends` must show the choice that these features lead to, and a description its standing. */
static void check_choice(OSSL_LIB_CTX *library, cpu_features disabled)
{
    const struct selection selection = plan_selection(cpu_detect(), disabled, check_room());
    char expected[2048];
    int length = 0;

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        if (algorithm_is_named_sha2(&algorithms[id])) {
            continue;
        }
        struct plan plan;
        assert_true(plan_make(&plan, &algorithms[id], &selection));
        EVP_MD *md = fetch_ours(library, algorithms[id].name);
        assert_non_null(
            strstr(EVP_MD_get0_description(md), aeshash_standing_name(algorithms[id].standing)));
        EVP_MD_free(md);
        length += snprintf(expected + length, sizeof expected - (size_t)length, "%s%s=%s",
                           length ? "," : "", algorithms[id].name, plan_backend(&plan));
    }
    assert_string_equal(provider_string(library, "backends"), expected);
}

TEST(the_vectors_hold_whatever_is_disabled)
{
    static const struct {
        const char *line;
        cpu_features disabled;
    } settings[] = {
        {"", 0},
        {"cpu_disable = avx512, sha512", CPU_AVX512 | CPU_SHA512},
        {"cpu_disable = AVX2 shani", CPU_AVX2 | CPU_SHA256},
        {"CPU_DISABLE = avx,,pmull", CPU_AVX | CPU_CLMUL},
        {"cpu_disable = all", CPU_ALL_INSTRUCTIONS},
    };

    for (int i = 0; i < COUNT_OF(settings); i++) {
        OSSL_LIB_CTX *library = configured_library(settings[i].line);
        check_choice(library, settings[i].disabled);
        check_vectors(library);
        OSSL_LIB_CTX_free(library);
    }
}

TEST(the_variable_and_the_key_both_count)
{
    setenv("AESHASH_CPU_DISABLE", "aes", 1);
    OSSL_LIB_CTX *library = configured_library("cpu_disable = sha2 avx512");
    unsetenv("AESHASH_CPU_DISABLE");

    check_choice(library, CPU_AES | CPU_SHA256 | CPU_AVX512);
    OSSL_LIB_CTX_free(library);
}

TEST(contexts_are_copied_and_reused)
{
    OSSL_LIB_CTX *library = configured_library("sha2 = all");
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_MD_CTX *copy = EVP_MD_CTX_new();

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        EVP_MD *md = fetch_ours(library, algorithms[id].name);
        for (size_t split = 1; split < 3000; split += 1111) {
            assert_true(EVP_DigestInit_ex2(context, md, NULL));
            assert_true(EVP_DigestUpdate(context, pattern(), split));
            assert_true(EVP_MD_CTX_copy_ex(copy, context));
            assert_true(EVP_DigestUpdate(copy, pattern() + split, 4000 - split));
            assert_final(context, algorithms[id].name, split);
            assert_final(copy, algorithms[id].name, 4000);
        }
        assert_false(EVP_DigestUpdate(context, pattern(), 1));
        assert_false(EVP_DigestFinal_ex(context, (uint8_t[EVP_MAX_MD_SIZE]){0}, NULL));
        assert_int_not_equal(ERR_peek_error(), 0);
        ERR_clear_error();

        assert_true(EVP_DigestInit_ex2(context, md, NULL));
        assert_false(EVP_DigestUpdate(context, NULL, 1));
        assert_openssl_error("null pointer");
        EVP_MD_free(md);
    }
    EVP_MD_CTX_free(copy);
    EVP_MD_CTX_free(context);
    OSSL_LIB_CTX_free(library);
}

static void count_name(const char *name, void *count)
{
    (void)name;
    ++*(int *)count;
}

static void check_shape(EVP_MD *md, void *count)
{
    const bool is_sha512 = strstr(EVP_MD_get0_name(md), "SHA512") != NULL;
    int names = 0;

    if (strcmp(provider_name_of(md), "aeshash") == 0) {
        assert_true(EVP_MD_names_do_all(md, count_name, &names));
        assert_int_equal(names, 1);
        assert_int_equal(EVP_MD_get_size(md), is_sha512 ? 64 : 32);
        assert_int_equal(EVP_MD_get_block_size(md), is_sha512 ? 128 : 64);
        assert_non_null(OSSL_PARAM_locate_const(EVP_MD_gettable_params(md), "blocksize"));
        ++*(int *)count;
    }
}

TEST(there_are_32_digests_with_one_name_each)
{
    OSSL_LIB_CTX *library = configured_library("");
    int count = 0;

    EVP_MD_do_all_provided(library, check_shape, &count);
    assert_int_equal(count, 32);
    assert_string_equal(provider_string(library, "name"), "aeshash");
    assert_non_null(
        strstr(provider_string(library, "buildinfo"), provider_string(library, "version")));
    OSSL_LIB_CTX_free(library);
}

TEST(the_self_test_passes)
{
    OSSL_LIB_CTX *library = new_library();
    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(library, "aeshash");
    int status = 0;
    OSSL_PARAM requests[] = {OSSL_PARAM_int("status", &status), OSSL_PARAM_END};

    assert_true(provider && OSSL_PROVIDER_self_test(provider));
    assert_true(OSSL_PROVIDER_get_params(provider, requests) && status == 1);
    assert_non_null(OSSL_PARAM_locate_const(OSSL_PROVIDER_gettable_params(provider), "fallbacks"));
    OSSL_PROVIDER_unload(provider);
    OSSL_LIB_CTX_free(library);
}

static void assert_alike(const char *name, OSSL_LIB_CTX *library)
{
    EVP_MD *ours = fetch_ours(library, name);
    EVP_MD *theirs = EVP_MD_fetch(library, name, "provider=default");

    assert_string_equal(provider_name_of(theirs), "default");
    assert_int_equal(EVP_MD_get_type(ours), EVP_MD_get_type(theirs));
    assert_int_equal(EVP_MD_get_size(ours), EVP_MD_get_size(theirs));
    assert_int_equal(EVP_MD_get_block_size(ours), EVP_MD_get_block_size(theirs));
    assert_int_equal(EVP_MD_get_flags(ours), EVP_MD_get_flags(theirs));
    EVP_MD_free(ours);
    EVP_MD_free(theirs);
}

static int count_names(OSSL_LIB_CTX *library, const char *name)
{
    EVP_MD *md = EVP_MD_fetch(library, name, "provider=default");
    int count = 0;

    assert_true(md && EVP_MD_names_do_all(md, count_name, &count));
    EVP_MD_free(md);
    return count;
}

/* The buffer is filled first, so that a write past the digest's size shows. */
static void hmac_from(OSSL_LIB_CTX *library, const char *name, const char *query, size_t length,
                      uint8_t out[EVP_MAX_MD_SIZE])
{
    const OSSL_PARAM properties[] = {
        OSSL_PARAM_utf8_string("properties", (char *)query, strlen(query)),
        OSSL_PARAM_utf8_string("digest", (char *)name, strlen(name)), OSSL_PARAM_END};

    memset(out, 0xa5, EVP_MAX_MD_SIZE);
    assert_non_null(EVP_Q_mac(library, "HMAC", NULL, NULL, properties, pattern(), length,
                              pattern() + 1, 3 * length, out, EVP_MAX_MD_SIZE, NULL));
}

TEST(the_drop_ins_look_like_openssls_own)
{
    OSSL_LIB_CTX *library = configured_library("sha2 = All");
    OSSL_LIB_CTX *stock = OSSL_LIB_CTX_new();

    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        if (!algorithm_is_named_sha2(algorithm)) {
            continue;
        }
        char aliases[128];
        snprintf(aliases, sizeof aliases, "%s:%s", algorithm->name, algorithm->aliases);
        for (const char *name = strtok(aliases, ":"); name; name = strtok(NULL, ":")) {
            assert_alike(name, library);
        }
        assert_int_equal(count_names(library, algorithm->name),
                         count_names(stock, algorithm->name));

        for (size_t length = 1; length < 300; length += 7) {
            uint8_t out[2][EVP_MAX_MD_SIZE];
            hmac_from(library, algorithm->name, "provider=aeshash", length, out[0]);
            hmac_from(stock, algorithm->name, "provider=default", length, out[1]);
            assert_memory_equal(out[0], out[1], EVP_MAX_MD_SIZE);
        }
    }
    OSSL_LIB_CTX_free(stock);
    OSSL_LIB_CTX_free(library);
}

TEST(yes_offers_only_sha_256_and_sha_512)
{
    OSSL_LIB_CTX *library = configured_library("sha2 = yes");
    static const char *const names[] = {"SHA256", "SHA512",     "SHA224",
                                        "SHA384", "SHA512-224", "SHA512-256"};

    for (int i = 0; i < COUNT_OF(names); i++) {
        EVP_MD *md = EVP_MD_fetch(library, names[i], "?provider=aeshash");
        assert_string_equal(provider_name_of(md), i < 2 ? "aeshash" : "default");
        EVP_MD_free(md);
    }
    OSSL_LIB_CTX_free(library);
}

static void assert_sha256_is_the_hosts(OSSL_LIB_CTX *library)
{
    EVP_MD *md = EVP_MD_fetch(library, "SHA256", "?provider=aeshash");
    uint8_t out[EVP_MAX_MD_SIZE];

    assert_string_equal(provider_name_of(md), "default");
    assert_true(EVP_Digest("", 0, out, NULL, md, NULL));
    EVP_MD_free(md);
}

TEST(sha2_is_left_alone_without_the_key)
{
    OSSL_LIB_CTX *library = configured_library("");

    assert_sha256_is_the_hosts(library);
    OSSL_LIB_CTX_free(library);
}

TEST(a_bad_setting_fails_every_init_and_spares_the_host)
{
    static const char problem[] = "cpu_disable has the bad value \"avx3\" (valid values: all, aes,";
    OSSL_LIB_CTX *library = configured_library("sha2 = yes\ncpu_disable = avx3");

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        if (!algorithm_is_named_sha2(&algorithms[id])) {
            uint8_t out[EVP_MAX_MD_SIZE];
            assert_false(EVP_Q_digest(library, algorithms[id].name, NULL, "", 0, out, NULL));
            assert_openssl_error(problem);
        }
    }
    assert_non_null(strstr(provider_string(library, "buildinfo"), problem));
    assert_sha256_is_the_hosts(library);
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vectors_hold_whatever_is_disabled),
        cmocka_unit_test(the_variable_and_the_key_both_count),
        cmocka_unit_test(contexts_are_copied_and_reused),
        cmocka_unit_test(there_are_32_digests_with_one_name_each),
        cmocka_unit_test(the_self_test_passes),
        cmocka_unit_test(the_drop_ins_look_like_openssls_own),
        cmocka_unit_test(yes_offers_only_sha_256_and_sha_512),
        cmocka_unit_test(sha2_is_left_alone_without_the_key),
        cmocka_unit_test(a_bad_setting_fails_every_init_and_spares_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

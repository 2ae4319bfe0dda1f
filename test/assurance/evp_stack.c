/* Through EVP, what an unchanged program can reach takes 8 KiB of stack, and a new digest 12. */
#include "assurance/stack.h"
#include "clients/taking_over.h"
#include "support/provider_plan.h"

enum { UNCHANGED_LIMIT = 8 << 10, NEW_DIGEST_LIMIT = 12 << 10, LONGEST = 9 << 20 };

#define EVERYTHING ACCELERATE "\nsha2 = all"

static OSSL_LIB_CTX *library;
static uint8_t *message;
static size_t deepest[2]; /* of an unchanged program's calls, and of the new digests */

static bool hash(const void *opaque)
{
    const struct algorithm *algorithm = opaque;
    uint8_t out[EVP_MAX_MD_SIZE];
    bool works = true;

    for (size_t size = 35; size <= (algorithm->mode->parts ? LONGEST : 80000); size *= 3) {
        works &= EVP_Q_digest(library, algorithm->name, NULL, message, size, out, NULL);
    }
    return works;
}

/* Small blocks or parts reach the lanes, and the upper levels of fs-verity's tree, the soonest. */
static bool hash_in_small_pieces(const void *opaque)
{
    const struct algorithm *algorithm = opaque;
    const OSSL_PARAM params[] = {OSSL_PARAM_uint("tree-block-size", &(unsigned){1024}),
                                 OSSL_PARAM_uint("part-size", &(unsigned){2000}), OSSL_PARAM_END};
    EVP_MD *md = EVP_MD_fetch(library, algorithm->name, NULL);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t out[EVP_MAX_MD_SIZE];
    const bool works = EVP_DigestInit_ex2(context, md, params) &&
                       EVP_DigestUpdate(context, message, LONGEST / 2) &&
                       EVP_DigestFinal_ex(context, out, NULL);

    EVP_MD_CTX_free(context);
    EVP_MD_free(md);
    return works;
}

/* The call that work_under_key() makes. */
static struct {
    enum operation operation;
    size_t size;
} keyed;

static bool work_under_key(const void *opaque)
{
    static uint8_t out[8 * EVP_MAX_MD_SIZE];
    static OSSL_PARAM params[3];
    const char *digest = ((const struct algorithm *)opaque)->name;

    if (keyed.operation == OF_HMAC) {
        return EVP_Q_mac(library, "HMAC", NULL, digest, NULL, message, keyed.size, message,
                         9 * keyed.size, out, sizeof out, NULL) != NULL;
    }
    /* OpenSSL's HKDF takes a long secret, and comes back with it for HMAC if the salt is short. */
    params[0] = OSSL_PARAM_construct_octet_string("salt", message, keyed.size % 1000);
    params[1] = OSSL_PARAM_construct_octet_string(keyed.operation == OF_PBKDF2 ? "pass" : "key",
                                                  message, keyed.size);

    const struct either context = new_either(library, keyed.operation, NULL);
    const bool works = set_inputs(context, keyed.operation, digest, NULL) &&
                       EVP_KDF_derive(context.kdf, out, 1 + keyed.size % sizeof out,
                                      keyed.operation == OF_TLS13_KDF ? NULL : params) > 0;
    free_either(context);
    return works;
}

static void measure(bool job(const void *), const struct algorithm *algorithm)
{
    const bool is_new = !algorithm_is_named_sha2(algorithm);
    const size_t depth = run_on_small_stack(job, algorithm).depth;

    deepest[is_new] = larger(deepest[is_new], depth);
    if (depth > (is_new ? NEW_DIGEST_LIMIT : UNCHANGED_LIMIT)) {
        fail_msg("%s takes %zu bytes of stack in %s of %zu bytes", algorithm->name, depth,
                 job == work_under_key ? operation_names[keyed.operation] : "a digest", keyed.size);
    }
}

static void measure_all_calls(const struct algorithm *algorithm)
{
    measure(hash, algorithm);
    if (algorithm_is_named_sha2(algorithm)) {
        static const size_t sizes[] = {1, 127, 256, 320, 384, 5032};

        for (int i = 0; i < OPERATION_COUNT * COUNT_OF(sizes); i++) {
            keyed.operation = (enum operation)(i % OPERATION_COUNT);
            keyed.size = sizes[i / OPERATION_COUNT];
            measure(work_under_key, algorithm);
        }
    } else if (algorithm_is_merkle(algorithm) || algorithm->mode == &s3_mode) {
        measure(hash_in_small_pieces, algorithm);
    }
}

static bool is_among(const struct plan *plan, const struct plan plans[], int count)
{
    for (int i = 0; i < count; i++) {
        if (memcmp(plan->ladders, plans[i].ladders, sizeof plan->ladders) == 0) {
            return true;
        }
    }
    return false;
}

static const cpu_features masks[] = {0,
                                     CPU_VBMI,
                                     CPU_VAES,
                                     CPU_AVX512,
                                     CPU_AVX512 | CPU_VAES,
                                     CPU_AVX2,
                                     CPU_AVX2 | CPU_BMI2,
                                     CPU_AVX,
                                     CPU_AES,
                                     CPU_ALL_INSTRUCTIONS};

/* Every design of CPU is tried with this one's features, so every rule that can run here does. */
static void measure_every_plan(void *provider, int id)
{
    static struct plan plans[2 * COUNT_OF(masks) * DESIGN_COUNT];
    const cpu_features features = cpu_detect().features;
    int count = 0;

    for (int n = 0; n < COUNT_OF(plans); n++) {
        const struct cpu cpu = {features, (enum cpu_design)(n % DESIGN_COUNT)};
        const int choice = n / DESIGN_COUNT;
        const cpu_features sha = choice % 2 ? CPU_SHA256 | CPU_SHA512 : 0;
        struct selection selection = plan_selection(cpu, masks[choice / 2] | sha, NULL);

        selection.without_batches = true;
        assert_true(plan_make(&plans[count], &algorithms[id], &selection));
        if (!is_among(&plans[count], plans, count)) {
            plans[count].wins[CONTEST_KEYED] = plans[count].wins[CONTEST_LONG_HMAC] = true;
            *plan_in_provider(provider, id) = plans[count++];
            measure_all_calls(&algorithms[id]);
        }
    }
}

TEST(every_back_end_keeps_to_the_limits)
{
    library = library_with_built_in(OSSL_provider_init, EVERYTHING);
    EVP_MD *md = fetch_ours(library, "AVON");

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        /* Dropbox's digest would only repeat S3's. */
        if (algorithms[id].mode != &dropbox_mode) {
            measure_every_plan(OSSL_PROVIDER_get0_provider_ctx(EVP_MD_get0_provider(md)), id);
        }
    }
    print_message("%zu and %zu bytes of stack\n", deepest[0], deepest[1]);
    EVP_MD_free(md);
    OSSL_LIB_CTX_free(library);
}

static bool make_first_call(const void *algorithm)
{
    const char *name = ((const struct algorithm *)algorithm)->name;
    uint8_t out[EVP_MAX_MD_SIZE];

    return algorithm_is_named_sha2(algorithm) ? whole_call(library, OF_PBKDF2, name, out) &&
                                                    whole_call(library, OF_HMAC, name, out)
                                              : EVP_Q_digest(library, name, NULL, "", 0, out, NULL);
}

TEST(so_does_the_first_call_with_its_self_check)
{
    static const char *const lists[] = {"", "shani", "avx512", "shani,avx512", "avx2,shani", "all"};

    for (int i = 0; i < COUNT_OF(lists); i++) {
        char lines[128];

        snprintf(lines, sizeof lines, EVERYTHING "\ncpu_disable = %s", lists[i]);
        library = library_with_built_in(OSSL_provider_init, lines);
        for (int id = ALGORITHM_COUNT - 1; id >= 0; id--) {
            measure(make_first_call, &algorithms[id]);
        }
        OSSL_LIB_CTX_free(library);
    }
    print_message("%zu and %zu bytes of stack\n", deepest[0], deepest[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_keeps_to_the_limits),
        cmocka_unit_test(so_does_the_first_call_with_its_self_check),
    };
    uint8_t out[RESULT_SIZE];

    /* What OpenSSL does once for a process is not the provider's doing. */
    library = new_library();
    whole_call(library, OF_HKDF, "SHA1", out);
    OSSL_LIB_CTX_free(library);
    message = guarded_memory(LONGEST);
    return has_other_frames() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}

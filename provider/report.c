/*
 * What the provider tells people and programs about itself. A list is written only when it is asked
 * for, since that checks every algorithm that it covers.
 */
#include <openssl/core_names.h>

#include "params.h"
#include "provider.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#define PARAM_BACKENDS "backends"
#define PARAM_FALLBACKS "fallbacks"

/* One algorithm in a list, and the row whose list that is, if any. */
struct subject {
    struct offering *offering;
    const aeshash_algorithm *algorithm;
    bool works;
    row_set offers;
    enum row row;
};

typedef void add_fn(struct text *text, const struct subject *subject);

static void add_name(struct text *text, const struct subject *subject)
{
    text_add(text, text->length > 0 ? "," : "", subject->offering->facts.name);
}

static bool is_served(const struct subject *subject)
{
    return subject->works &&
           (!is_drop_in(subject->offering) || has_row(subject->offers, subject->offering->row));
}

static void add_backend(struct text *text, const struct subject *subject)
{
    if (is_served(subject)) {
        add_name(text, subject);
        text_add(text, "=", aeshash_backend(subject->algorithm));
    }
}

static void add_fallbacks(struct text *text, const struct subject *subject)
{
    for (size_t n = 0; aeshash_failed_backend(subject->algorithm, n); n++) {
        add_name(text, subject);
        text_add(text, "=", aeshash_failed_backend(subject->algorithm, n));
    }
}

static void add_if_forced(struct text *text, const struct subject *subject)
{
    if (is_served(subject) && !embed_gains_of(subject->algorithm).message) {
        add_name(text, subject);
    }
}

static void add_if_keyed(struct text *text, const struct subject *subject)
{
    if (has_row(subject->offers, subject->row) &&
        takeover_keyed_algorithm(subject->offering->provider, subject->offering->row)) {
        add_name(text, subject);
    }
}

/* Returns false if memory has run out. */
static bool write_list(struct text *text, struct provider *provider, add_fn *add, enum row row)
{
    const bool only_sha2 = add == add_if_forced || add == add_if_keyed;
    struct subject subject = {.row = row};

    if (!takeover_find_offers(provider, takeovers[row].operation, &subject.offers)) {
        return false;
    }
    for (int i = 0; i < EMBED_ALGORITHM_COUNT; i++) {
        subject.offering = &provider->offerings[i];
        if (offering_is_wanted(subject.offering) && (!only_sha2 || is_drop_in(subject.offering))) {
            const int error = offering_find(subject.offering, &subject.algorithm);

            if (error == AESHASH_ERROR_MEMORY) {
                return false;
            }
            subject.works = !error;
            add(text, &subject);
        }
    }
    return true;
}

static void write_build_info(struct text *text, const struct provider *provider)
{
    const char *problem = provider->settings.problem;

    text_add(text, PROVIDER_NAME " " AESHASH_VERSION ", built with " COMPILER);
    text_add(text, *problem ? "; every digest is disabled because " : "", problem);
    if (provider->legacy_names) {
        text_add(text, "; " LEGACY_NAMES_REPORT, provider->legacy_names);
    }
}

/* The parameters that are written when they are asked for. */
static const struct report {
    const char *key;
    add_fn *add; /* NULL for the build info */
    enum row row;
} reports[] = {
    {OSSL_PROV_PARAM_BUILDINFO, NULL, ROW_sha256},
    {PARAM_BACKENDS, add_backend, ROW_sha256},
    {PARAM_FALLBACKS, add_fallbacks, ROW_sha256},
    {PARAM_FORCED_DIGESTS, add_if_forced, ROW_sha256},
#define DROP_IN(...)
#define KEYED(id, label, operation, names, least, report) {report, add_if_keyed, ROW_##id},
#include "takeover/takeovers.def"
};

/* Raises an error and returns NULL on failure. */
static const char *write_report(struct provider *provider, const struct report *report)
{
    enum { ROOM = 16 << 10 }; /* enough for every back end of every algorithm to fail */
    struct text text = {host_allocate(&provider->host, ROOM), ROOM, 0};
    const char *kept = NULL;

    if (!text.bytes) {
        return NULL;
    }
    text.bytes[0] = '\0';
    if (!report->add) {
        write_build_info(&text, provider);
    }
    if (!report->add || write_list(&text, provider, report->add, report->row)) {
        kept = provider_keep(provider, text.bytes, strlen(text.bytes) + 1);
    } else {
        host_fail(&provider->host, REASON_OUT_OF_MEMORY, "%s", report->key);
    }
    host_release(&provider->host, text.bytes);
    return kept;
}

#define STRING_PARAMETER(key)                                                                      \
    {                                                                                              \
        key, OSSL_PARAM_UTF8_PTR, NULL, 0, 0                                                       \
    }

const OSSL_PARAM *provider_gettable_params(void *provider)
{
    static const OSSL_PARAM gettable[] = {
        STRING_PARAMETER(OSSL_PROV_PARAM_NAME),
        STRING_PARAMETER(OSSL_PROV_PARAM_VERSION),
        STRING_PARAMETER(OSSL_PROV_PARAM_BUILDINFO),
        {OSSL_PROV_PARAM_STATUS, OSSL_PARAM_INTEGER, NULL, sizeof(int), 0},
        STRING_PARAMETER(PARAM_BACKENDS),
        STRING_PARAMETER(PARAM_FALLBACKS),
        STRING_PARAMETER(PARAM_FORCED_DIGESTS),
#define DROP_IN(...)
#define KEYED(id, label, operation, names, least, report) STRING_PARAMETER(report),
#include "takeover/takeovers.def"
        {0},
    };
    (void)provider;
    return gettable;
}

int provider_get_params(void *context, OSSL_PARAM requests[])
{
    enum { CONSTANT = 3 };
    struct provider *provider = context;
    struct answer answers[CONSTANT + COUNT_OF(reports) + 1] = {
        {OSSL_PROV_PARAM_NAME, .string = PROVIDER_NAME},
        {OSSL_PROV_PARAM_VERSION, .string = AESHASH_VERSION},
        {OSSL_PROV_PARAM_STATUS, .number = !*provider->settings.problem},
    };
    struct answer *next = answers + CONSTANT;

    for (int i = 0; i < COUNT_OF(reports); i++) {
        if (params_find(requests, reports[i].key)) {
            *next = (struct answer){reports[i].key, .string = write_report(provider, &reports[i])};
            if (!next++->string) {
                return 0;
            }
        }
    }

    const char *unanswered = params_answer(requests, answers);
    return unanswered ? host_fail(&provider->host, REASON_BAD_PARAMETER, "%s", unanswered) : 1;
}

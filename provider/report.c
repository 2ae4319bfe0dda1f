/* What the provider tells people and programs about itself. */
#include "core/text.h"
#include "provider.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* Ends the string before, and starts an empty one. Returns NULL while only measuring. */
static const char *next_string(struct text *text)
{
    text_put(text, '\0');
    return text->bytes ? text->bytes + text->length : NULL;
}

static void add_pair(struct text *text, size_t list_start, const struct digest *digest,
                     const struct backend *backend)
{
    text_add(text, text->length > list_start ? "," : "", digest->name, "=", backend->name);
}

static void add_backends(struct text *text, const struct provider *provider)
{
    const size_t start = text->length;

    for (int id = 0; id < DIGEST_COUNT; id++) {
        if (provider_offers(provider, &digests[id])) {
            add_pair(text, start, &digests[id], provider->engine.chosen[id]);
        }
    }
}

/* An eligible back end that comes before the chosen one has failed its self-check. */
static void add_fallbacks(struct text *text, const struct provider *provider)
{
    const struct engine *engine = &provider->engine;
    const size_t start = text->length;

    for (int id = 0; id < DIGEST_COUNT; id++) {
        for (const struct backend *const *next = backends; *next != engine->chosen[id]; next++) {
            if (backend_is_eligible(*next, &digests[id], provider->features, engine)) {
                add_pair(text, start, &digests[id], *next);
            }
        }
    }
}

static void write_strings(struct text *text, struct provider *provider)
{
    struct report *report = &provider->report;
    const char *problem = provider->settings.problem;

    report->build_info = text->bytes;
    text_add(text, "aeshash " AESHASH_VERSION ", built with " COMPILER);
    text_add(text, *problem ? "; every digest is disabled because " : "", problem);

    report->backends = next_string(text);
    add_backends(text, provider);
    report->fallbacks = next_string(text);
    add_fallbacks(text, provider);

    for (int id = 0; id < DIGEST_COUNT; id++) {
        if (provider_offers(provider, &digests[id])) {
            report->descriptions[id] = next_string(text);
            text_add(text, digests[id].name, " (standing: ", standing_name(digests[id].standing),
                     "; back end: ", provider->engine.chosen[id]->name, ")");
        }
    }
}

bool provider_write_report(struct provider *provider)
{
    struct text measure = {0};
    write_strings(&measure, provider);

    const size_t size = measure.length + 1;
    struct text text = {host_allocate(&provider->host, size), size, 0};
    if (!text.bytes) {
        return false;
    }
    write_strings(&text, provider);
    return true;
}

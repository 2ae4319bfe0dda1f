/* What the provider tells people and programs about itself. */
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

static void add_pair(struct text *text, size_t list_start, const struct algorithm *algorithm,
                     const char *backend)
{
    text_add(text, text->length > list_start ? "," : "", algorithm->name, "=", backend);
}

static void add_backends(struct text *text, const struct provider *provider)
{
    const size_t start = text->length;

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        if (provider->offered[id]) {
            add_pair(text, start, &algorithms[id], plan_backend(&provider->plans[id]));
        }
    }
}

static void add_fallbacks(struct text *text, const struct selection *selection)
{
    const size_t start = text->length;

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        const char *backend = NULL;
        for (int n = 0; (backend = plan_fallback(selection, &algorithms[id], n)); n++) {
            add_pair(text, start, &algorithms[id], backend);
        }
    }
}

static void write_strings(struct text *text, struct provider *provider,
                          const struct selection *selection)
{
    struct report *report = &provider->report;
    const char *problem = provider->settings.problem;

    report->build_info = text->bytes;
    text_add(text, "aeshash " AESHASH_VERSION ", built with " COMPILER);
    text_add(text, *problem ? "; every digest is disabled because " : "", problem);
    if (provider->legacy_names) {
        text_add(text, "; " LEGACY_NAMES_REPORT, provider->legacy_names);
    }

    report->backends = next_string(text);
    add_backends(text, provider);
    report->fallbacks = next_string(text);
    add_fallbacks(text, selection);

    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        if (provider->offered[id]) {
            const char *aliases = algorithms[id].aliases;
            report->names[id] = next_string(text);
            text_add(text, algorithms[id].name, aliases ? ":" : "", aliases ? aliases : "");
            report->descriptions[id] = next_string(text);
            text_add(text, algorithms[id].name,
                     " (standing: ", standing_name(algorithms[id].standing),
                     "; back end: ", plan_backend(&provider->plans[id]), ")");
        }
    }
}

bool provider_write_report(struct provider *provider, const struct selection *selection)
{
    struct text measure = {0};
    write_strings(&measure, provider, selection);

    const size_t size = measure.length + 1;
    struct text text = {host_allocate(&provider->host, size), size, 0};
    if (!text.bytes) {
        return false;
    }
    write_strings(&text, provider, selection);
    return true;
}

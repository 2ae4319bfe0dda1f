/* Prints which back ends the tests run on this CPU, which they skip, and which give wrong answers.
 */
#include "core/self_check.h"
#include "support/kernels.h"

typedef bool backend_test(const struct backend *backend);

static bool is_run(const struct backend *backend)
{
    return (backend->needs & ~cpu_detect()) == 0 && !backend_is_skipped(backend->name);
}

static bool is_skipped(const struct backend *backend)
{
    return !is_run(backend);
}

static bool is_wrong(const struct backend *backend)
{
    bool wrong = false;

    for (int id = 0; id < DIGEST_COUNT && is_run(backend); id++) {
        const struct digest *finisher = digest_finisher(&digests[id]);
        struct engine engine = *default_engine();

        engine.chosen[id] = backend;
        if (backend->kernels[id].compress && (!finisher || engine.chosen[finisher->id])) {
            wrong |= !self_check(&engine, &digests[id]);
        }
    }
    return wrong;
}

/* Several back ends share a name, which is printed once. */
static void print_names(const char *heading, backend_test *applies)
{
    int printed = 0;

    printf("%s:", heading);
    for (int i = 0; backends[i]; i++) {
        bool is_new = applies(backends[i]);
        for (int j = 0; is_new && j < i; j++) {
            is_new = strcmp(backends[j]->name, backends[i]->name) != 0 || !applies(backends[j]);
        }
        if (is_new) {
            printed += printf(" %s", backends[i]->name);
        }
    }
    puts(printed ? "" : " none");
}

int main(void)
{
    print_names("Back ends run", is_run);
    print_names("Back ends skipped", is_skipped);
    print_names("Failing the self-check", is_wrong);
    return 0;
}

/* Prints which back ends the tests run on this CPU, and which they skip. */
#include "support/kernels.h"

static bool runs(const struct backend *backend)
{
    return (backend->needs & ~cpu_detect()) == 0 && !backend_is_skipped(backend->name);
}

/* Several back ends share a name, and may differ in what they need. */
static void print_names(const char *heading, bool running)
{
    int printed = 0;

    printf("%s:", heading);
    for (int i = 0; backends[i]; i++) {
        bool is_new = runs(backends[i]) == running;
        for (int j = 0; is_new && j < i; j++) {
            is_new =
                runs(backends[j]) != running || strcmp(backends[j]->name, backends[i]->name) != 0;
        }
        if (is_new) {
            printed += printf(" %s", backends[i]->name);
        }
    }
    puts(printed ? "" : " none");
}

int main(void)
{
    print_names("Back ends run", true);
    print_names("Back ends skipped", false);
    return 0;
}

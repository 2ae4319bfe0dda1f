/* Prints which back ends the tests run on this CPU, which they skip, and which are wrong. */
#include "core/self_check.h"
#include "support/kernels.h"

typedef bool kernel_test(const struct kernel *kernel);

static bool is_run(const struct kernel *kernel)
{
    static cpu_features features;

    features = features ? features : cpu_detect().features;
    return (kernel->needs & ~features) == 0 && !backend_is_skipped(kernel->backend);
}

static bool is_skipped(const struct kernel *kernel)
{
    return !is_run(kernel);
}

static bool is_wrong(const struct kernel *kernel)
{
    return is_run(kernel) && !self_check_kernel(kernel, kernel->width, check_room());
}

/* Many kernels share a back end, which is printed once. */
static void print_names(const char *heading, kernel_test *applies)
{
    char names[2048] = " ";
    struct text text = {names, sizeof names, 1};
    const struct kernel *kernel = NULL;

    for (int n = 0; (kernel = built_kernel(n)); n++) {
        char word[64];
        snprintf(word, sizeof word, " %s ", kernel->backend);
        if (!strstr(names, word) && applies(kernel)) {
            text_add(&text, word + 1);
        }
    }
    printf("%s:%.*s%s\n", heading, (int)text.length - 1, names, text.length > 1 ? "" : " none");
}

int main(void)
{
    print_names("Back ends run", is_run);
    print_names("Back ends skipped", is_skipped);
    print_names("Failing the self-check", is_wrong);
    return 0;
}

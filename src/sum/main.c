/*
 * aeshashsum. The main thread turns names into jobs (write.c, check.c). A pool of threads hashes
 * them in any order (pool.c), and reports them in theirs (backlog.c).
 */
#include <stdlib.h>

#include "sum/check.h"
#include "sum/console.h"
#include "sum/pool.h"
#include "sum/progress.h"
#include "sum/system.h"
#include "sum/write.h"

static bool hash_files(const struct options *options)
{
    algorithms_start(&options->tree);
    if (options->progress) {
        progress_start();
    }
    pool_start(options->threads);
    const bool good = options->action == ACTION_CHECK ? check_lists(options) : write_list(options);
    pool_stop();
    return good;
}

int main(int argc, char **argv)
{
    static struct options options;
    bool good = true;

    console_open();
    hold_standard_descriptors();
    options_parse(&options, argc, argv);
    switch (options.action) {
    case ACTION_HELP:
        print_line(usage);
        break;
    case ACTION_VERSION:
        print_line(version);
        break;
    case ACTION_LIST:
        algorithms_start(&options.tree);
        algorithms_list();
        break;
    case ACTION_WRITE:
    case ACTION_CHECK:
        good = hash_files(&options);
        break;
    }
    return console_close() && good ? EXIT_SUCCESS : EXIT_FAILURE;
}

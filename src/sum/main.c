/*
 * aeshashsum. An action turns names and lists into jobs for the file engine, and their results into
 * lines, all on the main thread. Each folder has one header, and includes only what is below it:
 *
 *     actions.h      write.c, check.c, audit.c and update.c
 *     compare/       comparing a list with a tree, its moves, and the one writer of lists
 *     tree/          which names are in scope, and the walk
 *     name_table.h   the table of names, checksums and verdicts
 *     run/           the file engine, the reading of lists, and the report
 *     options.h      the command line
 *     format/        digests and lines as text
 *     store/         replacing a file
 *     base/          strings, paths and the console
 */
#include <locale.h>

#include "sum/actions.h"

int main(int argc, char **argv)
{
    struct options options;
    struct run run;
    struct scope scope;

    setlocale(LC_CTYPE, ""); /* The locale says what one character of a pattern is. */
    console_open();
    options_parse(&options, argc, argv);
    run_start(&run, &options);
    scope_start(&scope, &run);
    switch (options.action) {
    case ACTION_CHECK:
        check_lists(&scope);
    case ACTION_EXPECT:
        check_expected(&scope);
    case ACTION_AUDIT:
        audit_tree(&scope);
    case ACTION_UPDATE:
        update_list(&scope);
    default:
        write_list(&scope);
    }
}

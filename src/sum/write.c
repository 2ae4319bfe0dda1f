/* Writes the list of the files that are named, and with --recursive of those beneath folders. */
#include "sum/actions.h"

struct writing {
    struct run *run;
    struct scope *scope;
    struct output output;
    struct method method;
    struct line_style style;
    struct string room;
};

static void take_result(const struct note *note, const struct result *result)
{
    struct writing *writing = note->user;
    const struct options *options = writing->run->options;

    if (result->error) {
        report_file_error(writing->run, result);
    } else if (result->size == 0 && writing->output.text && !*options->operands &&
               !options->names_file && !options->recursive) {
        /* When the command that finds the names fails, xargs runs this one so. */
        report_error(
            writing->run, NULL,
            "no file was named, and standard input is empty; name it as - if that is meant");
    } else {
        output_entry(&writing->output, writing->style, result->checksum, result->name);
    }
}

/* `entry` is NULL for an operand. */
static void add_file(void *user, const char *name, const struct files_entry *entry)
{
    struct writing *writing = user;
    const struct note note = {take_result, writing, sizeof note};

    if (!entry || !excuse_file(writing->scope, name)) {
        run_add_file(writing->run, name, entry, writing->method, &note);
    }
}

static void add_operand(void *user, const char *name)
{
    struct writing *writing = user;
    struct scope *scope = writing->scope;
    struct run *run = writing->run;
    const struct options *options = run->options;
    const char *plain = name ? plain_name(&writing->room, name) : "";
    struct stat status;

    if (name ? names_standard_input(name) : !options->recursive) {
        /* Standard input is read within the call, which is too late to say that it was the last. */
        run->progress.total_is_final = !options->names_file && (!name || !options->operands[1]);
        add_file(writing, "-", NULL);
    } else if (name && leaves_base(&run->base, name)) {
        run_fail_in_order(run, name, ERROR_OUTSIDE);
    } else if (!name ||
               (options->recursive && fstatat(run->base.descriptor, name, &status, 0) == 0 &&
                S_ISDIR(status.st_mode))) {
        if (scope->target) {
            scope_add_folder(scope, name ? name : "");
        }
        find_files(scope, name ? name : "", add_file, writing);
    } else if (is_in_scope(scope, plain, origin_of(scope, name), false) &&
               !is_entry_at(&run->base, name, scope->target)) {
        add_file(writing, name, NULL);
    }
}

void write_list(struct scope *scope)
{
    struct run *run = scope->run;
    const struct options *options = run->options;
    struct writing writing = {.run = run, .scope = scope, .style = options->style};
    struct output *output = &writing.output;

    writing.method = method_of_new_lines(options, &(struct checksum){0});
    if (writing.style.form == FORM_NONE) {
        writing.style.form = goes_untagged(writing.method.algorithm) ? FORM_MARKED : FORM_TAGGED;
    }
    output_open(output, scope, writes_to_file(options) ? options->output : NULL);
    if (scope->target && !options->force && output->old_parser.zero == options->parser.zero) {
        output_copy(output, output->target.descriptor, true); /* The comments go to the top. */
    }
    for_each_operand(run, add_operand, &writing);
    run_end(run);
    mention_left_out(run);
    if (output->text) {
        output_commit(output, !run->failed);
    }
    run_exit(run);
}

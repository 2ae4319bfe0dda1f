/* The actions that change a file. Each tries the new text first, and then replaces the file. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config.h"

/*
 * Runs a test in a child, since a process can apply only one configuration, and a damaged module
 * can crash it. The child's report is dropped, and its messages are shown.
 */
static bool passes(bool test(const struct host_file *), const struct host_file *file)
{
    int status = 0;

    signal(SIGCHLD, SIG_DFL); /* A caller that ignores it would make the status vanish. */
    const pid_t child = fork();
    if (child == 0) {
        exit(freopen("/dev/null", "w", stdout) && test(file) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        die("cannot run the check: %s", strerror(errno));
    }
    if (WIFSIGNALED(status)) {
        note("loading the configuration ends a program: %s", strsignal(WTERMSIG(status)));
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

static _Noreturn void give_up(const char *path)
{
    die("%s: not written", path);
}

/* The text that the new block is to follow, if the output has `old_text`. The caller frees it. */
static char *text_to_keep(const char *output, const char *old_text)
{
    struct host_file old = load_host_file(output, old_text);
    struct host_file host = without_block(&old);
    char *text = formatted("%s", host.text);

    if (!block_ends_its_section(&old)) {
        die("%s: not written; put a [section] line before that line", output);
    }
    if (!block_has_no_edits(&old, &host, true)) {
        give_up(output);
    }
    free_host_file(&host);
    free_host_file(&old);
    return text;
}

/* As text_to_keep(), if the output is to be a wrapper of `input`. */
static char *wrapper_to_keep(const char *output, const char *old_text, const char *input)
{
    struct host_file file = read_host_file(input);
    char *wrapper = wrapper_of(input);
    char *old_host = replace_blocks(output, old_text, "");

    if (includes(file.text, output)) {
        die("%s includes %s, so the two would include each other; give -o another file, or %s "
            "itself",
            input, output, input);
    }
    if (starts_with(old_host, wrapper)) {
        free(wrapper);
        wrapper = text_to_keep(output, old_text);
    } else if (is_bare_wrapper(old_host) || !*old_text) {
        free(text_to_keep(output, old_text));
    } else {
        die("%s has lines of its own, which would be lost; delete it first, or name no other file "
            "to add aeshash to it",
            output);
    }
    free(old_host);
    free_host_file(&file);
    return wrapper;
}

void write_configuration(const char *output, const char *input, const struct wishes *wishes)
{
    char *old_text = read_file_to_replace(output);
    char *kept = old_text && is_same_file(input, output)
                     ? text_to_keep(output, old_text)
                     : wrapper_to_keep(output, old_text ? old_text : "", input);
    struct host_file host = parsed_host_file(input, kept);

    add_aeshash(&host, wishes);

    char *lines = added_lines(&host);
    char *text = with_block(kept, lines);
    struct host_file result = parsed_host_file(output, text);
    if (!passes(check_configuration, &result)) {
        give_up(output);
    }
    replace_file(output, old_text, text);
    warn_of_other_settings(&host, wishes);

    free_host_file(&result);
    free(text);
    free(lines);
    free_host_file(&host);
    free(kept);
    free(old_text);
}

/* A module that is not safe to load is not tried, and its file is taken to work. */
static bool works(const struct host_file *file)
{
    return (root_owns(file->path) && !only_root_can_replace_modules(file)) ||
           programs_can_run(file);
}

/*
 * Later edits may rely on the block, above all on its activating the default provider. A file that
 * is broken with the block may stay broken, since removing aeshash must always be possible.
 */
static void require_safe_removal(const struct host_file *old, const char *text)
{
    struct host_file host;
    const bool parses = parse_host_file(&host, old->path, text);

    block_ends_its_section(old); /* Such a line goes where it would be, had there been no block. */
    if (parses && !block_has_no_edits(old, &host, false)) {
        give_up(old->path);
    }
    if (!(parses && passes(works, &host)) && passes(works, old)) {
        die("%s: not written, because it works only with aeshash-config's lines; mend its other "
            "lines first",
            old->path);
    }
    if (parses) {
        free_host_file(&host);
    }
}

static bool lists_aeshash(const char *path, const char *text)
{
    struct host_file file;
    bool listed = false;

    if (parse_host_file(&file, path, text)) {
        for (int i = 0; i < INIT_KEY_COUNT; i++) {
            listed |= aeshash_section(&file, i) != NULL;
        }
        free_host_file(&file);
    }
    return listed;
}

bool remove_block(const char *path)
{
    char *old_text = read_file_to_replace(path);

    if (!old_text) {
        die("%s: %s", path, strerror(ENOENT));
    }
    char *text = replace_blocks(path, old_text, "");
    const bool had_block = !equal(text, old_text);
    struct host_file old;

    if (!had_block) {
        require_line_feeds(path, text);
        note("%s has none of aeshash-config's lines", path);
    } else if (parse_host_file(&old, path, old_text)) {
        require_safe_removal(&old, text);
        free_host_file(&old);
    }
    replace_file(path, old_text, text);

    const bool listed = lists_aeshash(path, text);
    if (listed) {
        note("%s%s still lists aeshash, in lines of its own or of a file that it includes",
             had_block ? "warning: " : "", path);
    }
    free(text);
    free(old_text);
    return had_block || !listed;
}

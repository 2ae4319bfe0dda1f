/* The actions that print, and change no file. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"

/* Returns false if standard output is not a regular file. */
static bool examine_output(struct stat *output)
{
    return fstat(STDOUT_FILENO, output) == 0 && S_ISREG(output->st_mode);
}

/* The shell makes it so in `aeshash-config > "$OPENSSL_CONF"`. */
static bool is_standard_output(const char *path)
{
    struct stat file;
    struct stat output;

    return stat(path, &file) == 0 && examine_output(&output) && file.st_dev == output.st_dev &&
           file.st_ino == output.st_ino;
}

static void refuse_emptied_input(const char *path)
{
    if (is_standard_output(path) && !(fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND)) {
        die("the shell's > has emptied %s, which is the input; restore it, and use -o", path);
    }
}

static void print_with_block(const char *text, const struct host_file *file)
{
    char *lines = added_lines(file);
    char *whole = with_block(text, lines);

    fputs(whole, stdout);
    free(whole);
    free(lines);
}

void print_wrapper(const char *path, const struct wishes *wishes)
{
    refuse_emptied_input(path);
    if (is_standard_output(path)) {
        die("%s would include itself; use -o", path);
    }
    struct host_file file = read_host_file(path);
    char *wrapper = wrapper_of(path);

    add_aeshash(&file, wishes);
    warn_of_other_settings(&file, wishes);
    print_with_block(wrapper, &file);
    free(wrapper);
    free_host_file(&file);
}

/* Added lines cannot undo what an earlier block has set, or has hidden. */
static void require_that_earlier_block_fits(const struct host_file *file,
                                            const struct wishes *wishes)
{
    struct host_file host = without_block(file);

    if (!block_hides_nothing(file, &host)) {
        exit(EXIT_FAILURE);
    }
    for (int i = 0; i < OPTION_COUNT; i++) {
        const struct line *line = find_setting(file, option_keys[i]);

        if (line && !wishes->values[i] && !find_setting(&host, option_keys[i])) {
            die("%s has %s = %s from an earlier run, and --append cannot take that away; use -o",
                file->path, line->key, line->value);
        }
    }
    free_host_file(&host);
}

void print_block(const char *path, const struct wishes *wishes)
{
    refuse_emptied_input(path);

    struct host_file file = read_host_file(path);
    struct stat output;

    require_that_earlier_block_fits(&file, wishes);
    add_aeshash(&file, wishes);
    if ((root_owns(path) || (examine_output(&output) && output.st_uid == 0)) &&
        !only_root_can_replace_modules(&file)) {
        exit(EXIT_FAILURE);
    }
    warn_of_other_settings(&file, wishes);
    if (!file.last->added) {
        note("%s has these lines already", path);
    }
    print_with_block("", &file);
    free_host_file(&file);
}

#include "sum/names.h"

#include <errno.h>

#include "sum/exclude.h"
#include "sum/records.h"

static struct files_walk_rules rules;
static uintmax_t links_left_out, specials_left_out;

static void for_each_name_in(const char *file, void (*visit)(const char *name))
{
    struct records names;
    size_t length;

    records_open(&names, file, '\0');
    for (const char *name; (name = records_next(&names, &length));) {
        if (names_standard_input(name) && names_standard_input(file)) {
            run_add_failure(name, ERROR_INPUT_TAKEN);
        } else {
            visit(name);
        }
    }

    const int error = records_close(&names);
    if (error) {
        run_add_failure(file, error);
    }
}

void for_each_operand(const struct options *options, void (*visit)(const char *name))
{
    if (options->names_file) {
        for_each_name_in(options->names_file, visit);
    } else if (!options->operands[0]) {
        visit(NULL);
    }
    for (char **operand = options->operands; *operand; operand++) {
        visit(*operand);
    }
}

void for_each_beneath(const struct options *options, const char *folder,
                      void (*visit)(const char *name, const struct files_entry *entry))
{
    if (folder && !*folder) {
        run_add_failure(folder, ENOENT); /* The engine would take it for the base. */
        return;
    }
    if (folder && is_excluded(folder, false)) {
        return;
    }
    rules.follow_links = options->dereference;
    rules.one_file_system = options->one_file_system;

    struct files_walk *walk = or_die(files_walk_new(run_base(), folder ? folder : "", &rules));
    for (const struct files_entry *entry; (entry = files_walk_next(walk));) {
        if (entry->kind == FILES_BAD_FOLDER) {
            run_add_failure(*entry->path ? entry->path : ".", entry->error);
            visit(entry->path, entry);
        } else if (is_excluded(entry->path, !folder)) {
            if (entry->kind == FILES_FOLDER) {
                files_walk_skip(walk);
            }
        } else if (entry->kind == FILES_FILE) {
            visit(names_standard_input(entry->path) ? "./-" : entry->path, entry);
        } else {
            links_left_out += entry->kind == FILES_LINK;
            specials_left_out += entry->kind == FILES_SPECIAL;
        }
    }
    files_walk_free(walk);
}

void ignore_file(const struct stat *file)
{
    if (S_ISREG(file->st_mode) && rules.ignored_count < FILES_MAX_IGNORED) {
        rules.ignored[rules.ignored_count++] = (struct files_identity){file->st_dev, file->st_ino};
    }
}

void ignore_open_file(int descriptor)
{
    struct stat file;

    if (fstat(descriptor, &file) == 0) {
        ignore_file(&file);
    }
}

bool names_ignored_file(const char *name)
{
    struct stat file;

    if (rules.ignored_count == 0 || fstatat(run_base(), name, &file, 0) != 0) {
        return false;
    }
    for (int i = 0; i < rules.ignored_count; i++) {
        if (rules.ignored[i].device == file.st_dev && rules.ignored[i].inode == file.st_ino) {
            return true;
        }
    }
    return false;
}

bool is_left_out(const struct files_report *report)
{
    specials_left_out += report->error == FILES_IS_SPECIAL;
    return report->error == FILES_IS_SPECIAL || report->error == FILES_IS_IGNORED ||
           report->error == FILES_IS_ELSEWHERE;
}

void mention_left_out(void)
{
    if (links_left_out > 0 || specials_left_out > 0) {
        complain(NULL, "left out %ju link%s and %ju special file%s%s", links_left_out,
                 plural(links_left_out), specials_left_out, plural(specials_left_out),
                 links_left_out > 0 ? "; --dereference follows links" : "");
    }
}

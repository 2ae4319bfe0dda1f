/*
 * --audit: reads the files beneath the folders, and notes how each compares with the list. Only
 * what a walk finds is opened, so no line of the list can lead outside.
 */
#include "sum/actions.h"
#include "sum/differences.h"
#include "sum/exclude.h"
#include "sum/names.h"
#include "sum/output.h"

static const struct options *options;
static struct list list;
static struct catalog files;
static const aeshash_algorithm *algorithm_of_new_lines;

/* The operands, and the folders that could not be read. An item's state is a set of these. */
static struct catalog folders;
enum { IS_OPERAND = 1, IS_DOTTED = 2, IS_UNREADABLE = 4 };

struct item_note {
    struct note note;
    struct item *item;
};

/* ---- The files that are there ---- */

static void compare(struct item *item, const struct files_report *report)
{
    if (item->state == FOUND_NEW) {
        memcpy(item->digest, report->digest, item->size);
    } else if (item->contradicted || memcmp(item->digest, report->digest, item->size) != 0) {
        mark(item, FOUND_CHANGED);
    }
    if (item->contradicted && options->verbosity > SHOW_NOTHING) {
        complain(report->name, "the list gives it two different digests");
    }
    if (options->output &&
        (item->state != FOUND_NEW || report->algorithm == algorithm_of_new_lines)) {
        output_entry(list_style(&list, report->algorithm), report);
    }
}

static void report_item(const struct files_report *report)
{
    struct item *item = ((const struct item_note *)report->note)->item;

    if (item->state == FOUND_MISSING || item->state == FOUND_UNREADABLE ||
        item->state == FOUND_NOTHING) {
        return; /* The report of a twin has settled it. */
    }
    if (!report->error) {
        compare(item, report);
    } else if (is_left_out(report)) {
        mark(item, item->state == FOUND_NEW ? FOUND_NOTHING : FOUND_MISSING);
    } else {
        run_fail(report->name, report->error);
        mark(item, FOUND_UNREADABLE);
    }
}

/* It may be any listed file under another name, so it needs a digest by each of the algorithms. */
static struct item *add_new_file(const char *plain)
{
    for (int i = 0; i < files.algorithm_count; i++) {
        catalog_add(&files, plain, files.algorithms[i])->state = FOUND_NEW;
    }
    return catalog_find(&files, plain);
}

static void add_found(const char *name, const struct files_entry *entry)
{
    const char *plain = plain_name(name);

    if (entry->kind == FILES_BAD_FOLDER) {
        catalog_add(&folders, plain, NULL)->state |= IS_UNREADABLE;
        return;
    }

    struct item *first = catalog_find(&files, plain);
    if (!first) {
        first = add_new_file(plain);
    } else if (first->state == FOUND_MISSING) {
        mark(first, FOUND_SAME);
    } else {
        return; /* The folders overlap. */
    }

    struct item_note note = {{report_item}, first};
    struct files_job job = {.name = name, .note = &note, .note_size = sizeof note};
    do {
        job.algorithm = files.algorithms[note.item->algorithm];
        run_add_found(job, entry);
        note.item = note.item->twin;
    } while (note.item != first);
}

static void add_folder(const char *folder)
{
    const char *name = folder ? folder : ".";
    const bool dotted = strcmp(name, ".") == 0 || strncmp(name, "./", 2) == 0;

    if (*name) {
        catalog_add(&folders, plain_name(name), NULL)->state |= IS_OPERAND | dotted * IS_DOTTED;
    }
    for_each_beneath(options, folder, add_found);
}

/* ---- The listed files that no walk found ---- */

/* The states of the folders that hold a name, from the innermost out to the first "..". */
static int states_above(const char *name)
{
    static struct text folder;
    int states = 0;

    cut(&folder, 0);
    append(&folder, name);
    while (folder.length > 0 && strcmp(folder.bytes, "/") != 0) {
        size_t start = folder.length;

        while (start > 0 && folder.bytes[start - 1] != '/') {
            start--;
        }
        if (strcmp(folder.bytes + start, "..") == 0) {
            break;
        }
        cut(&folder, start > 1 ? start - 1 : start);

        const struct item *known = catalog_find(&folders, folder.bytes);
        states |= known ? known->state : 0;
    }
    return states;
}

/* Returns false if the name is an error. */
static bool judge_unfound(struct item *item)
{
    const char *name = name_of(item);
    const int states = states_above(name);

    if (is_excluded(name, states & IS_DOTTED) || names_ignored_file(name)) {
        mark(item, FOUND_NOTHING);
    } else if (!(states & IS_OPERAND)) {
        complain(name, "not read: it is outside the folders%s",
                 *name == '/' ? ", unless they too are given by absolute names" : "");
        mark(item, FOUND_NOTHING);
        return false;
    } else if (states & IS_UNREADABLE) {
        mark(item, FOUND_UNREADABLE);
    }
    return true;
}

bool audit_tree(const struct options *given)
{
    options = given;
    output_open(options->output);
    list_open(&list, options, options->subject);
    catalog_read(&files, &list);
    algorithm_of_new_lines = list_algorithm(&list);
    catalog_algorithm(&files, algorithm_of_new_lines);
    for (int i = 0; i < files.algorithm_count && options->verbosity > SHOW_NOTHING; i++) {
        warn_of_algorithm(files.algorithms[i]);
    }
    for_each_operand(options, add_folder);

    bool complete = run_finish() && list.junk == 0 && !list.hides_more;
    catalog_close(&files);
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i]->state == FOUND_MISSING && !judge_unfound(files.items[i])) {
            complete = false;
        }
    }

    const bool same = print_differences(&files, options->verbosity);
    if (options->verbosity > SHOW_NOTHING) {
        mention_left_out();
        if (list.junk > 0) {
            complain(list.name, "%ju improperly formatted line%s", list.junk, plural(list.junk));
        }
    }
    return output_close(complete) && same;
}

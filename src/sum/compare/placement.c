#include "sum/compare/compare.h"

#include "files/path.h"

#define ADVICE                                                                                     \
    "; give the --directory, folders and options with which it was written, or --accept what has " \
    "moved or changed, or give --force"

/* Only so many files are examined to find a small one. No answer depends on this. */
enum { BATCH = 64 };

struct candidate {
    struct note note;
    const struct row *row;
    struct checksum listed;
    off_t size;
};

/* Which folder a name starts from: the root, the base's parent, or the base. */
static int start_of(const char *name)
{
    return *name == '/' ? 1 : strncmp(name, "..", 2) == 0 && strchr("/", name[2]) ? 2 : 4;
}

static void take_result(const struct note *note, const struct result *result)
{
    *(bool *)note->user |=
        result_matches(&((const struct candidate *)(const void *)note)->listed, result);
}

static int by_size(const void *first, const void *second)
{
    const off_t one = ((const struct candidate *)first)->size;
    const off_t other = ((const struct candidate *)second)->size;

    return (one > other) - (one < other);
}

/* The first file usually matches, so it is read alone, and the others together. */
static void read_batch(struct run *run, struct candidate *batch, size_t count, const bool *matched)
{
    qsort(batch, count, sizeof *batch, by_size);
    for (size_t i = 0; i < count && !*matched; i++) {
        verify_file(run, file_name(name_of(batch[i].row)), NULL, &batch[i].listed, false,
                    &batch[i].note);
        if ((i & (i + 1)) == 0) {
            run_drain(run);
        }
    }
    run_drain(run);
}

bool finds_match(struct comparison *comparison)
{
    const struct table *table = &comparison->table;
    struct run *run = comparison->run;
    struct candidate batch[BATCH];
    bool has_bytes = false, matched = false;
    size_t count = 0;
    int starts = 0;

    /* The same tree by another path, such as an absolute one, would be listed a second time. */
    EACH_ROW (folder, &comparison->scope->folders) {
        starts |= start_of(name_of(folder));
    }
    for (size_t i = 0; i < table->rows.count && !matched; i++) {
        const struct row *row = table->rows.items[i];
        struct checksum listed = checksum_in(table, row);
        struct stat status;

        if (is_accepted_by_name(comparison->scope, name_of(row)) ||
            is_checksum_of_nothing(run, &listed)) {
            continue;
        }
        has_bytes = true;
        if (row->has_parts && listed.doubt == DOUBT_NONE && run->options->part_size) {
            listed.method.part_size = run->options->part_size;
        }
        if (listed.method.algorithm == comparison->method.algorithm &&
            starts & start_of(name_of(row)) && !leaves_base(&run->base, name_of(row)) &&
            path_stat(run->base.descriptor, name_of(row), &status, 0) == 0 &&
            S_ISREG(status.st_mode)) {
            batch[count++] = (struct candidate){
                {take_result, &matched, sizeof *batch}, row, listed, status.st_size};
        }
        if (count == BATCH) {
            read_batch(run, batch, count, &matched);
            count = 0;
        }
    }
    read_batch(run, batch, count, &matched);
    return matched || !has_bytes;
}

void require_match(const struct comparison *comparison, bool has_match)
{
    const aeshash_algorithm *algorithm = comparison->method.algorithm;

    EACH_ROW (row, &comparison->table) {
        const struct row *found =
            row->edit == EDIT_RENAME ? row_at(&comparison->table, row->partner) : NULL;

        has_match |=
            found && found->is_matched && !found->is_empty && found->algorithm == row->algorithm;
    }
    if (!has_match) {
        die(comparison->source.name, "not updated: no listed file matches under %s%s" ADVICE,
            tag_of(algorithm),
            aeshash_is_fsverity(algorithm) ? " with this --salt and --block-size" : "");
    }
}

void require_half(const struct comparison *comparison)
{
    uintmax_t names = 0, differing = 0;

    EACH_ROW (row, &comparison->table) {
        if (row->is_first && row->is_listed && row->verdict != VERDICT_LEFT_OUT &&
            row->verdict != VERDICT_OUTSIDE &&
            !is_accepted_by_name(comparison->scope, name_of(row))) {
            names++;
            differing += row->edit != EDIT_RENAME &&
                         (row->verdict == VERDICT_CHANGED || row->verdict == VERDICT_HIDDEN ||
                          row->verdict == VERDICT_MISSING);
        }
    }
    if (2 * differing > names) {
        die(comparison->source.name,
            "not updated: %ju of %ju listed files are not here, or would be rewritten" ADVICE,
            differing, names);
    }
}

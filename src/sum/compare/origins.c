#include "sum/compare/compare.h"

typedef ARRAY(struct method) method_array;

static void add_method(method_array *methods, struct method method)
{
    for (size_t i = 0; i < methods->count; i++) {
        if (same_method(methods->items[i], method)) {
            return;
        }
    }
    PUSH(*methods, method);
}

static void add_methods_of(method_array *methods, struct checksum listed, size_array chosen)
{
    for (size_t i = 0; i < UPLOADERS + chosen.count && listed.doubt == DOUBT_PART_SIZE; i++) {
        listed.method.part_size =
            i < UPLOADERS ? uploaders_part_size(i, 0) : chosen.items[i - UPLOADERS];
        add_method(methods, listed.method);
    }
    if (listed.parts == 1 && !same_method(listed.method, methods->items[0])) {
        listed.method.part_size = AESHASH_PARTS_MAX_SIZE; /* One size serves for all such files. */
    }
    add_method(methods, listed.method);
}

/* A move keeps the digest or the last component, so each of the two sets a bit of a filter. */
static bool filter_row(uint8_t *filter, size_t size, const struct row *row, bool adds)
{
    uint32_t keys[] = {hash_name(last_component(name_of(row)), 0), 0};
    bool is_there = false;

    memcpy(&keys[1], row->digest, sizeof keys[1]);
    for (size_t i = 0; i < 2; i++) {
        is_there |= filter[keys[i] / 8 % size] >> keys[i] % 8 & 1;
        filter[keys[i] / 8 % size] |= (uint8_t)(adds << keys[i] % 8);
    }
    return is_there;
}

static char *real_path_in(struct base *base, const struct row *row)
{
    return realpath(path_from_base(base, name_of(row), strlen(name_of(row))), NULL);
}

/*
 * Whether a listed name leads to a new file, as when a link is left where a folder was. `found` has
 * the real paths of the new files, and is filled when it is first needed.
 */
static bool links_to_new_file(struct comparison *comparison, const struct row *listed,
                              struct table *found)
{
    struct base *base = &comparison->run->base;
    char *real =
        is_behind_link(comparison->scope, name_of(listed)) ? real_path_in(base, listed) : NULL;

    if (real && found->rows.count == 0) {
        EACH_ROW (row, &comparison->table) {
            if (row->verdict == VERDICT_NEW) {
                char *path = real_path_in(base, row);

                table_add_name(found, path ? path : "");
                free(path);
            }
        }
    }

    const bool is_new = real && table_find(found, real);
    free(real);
    return is_new;
}

/* The filter of the new files spares nearly every line a system call. */
static void mark_other_gone_names(struct comparison *comparison, struct method method)
{
    const struct table *table = &comparison->table;
    uint8_t *filter = or_die(calloc(table->rows.count, 1));
    struct table found = {0};

    EACH_ROW (row, table) {
        if (row->verdict == VERDICT_NEW) {
            filter_row(filter, table->rows.count, row, true);
        }
    }
    EACH_ROW (row, table) {
        if (row->verdict == VERDICT_LEFT_OUT || row->verdict == VERDICT_OUTSIDE ||
            row->verdict == VERDICT_HIDDEN) {
            row->is_gone =
                (row->next || !same_method(checksum_in(table, row).method, method) ||
                 filter_row(filter, table->rows.count, row, false)) &&
                ((row->verdict != VERDICT_HIDDEN && is_gone(comparison->scope, name_of(row))) ||
                 links_to_new_file(comparison, row, &found));
        }
    }
    table_free(&found);
    free(filter);
}

static void take_digest(const struct note *note, const struct result *result)
{
    struct comparison *comparison = note->user;

    if (result->error) {
        report_error(comparison->run, result->name, "%s", error_text(result->error));
        comparison->lacks_digests = true;
    } else {
        const char *name = plain_name(&comparison->room, result->name);

        table_add(&comparison->table, name, result->checksum, false)->is_empty = result->size == 0;
    }
}

void find_origins(struct comparison *comparison)
{
    const struct table *table = &comparison->table;
    const struct note note = {take_digest, comparison, sizeof note};
    struct method done = comparison->method;
    method_array methods = {0};

    done.part_size =
        is_s3(done.algorithm) && !done.part_size ? AESHASH_PARTS_DEFAULT_SIZE : done.part_size;
    PUSH(methods, done);
    mark_other_gone_names(comparison, done);
    EACH_ROW (row, table) {
        for (const struct row *each = row; row->is_gone && each; each = row_at(table, each->next)) {
            add_methods_of(&methods, checksum_in(table, each), comparison->options->part_sizes);
        }
    }

    /* The results add rows meanwhile, so the table is gone through by number. */
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct row *row = table->rows.items[i];

        for (size_t each = 1; each < methods.count && row->verdict == VERDICT_NEW; each++) {
            run_add_file(comparison->run, file_name(name_of(row)), NULL, methods.items[each],
                         &note);
        }
    }
    run_drain(comparison->run);
    comparison->lacks_digests |= methods.count > 1 && run_is_interrupted();
    free(methods.items);
}

#include "sum/compare/compare.h"

enum round { UNIQUE, SAME_NAME, ANY_NAME };

static bool may_pair(const struct table *table, const struct row *row)
{
    row = row->is_first ? row : table_find(table, name_of(row));
    return !row->partner && (row->is_listed ? row->is_gone : row->verdict == VERDICT_NEW);
}

static void pair(struct table *table, const struct row *gone, const struct row *found,
                 bool is_intact)
{
    const uint32_t from = table_number(table, name_of(gone)),
                   to = table_number(table, name_of(found));

    if (may_pair(table, gone) && may_pair(table, found)) {
        row_at(table, from)->partner = to;
        row_at(table, to)->partner = from;
        row_at(table, to)->is_matched = is_intact;
    }
}

/* ---- By digest ---- */

/* A path's byte, counted from its end. A slash stands before the first, and then there is none. */
static int byte_from_end(const char *path, size_t length, size_t place)
{
    return place < length ? (uint8_t)path[length - 1 - place] : place == length ? '/' : -1;
}

/* The number of bytes in which two paths end alike. `order` compares the bytes before those. */
static size_t shared_end(const struct row *first, const struct row *second, int *order)
{
    const char *one = name_of(first), *other = name_of(second);
    const size_t one_length = strlen(one), other_length = strlen(other);

    for (size_t shared = 0;; shared++) {
        const int byte = byte_from_end(one, one_length, shared);

        *order = byte - byte_from_end(other, other_length, shared);
        if (*order != 0 || byte < 0) {
            return shared;
        }
    }
}

static int compare_digests(const struct row *first, const struct row *second)
{
    const int order = first->algorithm - second->algorithm;

    return order ? order : memcmp(first->digest, second->digest, first->size);
}

static int by_digest_and_end(const void *first_place, const void *second_place)
{
    const struct row *first = *(struct row *const *)first_place;
    const struct row *second = *(struct row *const *)second_place;
    int order = compare_digests(first, second);

    if (order == 0) {
        shared_end(first, second, &order);
    }
    return order;
}

static int gone_first_by_name(const void *first_place, const void *second_place)
{
    const struct row *first = *(struct row *const *)first_place;
    const struct row *second = *(struct row *const *)second_place;

    return first->is_listed != second->is_listed ? second->is_listed - first->is_listed
                                                 : strcmp(name_of(first), name_of(second));
}

/* Moves the rows that stay unpaired to the front, and returns their number. */
static size_t pair_in_order(struct table *table, struct row **rows, size_t count)
{
    size_t gone = 0;

    for (size_t i = 0; i < count; i++) {
        gone += rows[i]->is_listed;
    }

    const size_t pairs = gone < count - gone ? gone : count - gone;
    if (pairs > 0) {
        qsort(rows, count, sizeof(struct row *), gone_first_by_name);
        for (size_t i = 0; i < pairs; i++) {
            pair(table, rows[i], rows[gone + i], true);
        }
        memmove(rows, rows + (gone > pairs ? pairs : 2 * pairs),
                (count - 2 * pairs) * sizeof(struct row *));
    }
    return count - 2 * pairs;
}

struct group {
    size_t shared; /* one more than the bytes that its paths share, so that 0 closes all groups */
    size_t start;
};

/*
 * The rows have one digest, and are sorted from the ends of their paths. So those that share an end
 * lie side by side, in groups that nest. Each group is paired as it closes, the innermost first,
 * and hands its unpaired rows to the group around it.
 */
static void pair_longest_ends(struct table *table, struct row **rows, size_t count)
{
    ARRAY(struct group) open = {0};
    size_t unpaired = 0;

    for (size_t i = 0; i < count; i++) {
        const size_t shared = i + 1 < count ? 1 + shared_end(rows[i], rows[i + 1], &(int){0}) : 0;
        size_t start = unpaired;

        if (may_pair(table, rows[i])) { /* Another algorithm may have paired it. */
            rows[unpaired++] = rows[i];
        }
        for (; open.count > 0 && open.items[open.count - 1].shared > shared; open.count--) {
            start = open.items[open.count - 1].start;
            unpaired = start + pair_in_order(table, rows + start, unpaired - start);
        }
        if (shared > (open.count > 0 ? open.items[open.count - 1].shared : 0)) {
            PUSH(open, (struct group){shared, start});
        }
    }
    free(open.items);
}

static void pair_equal_files(struct table *table, struct row **rows, size_t count, enum round round)
{
    bool are_empty = false;

    for (size_t i = 0; i < count; i++) {
        are_empty |= rows[i]->is_empty;
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        const char *name = last_component(name_of(rows[start]));

        while (end < count && ((round == ANY_NAME && !are_empty) ||
                               strcmp(name, last_component(name_of(rows[end]))) == 0)) {
            end++;
        }
        if (round == ANY_NAME || (!are_empty && (round == SAME_NAME || end - start == 2))) {
            pair_longest_ends(table, rows + start, end - start);
        }
    }
}

/* Returns false if one side has nothing left to pair. */
static bool pair_by_digest(struct table *table, enum round round)
{
    ARRAY(struct row *) rows = {0};
    size_t gone = 0;

    EACH_ROW (row, table) {
        if (may_pair(table, row)) {
            PUSH(rows, row);
            gone += row->is_listed;
        }
    }

    const bool has_both = gone > 0 && gone < rows.count;
    if (has_both) {
        qsort(rows.items, rows.count, sizeof(struct row *), by_digest_and_end);
    }
    for (size_t start = 0, end = 0; has_both && start < rows.count; start = end) {
        while (end < rows.count && compare_digests(rows.items[start], rows.items[end]) == 0) {
            end++;
        }
        pair_equal_files(table, rows.items + start, end - start, round);
    }
    free(rows.items);
    return has_both;
}

/* ---- By folder ---- */

void folders_of_move(const char *from, const char *to, size_t *from_length, size_t *to_length)
{
    size_t one = *from_length = strlen(from), other = *to_length = strlen(to);

    while (one > 0 && other > 0 && from[--one] == to[--other]) {
        if ((one == 0 || from[one - 1] == '/') && (other == 0 || to[other - 1] == '/')) {
            *from_length = one;
            *to_length = other;
        }
    }
}

/* Which folders files have left for which others. Each folder ends in its slash. */
struct folder_moves {
    struct table pairs;        /* each is a destination, "/./" and an origin */
    struct table destinations; /* each marked with the number of its last pair */
};

/* A pair is marked with the number of the one before it that has the same destination. */
static void add_folder_move(struct folder_moves *moves, const char *from, const char *to,
                            struct string *text)
{
    size_t from_length, to_length;

    folders_of_move(from, to, &from_length, &to_length);
    assign_bytes(text, to, to_length);

    struct row *destination = table_add_name(&moves->destinations, text->bytes);
    append(text, "/./"); /* No plain name has that. */
    append_bytes(text, from, from_length);
    if (!table_find(&moves->pairs, text->bytes)) {
        table_add_name(&moves->pairs, text->bytes)->mark = destination->mark;
        destination->mark = (uint32_t)moves->pairs.rows.count;
    }
}

static bool share_digest(const struct table *table, const struct row *gone, struct row *found)
{
    for (; gone; gone = row_at(table, gone->next)) {
        const struct checksum listed = checksum_in(table, gone);

        if (row_with(table, found, &listed)) {
            return true;
        }
    }
    return false;
}

/* The gone name behind a new one: through its nearest folder, and then the first by name. */
static struct row *find_origin(const struct table *table, const struct folder_moves *moves,
                               const char *name, struct string *text)
{
    struct row *best = NULL;

    for (size_t length = strlen(name); length-- > 0 && !best;) {
        while (length > 0 && name[length - 1] != '/') {
            length--;
        }
        assign_bytes(text, name, length);
        for (const struct row *move = table_find(&moves->destinations, text->bytes);
             move && (move = row_at(&moves->pairs, move->mark));) {
            assign(text, name_of(move) + length + strlen("/./"));
            append(text, name + length);

            struct row *gone = table_find(table, text->bytes);
            if (gone && gone->is_listed && may_pair(table, gone) &&
                (!best || strcmp(text->bytes, name_of(best)) < 0)) {
                best = gone;
            }
        }
    }
    return best;
}

static void pair_by_folder(struct table *table)
{
    struct folder_moves moves = {0};
    struct string text = {0};

    EACH_ROW (row, table) {
        if (row->partner && !row->is_listed && row->is_matched && !row->is_empty) {
            add_folder_move(&moves, name_of(row_at(table, row->partner)), name_of(row), &text);
        }
    }
    EACH_ROW (row, table) {
        struct row *gone = row->verdict == VERDICT_NEW && !row->partner
                               ? find_origin(table, &moves, name_of(row), &text)
                               : NULL;

        if (gone) {
            pair(table, gone, row, share_digest(table, gone, row));
        }
    }
    table_free(&moves.pairs);
    table_free(&moves.destinations);
    free(text.bytes);
}

void pair_moves(struct table *table)
{
    for (enum round round = UNIQUE; pair_by_digest(table, round) && round < ANY_NAME; round++) {
        pair_by_folder(table);
    }
}

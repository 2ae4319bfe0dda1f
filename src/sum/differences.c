#include "sum/differences.h"

static struct difference {
    const char *name;
    const char *origin; /* of a move, and otherwise empty */
    enum finding finding;
} * differences;
static size_t difference_count;
static uintmax_t totals[FOUND_NOTHING];

void mark(struct item *item, enum finding finding)
{
    struct item *twin = item;

    do {
        twin->state = (uint8_t)finding;
        twin = twin->twin;
    } while (twin != item);
}

static void count(struct item *item, enum finding finding, const char *origin)
{
    if (finding != FOUND_SAME) {
        differences = grown(differences, difference_count, sizeof *differences);
        differences[difference_count++] = (struct difference){name_of(item), origin, finding};
    }
    totals[finding]++;
    mark(item, FOUND_NOTHING);
}

static int compare_digests(const struct item *first, const struct item *second)
{
    return first->algorithm != second->algorithm
               ? first->algorithm - second->algorithm
               : memcmp(first->digest, second->digest, first->size);
}

/* The missing come first. Files of equal content pair up in the order of their names. */
static int compare_candidates(const void *first_place, const void *second_place)
{
    const struct item *first = *(struct item *const *)first_place;
    const struct item *second = *(struct item *const *)second_place;
    const int order = first->state != second->state ? first->state - second->state
                                                    : compare_digests(first, second);

    return order ? order : strcmp(name_of(first), name_of(second));
}

/* Requires: each item is missing or new. */
static void count_moves(struct item **items, size_t item_count)
{
    size_t missing_count = 0;

    qsort(items, item_count, sizeof(struct item *), compare_candidates);
    while (missing_count < item_count && items[missing_count]->state == FOUND_MISSING) {
        missing_count++;
    }
    for (size_t from = 0, to = missing_count; from < missing_count && to < item_count;) {
        const int order = compare_digests(items[from], items[to]);

        /* An item that is no longer missing or new has been paired by another algorithm. */
        if (order < 0 || items[from]->state != FOUND_MISSING) {
            from++;
        } else if (order > 0 || items[to]->state != FOUND_NEW) {
            to++;
        } else {
            count(items[to], FOUND_MOVED, name_of(items[from]));
            mark(items[from], FOUND_NOTHING);
        }
    }
}

static void count_all(struct catalog *catalog)
{
    struct item **items = catalog->items;
    size_t candidates = 0;

    for (size_t i = 0; i < catalog->count; i++) {
        struct item *item = items[i];

        if (item->state == FOUND_MISSING || item->state == FOUND_NEW) {
            items[i] = items[candidates];
            items[candidates++] = item;
        } else if (item->state != FOUND_NOTHING) {
            count(item, item->state, "");
        }
    }
    if (candidates > 0) {
        count_moves(items, candidates);
    }
    for (size_t i = 0; i < candidates; i++) {
        if (items[i]->state != FOUND_NOTHING) {
            count(items[i], items[i]->state, "");
        }
    }
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const struct difference *)first)->name,
                  ((const struct difference *)second)->name);
}

static void print_lines(void)
{
    static const char *const verdicts[] = {
        [FOUND_MISSING] = "MISSING",
        [FOUND_NEW] = "NEW",
        [FOUND_MOVED] = "MOVED from ",
        [FOUND_CHANGED] = "CHANGED",
        [FOUND_UNREADABLE] = "FAILED open or read",
    };
    struct text line = {0};
    bool explained = false;

    qsort(differences, difference_count, sizeof *differences, compare_names);
    for (const struct difference *each = differences; each < differences + difference_count;
         each++) {
        const char *absent = each->finding == FOUND_MISSING ? each->name : each->origin;
        const char *cause = explained ? NULL : why_missing(absent);

        format_verdict(&line, each->name, verdicts[each->finding], each->origin);
        print_bytes(line.bytes, line.length);

        /* A plain deletion leaves nothing new behind, and needs no excuse. */
        if (cause && totals[FOUND_NEW] + totals[FOUND_MOVED] > 0) {
            complain(absent, "%s", cause);
            explained = true;
        }
    }
    free(line.bytes);
}

bool print_differences(struct catalog *catalog, enum verbosity verbosity)
{
    count_all(catalog);
    if (difference_count > 0 && verbosity > SHOW_NOTHING) {
        print_lines();
    }
    if (totals[FOUND_CHANGED] > 0 && catalog->has_fsverity_form && verbosity > SHOW_NOTHING) {
        complain(NULL, "%s", fsverity_cause);
    }
    if (verbosity >= (difference_count > 0 ? SHOW_FAILURES : SHOW_FILES)) {
        complain(NULL,
                 "%ju unchanged, %ju changed, %ju missing, %ju new, %ju moved, %ju unreadable",
                 totals[FOUND_SAME], totals[FOUND_CHANGED], totals[FOUND_MISSING],
                 totals[FOUND_NEW], totals[FOUND_MOVED], totals[FOUND_UNREADABLE]);
    }
    return difference_count == 0;
}

/*
 * The table in which a list and a tree meet. Each name has a chain of rows: one for each checksum
 * that is listed for it, and then one for each other checksum that its file was found to have. The
 * first row holds the verdict. Names are plain. A table may also be a mere set of names.
 */
#ifndef AESHASH_SUM_NAME_TABLE_H
#define AESHASH_SUM_NAME_TABLE_H

#include "sum/format/format.h"

enum verdict {
    VERDICT_UNSEEN,     /* listed, and not yet found; every line starts so */
    VERDICT_UNVERIFIED, /* found, but not yet read */
    VERDICT_SAME,       /* read, and it has every checksum that is listed */
    VERDICT_CHANGED,
    VERDICT_NEW,
    VERDICT_UNREADABLE,
    VERDICT_MISSING,  /* gone */
    VERDICT_HIDDEN,   /* not found, but perhaps there: behind a link or a mount */
    VERDICT_LEFT_OUT, /* by --only or --exclude, or as the list's line for itself */
    VERDICT_OUTSIDE,  /* beneath none of the folders */
    VERDICT_IGNORED,  /* unlisted, and no regular file after all */
};

/* What the writer is to do with a name's lines. */
enum edit { EDIT_NONE, EDIT_ADD, EDIT_RESTYLE, EDIT_REWRITE, EDIT_RENAME, EDIT_DROP };

/* A row never moves. Rows refer to each other by their number from 1, and 0 is none. */
struct row {
    uint32_t next;
    union {
        uint32_t partner; /* of a first row: the other name of a move */
        uint32_t mark;    /* of a mere name: whatever its set needs */
    };
    unsigned verdict : 4, edit : 3;
    unsigned is_first : 1, is_listed : 1;
    unsigned is_gone : 1;    /* of a listed name, in scope or not: it may have moved */
    unsigned is_matched : 1; /* The file has this checksum; or for a new name, its partner's. */
    unsigned is_empty : 1;   /* The file that was found has no bytes. */
    unsigned doubt : 2, has_parts : 1, algorithm : 7, size : 7;
    uint8_t digest[]; /* `size` bytes; then with parts, their size and number; then the name */
};

/* A table starts as zeros. */
struct table {
    ARRAY(struct row *) rows; /* A NULL follows the last. */
    ARRAY(const aeshash_algorithm *) algorithms;
    ARRAY(char *) blocks;
    size_t spare_size;
    char *spare;
    struct slot *slots;
    size_t slot_count;
};

static inline const char *name_of(const struct row *row)
{
    return (const char *)row->digest + row->size + row->has_parts * 2 * sizeof(uint64_t);
}

static inline struct row *row_at(const struct table *table, uint32_t number)
{
    return number && table->rows.items ? table->rows.items[number - 1] : NULL;
}

#define EACH_ROW(each, table)                                                                      \
    for (struct row * each, **each##_place = (table)->rows.items;                                  \
         each##_place && (each = *each##_place); each##_place++)

/* The number of the name's first row, or 0; and that row, or NULL. */
uint32_t table_number(const struct table *table, const char *name);
struct row *table_find(const struct table *table, const char *name);

/* The first row from this one on that has the checksum, or NULL. */
struct row *row_with(const struct table *table, struct row *row, const struct checksum *checksum);

/* Returns the name's row that has this checksum, which is added if there is none. */
struct row *table_add(struct table *table, const char *name, const struct checksum *checksum,
                      bool is_listed);

static inline struct row *table_add_name(struct table *table, const char *name)
{
    return table_add(table, name, &(struct checksum){0}, false);
}

struct checksum checksum_in(const struct table *table, const struct row *row);

/* Requires: the checksum is of the row's algorithm. */
void set_checksum(struct row *row, const struct checksum *checksum);

void table_free(struct table *table);

#endif

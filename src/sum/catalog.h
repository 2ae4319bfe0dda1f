/* Names with their digests, held compactly and found by name: a whole list, whatever its order. */
#ifndef AESHASH_SUM_CATALOG_H
#define AESHASH_SUM_CATALOG_H

#include "sum/list.h"

/* One digest of one name. It never moves, and lasts as long as the process. */
struct item {
    struct item *twin; /* a ring of the name's items, one for each algorithm */
    uint8_t algorithm; /* an index into the catalog's */
    uint8_t size;      /* of the digest */
    uint8_t state;     /* the caller's; it starts as 0 */
    bool contradicted; /* another line of the list has another digest */
    uint8_t digest[];  /* and then the name */
};

static inline const char *name_of(const struct item *item)
{
    return (const char *)item->digest + item->size;
}

/* It starts as all zeros. */
struct catalog {
    struct item **items;
    size_t count;

    const aeshash_algorithm *algorithms[MAX_ALGORITHMS];
    int algorithm_count;
    bool has_fsverity_form;

    struct slot *slots;
    size_t slot_count;
    char *spare;
    size_t spare_size;
};

/*
 * The name without empty or "." components, so "./a" is "a", and "." is "". A catalog takes only
 * such names. It lasts until the next call.
 */
const char *plain_name(const char *name);

/* Reads and closes the list, which walks then ignore. Exits with a message if it is of no use. */
void catalog_read(struct catalog *catalog, struct list *list);

/* Adds the algorithm to the catalog's, if it is not there. Returns its index. */
int catalog_algorithm(struct catalog *catalog, const aeshash_algorithm *algorithm);

/* The name's first item, or NULL. */
struct item *catalog_find(const struct catalog *catalog, const char *name);

/* The item of this name and algorithm, which may be NULL. A new one has a digest of zeros. */
struct item *catalog_add(struct catalog *catalog, const char *name,
                         const aeshash_algorithm *algorithm);

/* Frees the index. Nothing can then be found or added, and the caller may reorder the items. */
void catalog_close(struct catalog *catalog);

#endif

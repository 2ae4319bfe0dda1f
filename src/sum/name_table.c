#include "sum/name_table.h"

#include <stdalign.h>

enum { FEWEST_SLOTS = 64, BLOCK_SIZE = 1 << 18, MOST_ROWS = 1 << 30, LONGEST_CHAIN = 4096 };

/*
 * The index of names has linear probing, and is never more than half full. Its seed is the table's
 * address, which varies between runs, so that no list is slow in every one.
 */
struct slot {
    uint32_t hash, number;
};

/* The name's slot, or the free one that it would take. With no name, the first free one. */
static struct slot *slot_for(const struct table *table, uint32_t hash, const char *name)
{
    for (size_t i = hash;; i++) {
        struct slot *slot = &table->slots[i & (table->slot_count - 1)];

        if (!slot->number || (name && slot->hash == hash &&
                              strcmp(name_of(row_at(table, slot->number)), name) == 0)) {
            return slot;
        }
    }
}

/* Returns the name's slot, in an index that has room for one more. */
static struct slot *claim_slot(struct table *table, const char *name)
{
    struct slot *old = table->slots;
    const size_t old_count = table->slot_count;
    const uint32_t hash = hash_name(name, (uintptr_t)table);

    if (table->rows.count >= MOST_ROWS) {
        die(NULL, "there are more than %d files", MOST_ROWS);
    }
    if (table->rows.count >= old_count / 2) {
        table->slot_count = old ? 2 * old_count : FEWEST_SLOTS;
        table->slots = or_die(calloc(table->slot_count, sizeof *old));
        for (size_t i = 0; old && i < old_count; i++) {
            if (old[i].number) {
                *slot_for(table, old[i].hash, NULL) = old[i];
            }
        }
        free(old);
    }

    struct slot *slot = slot_for(table, hash, name);
    slot->hash = hash;
    return slot;
}

static unsigned index_of(struct table *table, const aeshash_algorithm *algorithm)
{
    unsigned index = 0;

    while (index < table->algorithms.count && table->algorithms.items[index] != algorithm) {
        index++;
    }
    if (index == table->algorithms.count) {
        PUSH(table->algorithms, algorithm);
    }
    return index;
}

/* Rows lie side by side in large blocks, which saves malloc()'s header on each. */
static struct row *new_row(struct table *table, const char *name,
                           const aeshash_algorithm *algorithm)
{
    const struct row head = {
        .algorithm = index_of(table, algorithm),
        .size = (unsigned)aeshash_size(algorithm),
        .has_parts = is_s3(algorithm),
    };
    const size_t name_size = strlen(name) + 1;
    const size_t name_at = sizeof head + head.size + head.has_parts * 2 * sizeof(uint64_t);
    const size_t size = name_at + name_size + -(name_at + name_size) % alignof(struct row);

    if (size > table->spare_size) {
        table->spare_size = size + BLOCK_SIZE;
        table->spare = or_die(calloc(table->spare_size, 1));
        PUSH(table->blocks, table->spare);
    }

    struct row *row = (void *)table->spare;
    table->spare += size;
    table->spare_size -= size;
    *row = head;
    memcpy((char *)name_of(row), name, name_size);
    PUSH(table->rows, row);
    table->rows.items[table->rows.count] = NULL;
    return row;
}

uint32_t table_number(const struct table *table, const char *name)
{
    return table->slots ? slot_for(table, hash_name(name, (uintptr_t)table), name)->number : 0;
}

struct row *table_find(const struct table *table, const char *name)
{
    return row_at(table, table_number(table, name));
}

struct row *row_with(const struct table *table, struct row *row, const struct checksum *checksum)
{
    for (; row; row = row_at(table, row->next)) {
        const struct checksum known = checksum_in(table, row);

        if (checksum_matches(checksum, &known)) {
            break;
        }
    }
    return row;
}

struct row *table_add(struct table *table, const char *name, const struct checksum *checksum,
                      bool is_listed)
{
    struct slot *slot = claim_slot(table, name);
    uint32_t *link = &slot->number;

    for (int length = 1; *link; length++) {
        struct row *row = row_at(table, *link);
        const struct checksum known = checksum_in(table, row);

        if (row->is_listed == is_listed && checksum_matches(checksum, &known)) {
            return row;
        }
        if (length == LONGEST_CHAIN) {
            die(name, "the list gives it more than %d different digests", LONGEST_CHAIN);
        }
        link = &row->next;
    }

    struct row *row = new_row(table, name, checksum->method.algorithm);
    *link = (uint32_t)table->rows.count;
    row->is_first = link == &slot->number;
    row->is_listed = is_listed;
    set_checksum(row, checksum);
    return row;
}

struct checksum checksum_in(const struct table *table, const struct row *row)
{
    struct checksum checksum = {.method.algorithm = table->algorithms.items[row->algorithm],
                                .doubt = row->doubt};

    memcpy(checksum.digest, row->digest, row->size);
    if (row->has_parts) {
        memcpy(&checksum.method.part_size, row->digest + row->size, sizeof(uint64_t));
        memcpy(&checksum.parts, row->digest + row->size + sizeof(uint64_t), sizeof(uint64_t));
    }
    return checksum;
}

void set_checksum(struct row *row, const struct checksum *checksum)
{
    const uint64_t parts[] = {checksum->method.part_size, checksum->parts};

    row->doubt = checksum->doubt;
    memcpy(row->digest, checksum->digest, row->size);
    memcpy(row->digest + row->size, parts, row->has_parts * sizeof parts);
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->blocks.count; i++) {
        free(table->blocks.items[i]);
    }
    free(table->blocks.items);
    free(table->rows.items);
    free(table->algorithms.items);
    free(table->slots);
    *table = (struct table){0};
}

/* Arrays that grow. */
#ifndef AESHASH_FILES_ARRAY_H
#define AESHASH_FILES_ARRAY_H

#include <stdint.h>
#include <stdlib.h>

/* Returns an array with room for `wanted` items, or NULL, in which case the old one stays. */
static inline void *with_room(void *items, size_t *room, size_t wanted, size_t item_size)
{
    if (wanted > *room) {
        items = wanted > SIZE_MAX / 2 / item_size ? NULL : realloc(items, 2 * wanted * item_size);
        *room = items ? 2 * wanted : *room;
    }
    return items;
}

#endif

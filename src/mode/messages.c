#include "mode/messages.h"

#include "aeshash.h"
#include "offsets.h"

int messages_measure_packed(struct messages *messages, const uint8_t *bytes, size_t size,
                            const uint64_t offsets[], size_t count)
{
    struct offset_reader reader = offsets_from(offsets, sizeof offsets[0], 0, size);
    uint64_t longest = 0;

    for (size_t i = 0; i < count; i++) {
        if (!offsets_next(&reader)) {
            return AESHASH_ERROR_OFFSETS;
        }
        longest = reader.end - reader.start > longest ? reader.end - reader.start : longest;
    }
    *messages = (struct messages){.layout = MESSAGES_PACKED,
                                  .count = count,
                                  .longest = (size_t)longest,
                                  .total = (size_t)(reader.end - offsets[0]),
                                  .packed = {bytes, offsets}};
    return AESHASH_OK;
}

int messages_measure_scattered(struct messages *messages, const void *const data[],
                               const size_t sizes[], size_t count)
{
    size_t longest = 0;
    size_t total = 0;

    if (count > 0 && (!data || !sizes)) {
        return AESHASH_ERROR_NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (!data[i] && sizes[i] > 0) {
            return AESHASH_ERROR_NULL;
        }
        longest = sizes[i] > longest ? sizes[i] : longest;
        total = __builtin_add_overflow(total, sizes[i], &total) ? SIZE_MAX : total;
    }
    *messages = (struct messages){.layout = MESSAGES_SCATTERED,
                                  .count = count,
                                  .longest = longest,
                                  .total = total,
                                  .scattered = {data, sizes}};
    return longest > PTRDIFF_MAX ? AESHASH_ERROR_TOO_LONG : AESHASH_OK;
}

/* The whole has been measured without an error, so no part of it can give one. */
struct messages messages_slice(const struct messages *all, size_t first, size_t count)
{
    struct messages slice = *all;

    if (count == all->count) {
        return slice;
    }
    switch (all->layout) {
    case MESSAGES_ROWS:
        slice = messages_in_rows(message_bytes(all, first), all->longest, count);
        break;
    case MESSAGES_PACKED:
        messages_measure_packed(&slice, all->packed.bytes, PTRDIFF_MAX, all->packed.offsets + first,
                                count);
        break;
    case MESSAGES_SCATTERED:
        messages_measure_scattered(&slice, all->scattered.data + first,
                                   all->scattered.sizes + first, count);
        break;
    }
    return slice;
}

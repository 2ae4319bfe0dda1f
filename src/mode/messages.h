/* Where the messages of a batch lie, and how long they are. */
#ifndef AESHASH_MODE_MESSAGES_H
#define AESHASH_MODE_MESSAGES_H

#include "bytes.h"
#include "kernel/kernel.h"

enum messages_layout {
    MESSAGES_ROWS,     /* side by side, with `longest` bytes each */
    MESSAGES_PACKED,   /* in one buffer, between neighbouring offsets */
    MESSAGES_SCATTERED /* anywhere, each with its address and its size */
};

struct messages {
    enum messages_layout layout;
    size_t count;
    size_t longest;
    size_t total; /* SIZE_MAX if the sum is more. */
    union {
        const uint8_t *rows;
        struct {
            const uint8_t *bytes;
            const uint64_t *offsets;
        } packed;
        struct {
            const void *const *data;
            const size_t *sizes;
        } scattered;
    };
};

/* Requires: size * count does not overflow. */
static inline struct messages messages_in_rows(const uint8_t *rows, size_t size, size_t count)
{
    return (struct messages){MESSAGES_ROWS, count, size, size * count, {.rows = rows}};
}

/*
 * Describes messages in the `size` bytes at `bytes`. Errors: OFFSETS.
 * Requires: count > 0, and size <= PTRDIFF_MAX.
 */
int messages_measure_packed(struct messages *messages, const uint8_t *bytes, size_t size,
                            const uint64_t offsets[], size_t count);

/* Describes messages that lie anywhere. Errors: NULL, TOO_LONG. */
int messages_measure_scattered(struct messages *messages, const void *const data[],
                               const size_t sizes[], size_t count);

/* `count` of the messages, from number `first` on. Requires: count > 0. */
struct messages messages_slice(const struct messages *all, size_t first, size_t count);

static inline size_t message_size(const struct messages *messages, size_t i)
{
    if (messages->layout == MESSAGES_SCATTERED) {
        return messages->scattered.sizes[i];
    }
    if (messages->layout == MESSAGES_PACKED) {
        return (size_t)(messages->packed.offsets[i + 1] - messages->packed.offsets[i]);
    }
    return messages->longest;
}

/* The result is never NULL, although an empty message may be given so. */
static inline const uint8_t *message_bytes(const struct messages *messages, size_t i)
{
    if (messages->layout == MESSAGES_SCATTERED) {
        return messages->scattered.data[i] ? messages->scattered.data[i] : (const uint8_t *)"";
    }
    if (messages->layout == MESSAGES_PACKED) {
        return messages->packed.bytes + messages->packed.offsets[i];
    }
    return messages->rows + i * messages->longest;
}

/*
 * More than MAX_LANES streams gain only on input that fits in the second-level cache, and only as
 * many as the other messages can keep busy while the longest runs.
 */
static inline size_t most_at_once(const struct messages *messages)
{
    if (messages->total > 1 << 20 || messages->total <= MAX_LANES * messages->longest) {
        return least(messages->count, MAX_LANES);
    }
    return least(messages->total / messages->longest, MAX_STREAMS);
}

#endif

/*
 * Runs the whole blocks of many SHA-2 messages of mixed sizes through a kernel's lanes. A lane
 * takes the next message as soon as it is free. The longest go first, so that none is left to run
 * alone.
 */
#ifndef AESHASH_MODE_SCHEDULER_H
#define AESHASH_MODE_SCHEDULER_H

#include "mode/algorithm.h"
#include "mode/messages.h"
#include "mode/poller.h"

/* One message in a lane. */
struct lane {
    size_t message;
    uint8_t *chain; /* As in chain.h. At first it points at room in the scheduler. */
    size_t buffered;

    /* The scheduler takes these from the front of the message, and leaves less than a block. */
    const uint8_t *bytes;
    size_t size;
    bool in_buffer; /* The block that comes next is the chain's buffer, which it has filled. */
};

struct lane_schedule {
    const struct plan *plan;
    const struct messages *messages;
    size_t least_size; /* Shorter messages are passed over. */

    /* Sets the lane's chain, and says how many bytes its buffer has. */
    void (*begin)(void *client, struct lane *lane);

    /* Takes over the rest of the message, which follows the `buffered` bytes in the buffer. */
    void (*end)(void *client, struct lane *lane);
    void *client;

    struct poller *poller; /* May be NULL. Once it stops the run, no other message ends. */
};

void schedule_run(const struct lane_schedule *schedule);

#endif

/*
 * Plain SHA-2 of many messages at once, one in each lane of a kernel. The caller feeds idle lanes,
 * and then serves whichever lane the queue returns:
 *
 *     while ((lane = queue_run(queue)) != QUEUE_IDLE)
 *         if (queue_take(queue, lane, digest))  feed it the start of the next message, if any
 *         else                                  feed it the next piece of its message
 */
#ifndef AESHASH_MODE_QUEUE_H
#define AESHASH_MODE_QUEUE_H

#include "mode/algorithm.h"

enum { QUEUE_IDLE = -1 };

struct queue_lane {
    const uint8_t *run; /* the whole blocks that come next, in the piece or staged */
    size_t run_size;
    const uint8_t *piece; /* what is left of it after those */
    size_t piece_size;
    uint64_t length; /* with all of the piece */
    bool last_piece, padded;

    /* The state, and then blocks that are not whole in one piece: a seam, or the padding. */
    uint8_t chain[MAX_DIGEST_SIZE + 2 * MAX_BLOCK_SIZE];
    size_t staged_size;
};

struct queue {
    const struct plan *plan;
    int lane_count; /* lanes are numbered from 0 */

    /* Each has a bit for every lane that: */
    uint32_t begun; /* holds a message */
    uint32_t fed;   /* has a piece that the queue has not looked at */
    uint32_t busy;  /* has a run */
    uint32_t done;  /* has used up its piece, and is yet to be returned */
    struct queue_lane lanes[MAX_LANES];
};

/* `plan` has been through plan_add_queue(). Every lane starts idle. */
void queue_init(struct queue *queue, const struct plan *plan);

/*
 * Gives a lane that is idle, or that queue_run() has returned, a piece of any size. That must stay
 * in place until the lane is returned again. On an idle lane, it begins a message.
 */
void queue_feed(struct queue *queue, int lane, const uint8_t *piece, size_t size, bool last);

/*
 * Hashes until a lane has used up its piece, and returns that lane, once. It then sits out until
 * it is fed. Returns QUEUE_IDLE if no lane has a piece.
 */
int queue_run(struct queue *queue);

/* If the returned lane's message has ended, writes its digest and makes the lane idle. */
bool queue_take(struct queue *queue, int lane, uint8_t *digest);

/* Hands a returned lane's message to an idle lane of a queue with the same plan. */
void queue_move(struct queue *to, int to_lane, struct queue *from, int from_lane);

/* Gives up a lane's message, and makes it idle. */
void queue_drop(struct queue *queue, int lane);

#endif

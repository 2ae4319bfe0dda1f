#include "files/hash.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

enum { LONE_PIECE = 128 * KIB, ROUNDS_PER_TASK = 4 };

/* After so many seconds, the other ranges go back unread, since they may not be in the cache. */
static const double read_timeout = 0.002;

/* The library refuses little that the engine could ask, but a refusal must not pass unseen. */
static void expect_success(struct range *range, int error)
{
    if (error) {
        range_check(range, error == AESHASH_ERROR_MEMORY     ? ENOMEM
                           : error == AESHASH_ERROR_TOO_LONG ? EFBIG
                                                             : EINVAL);
    }
}

uint64_t files_default_part_size(uint64_t file_size)
{
    uint64_t size = AESHASH_PARTS_DEFAULT_SIZE;

    while (size < AESHASH_PARTS_MAX_SIZE && size * FILES_MOST_PARTS < file_size) {
        size *= 2;
    }
    return MIN(size, AESHASH_PARTS_MAX_SIZE);
}

/* This function and the next return the library's error. */
static int set_part_size(const struct job *job)
{
    aeshash_context *context = job->main.context;
    uint64_t size;

    if (aeshash_parts_get(context, &size) != AESHASH_OK || size == job->given_part_size) {
        return AESHASH_OK;
    }
    if (job->given_part_size) {
        return aeshash_parts_set(context, job->given_part_size);
    }
    if (size == AESHASH_PARTS_DEFAULT_SIZE) {
        /* After a key or a message this is refused, and the size stays. */
        aeshash_parts_set(context, files_default_part_size(job->input.size));
    }
    return AESHASH_OK;
}

static int set_parameters(struct job *job)
{
    aeshash_context *context = job->main.context;
    int error = job->prefix ? aeshash_copy(context, job->prefix) : AESHASH_OK;

    error = error ? error : set_part_size(job);
    aeshash_set_poll(context, NULL, NULL); /* The prefix's poll must not run in other threads. */
    aeshash_parts_get(context, &job->part_size);
    aeshash_fsverity_get(context, &job->block_size, &(const void *){NULL}, &(size_t){0});
    return error;
}

bool hash_begin(struct range *range)
{
    if (!range->context && !range->ended) {
        const int error = aeshash_new(range->algorithm, &range->context);

        expect_success(range,
                       error || range->kind != RANGE_MAIN ? error : set_parameters(range->job));
    }
    return !range->ended;
}

/* A short read that stops at the stated size is the end too, which spares asking again. */
static void advance_main(struct range *range, size_t count, size_t wanted)
{
    struct job *job = range->job;

    range->ended = count == 0 || (count < wanted && range->offset == range->end);

    /* Without a look past the stated size, a file that keeps growing would never end. */
    if (job->input.regular && (range->ended || range->offset > range->end)) {
        range_check(range, input_check(&job->input, &job->is_doubtful));
    }
}

/* A main range is read where its descriptor stands, because not every file can seek. */
static size_t read_piece(struct range *range, uint8_t *buffer, size_t room, enum read_mode mode)
{
    const bool is_main = range->kind == RANGE_MAIN;
    const size_t size = is_main ? room : (size_t)MIN(room, range_left(range));
    const bool may_block = mode != READ_ARRIVED || size > range_left(range);
    size_t filled = 0;

    do {
        const size_t wanted = size - filled;
        const ssize_t count = input_read(&range->job->input, buffer + filled, wanted,
                                         is_main ? -1 : (int64_t)range->offset, may_block);

        if (count < 0) {
            range_check(range, count == -EINTR ? 0 : (int)-count);
            continue;
        }
        filled += (size_t)count;
        range->offset += (size_t)count;
        if (is_main) {
            advance_main(range, (size_t)count, wanted);
        } else {
            range->ended = range->offset == range->end;
            range_check(range, count == 0 ? FILES_CHANGED : 0);
        }
    } while (filled < size && !range->ended && may_block && mode != READ_ONCE);
    range->uncounted += filled;
    return filled;
}

/* A file in doubt is read once more, and passes if that gives the same digest. */
static void conclude(struct range *range, const uint8_t *digest)
{
    struct job *job = range->job;
    const size_t size = aeshash_size(range->algorithm);

    if (!range->error && job->second_reading) {
        range_check(range, memcmp(job->digest, digest, size) != 0 ? FILES_CHANGED : 0);
    } else if (!range->error) {
        memcpy(job->digest, digest, size);
        if (job->is_doubtful) {
            job->second_reading = true;
            range->start = range->offset = 0;
            range->ended = false;
            range_check(range, input_seek(&job->input, 0));
        }
    }
    aeshash_free(range->context);
    range->context = NULL;
    if (range->ended) {
        input_close(&job->input);
    }
}

/*
 * The piece of a range that is hashed alone has enough blocks, or small parts, to fill the lanes.
 */
static size_t lone_piece_size(const struct range *range)
{
    const struct job *job = range->job;
    const size_t unit = job->part_size < LEAST_CUT_PART ? (size_t)job->part_size : 0;

    return MAX(MIN(AESHASH_MAX_LANES * MAX(job->block_size, unit), BUFFER_SIZE), LONE_PIECE);
}

/* The weight leaves room past the stated size, so that a single read shows the end. */
size_t hash_weight(const struct range *range)
{
    const size_t most = range->has_lanes ? LANE_PIECE : ROUND_SIZE;
    const bool end_is_known = range->end > 0 && range->offset <= range->end;

    return end_is_known && range_left(range) < most ? (size_t)range_left(range) / LINE * LINE + LINE
                                                    : most;
}

static void hash_blocks(struct range *range, uint8_t *buffer)
{
    const struct job *job = range->job;

    for (uint8_t *leaves = range->leaves; !range->ended;) {
        const size_t count =
            read_piece(range, buffer, lone_piece_size(range), READ_ALL) / job->block_size;

        expect_success(range, aeshash_fsverity_leaves(job->main.context, buffer, count, leaves));
        leaves += count * aeshash_size(range->algorithm);
    }
}

/* Gives the files of these ranges their digests or errors, if they have ended. */
static void finish_files(struct range *const ranges[], size_t count)
{
    aeshash_context *contexts[MOST_IN_ROUND];
    uint8_t digests[MOST_IN_ROUND * AESHASH_MAX_SIZE];
    size_t finished = 0;

    for (size_t i = 0; i < count; i++) {
        contexts[finished] = ranges[i]->context;
        finished += ranges[i]->kind == RANGE_MAIN && ranges[i]->ended && !ranges[i]->error;
    }

    const int error = aeshash_final_many(contexts, finished, digests);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (ranges[i]->kind == RANGE_MAIN && ranges[i]->ended) {
            const uint8_t *digest = digests + next * aeshash_size(ranges[i]->algorithm);

            next += !ranges[i]->error;
            expect_success(ranges[i], error);
            conclude(ranges[i], digest);
        }
    }
}

/* Reads a piece of each range, and hashes them. Returns whether every range has more to give. */
static bool run_round(struct range *const ranges[], size_t count, enum read_mode mode,
                      uint8_t *buffer)
{
    const double deadline = count > 1 ? system_seconds() + read_timeout : 0;
    aeshash_context *contexts[MOST_IN_ROUND] = {0};
    const void *pieces[MOST_IN_ROUND] = {0};
    size_t sizes[MOST_IN_ROUND] = {0};
    size_t taken = 0, going_on = 0;

    /* A file that runs past its stated size weighs more from then on, and may not fit. */
    for (size_t used = 0; taken < count && used + LANE_PIECE <= BUFFER_SIZE &&
                          (taken == 0 || system_seconds() < deadline) && hash_begin(ranges[taken]);
         taken++) {
        struct range *range = ranges[taken];
        const size_t room = count > 1 ? hash_weight(range) : lone_piece_size(range);

        /* The first range may always block, so that every round gets somewhere. */
        sizes[taken] = read_piece(range, buffer + used, room,
                                  taken == 0 && mode == READ_ARRIVED ? READ_ALL : mode);
        pieces[taken] = buffer + used;
        contexts[taken] = range->context;
        used += room;
    }

    const int error = aeshash_update_many(contexts, pieces, sizes, taken);
    for (size_t i = 0; i < taken; i++) {
        expect_success(ranges[i], error);
        going_on += !ranges[i]->ended;
    }
    finish_files(ranges, count);
    return going_on == count;
}

void hash_ranges(struct range *const ranges[], size_t count, enum read_mode mode, uint8_t *buffer)
{
    const size_t at_once = ranges[0]->has_lanes ? count : 1;
    const double deadline = system_seconds() + read_timeout;

    for (size_t i = 0; i < count && (i == 0 || system_seconds() < deadline); i += at_once) {
        int rounds = mode == READ_ONCE ? 1 : ROUNDS_PER_TASK;

        if (ranges[i]->kind == RANGE_BLOCKS) {
            hash_blocks(ranges[i], buffer);
        } else {
            while (rounds-- > 0 && run_round(ranges + i, at_once, mode, buffer)) {
            }
        }
    }
}

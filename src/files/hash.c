#include "files/hash.h"

#include <errno.h>
#include <string.h>

enum {
    LONE_PIECE = 128 * KIB,
    LINE = 64,         /* Pieces start on a line of the cache. */
    ROUNDS_AT_ONCE = 4 /* This many run without the lock, unless a file ends. */
};

/* After so long, the files that are left go back unread, since they may not be in the cache. */
static const double longest_wait = 0.002;

/* The library refuses little that the engine could ask, but a refusal must not pass unseen. */
static void expect_success(struct job *job, int error)
{
    if (error) {
        input_fail(&job->input, error == AESHASH_ERROR_MEMORY     ? ENOMEM
                                : error == AESHASH_ERROR_TOO_LONG ? EFBIG
                                                                  : EINVAL);
    }
}

void hash_abandon(struct job *job)
{
    input_close(&job->input);
    aeshash_free(job->context);
    job->context = NULL;
}

/* Returns false if the job is already complete, with an error. */
static bool begin(struct job *job)
{
    if (!job->context && !job->input.ended) {
        const int error = aeshash_new(job->algorithm, &job->context);

        expect_success(job,
                       error || !job->prefix ? error : aeshash_copy(job->context, job->prefix));
    }
    if (job->input.ended) {
        hash_abandon(job);
    }
    return !job->input.ended;
}

/* A file in doubt is read once more, and passes if that gives the same digest. */
static void conclude(struct job *job, const uint8_t *digest)
{
    const size_t size = aeshash_size(job->algorithm);

    if (!job->input.error && job->second_reading && memcmp(job->digest, digest, size) != 0) {
        input_fail(&job->input, FILES_CHANGED);
    }
    if (!job->input.error && !job->second_reading) {
        memcpy(job->digest, digest, size);
        if (job->input.doubtful) {
            job->second_reading = true;
            input_seek(&job->input, 0);
        }
    }
    aeshash_free(job->context);
    job->context = NULL;
    if (job->input.ended) {
        input_close(&job->input);
    }
}

/* ---- One file alone ---- */

size_t hash_piece_size(const struct job *job)
{
    size_t block_size = 0;
    size_t salt_size;
    const void *salt;

    aeshash_fsverity_get(job->context, &block_size, &salt, &salt_size);
    return LANES * block_size > LONE_PIECE ? LANES * block_size : LONE_PIECE;
}

static void absorb(struct job *job, const uint8_t *piece, size_t size)
{
    uint8_t digest[AESHASH_MAX_SIZE];

    expect_success(job, aeshash_update(job->context, piece, size));
    if (job->input.ended) {
        expect_success(job, aeshash_final(job->context, digest));
        conclude(job, digest);
    }
}

static void hash_alone(struct job *job, uint8_t *buffer)
{
    if (begin(job)) {
        const size_t piece_size = hash_piece_size(job);

        for (size_t done = 0; done < ROUND_SIZE && job->context; done += piece_size) {
            absorb(job, buffer, input_read(&job->input, buffer, piece_size));
        }
    }
}

void hash_stream(struct job *job, uint8_t *buffer)
{
    if (begin(job)) {
        absorb(job, buffer, input_read_once(&job->input, buffer, hash_piece_size(job)));
    }
}

/* ---- Files in lanes ---- */

/* It leaves room past the stated size, so that a single read shows the end. */
size_t hash_weight(const struct job *job)
{
    const size_t most = job->has_lanes ? LANE_PIECE : ROUND_SIZE;
    const uint64_t left = input_left(&job->input);

    return left > 0 && left < most ? (size_t)left / LINE * LINE + LINE : most;
}

struct round {
    size_t count;
    struct job *jobs[MOST_IN_ROUND];
    aeshash_context *contexts[MOST_IN_ROUND];
    const void *pieces[MOST_IN_ROUND];
    size_t sizes[MOST_IN_ROUND];
};

static void join(struct round *round, struct job *job)
{
    round->jobs[round->count] = job;
    round->contexts[round->count++] = job->context;
}

static void expect_success_of_all(const struct round *round, int error)
{
    for (size_t i = 0; error && i < round->count; i++) {
        expect_success(round->jobs[i], error);
    }
}

/* The first file is always waited for, so that every round gets somewhere. */
static void read_pieces(struct round *round, struct job *const jobs[], size_t count, bool patient,
                        uint8_t *buffer)
{
    const double deadline = system_seconds() + longest_wait;

    round->count = 0;
    for (size_t i = 0; i < count && (i == 0 || system_seconds() < deadline); i++) {
        if (begin(jobs[i])) {
            const size_t room = hash_weight(jobs[i]);

            round->pieces[round->count] = buffer;
            round->sizes[round->count] = patient || i == 0
                                             ? input_read(&jobs[i]->input, buffer, room)
                                             : input_read_arrived(&jobs[i]->input, buffer, room);
            join(round, jobs[i]);
            buffer += room;
        }
    }
}

/* Returns whether every file was read, and has more to give. */
static bool run_round(struct job *const jobs[], size_t count, bool patient, uint8_t *buffer)
{
    uint8_t digests[MOST_IN_ROUND * AESHASH_MAX_SIZE];
    struct round round;

    read_pieces(&round, jobs, count, patient, buffer);
    expect_success_of_all(
        &round, aeshash_update_many(round.contexts, round.pieces, round.sizes, round.count));

    const size_t begun = round.count;
    round.count = 0;
    for (size_t i = 0; i < begun; i++) {
        if (round.jobs[i]->input.ended) {
            join(&round, round.jobs[i]);
        }
    }
    expect_success_of_all(&round, aeshash_final_many(round.contexts, round.count, digests));
    for (size_t i = 0; i < round.count; i++) {
        conclude(round.jobs[i], digests + i * aeshash_size(jobs[0]->algorithm));
    }
    return begun == count && round.count == 0;
}

static bool fit_a_round(struct job *const jobs[], size_t count)
{
    size_t weight = 0;

    for (size_t i = 0; i < count; i++) {
        weight += hash_weight(jobs[i]);
    }
    return weight <= BUFFER_SIZE;
}

void hash_files(struct job *const jobs[], size_t count, bool patient, uint8_t *buffer)
{
    if (count == 1 || !jobs[0]->has_lanes) {
        const double deadline = system_seconds() + longest_wait;

        for (size_t i = 0; i < count && (i == 0 || system_seconds() < deadline); i++) {
            hash_alone(jobs[i], buffer);
        }
        return;
    }

    /* A file that runs past its stated size weighs more from then on. */
    for (int i = 0; i < ROUNDS_AT_ONCE && fit_a_round(jobs, count); i++) {
        if (!run_round(jobs, count, patient, buffer)) {
            break;
        }
    }
}

#include "sum/single.h"

#include <errno.h>
#include <stdlib.h>

enum { USUAL_PIECE_SIZE = 128 * 1024 };

bool single_init(struct single *single)
{
    single->busy = false;
    single->hash = malloc(embed_scratch_size());
    return single->hash != NULL;
}

void single_free(struct single *single)
{
    free(single->hash);
}

/* The core refuses only what the command never asks for, but a refusal must not pass unseen. */
static void expect_success(struct single *single, int status)
{
    if (status != AESHASH_OK) {
        input_end(&single->input, status == AESHASH_ERROR_TOO_LONG ? EFBIG : EINVAL);
    }
}

void single_begin(struct single *single, const struct input *input)
{
    const struct method *algorithm = input->job->algorithm;

    single->busy = true;
    single->input = *input;
    single->piece_size = USUAL_PIECE_SIZE;
    context_place(single->hash, &algorithm->plan);
    aeshash_reset(single->hash);
    if (algorithm->tree) {
        const size_t block_for_each_lane = MAX_LANES * (size_t)algorithm->tree->block_size;

        if (block_for_each_lane > single->piece_size) {
            single->piece_size = block_for_each_lane;
        }
        expect_success(single, hash_set_parameters(single->hash, algorithm->tree));
    }
}

struct job *single_advance(struct single *single)
{
    struct input *input = &single->input;
    const size_t size = input_read(input, single->piece, single->piece_size);

    expect_success(single, aeshash_update(single->hash, single->piece, size));
    if (!input->ended) {
        return NULL;
    }
    expect_success(single, aeshash_final(single->hash, input->job->digest));
    context_wipe(single->hash);
    single->busy = false;
    return input_close(input);
}

#include "files/split.h"

#include <stdlib.h>
#include <sys/param.h>

#include "files/folder.h"
#include "files/hash.h"

/* The shortest run has this many blocks, or 1 MiB. */
enum { RUN_BLOCKS = 256 };

bool split_begin(struct job *job, int threads)
{
    struct range *main_range = &job->main;
    const bool has_parts = aeshash_parts_inner(main_range->algorithm) != NULL;
    const bool has_runs =
        aeshash_is_fsverity(main_range->algorithm) && threads > 1 && main_range->end >= 2 * MIB;

    if (!(has_parts || has_runs) || !hash_begin(main_range) ||
        (has_parts && job->part_size < LEAST_CUT_PART)) {
        return false;
    }

    /* A short last part takes a lane too. A short last run is left to the main range. */
    const uint64_t unit = has_parts ? job->part_size : job->block_size;
    job->cut_size = has_parts ? unit : MIN(RUN_BLOCKS * unit, MIB);
    job->cut_end = main_range->end - (has_parts ? 0 : main_range->end % job->cut_size);

    /* Nothing can be joined after a prefix or a key that ends inside a part or a block. */
    return aeshash_length(main_range->context) % unit == 0;
}

static size_t leaf_count(const struct range *range)
{
    return range->kind == RANGE_BLOCKS ? (range->end - range->start) / range->job->block_size : 0;
}

/* 1 KiB is ample for the range itself and a part's context. */
static size_t memory_of(const struct range *range)
{
    return KIB + leaf_count(range) * aeshash_size(range->algorithm);
}

struct range *split_cut(struct job *job, int threads, uint64_t run_factor, size_t *memory)
{
    const aeshash_algorithm *inner = aeshash_parts_inner(job->main.algorithm);
    const uint64_t start = job->main.offset;

    if (start >= job->cut_end) {
        return NULL;
    }

    /* Runs shorten towards the end, so that the threads finish together. */
    const uint64_t left = job->cut_end - start;
    const uint64_t share = left / job->cut_size / (uint64_t)(2 * threads) + 1;
    const uint64_t size = inner ? MIN(job->cut_size, left) : job->cut_size * MIN(share, run_factor);
    const struct range cut = {
        .job = job,
        .kind = inner ? RANGE_PART : RANGE_BLOCKS,
        .algorithm = inner ? inner : job->main.algorithm,
        .has_lanes = inner && aeshash_lanes(inner) > 1,
        .start = start,
        .offset = start,
        .end = start + size,
    };
    struct range *range = malloc(sizeof cut + leaf_count(&cut) * aeshash_size(cut.algorithm));
    if (!range) {
        job->cut_end = start;
        return NULL;
    }
    *range = cut;
    range->leaves = (uint8_t *)(range + 1);
    *(job->first_cut ? &job->last_cut->next_cut : &job->first_cut) = range;
    job->last_cut = range;
    job->main.offset = range->end;
    *memory += memory_of(range);
    return range;
}

static void free_first_cut(struct job *job)
{
    struct range *range = job->first_cut;

    job->first_cut = range->next_cut;
    aeshash_free(range->context);
    free(range);
}

static int append(aeshash_context *whole, const struct range *range)
{
    return range->kind == RANGE_PART
               ? aeshash_parts_append(whole, range->context)
               : aeshash_fsverity_append(whole, range->leaves, leaf_count(range));
}

/*
 * The split ends at a range that failed, and the later ones are dropped. The main range then finds
 * out why: a read error, a file that shrank, or only one that misstates its size.
 */
void split_join(struct job *job, size_t *memory)
{
    for (const struct range *range; (range = job->first_cut) && range->state == RANGE_DONE;) {
        if (range->start < job->cut_end &&
            (range->error || append(job->main.context, range) != AESHASH_OK)) {
            job->cut_end = range->start;
        }
        *memory -= memory_of(range);
        free_first_cut(job);
    }
}

bool split_end(struct job *job)
{
    if (job->first_cut || job->main.offset < job->cut_end) {
        return false;
    }
    job->main.start = job->main.offset = job->cut_end;
    range_check(&job->main, job->cut_end > 0 ? input_seek(&job->input, job->cut_end) : 0);
    return true;
}

void job_free(struct job *job)
{
    while (job->first_cut) {
        free_first_cut(job);
    }
    folder_release(job->input.folder);
    input_close(&job->input);
    aeshash_free(job->main.context);
    free(job);
}

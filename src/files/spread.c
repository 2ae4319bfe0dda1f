#include "files/spread.h"

#include <stdlib.h>
#include <sys/param.h>

#include "files/hash.h"

enum { CHUNK_LEAVES = 256, MOST_SLOTS = 128 };

struct slot {
    bool ready;
    uint8_t leaves[CHUNK_LEAVES * AESHASH_MAX_SIZE];
};

static struct slot *slot_of(const struct spread *spread, uint64_t chunk)
{
    return &spread->slots[chunk % spread->slot_count];
}

static uint64_t offset_of(const struct spread *spread, uint64_t chunk)
{
    return spread->start + chunk * spread->chunk_size;
}

void spread_begin(struct spread *spread, struct job *job, int threads)
{
    size_t block_size, salt_size;
    const void *salt;

    if (spread->job || job->stays_whole || threads == 1 ||
        aeshash_fsverity_get(job->context, &block_size, &salt, &salt_size) != AESHASH_OK) {
        return;
    }

    const size_t chunk_size = (size_t)MIN(CHUNK_LEAVES * block_size, MIB);
    const uint64_t chunks = input_left(&job->input) / chunk_size;
    const size_t most_slots = (size_t)MIN(4 * LONG_RUN * threads, MOST_SLOTS);
    const size_t slot_count = (size_t)MIN(chunks, most_slots);
    struct slot *slots = chunks > 1 ? malloc(slot_count * sizeof *slots) : NULL;
    if (slots) {
        *spread = (struct spread){
            .job = job,
            .block_size = block_size,
            .chunk_size = chunk_size,
            .start = job->input.offset,
            .end = chunks,
            .threads = threads,
            .slots = slots,
            .slot_count = slot_count,
        };
    }
}

void spread_end(struct spread *spread)
{
    free(spread->slots);
    *spread = (struct spread){0};
}

static uint64_t claimable(const struct spread *spread)
{
    const uint64_t limit = MIN(spread->end, spread->appended + spread->slot_count);

    return limit > spread->claimed ? limit - spread->claimed : 0;
}

bool spread_has_chunk(const struct spread *spread)
{
    return claimable(spread) > 0;
}

uint64_t spread_offset(const struct spread *spread)
{
    return offset_of(spread, spread->claimed);
}

/* Runs shorten towards the end, so that the threads finish together. */
struct run spread_claim(struct spread *spread, uint64_t most)
{
    const uint64_t share = (spread->end - spread->claimed) / (uint64_t)(2 * spread->threads) + 1;
    const struct run run = {spread->claimed, MIN(MIN(most, share), claimable(spread)), 0};

    for (uint64_t i = 0; i < run.count; i++) {
        slot_of(spread, spread->claimed++)->ready = false;
    }
    spread->under_way++;
    return run;
}

static bool hash_chunk(const struct spread *spread, uint64_t chunk, uint8_t *buffer)
{
    const struct job *job = spread->job;
    const size_t size = hash_piece_size(job);
    const size_t blocks = size / spread->block_size;
    uint8_t *leaves = slot_of(spread, chunk)->leaves;

    for (size_t done = 0; done < spread->chunk_size; done += size) {
        if (!input_read_at(&job->input, buffer, size, offset_of(spread, chunk) + done) ||
            aeshash_fsverity_leaves(job->context, buffer, blocks, leaves) != AESHASH_OK) {
            return false;
        }
        leaves += blocks * aeshash_size(job->algorithm);
    }
    return true;
}

void spread_hash(const struct spread *spread, struct run *run, uint8_t *buffer)
{
    while (run->hashed < run->count && hash_chunk(spread, run->first + run->hashed, buffer)) {
        run->hashed++;
    }
}

static void stop_at(struct spread *spread, uint64_t chunk)
{
    spread->end = MIN(chunk, spread->end);
    spread->job->stays_whole = true;
}

static void append_ready_chunks(struct spread *spread)
{
    const size_t leaf_count = spread->chunk_size / spread->block_size;

    for (; spread->appended < MIN(spread->claimed, spread->end); spread->appended++) {
        const struct slot *slot = slot_of(spread, spread->appended);

        if (!slot->ready) {
            return;
        }

        /* The library refuses leaves after a prefix that ends inside a block. */
        if (aeshash_fsverity_append(spread->job->context, slot->leaves, leaf_count) != AESHASH_OK) {
            stop_at(spread, spread->appended);
            return;
        }
    }
}

void spread_hand_in(struct spread *spread, const struct run *run)
{
    for (uint64_t i = 0; i < run->hashed; i++) {
        slot_of(spread, run->first + i)->ready = true;
    }
    if (run->hashed < run->count) {
        stop_at(spread, run->first + run->hashed);
    }
    append_ready_chunks(spread);
    if (--spread->under_way == 0 && spread->appended == spread->end) {
        input_seek(&spread->job->input, offset_of(spread, spread->end));
        spread_end(spread);
    }
}

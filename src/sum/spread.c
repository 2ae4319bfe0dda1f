#include "sum/spread.h"

#include <errno.h>
#include <unistd.h>

#include "sum/progress.h"

enum {
    CHUNK_SIZE = MAX_PIECE_SIZE,
    CHUNKS_A_THREAD = 64, /* then the threads look for other work */
};

static int chunks_left(const struct single *file, int limit)
{
    const uint64_t chunks = input_left(&file->input) / CHUNK_SIZE;

    return chunks < (uint64_t)limit ? (int)chunks : limit;
}

int spread_width(const struct single *file, int limit)
{
    return file->busy && file->input.job->algorithm->tree ? chunks_left(file, limit) : 0;
}

void spread_begin(struct spread *spread, struct single *file, int threads)
{
    *spread = (struct spread){
        .file = file,
        .start = lseek(file->input.descriptor, 0, SEEK_CUR),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn = PTHREAD_COND_INITIALIZER,
        .chunks = chunks_left(file, threads * CHUNKS_A_THREAD),
    };
}

static off_t chunk_offset(const struct spread *spread, int chunk)
{
    return spread->start + (off_t)chunk * CHUNK_SIZE;
}

/* Returns the number of leaves, or 0 if the chunk cannot be read whole. */
static size_t hash_chunk(const struct spread *spread, int chunk, uint8_t *piece, uint8_t *leaves)
{
    const struct single *file = spread->file;
    const struct method *algorithm = file->input.job->algorithm;
    const size_t size = file->piece_size;
    const size_t blocks = size / algorithm->tree->block_size;
    size_t count = 0;

    for (size_t done = 0; done < CHUNK_SIZE; done += size, count += blocks) {
        const off_t offset = chunk_offset(spread, chunk) + (off_t)done;

        if (pread(file->input.descriptor, piece, size, offset) != (ssize_t)size) {
            return 0;
        }
        aeshash_fsverity_leaves(file->hash, piece, blocks,
                                leaves + count * algorithm->plan.algorithm->size);
    }
    return count;
}

void spread_work(struct spread *spread, uint8_t *piece)
{
    uint8_t leaves[CHUNK_SIZE / MIN_TREE_BLOCK * MAX_DIGEST_SIZE];

    pthread_mutex_lock(&spread->lock);
    while (spread->claimed < spread->chunks) {
        const int chunk = spread->claimed++;

        pthread_mutex_unlock(&spread->lock);
        const size_t count = hash_chunk(spread, chunk, piece, leaves);
        pthread_mutex_lock(&spread->lock);

        while (spread->appended < chunk && chunk < spread->chunks) {
            pthread_cond_wait(&spread->turn, &spread->lock);
        }
        if (chunk >= spread->chunks) {
            break;
        }
        if (count > 0 && aeshash_fsverity_append(spread->file->hash, leaves, count) == AESHASH_OK) {
            spread->appended++;
            progress_count_bytes(CHUNK_SIZE);
        } else {
            spread->chunks = chunk;
        }
        pthread_cond_broadcast(&spread->turn);
    }
    pthread_mutex_unlock(&spread->lock);
}

void spread_end(struct spread *spread)
{
    struct input *input = &spread->file->input;

    input->offset += (uint64_t)spread->appended * CHUNK_SIZE;
    if (lseek(input->descriptor, chunk_offset(spread, spread->appended), SEEK_SET) < 0) {
        input_end(input, errno);
    }
    pthread_cond_destroy(&spread->turn);
    pthread_mutex_destroy(&spread->lock);
}

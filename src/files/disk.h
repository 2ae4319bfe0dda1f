/*
 * Decides, for all threads, what is asked of the disk before anyone reads it. It goes by what the
 * threads meet, since what a device says of itself is often untrue.
 */
#ifndef AESHASH_FILES_DISK_H
#define AESHASH_FILES_DISK_H

#include "files/job.h"
#include "files/system.h"

enum { LARGE_FILE = MIB };

enum disk_mode {
    /* Nothing is asked, because that would only cost time. */
    DISK_CACHED,

    /* Small files are asked for. The kernel reads large ones ahead, at half the cost of asking. */
    DISK_FAST,

    /*
     * All files are asked for, in their order and in turns that are long beside a seek. Only so
     * many stream at once: more while the disk keeps up, so that they fill the lanes, and fewer
     * while the threads wait for it. A spinning disk ends up with one.
     */
    DISK_SLOW,
};

/* The engine's lock guards it. */
struct disk {
    enum disk_mode mode;
    bool behind; /* The threads spend most of their time waiting for it. */
    int streams; /* So many files may be part-way asked for. */
    int streaming, most_streams;
    uint64_t ahead;  /* These many bytes have been asked for, and not yet read. */
    int64_t fetched; /* These many have come from the disk for any reason, and not been read. */

    /* The time since the last decision. */
    struct period {
        double start, spent, waited;
        uint64_t bytes;
        bool missed;
    } period;

    /* These count periods. */
    int quiet, fast, fast_needed;
};

struct range {
    uint64_t start, size;
};

/* With no streams, it never asks. */
void disk_init(struct disk *disk, int most_streams);

/* Learns from what a thread has used in one stint. */
void disk_observe(struct disk *disk, struct usage used);

static inline bool disk_has_proved_fast(const struct disk *disk)
{
    return disk->mode == DISK_FAST && disk->fast > 0;
}

/* Whether the file may be read on. If not, it sits out until its turn. */
bool disk_allows(const struct disk *disk, const struct job *job);

/* Whether the file should be asked for now. */
bool disk_is_due(const struct disk *disk, const struct job *job);

/* Books the file's next turn, for disk_ask(). Requires: it is due. */
struct range disk_book(struct disk *disk, struct job *job);

/* Notes that the file has been read up to this offset, or has ended. */
void disk_consume(struct disk *disk, struct job *job, uint64_t offset, bool ended);

/* Starts the reading, and does not wait for it. It needs no lock. */
void disk_ask(const struct input *input, struct range range);

#endif

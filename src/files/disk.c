#include "files/disk.h"

#include <fcntl.h>

enum {
    /* It leaves 16 MiB of the stated 256 for what the kernel reads ahead by itself. */
    MOST_AHEAD = 240 * MIB,
    MOST_STREAMS = 240,
    LONGEST_TURN = 8 * MIB,

    /* Linux cuts one request down to the device's read-ahead, which is usually this. */
    REQUEST_SIZE = 128 * KIB,
    BLOCK_SIZE = 512, /* getrusage() counts in these. */

    QUIET_PERIODS = 10, /* After so many without a miss, the asking stops. */
    FAST_PERIODS = 3,   /* After so many at a fast disk's speed, it is taken for one. */
    MOST_FAST_PERIODS = 1 << 12,
};

static const double period_seconds = 0.025;

/* No single spinning disk gives so many bytes a second. */
static const double slow_speed = 300e6;

/* Network and FUSE file systems may count no blocks, so a sleep this long is a miss too. */
static const double telling_wait = 0.002;

void disk_init(struct disk *disk, int most_streams)
{
    *disk = (struct disk){
        .streams = 1,
        .most_streams = most_streams < MOST_STREAMS ? most_streams : MOST_STREAMS,
        .fast_needed = FAST_PERIODS,
    };
}

/* ---- What kind of disk it is ---- */

/* An array of spinning disks is fast only in turns, so each relapse delays the next attempt. */
static void take_for_slow(struct disk *disk)
{
    if (disk->fast > 2 * FAST_PERIODS) {
        disk->fast_needed = FAST_PERIODS;
    } else if (disk->fast_needed < MOST_FAST_PERIODS) {
        disk->fast_needed *= 2;
    }
    disk->mode = DISK_SLOW;
    disk->fast = 0;
}

static void choose_mode(struct disk *disk, double speed)
{
    disk->quiet = disk->period.missed ? 0 : disk->quiet + (disk->mode != DISK_CACHED);
    if (disk->quiet == QUIET_PERIODS) {
        disk->mode = DISK_CACHED;
        disk->fast = 0;
    } else if (disk->mode == DISK_FAST && disk->behind && speed < slow_speed) {
        take_for_slow(disk);
    } else if (disk->mode == DISK_FAST) {
        disk->fast += disk->fast < MOST_FAST_PERIODS;
    } else if (disk->mode == DISK_SLOW) {
        disk->fast = speed > 2 * slow_speed ? disk->fast + 1 : 0;
        if (disk->fast >= disk->fast_needed) {
            disk->mode = DISK_FAST;
            disk->fast = 0;
        }
    }
}

static void end_period(struct disk *disk, double now)
{
    const struct period *period = &disk->period;

    disk->behind = period->waited > period->spent / 2;
    if (disk->behind) {
        disk->streams = (disk->streams + 1) / 2;
    } else if (period->waited < period->spent / 4) {
        disk->streams =
            2 * disk->streams < disk->most_streams ? 2 * disk->streams : disk->most_streams;
    }
    choose_mode(disk, (double)period->bytes / (now - period->start));
    disk->period = (struct period){0};
}

void disk_observe(struct disk *disk, struct usage used)
{
    /* A thread that never slept has only waited for a CPU. */
    const double waited = used.sleeps > 0 ? used.seconds - used.cpu_seconds : 0;

    if (disk->most_streams == 0) {
        return;
    }
    if (used.blocks_read > 0 || waited > telling_wait) {
        disk->mode = disk->mode == DISK_CACHED ? DISK_FAST : disk->mode;
        disk->period.missed = true;
    }

    /* A device may be set to read megabytes ahead of each lane. Only turns can bound that. */
    disk->fetched = disk->mode == DISK_FAST ? disk->fetched + used.blocks_read * BLOCK_SIZE : 0;
    if (disk->fetched > MOST_AHEAD / 2 + (int64_t)disk->ahead) {
        take_for_slow(disk);
    }
    if (disk->period.spent == 0) {
        disk->period.start = used.now - used.seconds;
    }
    disk->period.spent += used.cpu_seconds + waited;
    disk->period.waited += waited;
    if (used.now - disk->period.start >= period_seconds &&
        disk->period.spent >= period_seconds / 2) {
        end_period(disk, used.now);
    }
}

/* ---- What is asked of it ---- */

static bool has_more_to_ask(const struct disk *disk, const struct job *job)
{
    return job->asked < job->input.size &&
           (disk->mode == DISK_SLOW || (disk->mode == DISK_FAST && job->input.size < LARGE_FILE));
}

bool disk_allows(const struct disk *disk, const struct job *job)
{
    return !job->being_asked && (job->lead > 0 || !has_more_to_ask(disk, job));
}

/* Each stream is up to two turns ahead. */
static uint64_t turn_size(const struct disk *disk)
{
    const uint64_t share = MOST_AHEAD / 2 / (uint64_t)disk->streams / REQUEST_SIZE * REQUEST_SIZE;

    return share < LONGEST_TURN && disk->mode == DISK_SLOW ? share : LONGEST_TURN;
}

bool disk_is_due(const struct disk *disk, const struct job *job)
{
    if (job->being_asked || !has_more_to_ask(disk, job)) {
        return false;
    }

    const uint64_t turn = turn_size(disk);
    if (disk->mode == DISK_FAST) {
        return disk->ahead < 2 * turn;
    }
    return (job->streaming || disk->streaming < disk->streams) && job->lead <= turn &&
           disk->ahead + turn <= 2 * turn * (uint64_t)disk->streams;
}

static void set_streaming(struct disk *disk, struct job *job, bool streaming)
{
    disk->streaming += streaming - job->streaming;
    job->streaming = streaming;
}

struct range disk_book(struct disk *disk, struct job *job)
{
    const uint64_t left = job->input.size - job->asked;
    const uint64_t turn = turn_size(disk);
    const struct range range = {job->asked, left < turn ? left : turn};

    job->asked += range.size;
    job->lead += range.size;
    disk->ahead += range.size;
    set_streaming(disk, job, range.size < left);
    return range;
}

void disk_consume(struct disk *disk, struct job *job, uint64_t offset, bool ended)
{
    const uint64_t before = job->asked - job->lead;
    const uint64_t size = offset > before ? offset - before : 0;

    disk->period.bytes += size;
    disk->fetched = disk->fetched > (int64_t)size ? disk->fetched - (int64_t)size : 0;
    disk->ahead -= job->lead;
    job->asked = offset >= before && offset < job->asked && !ended ? job->asked : offset;
    job->lead = job->asked - offset;
    disk->ahead += job->lead;
    if (ended || job->asked >= job->input.size || disk->streaming > disk->streams) {
        set_streaming(disk, job, false);
    }
}

void disk_ask(const struct input *input, struct range range)
{
    for (uint64_t done = 0; done < range.size; done += REQUEST_SIZE) {
        const off_t at = input->start + (off_t)(range.start + done);
        const int size = range.size - done < REQUEST_SIZE ? (int)(range.size - done) : REQUEST_SIZE;

#ifdef __APPLE__
        fcntl(input->descriptor, F_RDADVISE, &(struct radvisory){at, size});
#else
        posix_fadvise(input->descriptor, at, size, POSIX_FADV_WILLNEED);
#endif
    }
}

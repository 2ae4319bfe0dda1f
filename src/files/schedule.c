#include "files/schedule.h"

#include <errno.h>
#include <sys/param.h>

#include "files/folder.h"

enum {
    OPENED_AT_ONCE = 16,
    OPENED_AHEAD = 128, /* While the disk is asked, so many small files keep its queue full. */
    MOST_FOLDERS = 64,
    KEPT_DESCRIPTORS = 3, /* They are for the caller's walk and list. */

    LONG_FILE = 256 * KIB, /* With so much left, a file is worth a thread. */
    JOBS_TO_WAKE_FOR = 32, /* Fewer take less time than the waking. */
};

void schedule_init(struct schedule *schedule, int cpus, int most_files)
{
    *schedule = (struct schedule){
        .file_limit = 1, .folder_limit = 1, .most_files = most_files, .cpus = cpus};
    disk_init(&schedule->disk, most_files > 1 ? LANES * cpus : 0);
}

/* ---- Descriptors ---- */

/* Each job may earn a few more. A quarter of those that are free stay for the rest of the program.
 */
static void raise_limits(struct schedule *schedule)
{
    struct descriptor_survey *survey = &schedule->descriptors;

    if (schedule->file_limit < schedule->most_files) {
        system_survey_descriptors(survey, survey->found + 2 + KEPT_DESCRIPTORS);

        const int usable = (survey->found - KEPT_DESCRIPTORS) * 3 / 4;
        schedule->folder_limit = MIN(usable > 4 ? usable / 4 : 1, MOST_FOLDERS);
        schedule->file_limit =
            MIN(usable > 2 ? usable - schedule->folder_limit : 1, schedule->most_files);
    }
}

bool schedule_has_room(const struct schedule *schedule, const struct files_folder *folder)
{
    return !folder || folder->unopened_jobs > 0 || schedule->folders < schedule->folder_limit;
}

static void leave_folder(struct schedule *schedule, struct job *job)
{
    struct files_folder *folder = job->input.folder;

    job->input.folder = NULL;
    if (folder && --folder->unopened_jobs == 0) {
        schedule->folders--;
        folder_release(folder);
    }
}

void schedule_abandon(struct schedule *schedule)
{
    spread_end(&schedule->spread);
    while (schedule->waiting.first) {
        leave_folder(schedule, queue_remove(&schedule->waiting, NULL));
    }
}

void schedule_add(struct schedule *schedule, struct job *job)
{
    struct files_folder *folder = job->input.folder;

    if (schedule->waiting.count > 0 || schedule->files > 0) {
        raise_limits(schedule);
    }
    if (folder && folder->unopened_jobs++ == 0) {
        atomic_fetch_add(&folder->holders, 1);
        schedule->folders++;
    }
    queue_insert(&schedule->waiting, schedule->waiting.last, job);
}

static bool can_open(const struct schedule *schedule)
{
    return schedule->waiting.first && schedule->files < schedule->file_limit;
}

/* ---- What there is to do ---- */

static bool is_long(const struct job *job)
{
    return input_left(&job->input) >= LONG_FILE;
}

static bool is_readable(const struct schedule *schedule, const struct job *job)
{
    return job != schedule->spread.job && disk_allows(&schedule->disk, job);
}

static bool has_chunk(const struct schedule *schedule)
{
    const struct spread *spread = &schedule->spread;

    return spread_has_chunk(spread) && disk_allows(&schedule->disk, spread->job);
}

/* A summary of the ready files. */
struct outlook {
    int readable, long_files, unasked;
    size_t weight;
    bool can_ask;
};

static struct outlook look(const struct schedule *schedule)
{
    const struct disk *disk = &schedule->disk;
    struct outlook outlook = {0};

    for (const struct job *job = schedule->ready.first; job; job = job->next) {
        if (is_readable(schedule, job)) {
            outlook.readable++;
            outlook.long_files += is_long(job);
            outlook.weight += hash_weight(job);
        }
        outlook.unasked += job->asked == 0 && job->input.size > 0;
        outlook.can_ask = outlook.can_ask || disk_is_due(disk, job);
    }

    /* Two threads that asked at once would mix their turns, so one stream has one asker. */
    outlook.can_ask &= schedule->askers < disk->streams;
    return outlook;
}

static bool should_open(const struct schedule *schedule, const struct outlook *outlook)
{
    const bool round_is_full = outlook->weight >= ROUND_SIZE || outlook->readable >= MOST_IN_ROUND;

    return can_open(schedule) &&
           (schedule->disk.mode != DISK_CACHED
                ? outlook->unasked < OPENED_AT_ONCE && schedule->ready.count < OPENED_AHEAD
                : !round_is_full);
}

bool schedule_wants_help(const struct schedule *schedule)
{
    const struct outlook outlook = look(schedule);

    return has_chunk(schedule) || outlook.can_ask || outlook.long_files > 0 ||
           outlook.weight >= ROUND_SIZE / 2 || outlook.readable >= JOBS_TO_WAKE_FOR ||
           (schedule->waiting.count >= JOBS_TO_WAKE_FOR && should_open(schedule, &outlook));
}

/* ---- Dealing it out ---- */

static void take_to_open(struct schedule *schedule, struct stint *stint)
{
    stint->kind = STINT_OPEN;
    stint->alone = schedule->file_limit == 1;
    for (; stint->count < OPENED_AT_ONCE && can_open(schedule); schedule->files++) {
        stint->jobs[stint->count++] = queue_remove(&schedule->waiting, NULL);
    }
}

/* The files stay ready, in their order. They cannot be read, or closed, until they are handed in.
 */
static void take_to_ask(struct schedule *schedule, struct stint *stint)
{
    stint->kind = STINT_ASK;
    for (struct job *job = schedule->ready.first; job && stint->count < MOST_TO_ASK;
         job = job->next) {
        if (disk_is_due(&schedule->disk, job)) {
            stint->ranges[stint->count] = disk_book(&schedule->disk, job);
            stint->jobs[stint->count++] = job;
            job->being_asked = true;
        }
    }
    schedule->askers++;
}

static void take_to_spread(struct schedule *schedule, struct stint *stint)
{
    struct spread *spread = &schedule->spread;

    stint->kind = STINT_SPREAD;
    stint->spread = spread;
    stint->run = spread_claim(spread, disk_has_proved_fast(&schedule->disk) ? LONG_RUN : 1);
    disk_consume(&schedule->disk, spread->job, spread_offset(spread), false);
}

/*
 * A file goes faster on a thread of its own than in a lane, so each thread takes only its share of
 * the long ones. Large files that nobody has read join by doubling: if they are not in the cache,
 * that shows before each has cost a seek.
 */
static void take_to_hash(struct schedule *schedule, const struct outlook *outlook,
                         struct stint *stint)
{
    const int long_files = schedule->long_in_hand + outlook->long_files;
    int share = (long_files + schedule->cpus - 1) / schedule->cpus;
    int untried = schedule->disk.mode == DISK_SLOW ? MOST_IN_ROUND : 1;
    struct job *before = NULL;
    size_t weight = 0;

    stint->kind = STINT_HASH;
    stint->patient = schedule->disk.mode == DISK_CACHED;
    stint->long_files = 0;
    for (struct job *job; weight < ROUND_SIZE && stint->count < MOST_IN_ROUND &&
                          (job = queue_after(&schedule->ready, before));) {
        const bool is_untried = job->input.offset == 0 && job->input.size >= LARGE_FILE;

        if (!is_readable(schedule, job) || (is_long(job) && stint->long_files == share) ||
            (is_untried && untried == 0) ||
            (stint->count > 0 && job->algorithm != stint->jobs[0]->algorithm)) {
            before = job;
            continue;
        }
        untried += is_untried ? -1 : job->input.offset > 0;
        stint->long_files += is_long(job);
        weight += hash_weight(job);
        stint->jobs[stint->count++] = queue_remove(&schedule->ready, before);
    }
    schedule->long_in_hand += stint->long_files;
}

bool schedule_take(struct schedule *schedule, struct stint *stint)
{
    const struct outlook outlook = look(schedule);

    stint->count = 0;
    if (outlook.can_ask) {
        take_to_ask(schedule, stint);
    } else if (has_chunk(schedule)) {
        take_to_spread(schedule, stint);
    } else if (should_open(schedule, &outlook)) {
        take_to_open(schedule, stint);
    } else if (outlook.readable > 0) {
        take_to_hash(schedule, &outlook, stint);
    } else {
        return false;
    }
    return true;
}

/* ---- Taking it back ---- */

static void count_up_to(struct schedule *schedule, struct job *job, uint64_t offset)
{
    const uint64_t read = offset + (job->second_reading ? job->input.size : 0);

    if (read > job->counted) {
        schedule->progress.bytes += read - job->counted;
        job->counted = read;
    }
}

static void expect(struct schedule *schedule, struct job *job, uint64_t size)
{
    schedule->progress.total_bytes += size - job->expected;
    schedule->progress.unsized -= !job->sized;
    job->expected = size;
    job->sized = true;
}

void schedule_count(struct schedule *schedule, struct job *job)
{
    count_up_to(schedule, job, job->input.offset);
    if (job->input.ended) {
        expect(schedule, job, job->counted);
        schedule->progress.files++;
        job->finished = true;
    } else if (job->input.size > 0) {
        expect(schedule, job, job->input.size * (job->second_reading ? 2 : 1));
    }
}

/* Something else has taken descriptors since they were counted, so the engine makes do with fewer.
 */
static bool must_wait_for_descriptor(const struct stint *stint, const struct job *job)
{
    return (job->input.error == EMFILE || job->input.error == ENFILE) && !stint->alone;
}

static void hand_in_opened(struct schedule *schedule, const struct stint *stint)
{
    struct job *last_put_back = NULL;

    for (size_t i = 0; i < stint->count; i++) {
        struct job *job = stint->jobs[i];

        schedule->files -= job->input.ended;
        if (must_wait_for_descriptor(stint, job)) {
            queue_insert(&schedule->waiting, last_put_back, job);
            last_put_back = job;
            continue;
        }
        leave_folder(schedule, job);
        schedule_count(schedule, job);
        if (!job->finished) {
            queue_insert(&schedule->ready, schedule->ready.last, job);
        }
    }
    if (last_put_back) {
        const int fewer = MIN(schedule->files, schedule->file_limit - 1) - KEPT_DESCRIPTORS;

        schedule->most_files = schedule->file_limit = fewer > 1 ? fewer : 1;
        schedule->folder_limit = 1;
    }
}

static void hand_in_hashed(struct schedule *schedule, const struct stint *stint)
{
    struct job *last_put_back = NULL;

    schedule->long_in_hand -= stint->long_files;
    for (size_t i = 0; i < stint->count; i++) {
        struct job *job = stint->jobs[i];

        disk_consume(&schedule->disk, job, job->input.offset, job->input.ended);
        schedule_count(schedule, job);
        schedule->files -= job->finished;
        if (!job->finished) {
            queue_insert(&schedule->ready, last_put_back, job);
            last_put_back = job;
            spread_begin(&schedule->spread, job, schedule->cpus);
        }
    }
}

static void hand_in_spread(struct schedule *schedule, const struct stint *stint)
{
    struct spread *spread = &schedule->spread;
    struct job *job = spread->job;

    count_up_to(schedule, job, spread_offset(spread));
    spread_hand_in(spread, &stint->run);
}

void schedule_hand_in(struct schedule *schedule, const struct stint *stint)
{
    switch (stint->kind) {
    case STINT_OPEN:
        hand_in_opened(schedule, stint);
        break;
    case STINT_ASK:
        for (size_t i = 0; i < stint->count; i++) {
            stint->jobs[i]->being_asked = false;
        }
        schedule->askers--;
        break;
    case STINT_HASH:
        hand_in_hashed(schedule, stint);
        break;
    case STINT_SPREAD:
        hand_in_spread(schedule, stint);
        break;
    }
    disk_observe(&schedule->disk, stint->used);
}

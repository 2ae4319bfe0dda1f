/*
 * The schedule and the disk's policy. One thread plays all the parts, and makes up what each stint
 * has used, so nothing depends on this machine's speed, CPUs or cache.
 */
#include "files/schedule.h"

#include "files/scratch.h"

enum { MOST_JOBS = 600, MOST_THREADS = 64 };

static struct schedule schedule;
static struct job *jobs[MOST_JOBS];
static size_t job_count;
static double now;

static void start(int cpus)
{
    schedule_init(&schedule, cpus, 1000);
    job_count = 0;
    now = 0;
}

static void add(const char *path, const char *algorithm)
{
    struct job *job = jobs[job_count++] = calloc(1, sizeof *job);

    assert_non_null(job);
    job->input = (struct input){.path = path, .base = AT_FDCWD, .descriptor = -1};
    job->algorithm = algorithm_named(algorithm);
    job->has_lanes = aeshash_standing_of(job->algorithm) == AESHASH_STANDARD;
    schedule_add(&schedule, job);
}

static void stop(void)
{
    schedule_abandon(&schedule);
    while (job_count > 0) {
        hash_abandon(jobs[--job_count]);
        free(jobs[job_count]);
    }
}

static void run(struct stint *stint)
{
    static uint8_t buffer[BUFFER_SIZE];

    stint_run(stint, buffer);
    stint->used = (struct usage){0};
}

static void hand_in(struct stint *stint, double cpu_seconds, double waited, uint64_t fetched)
{
    now += cpu_seconds + waited;
    stint->used =
        (struct usage){now, cpu_seconds + waited, cpu_seconds, waited > 0, (long)(fetched / 512)};
    schedule_hand_in(&schedule, stint);
}

TEST(any_interleaving_in_any_mode_gives_the_right_digests)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    static const size_t sizes[] = {0, 700, 32768, 300001, MIB + 5, 9 * MIB + 4097};
    static struct stint stints[8];
    unsigned modes = 0;

    for (size_t i = 0; i < 6; i++) {
        write_file(names[i], sizes[i]);
    }
    for (int threads = 1; threads <= 8; threads *= 2) {
        int busy = 0;

        start(threads);
        for (size_t i = 0; i < 60; i++) {
            add(names[i % 20 == 9 ? 5 : random_below(5)], i % 7 < 3 ? "fsverity-sha256" : "sha256");
        }
        for (size_t mood = 0;; mood = random_below(12) ? mood : random_below(3)) {
            while (busy < threads && schedule_take(&schedule, &stints[busy])) {
                busy++;
            }
            if (busy == 0) {
                break;
            }

            /* A stint runs as late as it can, so that using its results too soon shows. */
            struct stint *done = &stints[random_below((size_t)busy)];
            run(done);
            hand_in(done, mood == 0 ? 0.03 : 0.0001, mood == 2 ? 0.03 : 0, mood ? 4096 : 0);
            *done = stints[--busy];
            modes |= 1U << schedule.disk.mode;
        }
        for (size_t i = 0; i < job_count; i++) {
            assert_true(jobs[i]->finished && jobs[i]->input.error == 0);
            assert_digest_of_size(jobs[i]->digest, jobs[i]->algorithm, NULL,
                                  sizes[*jobs[i]->input.path - 'a']);
        }
        assert_true(schedule.files == 0 && schedule.disk.ahead == 0 && !schedule.disk.streaming);
        stop();
    }
    assert_int_equal(modes, 1U << DISK_CACHED | 1U << DISK_FAST | 1U << DISK_SLOW);
}

static void write_sparse(const char *name, off_t size)
{
    write_file(name, 0);
    assert_int_equal(truncate(name, size), 0);
}

/* Runs stints, but for one that hashes so many files, which it leaves in hand. */
static void take_to_hash(struct stint *stint, size_t count)
{
    for (int tries = 0; tries < 20; tries++) {
        assert_true(schedule_take(&schedule, stint));
        run(stint);
        if (stint->kind == STINT_HASH && stint->count == count) {
            return;
        }
        hand_in(stint, 0.001, 0, 0);
    }
    fail_msg("no stint had %zu files", count);
}

TEST(large_files_that_have_begun_move_to_a_free_thread)
{
    struct stint first, second;

    write_sparse("large", 100 * MIB);
    start(1);
    for (int i = 0; i < 6; i++) {
        add("large", "sha256");
    }
    take_to_hash(&first, 6);
    hand_in(&first, 0.001, 0, 0);

    schedule.cpus = 2;
    take_to_hash(&first, 3);
    assert_true(schedule_wants_help(&schedule));
    assert_true(schedule_take(&schedule, &second));
    assert_int_equal(second.count, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_true(second.jobs[i]->input.offset > 0 && second.jobs[i] == jobs[3 + i]);
    }
    assert_false(schedule_wants_help(&schedule));
    stop();
}

/* ---- Models of disks. Nothing is read: each stint's files are only moved on. ---- */

struct model {
    double seek, speed; /* of the disk */
    double hash_speed;
    uint64_t kernel_ahead; /* The kernel fetches this much for a file that was not asked for. */
};

static struct outcome {
    double free_at; /* The disk is busy until then. */
    const struct job *under_head;
    uint64_t fetched[MOST_JOBS], all_fetched, all_read, most_ahead, in_full_lanes;
    double arrives[MOST_JOBS][2]; /* for the turn before the last, and for the last */
    uint64_t last_turn[MOST_JOBS];
    int asks;
} outcome;

static size_t number_of(const struct job *job)
{
    size_t number = 0;

    while (jobs[number] != job) {
        number++;
    }
    return number;
}

static uint64_t fetch(const struct model *model, const struct job *job, uint64_t end)
{
    const size_t number = number_of(job);
    const uint64_t start = outcome.fetched[number];

    end = end < job->input.size ? end : job->input.size;
    if (end <= start) {
        return 0;
    }
    outcome.free_at = (outcome.free_at > now ? outcome.free_at : now) +
                      (outcome.under_head == job ? 0 : model->seek) +
                      (double)(end - start) / model->speed;
    outcome.under_head = job;
    outcome.arrives[number][0] = outcome.arrives[number][1];
    outcome.arrives[number][1] = outcome.free_at;
    outcome.last_turn[number] = start;
    outcome.fetched[number] = end;
    outcome.all_fetched += end - start;
    return end - start;
}

static void play(const struct model *model, struct stint *stint)
{
    uint64_t fetched = 0;
    uint64_t size = 0;
    double arrived = now;

    for (size_t i = 0; stint->kind == STINT_ASK && i < stint->count; i++, outcome.asks++) {
        fetched += fetch(model, stint->jobs[i], stint->ranges[i].start + stint->ranges[i].size);
    }
    for (size_t i = 0; stint->kind == STINT_HASH && i < stint->count; i++) {
        struct input *input = &stint->jobs[i]->input;
        const size_t number = number_of(stint->jobs[i]);
        const uint64_t piece = input_left(input) < 128 * KIB ? input_left(input) : 128 * KIB;

        if (input->offset + piece > outcome.fetched[number]) {
            fetched += fetch(model, stint->jobs[i], input->offset + model->kernel_ahead);
        }
        input->offset += piece;
        input->ended = input_left(input) == 0;
        size += piece;

        const double arrives = outcome.arrives[number][input->offset > outcome.last_turn[number]];
        arrived = arrives > arrived ? arrives : arrived;
    }
    outcome.all_read += size;
    outcome.in_full_lanes += stint->count == LANES ? size : 0;
    if (outcome.all_fetched - outcome.all_read > outcome.most_ahead) {
        outcome.most_ahead = outcome.all_fetched - outcome.all_read;
    }
    hand_in(stint, 1e-5 + (double)size / model->hash_speed, arrived - now, fetched);
}

/* Returns the speed, as a share of the disk's or the hashing's, whichever is less. */
static double simulate(const struct model *model, int cpus, int count, off_t size)
{
    struct stint stint;

    outcome = (struct outcome){0};
    write_sparse("file", size);
    start(cpus);
    for (int i = 0; i < count; i++) {
        add("file", "sha256");
    }
    while (schedule_take(&schedule, &stint)) {
        if (stint.kind == STINT_OPEN) {
            run(&stint);
        }
        play(model, &stint);
    }
    assert_int_equal(outcome.all_read, count * size);
    stop();
    return (double)outcome.all_read / now /
           (model->speed < model->hash_speed ? model->speed : model->hash_speed);
}

TEST(a_spinning_disk_is_read_at_its_own_speed)
{
    const struct model spinning = {0.008, 180e6, 1500e6, 128 * KIB};

    assert_true(simulate(&spinning, 2, 32, 12 * MIB) > 0.8);
    assert_true(simulate(&spinning, MOST_THREADS, 20, 100 * MIB) > 0.8);
}

TEST(a_fast_disk_fills_the_lanes_and_is_asked_only_for_small_files)
{
    const struct model fast = {0, 20e9, 1500e6, 512 * KIB};

    simulate(&fast, 1, 64, 50 * MIB);
    assert_true(outcome.in_full_lanes > outcome.all_read / 10 * 9);
    assert_int_equal(outcome.asks, 0);
    simulate(&fast, 1, 500, 20000);
    assert_in_range(outcome.asks, 450, 500);
}

TEST(what_is_read_ahead_is_bounded)
{
    const struct model spinning = {0.008, 180e6, 1500e6, 128 * KIB};
    const struct model eager_kernel = {0, 20e9, 1500e6, 8 * MIB};

    simulate(&spinning, MOST_THREADS, 100, 30 * MIB);
    assert_in_range(outcome.most_ahead, 16 * MIB, 256 * MIB);
    simulate(&eager_kernel, 1, 64, 50 * MIB);
    assert_in_range(outcome.most_ahead, 32 * MIB, 256 * MIB);
}

TEST(nothing_is_asked_once_the_files_are_in_the_cache_again)
{
    struct disk disk;

    disk_init(&disk, LANES);
    disk_observe(&disk, (struct usage){.now = 0.05, .seconds = 0.05, .sleeps = 1});
    assert_int_equal(disk.mode, DISK_SLOW);
    for (int i = 2; i < 20; i++) {
        disk_observe(&disk, (struct usage){.now = i * 0.05, .seconds = 0.05, .cpu_seconds = 0.02});
    }
    assert_int_equal(disk.mode, DISK_CACHED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(any_interleaving_in_any_mode_gives_the_right_digests),
        IN_SCRATCH(large_files_that_have_begun_move_to_a_free_thread),
        IN_SCRATCH(a_spinning_disk_is_read_at_its_own_speed),
        IN_SCRATCH(a_fast_disk_fills_the_lanes_and_is_asked_only_for_small_files),
        IN_SCRATCH(what_is_read_ahead_is_bounded),
        cmocka_unit_test(nothing_is_asked_once_the_files_are_in_the_cache_again),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/*
 * The dispatcher's schedule, and the disk's policy. One thread plays every thread, and makes up
 * what each task has used, so nothing depends on this machine's speed, CPUs or cache.
 */
#include <sys/param.h>

#include "files/dispatcher.h"
#include "files/split.h"

#include "files/scratch.h"

enum { MOST_JOBS = 600, MOST_THREADS = 64 };

static struct dispatcher dispatcher;
static struct job *jobs[MOST_JOBS];
static size_t job_count;
static double now;

static void start(int cpus)
{
    dispatcher_init(&dispatcher, cpus, &(struct files_settings){0});
    job_count = 0;
    now = 0;
}

static struct job *add(const char *path, const char *algorithm, const aeshash_context *prefix)
{
    struct job *job = jobs[job_count++] = calloc(1, sizeof *job);

    assert_non_null(job);
    job->main = (struct range){.job = job, .algorithm = algorithm_named(algorithm)};
    job->main.has_lanes = strcmp(algorithm, "sha256") == 0; /* whatever this CPU has */
    job->input = (struct input){.path = path, .base = AT_FDCWD, .descriptor = -1};
    job->prefix = prefix;
    job->has_file = true;
    dispatcher_add(&dispatcher, job);
    return job;
}

static void stop(void)
{
    while (job_count > 0) {
        job_free(jobs[--job_count]);
    }
}

static void run(struct task *task)
{
    static uint8_t buffer[BUFFER_SIZE];

    task_run(task, buffer);
    task->used = (struct usage){0};
}

static void complete(struct task *task, double cpu_seconds, double waited, uint64_t fetched)
{
    now += cpu_seconds + waited;
    task->used =
        (struct usage){now, cpu_seconds + waited, cpu_seconds, waited > 0, (long)(fetched / 512)};
    dispatcher_complete(&dispatcher, task);
}

/*
 * Runs all the jobs with tasks that complete in a random order. Returns a bit for each disk mode.
 */
static unsigned interleave(int threads)
{
    static struct task tasks[8];
    unsigned modes = 0;
    int busy = 0;

    for (size_t mood = 0;; mood = random_below(12) ? mood : random_below(3)) {
        while (busy < threads && dispatcher_take(&dispatcher, &tasks[busy])) {
            busy++;
        }
        if (busy == 0) {
            break;
        }

        /* A task runs as late as it can, so that using its results too soon shows. */
        struct task *done = &tasks[random_below((size_t)busy)];
        run(done);
        complete(done, mood == 0 ? 0.03 : 0.0001, mood == 2 ? 0.03 : 0, mood ? 4096 : 0);
        *done = tasks[--busy];
        modes |= 1U << dispatcher.disk.mode;
    }
    assert_true(dispatcher.descriptors.files == 0 && dispatcher.cut_memory == 0);
    assert_true(dispatcher.disk.ahead == 0 && dispatcher.disk.prefetching == 0);
    return modes;
}

TEST(any_interleaving_in_any_mode_gives_the_right_digests)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    static const size_t sizes[] = {0, 700, 32768, 300001, MIB + 5, 9 * MIB + 4097};
    aeshash_context *parts[] = {with_part_size("s3-sha256", 32768),
                                with_part_size("s3-sha256", 700001)};
    unsigned modes = 0;

    for (size_t i = 0; i < 6; i++) {
        write_file(names[i], sizes[i]);
    }
    for (int threads = 1; threads <= 8; threads *= 2) {
        uint64_t bytes = 0;

        start(threads);
        for (size_t i = 0; i < 60; i++) {
            static const char *const algorithms[] = {"s3-sha256", "s3-sha256", "fsverity-sha256",
                                                     "sha256"};
            const size_t kind = i / 3 % 4;

            add(names[i % 15 == 9 ? 5 : random_below(5)], algorithms[kind],
                kind < 2 ? parts[kind] : NULL);
        }
        modes |= interleave(threads);
        for (size_t i = 0; i < job_count; i++) {
            const size_t size = sizes[*jobs[i]->input.path - 'a'];

            assert_true(job_is_done(jobs[i]) && jobs[i]->main.error == 0);
            assert_digest_of_size(jobs[i]->digest, jobs[i]->main.algorithm, jobs[i]->prefix, size);
            bytes += size;
        }
        assert_int_equal(dispatcher.progress.bytes, bytes);
        stop();
    }
    assert_int_equal(modes, 1U << DISK_CACHED | 1U << DISK_FAST | 1U << DISK_SLOW);
    aeshash_free(parts[0]);
    aeshash_free(parts[1]);
}

TEST(the_main_range_reads_again_what_a_cut_range_failed_to)
{
    aeshash_context *parts = with_part_size("s3-sha256", 100000);
    struct task task;

    write_file("file", 5 * MIB);
    for (int i = 0; i < 2; i++) {
        start(2);
        const struct job *job =
            i ? add("file", "s3-sha256", parts) : add("file", "fsverity-sha256", NULL);

        for (bool has_failed = false; !has_failed; complete(&task, 0.001, 0, 0)) {
            assert_true(dispatcher_take(&dispatcher, &task));
            struct range *last = task.ranges[task.count - 1];
            has_failed = last->start > 0;
            range_check(last, has_failed ? EIO : 0);
            run(&task);
        }
        interleave(2);
        assert_true(job_is_done(job) && job->main.error == 0);
        assert_digest_of_size(job->digest, job->main.algorithm, job->prefix, 5 * MIB);
        stop();
    }
    aeshash_free(parts);
}

static void write_sparse(const char *name, off_t size)
{
    write_file(name, 0);
    assert_int_equal(truncate(name, size), 0);
}

/* Runs tasks, but for one that hashes so many ranges, which is left incomplete. */
static void take_to_hash(struct task *task, size_t count)
{
    for (int tries = 0; tries < 20; tries++) {
        assert_true(dispatcher_take(&dispatcher, task));
        run(task);
        if (task->kind == RANGE_HASHING && task->count == count) {
            return;
        }
        complete(task, 0.001, 0, 0);
    }
    fail_msg("no task had %zu ranges", count);
}

TEST(large_files_that_have_begun_move_to_a_free_thread)
{
    struct task first, second;

    write_sparse("large", 100 * MIB);
    start(1);
    for (int i = 0; i < 6; i++) {
        add("large", "sha256", NULL);
    }
    take_to_hash(&first, 6);
    complete(&first, 0.001, 0, 0);

    dispatcher.cpus = 2;
    take_to_hash(&first, 3);
    assert_true(dispatcher_wants_help(&dispatcher, 1, 2));
    assert_true(dispatcher_take(&dispatcher, &second));
    assert_int_equal(second.count, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_true(second.ranges[i]->offset > 0 && second.ranges[i]->job == jobs[3 + i]);
    }
    assert_false(dispatcher_wants_help(&dispatcher, 1, 2));
    stop();
}

TEST(ranges_that_wait_to_be_joined_are_bounded)
{
    aeshash_context *parts = with_part_size("s3-sha256", LEAST_CUT_PART);
    struct task stalled, task;

    write_sparse("large", 100 * MIB);
    start(2);
    add("large", "s3-sha256", parts);
    assert_true(dispatcher_take(&dispatcher, &task));
    run(&task);
    complete(&task, 0.001, 0, 0);
    assert_true(dispatcher_take(&dispatcher, &stalled));
    while (dispatcher_take(&dispatcher, &task)) {
        run(&task);
        complete(&task, 0.001, 0, 0);
    }
    assert_in_range(dispatcher.progress.bytes, 32 * MIB, 80 * MIB);
    stop();
    aeshash_free(parts);
}

/* Opens a file of S3's parts, and no more. */
static const struct job *open_parts(off_t size, const aeshash_context *prefix, uint64_t given)
{
    struct task task;

    write_sparse("file", size);
    start(2);
    add("file", "s3-sha256", prefix);
    jobs[0]->given_part_size = given;
    assert_true(dispatcher_take(&dispatcher, &task));
    run(&task);
    complete(&task, 0.001, 0, 0);
    return jobs[0];
}

TEST(the_default_part_size_doubles_for_a_huge_file)
{
    const off_t limit = (off_t)FILES_MOST_PARTS * 8 * MIB;
    aeshash_context *prefix = with_part_size("s3-sha256", 8 * MIB);

    assert_int_equal(open_parts(limit, NULL, 0)->part_size, 8 * MIB);
    stop();
    assert_int_equal(open_parts(limit + 1, prefix, 0)->part_size, 16 * MIB);
    stop();
    assert_int_equal(open_parts(limit + 1, prefix, 8 * MIB)->part_size, 8 * MIB);
    stop();
    assert_int_equal(aeshash_set_key(prefix, "key", 3), AESHASH_OK);
    assert_int_equal(open_parts(limit + 1, prefix, 0)->part_size, 8 * MIB);
    assert_int_equal(jobs[0]->main.error, 0);
    stop();
    assert_true(files_default_part_size(UINT64_MAX) == AESHASH_PARTS_MAX_SIZE);
    aeshash_free(prefix);
}

TEST(small_parts_share_their_reads)
{
    assert_int_equal(open_parts(MIB, NULL, LEAST_CUT_PART - 1)->main.state, RANGE_READY);
    stop();
    assert_int_equal(open_parts(MIB, NULL, LEAST_CUT_PART)->main.state, RANGE_SPLIT);
    stop();
}

/* ---- Models of disks. Nothing is read: each task's ranges are only moved on. ---- */

struct model {
    double seek, speed; /* of the disk */
    double hash_speed;
    uint64_t kernel_ahead; /* The kernel fetches this much for a read that was not prefetched. */
};

enum { PAGE = 32 * KIB, MOST_PAGES = 1 << 17, FULL_ROUND = ROUND_SIZE / LANE_PIECE };

static struct outcome {
    double arrives[MOST_PAGES]; /* The files lie side by side. 0 for a page that is not fetched. */
    size_t pages_per_file, head;
    double free_at; /* The disk is busy until then. */
    uint64_t fetched, read, most_ahead, in_full_rounds;
    int prefetches;
} outcome;

static size_t page_of(const struct range *range, uint64_t offset)
{
    size_t number = 0;

    while (jobs[number] != range->job) {
        number++;
    }
    return number * outcome.pages_per_file + (size_t)(offset / PAGE);
}

static void fetch(const struct model *model, const struct range *range, struct extent extent)
{
    const uint64_t end = MIN(extent.start + extent.size, range->job->input.size);
    const size_t last = page_of(range, end - 1);

    for (size_t page = page_of(range, extent.start); page <= last; page++) {
        if (outcome.arrives[page] == 0) {
            const bool follows = page == outcome.head && page % outcome.pages_per_file != 0;

            outcome.free_at =
                MAX(outcome.free_at, now) + (follows ? 0 : model->seek) + PAGE / model->speed;
            outcome.arrives[page] = outcome.free_at;
            outcome.head = page + 1;
            outcome.fetched += PAGE;
        }
    }
}

/* Returns when the bytes arrive. */
static double pretend_to_read(const struct model *model, struct range *range)
{
    const uint64_t size = MIN(range_left(range), 128 * KIB);
    const size_t last = page_of(range, range->offset + size - 1);

    if (size > 0 && outcome.arrives[last] == 0) {
        fetch(model, range, (struct extent){range->offset, model->kernel_ahead});
    }
    range->offset += size;
    range->uncounted = size;
    outcome.read += size;
    range->ended = range_left(range) == 0;
    if (range->kind == RANGE_PART && !range->context) {
        assert_int_equal(aeshash_new(range->algorithm, &range->context), AESHASH_OK);
    }
    return outcome.arrives[last];
}

static void play(const struct model *model, struct task *task)
{
    const uint64_t fetched = outcome.fetched, read = outcome.read;
    double arrived = now;

    for (size_t i = 0; task->kind == RANGE_PREFETCHING && i < task->count;
         i++, outcome.prefetches++) {
        fetch(model, task->ranges[i], task->extents[i]);
    }
    for (size_t i = 0; task->kind == RANGE_HASHING && i < task->count; i++) {
        const double arrives = pretend_to_read(model, task->ranges[i]);
        arrived = MAX(arrived, arrives);
    }
    outcome.in_full_rounds += task->count == FULL_ROUND ? outcome.read - read : 0;
    outcome.most_ahead = MAX(outcome.most_ahead, outcome.fetched - outcome.read);
    complete(task, 1e-5 + (double)(outcome.read - read) / model->hash_speed, arrived - now,
             outcome.fetched - fetched);
}

/* Returns the speed, as a share of the disk's or the hashing's, whichever is less. */
static double simulate(const struct model *model, const char *algorithm, int cpus, int count,
                       off_t size)
{
    struct task task;

    memset(&outcome, 0, sizeof outcome);
    outcome.pages_per_file = (size_t)howmany(size, PAGE);
    assert_in_range(outcome.pages_per_file * (size_t)count, 1, MOST_PAGES);
    write_sparse("file", size);
    start(cpus);
    for (int i = 0; i < count; i++) {
        add("file", algorithm, NULL);
    }
    while (dispatcher_take(&dispatcher, &task)) {
        if (task.kind == RANGE_OPENING) {
            run(&task);
        }
        play(model, &task);
    }
    assert_int_equal(outcome.read, count * size);
    stop();
    return (double)outcome.read / now / MIN(model->speed, model->hash_speed);
}

TEST(a_spinning_disk_is_read_at_its_own_speed)
{
    const struct model spinning = {0.008, 180e6, 1500e6, 128 * KIB};

    assert_true(simulate(&spinning, "sha256", 2, 32, 12 * MIB) > 0.8);
    assert_true(simulate(&spinning, "sha256", MOST_THREADS, 20, 100 * MIB) > 0.8);
    assert_true(simulate(&spinning, "s3-sha256", 2, 1, 500 * MIB) > 0.85);
    assert_true(simulate(&spinning, "dropbox-sha256", MOST_THREADS, 5, 100 * MIB) > 0.85);
    assert_true(simulate(&spinning, "fsverity-sha256", 2, 5, 100 * MIB) > 0.85);
}

TEST(a_fast_disk_fills_the_lanes_and_only_small_files_are_prefetched)
{
    const struct model fast = {0, 20e9, 1500e6, 512 * KIB};

    simulate(&fast, "sha256", 1, 64, 50 * MIB);
    assert_true(outcome.in_full_rounds > outcome.read / 10 * 9);
    assert_int_equal(outcome.prefetches, 0);
    simulate(&fast, "sha256", 1, 500, 20000);
    assert_in_range(outcome.prefetches, 450, 500);
}

TEST(one_file_of_parts_fills_the_lanes)
{
    const struct model fast = {0, 20e9, 1500e6, 512 * KIB};

    if (aeshash_lanes(algorithm_named("sha256")) == 1) {
        print_message("SHA-256 has no lanes on this CPU\n");
        skip();
    }
    simulate(&fast, "s3-sha256", 1, 1, 1024 * MIB);
    assert_true(outcome.in_full_rounds > outcome.read / 10 * 9);
}

TEST(what_is_read_ahead_is_bounded)
{
    const struct model spinning = {0.008, 180e6, 1500e6, 128 * KIB};
    const struct model eager_kernel = {0, 20e9, 1500e6, 8 * MIB};

    simulate(&spinning, "sha256", MOST_THREADS, 100, 30 * MIB);
    assert_in_range(outcome.most_ahead, 16 * MIB, 256 * MIB);
    simulate(&spinning, "s3-sha256", MOST_THREADS, 2, 1024 * MIB);
    assert_in_range(outcome.most_ahead, 8 * MIB, 256 * MIB);
    simulate(&eager_kernel, "sha256", 1, 64, 50 * MIB);
    assert_in_range(outcome.most_ahead, 32 * MIB, 256 * MIB);
}

TEST(one_thread_at_a_time_prefetches_from_a_disk_that_may_seek)
{
    struct task first, second;

    write_sparse("large", 100 * MIB);
    start(2);
    add("large", "s3-sha256", NULL);
    assert_true(dispatcher_take(&dispatcher, &first));
    run(&first);
    complete(&first, 0, 0.05, 4096);
    assert_true(dispatcher_take(&dispatcher, &first));
    assert_true(dispatcher.disk.mode == DISK_SLOW && first.kind == RANGE_PREFETCHING);

    dispatcher.disk.width = 4;
    assert_false(dispatcher_take(&dispatcher, &second));
    complete(&first, 0, 0, 0);
    assert_true(dispatcher_take(&dispatcher, &second) && second.kind == RANGE_PREFETCHING);
    stop();
}

TEST(nothing_is_prefetched_once_the_files_are_in_the_cache_again)
{
    struct disk disk;

    disk_init(&disk, FULL_ROUND);
    disk_observe(&disk, (struct usage){.now = 0.05, .seconds = 0.05, .sleeps = 1}, false);
    assert_int_equal(disk.mode, DISK_SLOW);
    for (int i = 2; i < 20; i++) {
        disk_observe(&disk, (struct usage){.now = i * 0.05, .seconds = 0.05, .cpu_seconds = 0.02},
                     false);
    }
    assert_int_equal(disk.mode, DISK_CACHED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(any_interleaving_in_any_mode_gives_the_right_digests),
        IN_SCRATCH(the_main_range_reads_again_what_a_cut_range_failed_to),
        IN_SCRATCH(large_files_that_have_begun_move_to_a_free_thread),
        IN_SCRATCH(ranges_that_wait_to_be_joined_are_bounded),
        IN_SCRATCH(the_default_part_size_doubles_for_a_huge_file),
        IN_SCRATCH(small_parts_share_their_reads),
        IN_SCRATCH(a_spinning_disk_is_read_at_its_own_speed),
        IN_SCRATCH(a_fast_disk_fills_the_lanes_and_only_small_files_are_prefetched),
        IN_SCRATCH(one_file_of_parts_fills_the_lanes),
        IN_SCRATCH(what_is_read_ahead_is_bounded),
        IN_SCRATCH(one_thread_at_a_time_prefetches_from_a_disk_that_may_seek),
        cmocka_unit_test(nothing_is_prefetched_once_the_files_are_in_the_cache_again),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The engine with real threads, as its callers use it. */
#include <sched.h>

#include "files/scratch.h"

#ifdef __linux__
enum { CPUS = 8, CPUS_OF_THE_MACHINE = 4096 };

/* A stand-in for a machine whose mask outgrows a cpu_set_t, and has more CPUs than ours. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those are reserved. */
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *allowed)
{
    (void)process;
    if (size < CPU_ALLOC_SIZE(CPUS_OF_THE_MACHINE)) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(size, allowed);
    for (int cpu = CPUS_OF_THE_MACHINE - CPUS; cpu < CPUS_OF_THE_MACHINE; cpu++) {
        CPU_SET_S(cpu, size, allowed);
    }
    return 0;
}

static int running_threads(void)
{
    struct stat tasks;

    assert_int_equal(stat("/proc/self/task", &tasks), 0);
    return (int)tasks.st_nlink - 2;
}

TEST(the_affinity_mask_holds_on_a_huge_machine)
{
    assert_int_equal(system_cpus(), CPUS);
}

TEST(a_few_small_files_start_no_thread)
{
    const int before = running_threads();
    struct files *engine = new_engine(0);

    write_file("small", 5000);
    for (int i = 0; i < 20; i++) {
        add_path(engine, "small", "sha256");
    }
    assert_int_equal(files_drain(engine), 0);
    assert_int_equal(running_threads(), before);

    write_file("large", MIB);
    add_path(engine, "large", "sha256");
    add_path(engine, "large", "sha256");
    assert_int_equal(files_drain(engine), 0);
    assert_true(running_threads() > before || files_default_threads() == 1);
    files_free(engine);
}

/* The first states 0 bytes, and the second 4,096. */
TEST(a_file_that_misstates_its_size_has_the_right_parts)
{
    static const char *const paths[] = {"/proc/version", "/sys/devices/system/cpu/possible"};
    uint8_t bytes[4096], digest[AESHASH_MAX_SIZE];

    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(paths[i], "r");
        struct files *engine = new_engine(2);

        assert_non_null(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        add_path(engine, paths[i], "s3-sha512");
        finish(engine);
        assert_int_equal(aeshash_one(algorithm_named("s3-sha512"), bytes, size, digest),
                         AESHASH_OK);
        assert_int_equal(reports.all[0].size, size);
        assert_memory_equal(reports.all[0].digest, digest, sizeof digest);
    }
}
#endif

enum { FILE_COUNT = 150 };
static size_t sizes[FILE_COUNT];

static void write_mix(void)
{
    for (size_t i = 0; i < FILE_COUNT; i++) {
        const size_t edge = (random_below(5) << 15) + random_below(3);

        sizes[i] = i % 50 == 7 ? 2 * MIB + random_below(MIB) : i % 4 ? random_below(9000) : edge;
        write_file(numbered(i), sizes[i]);
    }
}

TEST(mixed_jobs_are_reported_in_their_order)
{
    static const char *const names[] = {"sha256", "s3-sha512", "sha512", "fsverity-sha256"};

    write_mix();
    for (int threads = 1; threads <= 64; threads *= 4) {
        struct files *engine = new_engine(threads);
        uint64_t bytes = 0;

        for (size_t i = 0; i < FILE_COUNT; i++) {
            add_path(engine, numbered(i), names[(i + (size_t)threads) / 3 % 4]);
            add_path(engine, i % 2 ? "missing" : ".", "sha256");
            assert_int_equal(files_add_note(engine, &(struct files_job){.name = "note"}, EDOM), 0);
            bytes += sizes[i];
        }
        assert_int_equal(files_drain(engine), 0);

        const struct files_progress progress = files_progress(engine);
        assert_memory_equal(&progress, (&(struct files_progress){2 * FILE_COUNT, bytes, bytes, 0}),
                            sizeof progress);
        files_free(engine);
        assert_int_equal(reports.count, 3 * FILE_COUNT);
        for (size_t i = 0; i < FILE_COUNT; i++) {
            const struct kept_report *three = &reports.all[3 * i];

            assert_string_equal(three[0].name, numbered(i));
            assert_digest_of_size(three[0].digest,
                                  algorithm_named(names[(i + (size_t)threads) / 3 % 4]), NULL,
                                  sizes[i]);
            assert_int_equal(three[1].error, i % 2 ? ENOENT : EISDIR);
            assert_int_equal(three[2].error, EDOM);
        }
    }
}

/* A key, or a message that ends inside a block or a part, keeps the file from being split. */
TEST(a_file_may_follow_a_key_or_a_prefix)
{
    static const char *const names[] = {"fsverity-sha512", "s3-sha256", "sha256", "sha256-16lanes"};
    static const size_t lengths[] = {0, 1024, 1025, 1024 - 64}; /* The last follows a key. */
    const size_t size = 2 * MIB + 1;

    write_file("file", size);
    for (size_t i = 0; i < 4 * 5; i++) {
        const aeshash_algorithm *algorithm = algorithm_named(names[i / 5]);
        struct files *engine = new_engine(4);
        aeshash_context *prefix;

        assert_int_equal(aeshash_new(algorithm, &prefix), AESHASH_OK);
        assert_int_equal(i / 5 == 0   ? aeshash_fsverity_set(prefix, 1024, "salt", 4)
                         : i / 5 == 1 ? aeshash_parts_set(prefix, 1024)
                                      : AESHASH_OK,
                         AESHASH_OK);
        if (i % 5 >= 3) {
            assert_int_equal(aeshash_set_key(prefix, "key", 3), AESHASH_OK);
        }
        assert_int_equal(aeshash_update(prefix, pattern(), lengths[i % 5 % 4]), AESHASH_OK);

        const struct files_job job = {.name = "file", .algorithm = algorithm, .prefix = prefix};
        assert_int_equal(files_add_path(engine, &job, AT_FDCWD), 0);
        assert_int_equal(files_add_path(engine, &job, AT_FDCWD), 0);
        finish(engine);
        assert_digest_of_size(reports.all[0].digest, algorithm, prefix, size);
        assert_digest_of_size(reports.all[1].digest, algorithm, prefix, size);
        assert_int_equal(reports.all[0].size, size);
        aeshash_free(prefix);
    }
}

TEST(a_job_may_give_a_part_size)
{
    enum { SIZE = 3000 };
    static const uint64_t given[] = {SIZE / 2, 0, 30};
    aeshash_context *halves = with_part_size("s3-sha256", SIZE / 2);
    struct files_job job = {.name = "file", .algorithm = algorithm_named("s3-sha256")};
    struct files *engine = new_engine(2);

    write_file("file", SIZE);
    for (int i = 0; i < 3; i++) {
        job.part_size = given[i];
        assert_int_equal(files_add_path(engine, &job, AT_FDCWD), 0);
    }
    finish(engine);
    assert_true(reports.all[0].size == SIZE && reports.all[0].part_size == SIZE / 2);
    assert_digest_of_size(reports.all[0].digest, job.algorithm, halves, SIZE);
    assert_int_equal(reports.all[1].part_size, AESHASH_PARTS_DEFAULT_SIZE);
    assert_digest_of_size(reports.all[1].digest, job.algorithm, NULL, SIZE);
    assert_int_equal(reports.all[2].error, EINVAL);
    aeshash_free(halves);
}

TEST(an_open_file_is_split_from_where_it_stands_and_left_at_its_end)
{
    enum { SIZE = 70000, SKIPPED = 77 };
    aeshash_context *parts = with_part_size("s3-sha512", 33000);
    const struct files_job job = {
        .name = "-", .algorithm = algorithm_named("s3-sha512"), .prefix = parts};
    const int file = open("file", O_RDWR | O_CREAT, 0600);
    struct files *engine = new_engine(2);

    assert_int_equal(pwrite(file, content_of_size(SIZE), SIZE, SKIPPED), SIZE);
    assert_int_equal(lseek(file, SKIPPED, SEEK_SET), SKIPPED);
    assert_int_equal(files_add_open(engine, &job, file), 0);
    finish(engine);
    assert_digest_of_size(reports.all[0].digest, job.algorithm, parts, SIZE);
    assert_int_equal(lseek(file, 0, SEEK_CUR), SKIPPED + SIZE);
    close(file);
    aeshash_free(parts);
}

static bool give_up(void)
{
    return false;
}

TEST(a_pulse_can_give_up_at_any_point)
{
    static const struct files_walk_rules rules;
    static const char *const algorithms[] = {"sha256", "fsverity-sha256", "s3-sha256"};
    int ends[2];

    write_file("huge", 0);
    assert_int_equal(truncate("huge", (off_t)100 << 30), 0);
    for (int i = 0; i < 3; i++) {
        const struct files_job job = {.name = "huge", .algorithm = algorithm_named(algorithms[i])};
        struct files_walk *walk = files_walk_new(AT_FDCWD, "", &rules);
        const struct files_entry *entry = files_walk_next(walk);
        struct files *engine = new_engine(4);

        reports.pulse = give_up;
        while (files_add_found(engine, &job, entry) == 0) {
        }
        files_walk_free(walk);
        assert_int_equal(files_drain(engine), ECANCELED);
        files_free(engine);
        assert_int_equal(reports.count, 0);
    }

    const struct files_job job = {.name = "pipe", .algorithm = algorithm_named("sha256")};
    struct files *engine = new_engine(1);
    reports.pulse = give_up;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(files_add_open(engine, &job, ends[0]), ECANCELED);
    files_free(engine);
    assert_int_equal(close(ends[0]), 0);
    close(ends[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef __linux__
        IN_SCRATCH(the_affinity_mask_holds_on_a_huge_machine),
        IN_SCRATCH(a_few_small_files_start_no_thread),
        IN_SCRATCH(a_file_that_misstates_its_size_has_the_right_parts),
#endif
        IN_SCRATCH(mixed_jobs_are_reported_in_their_order),
        IN_SCRATCH(a_file_may_follow_a_key_or_a_prefix),
        IN_SCRATCH(a_job_may_give_a_part_size),
        IN_SCRATCH(an_open_file_is_split_from_where_it_stands_and_left_at_its_end),
        IN_SCRATCH(a_pulse_can_give_up_at_any_point),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

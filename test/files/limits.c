/* The engine within the process's limits: its share of descriptors, and a cgroup's CPU quota. */
#include <limits.h>
#include <pthread.h>
#include <sys/resource.h>

#include "files/scratch.h"

enum { FILE_SIZE = 200 * KIB, FILES_EACH = 48, MOST_ENGINES = 32, MOST_TAKEN = 256 };

static struct rlimit usual_limit;
static int taken[MOST_TAKEN], taken_count;

static void limit_descriptors(rlim_t limit)
{
    write_file("file", FILE_SIZE);
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual_limit), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, usual_limit.rlim_max}), 0);
}

static void take_all_descriptors_but(int left)
{
    while ((taken[taken_count] = open("file", O_RDONLY)) >= 0) {
        taken_count++;
    }
    while (left-- > 0) {
        close(taken[--taken_count]);
    }
}

static void restore_descriptors(void)
{
    while (taken_count > 0) {
        close(taken[--taken_count]);
    }
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual_limit), 0);
}

TEST(descriptors_that_the_program_takes_meanwhile_only_slow_the_engine)
{
    limit_descriptors(64);
    struct files *engine = new_engine(1);

    for (int i = 0; i < 100; i++) {
        add_path(engine, "file", "sha256");
    }
    take_all_descriptors_but(1);
    finish(engine);
    restore_descriptors();
    for (size_t i = 0; i < 100; i++) {
        assert_int_equal(reports.all[i].error, 0);
    }
}

/* ---- Several engines in one process ---- */

static atomic_uint activity;
static atomic_int hashed, refused, highest_free;
static const aeshash_algorithm *sha256;
static int files_each;

/* Also does what the program would: it asks for a descriptor, and so learns how many are in use. */
static void count_report(void *user, const struct files_report *report)
{
    const int lowest_free = user ? open("file", O_RDONLY) : 0;

    hashed += report->error == 0;
    refused += report->error == EMFILE || lowest_free < 0;
    for (int seen = highest_free; seen < lowest_free;) {
        atomic_compare_exchange_weak(&highest_free, &seen, lowest_free);
    }
    if (lowest_free > 0) {
        close(lowest_free);
    }
}

static void *run_engine(void *probes)
{
    struct files *engine = files_new(&(struct files_settings){
        .threads = 2, .report = count_report, .user = probes, .activity = &activity});

    for (int i = 0; engine && i < files_each; i++) {
        files_add_path(engine, &(struct files_job){.name = "file", .algorithm = sha256}, AT_FDCWD);
    }
    if (engine) {
        files_drain(engine);
    }
    files_free(engine);
    return NULL;
}

static void run_engines(int count, int files, bool probes)
{
    pthread_t threads[MOST_ENGINES];

    sha256 = algorithm_named("sha256");
    files_each = files;
    hashed = refused = highest_free = 0;
    for (int i = 0; i < count; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run_engine, probes ? threads : NULL), 0);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

TEST(engines_leave_the_program_its_descriptors)
{
    limit_descriptors(256);
    run_engines(MOST_ENGINES, FILES_EACH, true);
    restore_descriptors();
    assert_int_equal(refused, 0);
    assert_int_equal(hashed, MOST_ENGINES * FILES_EACH);
    assert_in_range(highest_free, 1, 256 / 2 + 3 * MOST_ENGINES);
}

TEST(engines_wait_for_each_other_but_not_for_the_program)
{
    limit_descriptors(64);
    take_all_descriptors_but(1);
    run_engines(8, 20, false);
    const int hashed_with_one = hashed;
    take_all_descriptors_but(0);
    run_engines(1, 2000, false);
    restore_descriptors();
    assert_int_equal(hashed_with_one, 8 * 20);
    assert_int_equal(refused, 2000);
}

/*
 * Stands in for an engine that holds the last descriptor for longer than an idle one is waited for.
 */
static void *work_then_close(void *unused)
{
    for (int i = 0; i < 20; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        activity++;
    }
    close(taken[--taken_count]);
    return unused;
}

TEST(an_engine_waits_for_as_long_as_another_is_at_work)
{
    pthread_t other;

    limit_descriptors(64);
    take_all_descriptors_but(0);
    assert_int_equal(pthread_create(&other, NULL, work_then_close, NULL), 0);
    run_engines(1, 3, false);
    pthread_join(other, NULL);
    restore_descriptors();
    assert_int_equal(hashed, 3);
}

/* ---- Quotas, in a copy of /proc and /sys ---- */

static void write_text(const char *path, const char *text)
{
    char folder[100];

    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }

    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

TEST(the_quota_is_the_least_of_the_cgroup_and_its_ancestors)
{
    assert_int_equal(system_cpu_quota("."), INT_MAX);
    write_text("proc/self/cgroup", "0::/system.slice/backup.service\n");
    write_text("sys/fs/cgroup/other.slice/cpu.max", "100000 100000\n");
    write_text("sys/fs/cgroup/system.slice/cpu.max", "max 100000\n");
    assert_int_equal(system_cpu_quota("."), INT_MAX);
    write_text("sys/fs/cgroup/cpu.max", "900000 100000\n");
    assert_int_equal(system_cpu_quota("."), 9);
    write_text("sys/fs/cgroup/system.slice/backup.service/cpu.max", "450000 100000\n");
    assert_int_equal(system_cpu_quota("."), 5);
    write_text("sys/fs/cgroup/system.slice/cpu.max", "150000 50000\n");
    assert_int_equal(system_cpu_quota("."), 3);
}

TEST(a_quota_of_cgroups_version_1_counts_too)
{
    write_text("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/job\n0::/\n");
    write_text("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "-1\n");
    write_text("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(system_cpu_quota("."), INT_MAX);
    write_text("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(system_cpu_quota("."), 2);
    write_text("proc/self/cgroup", "3:cpuset:/a,cpu\n2:cpuacct,cpu:/job\n0::/\n");
    assert_int_equal(system_cpu_quota("."), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(descriptors_that_the_program_takes_meanwhile_only_slow_the_engine),
        IN_SCRATCH(engines_leave_the_program_its_descriptors),
        IN_SCRATCH(engines_wait_for_each_other_but_not_for_the_program),
        IN_SCRATCH(an_engine_waits_for_as_long_as_another_is_at_work),
        IN_SCRATCH(the_quota_is_the_least_of_the_cgroup_and_its_ancestors),
        IN_SCRATCH(a_quota_of_cgroups_version_1_counts_too),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

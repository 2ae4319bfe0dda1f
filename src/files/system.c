#include "files/system.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* On macOS the other threads' reading counts too, which only makes the engine prefetch more. */
#ifndef RUSAGE_THREAD
#define RUSAGE_THREAD RUSAGE_SELF
#endif

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double system_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

int system_cpus(void)
{
#ifdef __linux__
    /* One set holds 1,024 CPUs, and Linux refuses a mask that is too small for the machine. */
    cpu_set_t allowed[16];

    if (sched_getaffinity(0, sizeof allowed, allowed) == 0) {
        return CPU_COUNT_S(sizeof allowed, allowed);
    }
#endif
    return (int)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

/* Gives the text of a small file, which is empty if that cannot be read. */
static void read_text(char text[PATH_MAX], const char *folder, const char *name)
{
    const bool fits = snprintf(text, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
    FILE *file = fits ? fopen(text, "re") : NULL;

    text[file ? fread(text, 1, PATH_MAX - 1, file) : 0] = '\0';
    if (file) {
        fclose(file);
    }
}

/* Version 2 has the grant, or "max", and its period in one file. Version 1 has a file for each. */
static long long quota_of(const char *cgroup, bool is_v1)
{
    char text[PATH_MAX], *rest;

    read_text(text, cgroup, is_v1 ? "cpu.cfs_quota_us" : "cpu.max");
    const long long granted = strtoll(text, &rest, 10);
    if (is_v1 && granted > 0) {
        read_text(rest = text, cgroup, "cpu.cfs_period_us");
    }
    const long long period = strtoll(rest, NULL, 10);
    return granted > 0 && period > 0 ? howmany(granted, period) : INT_MAX;
}

/* Finds version 1's controller of the CPU. It may share its line with others, in any order. */
static const char *find_cpu_controller(const char *list)
{
    for (const char *name = list; (name = strstr(name, "cpu")); name++) {
        const char *end = name + strcspn(name, ":/\n");

        if (name > list && strchr(":,", name[-1]) && strchr(":,", name[strlen("cpu")]) &&
            strncmp(end, ":/", 2) == 0) {
            return name;
        }
    }
    return NULL;
}

/* Climbs to the top of the mount, which in a container may be the only folder that exists. */
int system_cpu_quota(const char *root)
{
    char list[PATH_MAX], folder[2 * PATH_MAX];
    long long least = INT_MAX;

    read_text(list, root, "proc/self/cgroup");
    const char *v1 = find_cpu_controller(list);
    const char *line = v1 ? v1 : strstr(list, "0::/");
    const int top = snprintf(folder, PATH_MAX, "%s/sys/fs/cgroup%s", root, v1 ? "/cpu" : "");

    snprintf(folder + top, PATH_MAX, "%s", line ? strchr(line, '/') : "");
    for (char *end = folder + strcspn(folder, "\n"); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        const long long quota = quota_of(folder, v1 != NULL);
        least = MIN(least, quota);
    }
    return (int)least;
}

static int limit_in(int resource, rlim_t unit)
{
    struct rlimit limit;

    return getrlimit(resource, &limit) == 0 && limit.rlim_cur / unit < INT_MAX
               ? (int)(limit.rlim_cur / unit)
               : INT_MAX;
}

/* glibc reserves 64 MiB of addresses for each thread's allocations, but writes to few. */
int system_thread_room(void)
{
    return MIN(limit_in(RLIMIT_AS, 4 * 64 * MIB), limit_in(RLIMIT_DATA, 4 * 4 * MIB));
}

int system_descriptor_limit(void)
{
    return limit_in(RLIMIT_NOFILE, 1);
}

void system_grow_descriptors(int count)
{
    const int limit = system_descriptor_limit();
    const int any = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int high = any < 0 ? -1 : fcntl(any, F_DUPFD_CLOEXEC, MIN(any + count, limit - 1));

    if (high >= 0) {
        close(high);
    }
    if (any >= 0) {
        close(any);
    }
}

struct usage system_usage_since(struct usage start)
{
    const double now = system_seconds();
    struct rusage used = {0};

    getrusage(RUSAGE_THREAD, &used);
    return (struct usage){
        .now = now,
        .seconds = now - start.now,
        .cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start.cpu_seconds,
        .sleeps = used.ru_nvcsw - start.sleeps,
        .blocks_read = used.ru_inblock - start.blocks_read,
    };
}

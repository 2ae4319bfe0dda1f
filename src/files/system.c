#include "files/system.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* On macOS the other threads' reading counts too, which only makes the engine ask for more. */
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
    const long online = sysconf(_SC_NPROCESSORS_ONLN);

    return online > 1 ? (int)online : 1;
}

/* The file has the microseconds that may be used, or "max", and those of the period. */
int system_cpu_quota(void)
{
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    char line[64] = "";
    char *rest;

    if (!file) {
        return INT_MAX;
    }

    const long granted = strtol(fgets(line, sizeof line, file) ? line : "", &rest, 10);
    const long period = strtol(rest, NULL, 10);
    fclose(file);
    return granted > 0 && period > 0 && granted / period < INT_MAX
               ? (int)((granted - 1) / period + 1)
               : INT_MAX;
}

static int limit_in(int resource, rlim_t unit)
{
    struct rlimit limit;

    return getrlimit(resource, &limit) == 0 && limit.rlim_cur / unit < INT_MAX
               ? (int)(limit.rlim_cur / unit)
               : INT_MAX;
}

int system_thread_room(void)
{
    /* glibc reserves 64 MiB of addresses for each thread's allocations, but writes to few. */
    const int by_addresses = limit_in(RLIMIT_AS, 4 * 64 * MIB);
    const int by_data = limit_in(RLIMIT_DATA, 4 * 4 * MIB);

    return by_addresses < by_data ? by_addresses : by_data;
}

void system_survey_descriptors(struct descriptor_survey *survey, int wanted)
{
    if (survey->limit == 0) {
        survey->limit = limit_in(RLIMIT_NOFILE, 1);
    }
    for (; survey->found < wanted && survey->next < survey->limit; survey->next++) {
        survey->found += fcntl(survey->next, F_GETFD) < 0;
    }
}

void system_grow_descriptors(int highest)
{
    const int limit = limit_in(RLIMIT_NOFILE, 1);
    const int any = open("/dev/null", O_RDONLY | O_CLOEXEC);

    if (any >= 0) {
        const int high = fcntl(any, F_DUPFD_CLOEXEC, highest < limit ? highest : limit - 1);

        if (high >= 0) {
            close(high);
        }
        close(any);
    }
}

struct usage system_usage(void)
{
    struct rusage used = {0};

    getrusage(RUSAGE_THREAD, &used);
    return (struct usage){
        .now = system_seconds(),
        .cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID),
        .sleeps = used.ru_nvcsw,
        .blocks_read = used.ru_inblock,
    };
}

struct usage system_usage_since(struct usage start)
{
    struct usage used = system_usage();

    used.seconds = used.now - start.now;
    used.cpu_seconds -= start.cpu_seconds;
    used.sleeps -= start.sleeps;
    used.blocks_read -= start.blocks_read;
    return used;
}

#include "sum/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "sum/console.h"
#include "sum/system.h"

static const struct timespec first_delay = {.tv_sec = 1};
static const struct timespec interval = {.tv_nsec = 250000000};

static bool counting; /* set before any other thread starts */
static atomic_ullong files, bytes;

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A thread of its own goes on while the others wait for a pipe or a disk. */
static void *show_forever(void *unused)
{
    const double start = seconds_now();

    for (nanosleep(&first_delay, NULL);; nanosleep(&interval, NULL)) {
        const unsigned long long count = files;
        const double megabytes = (double)bytes / 1e6;
        char text[80];

        snprintf(text, sizeof text, "%llu %s, %.1f MB, %.1f MB/s", count,
                 count == 1 ? "file" : "files", megabytes, megabytes / (seconds_now() - start));
        console_show_status(text);
    }
    return unused;
}

void progress_start(void)
{
    pthread_t thread;

    counting = isatty(STDERR_FILENO) && start_thread(&thread, show_forever, NULL);
    if (counting) {
        pthread_detach(thread);
    }
}

void progress_count_file(void)
{
    if (counting) {
        files++;
    }
}

void progress_count_bytes(size_t count)
{
    if (counting) {
        bytes += count;
    }
}

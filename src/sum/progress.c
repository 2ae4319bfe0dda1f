#include "sum/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "sum/console.h"

static const double first_delay = 1, interval = 0.25;

static struct {
    bool wanted, total_is_final;
    double start, due;
    struct files_progress shown;
} progress;

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_start(void)
{
    progress.wanted = isatty(STDERR_FILENO);
    progress.start = seconds_now();
    progress.due = progress.start + first_delay;
}

void progress_expect_no_more(void)
{
    progress.total_is_final = true;
}

static void describe_rest(char *text, size_t room, const struct files_progress *done, double spent)
{
    if (progress.total_is_final && done->unsized == 0 && done->bytes > 0 &&
        done->bytes <= done->total_bytes) {
        const double share = (double)done->bytes / (double)done->total_bytes;
        const uint64_t left = (uint64_t)(spent / share - spent + 0.5);

        snprintf(text, room, "%d%%, %" PRIu64 ":%02d:%02d left, ", (int)(100 * share), left / 3600,
                 (int)(left / 60 % 60), (int)(left % 60));
    }
}

void progress_show(struct files *engine)
{
    const double now = progress.wanted ? seconds_now() : 0;

    if (!progress.wanted || now < progress.due) {
        return;
    }
    progress.due = now + interval;

    const struct files_progress done = files_progress(engine);
    const double megabytes = (double)done.bytes / 1e6;
    const double spent = now - progress.start;
    char rest[64] = "";
    char text[160];

    /* While nothing arrives, the program that feeds a pipe may be asking the user something. */
    if (done.files == progress.shown.files && done.bytes == progress.shown.bytes) {
        return;
    }
    describe_rest(rest, sizeof rest, &done, spent);
    snprintf(text, sizeof text, "%s%" PRIu64 " %s, %.1f MB, %.1f MB/s", rest, done.files,
             done.files == 1 ? "file" : "files", megabytes, megabytes / spent);
    if (console_show_status(text)) {
        progress.shown = done;
    }
}

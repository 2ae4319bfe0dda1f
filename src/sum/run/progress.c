#include "sum/run/run.h"

#include <inttypes.h>

static const double first_delay = 1, interval = 0.25;

void progress_show(struct progress *progress, struct files *engine)
{
    const double spent = progress->is_wanted ? system_seconds() - progress->start : 0;
    struct string text = {0};

    if (spent < first_delay || spent < progress->due) {
        return;
    }
    progress->due = spent + interval;

    /* While nothing arrives, the program that feeds a pipe may be asking the user something. */
    const struct files_progress done = files_progress(engine);
    if (done.files == progress->shown.files && done.bytes == progress->shown.bytes) {
        return;
    }
    if (progress->total_is_final && !done.unsized && done.bytes && done.bytes <= done.total_bytes) {
        const double share = (double)done.bytes / (double)done.total_bytes;
        const uint64_t left = (uint64_t)(spent / share - spent + 0.5);

        append_format(&text, "%d%%, %" PRIu64 ":%02d:%02d left, ", (int)(100 * share), left / 3600,
                      (int)(left / 60 % 60), (int)(left % 60));
    }
    append_format(&text, "%" PRIu64 " file%s, %.1f MB, %.1f MB/s", done.files, plural(done.files),
                  (double)done.bytes / 1e6, (double)done.bytes / 1e6 / spent);
    progress->shown = console_show_status(text.bytes) ? done : progress->shown;
    free(text.bytes);
}

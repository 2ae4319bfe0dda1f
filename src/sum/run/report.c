#include "sum/run/run.h"

static void print_record(struct string *line, const char *name, const char *verdict,
                         const char *from, const char *message)
{
    cut(line, 0);
    append_json_member(line, "name", name);
    append_json_member(line, "verdict", verdict);
    append_json_member(line, "from", from);
    if (message) {
        append_json_member(line, "message", message);
    }
    append(line, "}\n");
    print_text(line->bytes);
}

void report_verdict(struct run *run, enum verbosity least, const char *name, const char *verdict,
                    const char *from)
{
    if (shows(run, least) && run->options->json) {
        print_record(&run->line, name, verdict, from, NULL);
    } else if (shows(run, least)) {
        format_verdict(&run->line, name, verdict, from);
        print_bytes(run->line.bytes, run->line.length);
    }
}

void report_failure(struct run *run, const char *name, const char *verdict, const char *from)
{
    run->failed = true;
    report_verdict(run, SHOW_FAILURES, name, verdict, from);
}

static void record_error(struct run *run, const char *name, const char *message)
{
    run->failed = true;
    if (run->options->json) {
        print_record(&run->line, name, "ERROR", NULL, message);
    }
}

void report_error(struct run *run, const char *name, const char *format, ...)
{
    FORMATTED(message);

    complain(name, "%s", message);
    record_error(run, name, message);
}

void report_finding(struct run *run, const char *name, const char *message)
{
    if (shows(run, SHOW_FAILURES)) {
        complain(name, "%s", message);
    }
    record_error(run, name, message);
}

#define COUNT(key) "\"" #key "\":%ju,"

static void print_totals(struct run *run)
{
    const struct totals *of = &run->totals;
    struct string *line = &run->line;

    assign(line, "{\"totals\":{");
    if (run->options->action == ACTION_AUDIT) {
        append_format(line, COUNT(unchanged) COUNT(changed) COUNT(missing) COUNT(new) COUNT(moved),
                      of->unchanged, of->changed, of->missing, of->unlisted, of->moved);
        append_format(line, COUNT(unverified) COUNT(outside) COUNT(links) COUNT(special_files),
                      of->unverified, of->outside, of->links, of->specials);
    } else if (run->options->action == ACTION_UPDATE) {
        append_format(line, COUNT(added) COUNT(rewritten) COUNT(dropped) COUNT(renamed), of->added,
                      of->rewritten, of->dropped, of->renamed);
        append_format(line, COUNT(moved) COUNT(changed) COUNT(deferred), of->moved, of->changed,
                      of->deferred);
    } else {
        append_format(line, COUNT(ok) COUNT(failed), of->ok, of->failed);
    }
    append_format(line, COUNT(unreadable) COUNT(left_out), of->unreadable, of->left_out);
    append_format(line, "\"improperly_formatted\":%ju},\"passed\":%s}\n", of->improper,
                  run->failed ? "false" : "true");
    print_text(run->options->json ? line->bytes : "");
}

void run_exit(struct run *run)
{
    print_totals(run);
    console_exit(run->failed ? EXIT_FAILURE : EXIT_SUCCESS);
}

void report_fatal(void *run, const char *name, const char *message)
{
    record_error(run, name, message);
    print_totals(run);
}

#include "sum/job.h"

#include "sum/memory.h"

struct job *job_new(const char *name, job_report *report)
{
    const size_t name_size = strlen(name) + 1;
    struct job *job = reallocate(NULL, sizeof *job + name_size);

    *job = (struct job){.report = report};
    memcpy(job->name, name, name_size);
    return job;
}

size_t job_size(const struct job *job)
{
    return sizeof *job + strlen(job->name) + 1;
}

const char *error_text(int error)
{
    switch (error) {
    case ERROR_CHANGED:
        return "the file changed while it was read";
    case ERROR_LONG_RECORD:
        return "a line or name is longer than 1 MiB, so the rest was not read";
    case ERROR_SELF_CHECK:
        return "the digest failed its self-check on this machine";
    case ERROR_INPUT_TAKEN:
        return "standard input already holds the names";
    default:
        return strerror(error);
    }
}

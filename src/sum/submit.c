#include "sum/submit.h"

#include <sys/stat.h>

#include "sum/pool.h"

/* Opening a pipe to find out would already disturb its writer. */
mode_t file_type(const char *name)
{
    struct stat status;

    if (names_standard_input(name)) {
        return S_IFIFO;
    }
    return stat(name, &status) == 0 ? status.st_mode & S_IFMT : S_IFREG;
}

void submit_file(struct job *job, mode_t type, bool alone)
{
    if (!alone && (S_ISREG(type) || S_ISBLK(type) || S_ISDIR(type))) {
        pool_submit(job);
        return;
    }
    pool_drain();
    pool_submit(job);
    pool_drain();
}

void submit_error(const char *name, int error, job_report *report)
{
    struct job *job = job_new(name, report);

    job->error = error;
    pool_submit(job);
}

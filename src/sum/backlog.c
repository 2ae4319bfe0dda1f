#include "sum/backlog.h"

#include <stdlib.h>

enum { MEMORY_LIMIT = 6 << 20 };

void backlog_add(struct backlog *backlog, struct job *job)
{
    *(backlog->first ? &backlog->last->next : &backlog->first) = job;
    backlog->last = job;
    backlog->memory += job_size(job);
    if (!job->algorithm) {
        backlog_finish(backlog, job);
    } else if (backlog->untaken_count++ == 0) {
        backlog->untaken = job;
    }
}

struct job *backlog_take(struct backlog *backlog)
{
    struct job *job = backlog->untaken;

    do {
        backlog->untaken = backlog->untaken->next;
    } while (backlog->untaken && backlog->untaken->finished);
    backlog->untaken_count--;
    return job;
}

bool backlog_finish(struct backlog *backlog, struct job *job)
{
    const bool its_turn = job == backlog->first;

    job->finished = true;
    while (backlog->first && backlog->first->finished) {
        struct job *first = backlog->first;

        backlog->first = first->next;
        backlog->memory -= job_size(first);
        first->report(first);
        free(first);
    }
    return its_turn;
}

bool backlog_is_full(const struct backlog *backlog)
{
    return backlog->memory >= MEMORY_LIMIT;
}

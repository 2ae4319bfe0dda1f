#include "files/stint.h"

#include <errno.h>

void stint_run(struct stint *stint, uint8_t *buffer)
{
    const struct usage start = system_usage();

    switch (stint->kind) {
    case STINT_OPEN:
        for (size_t i = 0; i < stint->count; i++) {
            do {
                input_open(&stint->jobs[i]->input);
            } while (stint->jobs[i]->input.error == EINTR);
        }
        break;
    case STINT_ASK:
        for (size_t i = 0; i < stint->count; i++) {
            disk_ask(&stint->jobs[i]->input, stint->ranges[i]);
        }
        break;
    case STINT_HASH:
        hash_files(stint->jobs, stint->count, stint->patient, buffer);
        break;
    case STINT_SPREAD:
        spread_hash(stint->spread, &stint->run, buffer);
        break;
    }
    stint->used = system_usage_since(start);
}

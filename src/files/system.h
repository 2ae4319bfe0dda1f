/* What the engine needs to know of the machine, and of the limits on the process. */
#ifndef AESHASH_FILES_SYSTEM_H
#define AESHASH_FILES_SYSTEM_H

#include <stdbool.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

double system_seconds(void);

/* The number of CPUs that the process may run on. */
int system_cpus(void);

/* The CPUs' worth of time that a container's quota grants, rounded up. INT_MAX without one. */
int system_cpu_quota(void);

/* How many threads fit in a quarter of the memory that the process may map. */
int system_thread_room(void);

/* Finds free descriptors a few at a time, so that a short run pays little. It starts as zeros. */
struct descriptor_survey {
    int next, limit, found;
};

void system_survey_descriptors(struct descriptor_survey *survey, int wanted);

/* Linux takes milliseconds to grow a table of descriptors once threads share it. */
void system_grow_descriptors(int highest);

/* What the calling thread has used so far, or between two such readings. */
struct usage {
    double now, seconds, cpu_seconds;
    long sleeps, blocks_read;
};

struct usage system_usage(void);
struct usage system_usage_since(struct usage start);

#endif

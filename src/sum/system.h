/* What the process may use: CPUs, threads and file descriptors. */
#ifndef AESHASH_SUM_SYSTEM_H
#define AESHASH_SUM_SYSTEM_H

#include <pthread.h>
#include <stdbool.h>

int usable_cpus(void);

bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* Keeps files from taking the number of a closed standard stream, which still fails when used. */
void hold_standard_descriptors(void);

/* How many more files can be open at once, up to `wanted`. */
int free_descriptors(int wanted);

#endif

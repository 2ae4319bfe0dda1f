/* Starting a worker thread, and waiting for one for a limited time. */
#ifndef AESHASH_FILES_THREAD_H
#define AESHASH_FILES_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks every signal, so that the program's handlers never run in it. */
bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument);

/* As pthread_cond_wait(), for at most about `seconds`, which must be less than 1. */
void thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds);

#endif

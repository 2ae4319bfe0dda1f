/* Files, bytes and speed, on the status line. */
#ifndef AESHASH_SUM_PROGRESS_H
#define AESHASH_SUM_PROGRESS_H

#include <stddef.h>

/* Shows them from a second after this, if standard error is a terminal and a thread can start. */
void progress_start(void);

/* Any thread may count. */
void progress_count_file(void);
void progress_count_bytes(size_t count);

#endif

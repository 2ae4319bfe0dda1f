/* Reads a job's file, and notices if it changes meanwhile. */
#ifndef AESHASH_SUM_INPUT_H
#define AESHASH_SUM_INPUT_H

#include <time.h>

#include "sum/job.h"

struct input {
    struct job *job;
    int descriptor;
    bool regular;
    bool ended; /* at the end of the file, or at an error, which the job then has */
    uint64_t offset;
    uint64_t size; /* when it was opened; 0 if unknown. Files in /proc and /sys misstate it */
    struct timespec modified;
};

/* As open() and close(), for a name that may stand for standard input. */
int open_named(const char *name);
void close_named(int descriptor);

/* Returns false, with the error in the job, if there is nothing to read or close. */
bool input_open(struct input *input, struct job *job);

/* Fills the buffer, unless the input ends first. Returns how much it read. */
size_t input_read(struct input *input, uint8_t *buffer, size_t room);

/* Gives up, with an error for the job. */
void input_end(struct input *input, int error);

/* Returns its job. */
struct job *input_close(struct input *input);

/* A guess, good for planning only. */
static inline uint64_t input_left(const struct input *input)
{
    return input->size > input->offset ? input->size - input->offset : 0;
}

#endif

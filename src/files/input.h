/* Opens and reads one file, and notices if it changes meanwhile. One thread at a time uses it. */
#ifndef AESHASH_FILES_INPUT_H
#define AESHASH_FILES_INPUT_H

#include <time.h>

#include "files/files.h"

struct input {
    /* The file is a component in a walk's folder, or a path from `base`, or is already open. */
    struct files_folder *folder;
    const char *path;
    int base;
    int descriptor; /* It is -1 while the file is not open. */

    bool regular;
    bool ended; /* It has reached the end of the file, or an error. */
    int error;

    /* Only the time of its status changed. A new link does that, but so does a hidden rewrite. */
    bool doubtful;

    off_t start;     /* Offsets count from here. */
    uint64_t offset; /* The descriptor stands there. */
    uint64_t size;   /* It is 0 if unknown, and files in /proc and /sys misstate it. */
    struct timespec modified, status_changed;
};

/* If it fails, the input has ended with an error. */
void input_open(struct input *input);

/* Leaves a descriptor open if it came so. */
void input_close(struct input *input);

/* One read, which a signal may leave empty. Returns its size. */
size_t input_read_once(struct input *input, uint8_t *buffer, size_t room);

/* Fills the buffer, unless the input ends first. */
size_t input_read(struct input *input, uint8_t *buffer, size_t room);

/* Takes only what has arrived from the disk, where the file system can tell. */
size_t input_read_arrived(struct input *input, uint8_t *buffer, size_t room);

/* Reads exactly so much, and changes nothing, so several threads may call it at once. */
bool input_read_at(const struct input *input, uint8_t *buffer, size_t size, uint64_t offset);

/* Goes on from there, even after the end. */
void input_seek(struct input *input, uint64_t offset);

/* Gives up with this error. */
void input_fail(struct input *input, int error);

/* It is a guess, good only for planning. */
static inline uint64_t input_left(const struct input *input)
{
    return input->size > input->offset ? input->size - input->offset : 0;
}

#endif

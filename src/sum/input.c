#include "sum/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sum/console.h"
#include "sum/progress.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { READ_FLAGS = O_RDONLY | O_NOCTTY };

int open_named(const char *name)
{
    if (!names_standard_input(name)) {
        return open(name, READ_FLAGS);
    }
    if (isatty(STDIN_FILENO)) {
        console_end_status(); /* it would overwrite the typing */
    }
    return STDIN_FILENO;
}

void close_named(int descriptor)
{
    if (descriptor != STDIN_FILENO) {
        close(descriptor);
    }
}

static int open_file(const struct job *job)
{
    const int flags = READ_FLAGS | O_NOFOLLOW;

    if (!job->found_in_folder) {
        return open_named(job->name);
    }

    /* A link or a pipe may have taken its name since. Only a file with a lease would block. */
    const int descriptor = open(job->name, flags | O_NONBLOCK);
    return descriptor < 0 && errno == EWOULDBLOCK ? open(job->name, flags) : descriptor;
}

static uint64_t device_size(int descriptor)
{
    const off_t start = lseek(descriptor, 0, SEEK_CUR);
    const off_t end = lseek(descriptor, 0, SEEK_END);

    lseek(descriptor, start, SEEK_SET);
    return end > start ? (uint64_t)(end - start) : 0;
}

/* Returns an error, or 0. */
static int examine(struct input *input)
{
    struct stat status;

    if (fstat(input->descriptor, &status) != 0) {
        return errno;
    }
    if (S_ISREG(status.st_mode)) {
        input->regular = true;
        input->size = (uint64_t)status.st_size;
        input->modified = status.st_mtim;
    } else if (input->job->found_in_folder) {
        return ERROR_CHANGED;
    } else if (S_ISBLK(status.st_mode)) {
        input->size = device_size(input->descriptor);
    }
    return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

bool input_open(struct input *input, struct job *job)
{
    *input = (struct input){.job = job, .descriptor = open_file(job)};
    if (input->descriptor < 0) {
        job->error = errno;
        return false;
    }
    job->error = examine(input);
    if (job->error) {
        input_close(input);
    }
    return !job->error;
}

void input_end(struct input *input, int error)
{
    input->ended = true;
    input->job->error = error;
}

static void end_if_changed(struct input *input)
{
    struct stat status;

    if (fstat(input->descriptor, &status) != 0) {
        input_end(input, errno);
    } else if ((uint64_t)status.st_size != input->size ||
               status.st_mtim.tv_sec != input->modified.tv_sec ||
               status.st_mtim.tv_nsec != input->modified.tv_nsec) {
        input_end(input, ERROR_CHANGED);
    }
}

size_t input_read(struct input *input, uint8_t *buffer, size_t room)
{
    size_t filled = 0;

    while (filled < room && !input->ended) {
        const ssize_t count = read(input->descriptor, buffer + filled, room - filled);

        if (count < 0) {
            input_end(input, errno);
            return filled;
        }
        filled += (size_t)count;
        input->offset += (size_t)count;
        progress_count_bytes((size_t)count);

        /* A short read that stops at the stated size spares asking again. */
        input->ended = count == 0 || (filled < room && input->offset == input->size);
        if (input->ended && input->offset == input->size && input->offset == (size_t)count) {
            return filled; /* all in one read, with no time to change */
        }
    }

    /* Past the stated size too, or a file that keeps growing would never end. */
    if (input->regular && (input->ended || input->offset > input->size)) {
        end_if_changed(input);
    }
    return filled;
}

struct job *input_close(struct input *input)
{
    close_named(input->descriptor);
    progress_count_file();
    return input->job;
}

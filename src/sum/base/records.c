#include "sum/base/base.h"

#include <errno.h>
#include <unistd.h>

/* getdelim() has no limit, and cannot say whether it would block. */
enum { LONGEST_RECORD = 1 << 20, READ_SIZE = 64 * 1024 };

struct records records_of(int descriptor, char separator)
{
    const int error = descriptor < 0 ? errno : 0;

    return (struct records){
        .descriptor = descriptor,
        .separator = separator,
        .error = error,
        .buffer = or_die(malloc(LONGEST_RECORD + READ_SIZE)),
    };
}

struct records records_from_start(int descriptor, char separator)
{
    return records_of(lseek(descriptor, 0, SEEK_SET) < 0 ? -1 : descriptor, separator);
}

static void read_more(struct records *records)
{
    records->end -= records->start;
    if (records->start > 0) {
        memmove(records->buffer, records->buffer + records->start, records->end);
    }
    records->start = 0;
    records->searched = records->end;

    if (records->before_read) {
        records->before_read(records->user, records->descriptor);
    }

    const ssize_t count = read(records->descriptor, records->buffer + records->end, READ_SIZE);
    if (count < 0) {
        records->error = errno;
    } else if (count > 0) {
        records->end += (size_t)count;
    } else {
        records->ended = true;
        records->unterminated = records->end > 0;
        if (records->unterminated) {
            records->buffer[records->end++] = records->separator;
        }
    }
}

char *records_next(struct records *records, size_t *length)
{
    while (!records->error) {
        char *record = records->buffer + records->start;
        char *separator = memchr(records->buffer + records->searched, records->separator,
                                 records->end - records->searched);

        *length = separator ? (size_t)(separator - record) : records->end - records->start;
        if (*length > LONGEST_RECORD) {
            records->error = ERROR_LONG_RECORD;
        } else if (separator) {
            *separator = '\0';
            records->start = records->searched = records->start + *length + 1;
            return record;
        } else if (records->ended) {
            break;
        } else {
            read_more(records);
        }
    }
    return NULL;
}

void records_put_back(struct records *records, size_t length)
{
    records->buffer[records->start - 1] = records->separator;
    records->start = records->searched = records->start - length - 1;
}

int records_close(struct records *records)
{
    if (records->owns_descriptor) {
        close(records->descriptor);
    }
    free(records->buffer);
    return records->error;
}

#include "sum/console.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sum/quote.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/*
 * A write holds whole lines, and no more than a pipe takes at once. So the lines of several
 * processes do not mix, as under xargs -P. stdio can promise that only at one write a line.
 */
static struct {
    char bytes[PIPE_BUF];
    size_t used, in_whole_lines;
    bool failed;
} output;

static struct {
    int width; /* 0 while none is shown */
    bool ended;
} status;

static void erase_status(void)
{
    if (status.width > 0) {
        fprintf(stderr, "\r%*s\r", status.width, "");
        fflush(stderr);
        status.width = 0;
    }
}

static void fail_output(void)
{
    fprintf(stderr, PROGRAM ": write error: %s\n", strerror(errno));
    output.failed = true;
}

/* Nothing is written after a failure, so that the output never has a gap. */
static void write_first(size_t size)
{
    for (size_t done = 0; done < size && !output.failed;) {
        erase_status();
        const ssize_t written = write(STDOUT_FILENO, output.bytes + done, size - done);
        if (written < 0) {
            fail_output();
        } else {
            done += (size_t)written;
        }
    }
    output.used -= size;
    output.in_whole_lines = 0;
    memmove(output.bytes, output.bytes + size, output.used);
}

void console_open(void)
{
    static char message[BUFSIZ];

    setlocale(LC_CTYPE, ""); /* says which characters of a name are printable */
    setvbuf(stderr, message, _IOLBF, sizeof message);
}

bool console_close(void)
{
    console_end_status();
    console_flush();
    if (!output.failed && close(STDOUT_FILENO) != 0) {
        fail_output();
    }
    return !output.failed;
}

void line_begin(void)
{
    pthread_mutex_lock(&lock);
}

void line_put(char character)
{
    if (output.used == sizeof output.bytes) {
        write_first(output.in_whole_lines > 0 ? output.in_whole_lines : output.used);
    }
    output.bytes[output.used++] = character;
}

void line_put_text(const char *text)
{
    while (*text) {
        line_put(*text++);
    }
}

void line_end(char terminator)
{
    line_put(terminator);
    output.in_whole_lines = output.used;
    pthread_mutex_unlock(&lock);
}

void print_line(const char *text)
{
    line_begin();
    line_put_text(text);
    line_end('\n');
}

void console_flush(void)
{
    pthread_mutex_lock(&lock);
    write_first(output.used);
    pthread_mutex_unlock(&lock);
}

__attribute__((format(printf, 2, 0))) static void print_message(const char *name,
                                                                const char *format, va_list values)
{
    write_first(output.used);
    erase_status();
    fputs(PROGRAM ": ", stderr);
    if (name) {
        print_quoted(stderr, name);
        fputs(": ", stderr);
    }
    vfprintf(stderr, format, values);
    fputs("\n", stderr);
}

void complain(const char *name, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    pthread_mutex_lock(&lock);
    print_message(name, format, values);
    pthread_mutex_unlock(&lock);
    va_end(values);
}

void die(const char *name, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    pthread_mutex_lock(&lock); /* for good: other threads may be running */
    print_message(name, format, values);
    va_end(values);
    _Exit(EXIT_FAILURE);
}

void console_show_status(const char *text)
{
    pthread_mutex_lock(&lock);
    if (!status.ended) {
        const int width = (int)strlen(text);

        status.width = width > status.width ? width : status.width;
        fprintf(stderr, "\r%-*s", status.width, text);
        fflush(stderr);
    }
    pthread_mutex_unlock(&lock);
}

void console_end_status(void)
{
    pthread_mutex_lock(&lock);
    erase_status();
    status.ended = true;
    pthread_mutex_unlock(&lock);
}

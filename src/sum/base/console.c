#include "sum/base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { TICKS_FOR_A_READER = 3 };

/*
 * A write holds whole lines, and no more than a pipe takes at once. So the lines of several
 * processes do not mix, as under xargs -P. stdio can promise that only at one write a line.
 */
static struct {
    char bytes[PIPE_BUF];
    size_t used;
    bool has_reader, is_terminal;
} output;

static struct {
    int width; /* 0 while none is shown */
    int ticks_to_wait;
    bool ended;
} status;

static fatal_handler *on_fatal;
static void *fatal_user;

/* Not in the background, nor while a pager or a password's prompt has turned the echo off. */
static bool owns_last_line(void)
{
    const pid_t group = tcgetpgrp(STDERR_FILENO);
    struct termios modes;

    return (group <= 0 || group == getpgrp()) && tcgetattr(STDERR_FILENO, &modes) == 0 &&
           modes.c_lflag & ECHO;
}

/* The last column stays free, because some terminals wrap as soon as it is written. */
static int fitted(int width)
{
    struct winsize size;

    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
        return width;
    }
    return width < size.ws_col ? width : size.ws_col - 1;
}

static void erase_status(void)
{
    if (status.width > 0 && owns_last_line()) {
        fprintf(stderr, "\r%*s\r", fitted(status.width), "");
        fflush(stderr);
    }
    status.width = 0;
}

static _Noreturn void fail_output(void)
{
    fprintf(stderr, PROGRAM ": write error: %s\n", strerror(errno));
    _Exit(EXIT_FAILURE);
}

static void write_out(const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        erase_status();
        status.ticks_to_wait = output.has_reader ? TICKS_FOR_A_READER : 0;

        const ssize_t written = write(STDOUT_FILENO, bytes + done, size - done);
        if (written < 0) {
            fail_output();
        }
        done += (size_t)written;
    }
}

void console_flush(void)
{
    write_out(output.bytes, output.used);
    output.used = 0;
}

/* Keeps files from taking the number of a closed standard stream, which still fails when used. */
static void hold_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        const int wrong_way = descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY;

        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", wrong_way | O_CLOEXEC) < 0) {
            die("/dev/null", "%s", strerror(errno));
        }
    }
}

void console_open(void)
{
    static char message[BUFSIZ];
    struct stat file;

    setvbuf(stderr, message, _IOLBF, sizeof message);
    hold_standard_descriptors();
    output.has_reader =
        fstat(STDOUT_FILENO, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
    output.is_terminal = isatty(STDOUT_FILENO);
}

void console_exit(int exit_status)
{
    erase_status();
    console_flush();
    if (close(STDOUT_FILENO) != 0) {
        fail_output();
    }
    exit(exit_status);
}

bool console_is_terminal(void)
{
    return output.is_terminal;
}

void print_bytes(const char *bytes, size_t size)
{
    if (size > sizeof output.bytes - output.used) {
        console_flush();
    }
    if (size > sizeof output.bytes) {
        write_out(bytes, size);
    } else {
        memcpy(output.bytes + output.used, bytes, size);
        output.used += size;
    }
}

void print_text(const char *text)
{
    print_bytes(text, strlen(text));
}

const char *error_text(int error)
{
    return error == FILES_CHANGED ? "the file changed while it was read"
           : error == FILES_LOOP  ? "the link makes a loop, and was not followed"
           : error == ERROR_LONG_RECORD
               ? "a line or name is longer than 1 MiB, and ends the reading"
           : error == ERROR_OUTSIDE ? "the name leads outside --directory"
                                    : strerror(error);
}

void complain(const char *name, const char *format, ...)
{
    struct string room = {0};
    va_list values;

    console_flush();
    erase_status();
    fprintf(stderr, PROGRAM ": %s%s", name ? quoted(&room, name) : "", name ? ": " : "");
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputs("\n", stderr);
    free(room.bytes);
}

void console_on_fatal(fatal_handler *handler, void *user)
{
    on_fatal = handler;
    fatal_user = user;
}

void die(const char *name, const char *format, ...)
{
    fatal_handler *const handler = on_fatal;
    FORMATTED(message);

    on_fatal = NULL; /* The handler may run out of memory too. */
    complain(name, "%s", message);
    if (handler) {
        handler(fatal_user, name, message);
        console_flush();
    }
    _Exit(EXIT_FAILURE); /* The engine's threads may still be running. */
}

bool console_show_status(const char *text)
{
    const int width = (int)strlen(text);

    /* A reader such as tee prints our lines a moment after we write them. */
    status.ticks_to_wait -= status.ticks_to_wait > 0;
    if (status.ended || status.ticks_to_wait > 0 || !owns_last_line()) {
        return false;
    }
    status.width = fitted(width > status.width ? width : status.width);
    fprintf(stderr, "\r%-*.*s", status.width, status.width, text);
    fflush(stderr);
    return true;
}

void console_before_input(int descriptor)
{
    if (isatty(descriptor)) {
        erase_status();
        status.ended = true;
    }
}

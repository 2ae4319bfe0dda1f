#include <openssl/err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "config.h"

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
    fflush(stdout);
    fputs("aeshash-config: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void note(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

const char *take_openssl_error(void)
{
    static char text[2048];
    const char *detail = "";
    const char *reason = ERR_reason_error_string(ERR_peek_error_data(&detail, NULL));

    snprintf(text, sizeof text, "%s%s%s", reason ? reason : "OpenSSL gives no reason",
             *detail ? ": " : "", detail);
    ERR_clear_error();
    return text;
}

void *allocated(void *memory)
{
    if (!memory) {
        die("out of memory");
    }
    return memory;
}

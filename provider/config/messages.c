#include <ctype.h>
#include <openssl/err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "config.h"

/* A control character in a file's name or lines must not reach the terminal. */
__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
    char text[8192];

    vsnprintf(text, sizeof text, format, arguments);
    for (char *at = text; *at; at++) {
        *at = iscntrl((unsigned char)*at) ? '?' : *at;
    }
    fflush(stdout);
    fprintf(stderr, "aeshash-config: %s\n", text);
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

char *formatted(const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

void *allocated(void *memory)
{
    if (!memory) {
        die("out of memory");
    }
    return memory;
}

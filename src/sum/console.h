/* Standard output, messages and the status line, kept in order. Any thread may call these. */
#ifndef AESHASH_SUM_CONSOLE_H
#define AESHASH_SUM_CONSOLE_H

#include <stdbool.h>

#define PROGRAM "aeshashsum"
#define PRINTF_LIKE __attribute__((format(printf, 2, 3)))

void console_open(void);

/* Returns whether all of standard output was written. */
bool console_close(void);

/* A line of standard output is a begin, any number of puts, and an end. */
void line_begin(void);
void line_put(char character);
void line_put_text(const char *text);
void line_end(char terminator);

/* All three at once. */
void print_line(const char *text);

/* Lines wait in a buffer until it is full, or until this. */
void console_flush(void);

/* Prints "aeshashsum: NAME: message" on standard error. `name` is quoted, and may be NULL. */
PRINTF_LIKE void complain(const char *name, const char *format, ...);
PRINTF_LIKE _Noreturn void die(const char *name, const char *format, ...);

/* Shows a text on the terminal's last line, until anything else is printed. */
void console_show_status(const char *text);

/* Shows none from now on. */
void console_end_status(void);

#endif

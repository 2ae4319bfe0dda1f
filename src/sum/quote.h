/* Shows a name so that it cannot drive a terminal, and so that a shell would read it back. */
#ifndef AESHASH_SUM_QUOTE_H
#define AESHASH_SUM_QUOTE_H

#include <stdio.h>

/* A name that no shell would misread goes bare. */
void print_quoted(FILE *stream, const char *name);

#endif

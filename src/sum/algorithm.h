/* The library's algorithms, as the command names them and warns of them. */
#ifndef AESHASH_SUM_ALGORITHM_H
#define AESHASH_SUM_ALGORITHM_H

#include <stdbool.h>

#include "aeshash.h"

/* More than there are. */
enum { MAX_ALGORITHMS = 128 };

/* NULL if none has the name. Exits with a message if the library cannot run it. */
const aeshash_algorithm *find_algorithm(const char *name);

const aeshash_algorithm *default_algorithm(void);

/* SHA-224, -256, -384 or -512. NULL if none of them has a digest of so many hexadecimal digits. */
const aeshash_algorithm *sha2_with_digits(size_t digits);

/* What a tagged line calls it. */
const char *tag_of(const aeshash_algorithm *algorithm);

bool is_plain_sha2(const aeshash_algorithm *algorithm);

/* Says, once in a run, if it is weak or if a back end of it failed. */
void warn_of_algorithm(const aeshash_algorithm *algorithm);

/* Prints every algorithm with its standing and back end. */
void list_algorithms(void);

#endif

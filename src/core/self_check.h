/* Known-answer checks, because emulators, hypervisors and compilers do get instructions wrong. */
#ifndef AESHASH_SELF_CHECK_H
#define AESHASH_SELF_CHECK_H

#include "select/engine.h"

/* The length of the message that checks `digest`. Its byte i is i mod 251. */
size_t self_check_length(const struct digest *digest);

/* The form in which the registry keeps that message's digest. */
uint64_t self_check_fingerprint(const uint8_t *digest, size_t size);

/* Whether `engine`, which has a back end for `digest`, gives the registry's known answer. */
bool self_check(const struct engine *engine, const struct digest *digest);

#endif

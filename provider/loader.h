/* What the provider asks of the system while it is being loaded. */
#ifndef AESHASH_PROVIDER_LOADER_H
#define AESHASH_PROVIDER_LOADER_H

#include <stdbool.h>

typedef void loader_function(void);

/*
 * The function of this name in the library or program that holds `neighbour`, or NULL if that
 * exports none. A process may hold several copies of libcrypto, so no other file will do.
 */
loader_function *loader_find(loader_function *neighbour, const char *name);

/* Keeps this module in memory until the process ends. Returns false if it cannot. */
bool loader_pin_module(void);

/* Gives another thread time to finish its load. */
void loader_wait_a_millisecond(void);

#endif

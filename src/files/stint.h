/* A stint is what one thread does between two holds of the engine's lock: well under a second. */
#ifndef AESHASH_FILES_STINT_H
#define AESHASH_FILES_STINT_H

#include "files/disk.h"
#include "files/hash.h"
#include "files/spread.h"

enum { MOST_TO_ASK = 32 };

struct stint {
    enum { STINT_OPEN, STINT_ASK, STINT_HASH, STINT_SPREAD } kind;
    size_t count;
    struct job *jobs[MOST_IN_ROUND];
    union {
        bool alone;                       /* STINT_OPEN: the engine has no other file open. */
        struct range ranges[MOST_TO_ASK]; /* STINT_ASK */
        struct {                          /* STINT_HASH */
            bool patient;
            int long_files;
        };
        struct { /* STINT_SPREAD */
            const struct spread *spread;
            struct run run;
        };
    };
    struct usage used;
};

/* The buffer has BUFFER_SIZE bytes. */
void stint_run(struct stint *stint, uint8_t *buffer);

#endif

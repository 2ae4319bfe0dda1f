/* Which kernel runs where, and from what size of call. */
#ifndef AESHASH_SELECT_POLICY_H
#define AESHASH_SELECT_POLICY_H

#include "kernel/kernel.h"
#include "select/cpu.h"

struct rule {
    uint32_t primitives; /* a bit for each enum primitive_id */
    uint32_t designs;    /* a bit for each enum cpu_design */
    const char *backend; /* NULL ends a table */
    uint32_t least_bytes;
    uint32_t least_messages;
    cpu_features unless; /* any of these rules it out */
};

/* A call goes to the first rule that applies, and whose kernel the CPU can run. */
extern const struct rule *const policy[SHAPE_COUNT];

/* The kinds of work on which aeshash is compared with OpenSSL's own code. */
enum contest {
    CONTEST_MESSAGE,   /* aeshash is faster on one long message, by its kernel for one stream */
    CONTEST_LONG_HMAC, /* it is no slower on one, by the same kernel */
    CONTEST_KEYED,     /* it is faster on short work under a key, by its kernel for PBKDF2 */
    CONTEST_COUNT
};

/*
 * The back ends that win each contest. OpenSSL still uses the features that a user has disabled for
 * aeshash, so those count in `unless`.
 */
extern const struct rule *const winners[CONTEST_COUNT];

#endif

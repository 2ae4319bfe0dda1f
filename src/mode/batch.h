/* Plain SHA-2 of many messages in one call. The core has checked every argument. */
#ifndef AESHASH_MODE_BATCH_H
#define AESHASH_MODE_BATCH_H

#include "mode/chain.h"
#include "mode/messages.h"
#include "mode/poller.h"

/* The most bytes in the frames of these calls, above a kernel's. */
enum { BATCH_STACK = 35 << 10 };

/* Whether the algorithm is plain SHA-2, and the messages' count and sizes repay a wide kernel. */
bool batch_pays(const struct plan *plan, const struct messages *messages);

/*
 * Writes the digest of the prefix and each message. For rows, `out` may be their own place. The
 * poller may be NULL, and counts only long messages. If it stops the call, digests are missing.
 */
void batch_hash(const struct plan *plan, const struct prefix *prefix,
                const struct messages *messages, uint8_t *out, struct poller *poller);

/* As an update or a final of each context, which the core is left to record in its header. */
void batch_absorb(aeshash_context *const contexts[], const struct messages *pieces);
void batch_finish(aeshash_context *const contexts[], size_t count, uint8_t *out);

#endif

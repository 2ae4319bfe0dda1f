/* The provider in the stand-in core, with its choice of back ends left to the fuzzer's input. */
#ifndef AESHASH_TEST_FUZZ_STEERED_H
#define AESHASH_TEST_FUZZ_STEERED_H

#include "fuzz/target.h"
#include "support/fake_core.h"
#include "support/kernels.h"

/* Loads the provider on the first call, and undoes the last input's steering on the others. */
const struct algorithm *steered_start(struct input *input);

/* Moves a plan's calls of this shape, and of one stream, to any kernels that this CPU can run. */
void steer_plan(struct plan *plan, enum shape shape, struct input *input);

/* Likewise for one of the provider's digests. */
void steer(const struct algorithm *algorithm, struct input *input);

/* A copy with no byte to spare, so that AddressSanitizer sees a read past its end. */
uint8_t *exact_copy(const uint8_t *bytes, size_t size);

/* A call fails exactly when it raises an error. Returns `result`. */
bool checked(bool result);

#endif

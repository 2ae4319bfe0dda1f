/*
 * The seam between the modes above and the back ends below. A kernel advances states of one
 * primitive over `count` whole blocks each, where count > 0.
 *
 * A state is the byte string of docs/digests.md on every back end, so SHA-2's words are
 * big-endian. Pointers may have any alignment, and nothing outside the states and blocks is read.
 */
#ifndef AESHASH_KERNEL_KERNEL_H
#define AESHASH_KERNEL_KERNEL_H

#include "kernel/instructions.h"
#include "kernel/primitive.h"

enum shape { SHAPE_STREAM, SHAPE_LANES, SHAPE_MANY, SHAPE_PBKDF2, SHAPE_COUNT };

/* The most lanes in a tree, and the most streams in a kernel for separate addresses. */
enum { MAX_LANES = 16, MAX_STREAMS = 32 };

/*
 * The kernels' figures for the stack are tight only on 64-bit x86 and Arm. Other targets get this
 * much more, since they spill more: i686 splits each 64-bit word, and Windows saves vectors.
 */
#if (defined(__x86_64__) && !defined(_WIN32)) || defined(__aarch64__)
enum { TARGET_SPILLS = 0 };
#else
enum { TARGET_SPILLS = 2048 };
#endif

typedef void stream_fn(uint8_t *state, const uint8_t *blocks, size_t count);

/* One block, given by expanded_padding(). */
typedef void expanded_fn(uint8_t *state, const void *schedule);

/*
 * The states and the blocks of `lanes` streams, interleaved by the primitive's units. `lanes` is a
 * power of two, from the kernel's width to MAX_LANES. A stripe is one block of each.
 */
typedef void lanes_fn(uint8_t *state, const uint8_t *stripes, size_t count, size_t lanes);

/*
 * As many streams as the kernel's width, each at addresses of its own. Stream i goes from the state
 * at from[i] to a state at to[i]. All is read before anything is written, so the addresses may
 * repeat or overlap. With each block, the one `ahead` bytes on is prefetched. If `padding` is not
 * NULL, all streams then take that block from expanded_padding().
 */
typedef void many_fn(uint8_t *const to[], const uint8_t *const from[],
                     const uint8_t *const blocks[], size_t count, size_t ahead,
                     const void *padding);

/* The last bytes of a message of SHA-2. */
struct ending {
    const uint8_t *bytes; /* never NULL */
    size_t size;
    uint64_t length; /* of the whole message */
};

enum { PADDING_MARK = 0x80, MAX_PADDED_ENDING = 256, PAD_OVERRUN = 64 };

/*
 * Copies `count` endings to places that are `stride` bytes apart, and pads each to `size` bytes.
 * The call may write PAD_OVERRUN bytes more. Requires: the padding fits, and size <=
 * MAX_PADDED_ENDING.
 */
typedef void pad_fn(uint8_t *out, size_t stride, size_t size, const struct ending endings[],
                    size_t count);

/* The most chains in a kernel for PBKDF2. */
enum { MAX_PBKDF2_CHAINS = 8 };

/* HMAC under one key, for a message that is itself a digest of SHA-2. */
struct pbkdf2_key {
    uint8_t states[2][STATE_SIZE_SHA512]; /* after the inner key block, and after the outer */
    uint8_t mask[STATE_SIZE_SHA512];      /* set in those bytes of a state that are its digest */
    uint8_t padding[BLOCK_SIZE_SHA512];   /* the block that a digest of zeros is padded to */
};

/*
 * The iteration of PBKDF2 (RFC 8018, section 5.2), for as many chains as the kernel's width. They
 * lie side by side in `sums`, each with the size of a state. Each goes from U[1] to the XOR of U[1]
 * to U[1 + count]. Each U is a whole state, of which the next takes `digest_size` bytes.
 */
typedef void pbkdf2_fn(uint8_t *sums, const struct pbkdf2_key *key, size_t digest_size,
                       uint64_t count);

struct kernel {
    const char *backend; /* the build that it comes from; NULL ends a list */
    cpu_features needs;
    enum primitive_id primitive;
    enum shape shape;
    unsigned width; /* how many streams it holds at once */
    union {
        stream_fn *stream;
        lanes_fn *lanes;
        many_fn *many;
        pbkdf2_fn *pbkdf2;
    };
    expanded_fn *expanded; /* optional, beside `stream` */
    pad_fn *pad;           /* always beside `many` */
    size_t stack;          /* the most that any of these functions takes, with its spills */
};

/* A list of kernels from each build of each source in this folder, then NULL. */
extern const struct kernel *const built_kernels[];

#endif

/* The construction that also multiplies. It is apart so that the others run without PCLMULQDQ. */
#include "kernel/backend.h"
#include "kernel/cipher/iterate.h"
#include "kernel/construction/qpb_dbl.h"

DEFINE_CHAIN(qpb_chain, QPB_DBL, qpb_dbl)

enum { STREAM_STACK = 2 << 10 };

EXPORT_KERNELS(STREAM_KERNEL(PRIMITIVE_QPB_DBL, qpb_chain));

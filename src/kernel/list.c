/* backends.def is the build's copy of the list in this folder's meson.build. */
#include "kernel/kernel.h"

#define BACKEND_ROW(symbol) extern const struct backend symbol;
#include "kernel/backends.def"
#undef BACKEND_ROW

const struct backend *const backends[] = {
#define BACKEND_ROW(symbol) &(symbol),
#include "kernel/backends.def"
    NULL,
};

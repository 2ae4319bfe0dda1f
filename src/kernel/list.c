/* backends.def is the build's copy of the list in this folder's meson.build. */
#include "kernel/kernel.h"

#define BACKEND_ROW(symbol) extern const struct kernel symbol[];
#include "kernel/backends.def"
#undef BACKEND_ROW

const struct kernel *const built_kernels[] = {
#define BACKEND_ROW(symbol) symbol,
#include "kernel/backends.def"
    NULL,
};

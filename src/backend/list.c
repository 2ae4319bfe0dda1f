/* backends.def is the build's copy of the list in this folder's meson.build. */
#include "kernel.h"

#define BACKEND_ROW(symbol) extern const struct backend symbol;
#include "backend/backends.def"
#undef BACKEND_ROW

const struct backend *const backends[] = {
#define BACKEND_ROW(symbol) &(symbol),
#include "backend/backends.def"
    NULL,
};

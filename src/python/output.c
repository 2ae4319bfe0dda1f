/* Room for results, and digests as text. */
#include "native.h"

#include <sys/mman.h>

void ask_for_huge_pages(uint8_t *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    if (size >= 2 * huge_page) {
        size_t skipped = -(uintptr_t)memory % huge_page;
        madvise(memory + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#else
    (void)memory;
    (void)size;
#endif
}

PyObject *new_output(size_t count, size_t item_size, uint8_t **contents)
{
    if (count > (size_t)PY_SSIZE_T_MAX / item_size) {
        return PyErr_NoMemory();
    }
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * item_size));
    if (bytes != NULL) {
        *contents = (uint8_t *)PyBytes_AsString(bytes);
        ask_for_huge_pages(*contents, count * item_size);
    }
    return bytes;
}

/* All in bytes, so that compilers vectorise it. */
static inline uint8_t hex_digit(uint8_t value)
{
    uint8_t if_letter = (uint8_t)((int8_t)(9 - value) >> 7);
    return (uint8_t)('0' + value + (if_letter & ('a' - '0' - 10)));
}

void write_hex(uint8_t *restrict text, const uint8_t *restrict bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = hex_digit(bytes[i] >> 4);
        text[2 * i + 1] = hex_digit(bytes[i] & 15);
    }
}

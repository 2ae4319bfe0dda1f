#include "params.h"

#include <stdbool.h>
#include <string.h>

#include "bytes.h"

/* Integers are native-endian, of any size. A request without data asks for the size. */
static bool set_number(OSSL_PARAM *request, uint8_t number)
{
    const bool is_signed = request->data_type == OSSL_PARAM_INTEGER;
    const size_t size = request->data_size;
    uint8_t *bytes = request->data;

    if (!is_signed && request->data_type != OSSL_PARAM_UNSIGNED_INTEGER) {
        return false;
    }
    if (!bytes) {
        request->return_size = sizeof(size_t);
        return true;
    }
    if (size == 0 || (size == 1 && is_signed && number > INT8_MAX)) {
        return false;
    }
    memset(bytes, 0, size);
    bytes[IS_LITTLE_ENDIAN ? 0 : size - 1] = number;
    request->return_size = size;
    return true;
}

static bool set_string(OSSL_PARAM *request, const char *string)
{
    const size_t length = strlen(string);
    const bool by_pointer = request->data_type == OSSL_PARAM_UTF8_PTR;

    if (!by_pointer && request->data_type != OSSL_PARAM_UTF8_STRING) {
        return false;
    }
    request->return_size = length;
    if (!request->data) {
        return true;
    }
    if (by_pointer) {
        *(const char **)request->data = string;
        return true;
    }
    if (request->data_size < length) {
        return false;
    }
    memcpy(request->data, string, request->data_size > length ? length + 1 : length);
    return true;
}

const char *params_answer(OSSL_PARAM requests[], const struct answer answers[])
{
    for (OSSL_PARAM *request = requests; request && request->key; request++) {
        for (const struct answer *answer = answers; answer->key; answer++) {
            if (strcmp(request->key, answer->key) != 0) {
                continue;
            }
            if (answer->string ? !set_string(request, answer->string)
                               : !set_number(request, answer->number)) {
                return request->key;
            }
        }
    }
    return NULL;
}

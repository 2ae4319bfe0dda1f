#include "params.h"

#include "bytes.h"

static bool is_number(const OSSL_PARAM *parameter)
{
    return parameter->data_type == OSSL_PARAM_INTEGER ||
           parameter->data_type == OSSL_PARAM_UNSIGNED_INTEGER;
}

/* Integers are native-endian, of any size. Byte 0 is the least significant. */
static uint8_t *byte_of(const OSSL_PARAM *parameter, size_t i)
{
    return (uint8_t *)parameter->data + (IS_LITTLE_ENDIAN ? i : parameter->data_size - 1 - i);
}

bool params_read_number(const OSSL_PARAM *parameter, uint64_t *number)
{
    const size_t size = parameter->data_size;

    if (!is_number(parameter) || !parameter->data || size == 0) {
        return false;
    }

    /* Nearly every number is a small int. */
    if (size == sizeof(int32_t) && *byte_of(parameter, size - 1) <= INT8_MAX) {
        uint32_t small;

        memcpy(&small, parameter->data, sizeof small);
        *number = small;
        return true;
    }

    bool fits =
        parameter->data_type != OSSL_PARAM_INTEGER || *byte_of(parameter, size - 1) <= INT8_MAX;
    uint64_t value = 0;
    for (size_t i = size; i-- > 0;) {
        fits = fits && value >> 56 == 0;
        value = value << 8 | *byte_of(parameter, i);
    }
    *number = fits ? value : UINT64_MAX;
    return true;
}

/* Here and below, a request without data asks for the size. */
static bool set_number(OSSL_PARAM *request, uint64_t number)
{
    const size_t sign_bits = request->data_type == OSSL_PARAM_INTEGER;
    const size_t size = request->data_size;

    if (!is_number(request)) {
        return false;
    }
    if (!request->data) {
        request->return_size = (size_t)number == number ? sizeof(size_t) : sizeof number;
        return true;
    }
    if (size == 0 || (size < sizeof number && number >> (8 * size - sign_bits) != 0)) {
        return false;
    }
    for (size_t i = 0; i < size; i++, number >>= 8) {
        *byte_of(request, i) = (uint8_t)number;
    }
    request->return_size = size;
    return true;
}

static bool copy_bytes(OSSL_PARAM *request, const void *bytes, size_t size)
{
    request->return_size = size;
    if (!request->data) {
        return true;
    }
    if (request->data_size < size) {
        return false;
    }
    memcpy(request->data, bytes, size);
    return true;
}

static bool set_string(OSSL_PARAM *request, const char *string)
{
    const size_t length = strlen(string);

    if (request->data_type == OSSL_PARAM_UTF8_PTR) {
        request->return_size = length;
        if (request->data) {
            *(const char **)request->data = string;
        }
        return true;
    }
    if (request->data_type != OSSL_PARAM_UTF8_STRING || !copy_bytes(request, string, length)) {
        return false;
    }
    if (request->data && request->data_size > length) {
        ((char *)request->data)[length] = '\0';
    }
    return true;
}

static bool set_answer(OSSL_PARAM *request, const struct answer *answer)
{
    if (answer->bytes) {
        return request->data_type == OSSL_PARAM_OCTET_STRING &&
               copy_bytes(request, answer->bytes, (size_t)answer->number);
    }
    return answer->string ? set_string(request, answer->string)
                          : set_number(request, answer->number);
}

const char *params_answer(OSSL_PARAM requests[], const struct answer answers[])
{
    for (OSSL_PARAM *request = requests; request && request->key; request++) {
        for (const struct answer *answer = answers; answer->key; answer++) {
            if (params_has_key(request, answer->key) && !set_answer(request, answer)) {
                return request->key;
            }
        }
    }
    return NULL;
}

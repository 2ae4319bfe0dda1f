/* The published vectors of HMAC, HKDF, TLS 1.3 and PBKDF2, with the switch on. */
#include "clients/taking_over.h"

enum { MOST_PARAMS = 8, MOST_BYTES = 160 };

struct inputs {
    OSSL_PARAM params[MOST_PARAMS];
    uint8_t values[MOST_PARAMS][MOST_BYTES];
    const uint8_t *message;
    size_t message_size;
};

/* The numbers have one byte, and so no byte order. */
static void read_inputs(struct inputs *inputs, const char *digest, char *list)
{
    OSSL_PARAM *next = inputs->params;
    int count = 0;

    *next++ = OSSL_PARAM_construct_utf8_string("digest", (char *)digest, 0);
    for (char *key = strtok(list, ","); key; key = strtok(NULL, ",")) {
        char *hex = strchr(key, ':');
        uint8_t *value = inputs->values[count++];

        *hex++ = '\0';
        const size_t size = from_hex(value, MOST_BYTES, hex);
        if (strcmp(key, "message") == 0) {
            inputs->message = value;
            inputs->message_size = size;
        } else if (strcmp(key, "mode") == 0 || strcmp(key, "iter") == 0) {
            *next++ = (OSSL_PARAM){key, OSSL_PARAM_UNSIGNED_INTEGER, value, size, 0};
        } else {
            *next++ = OSSL_PARAM_construct_octet_string(key, value, size);
        }
    }
    *next = OSSL_PARAM_construct_end();
}

TEST(each_vector_holds)
{
    OSSL_LIB_CTX *library = configured_library(ACCELERATE);
    struct vectors line;
    int count = 0;

    for (vectors_open(&line, "rfcs.txt"); vectors_next(&line); count++) {
        const size_t size = strlen(line.field[3]) / 2;
        enum operation operation = 0;
        struct inputs inputs = {0};
        uint8_t result[MOST_BYTES];

        while (operation < OF_TLS13_KDF && strcmp(operation_names[operation], line.field[0]) != 0) {
            operation++;
        }
        read_inputs(&inputs, line.field[1], (char *)line.field[2]);

        const struct either context = new_either(library, operation, "provider=aeshash");
        if (context.mac) {
            assert_true(EVP_MAC_init(context.mac, NULL, 0, inputs.params) &&
                        EVP_MAC_update(context.mac, inputs.message, inputs.message_size) &&
                        EVP_MAC_final(context.mac, result, NULL, sizeof result));
        } else {
            assert_int_equal(EVP_KDF_derive(context.kdf, result, size, inputs.params), 1);
        }
        assert_hex_equal(result, size, line.field[3]);
        free_either(context);
    }
    assert_int_equal(count, 58);
    OSSL_LIB_CTX_free(library);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_vector_holds)};

    return gains_here() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}

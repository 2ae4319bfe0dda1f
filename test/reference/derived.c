#include "derived.h"

#include <stdio.h>

#include "keccak.h"
#include "rijndael.h"

enum { CONSTANT_COUNT = 5, KEY_COUNT = 8, TEXT_SIZE = 64 };

static struct value derive_numbered(const char *kind, unsigned number, size_t size)
{
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "aeshash %s %u", kind, number);
    struct value derived = {.size = size};
    ref_shake256(text, derived.bytes, size);
    return derived;
}

struct value ref_constant(unsigned number)
{
    static struct value cache[CONSTANT_COUNT];
    struct value *constant = &cache[number - 1];
    if (constant->size == 0) {
        *constant = derive_numbered("constant", number, 16);
    }
    return *constant;
}

struct value ref_permute(unsigned number, struct value x)
{
    static struct cipher narrow_cache[KEY_COUNT];
    static struct cipher wide_cache[KEY_COUNT];
    struct cipher *cipher = x.size == 16 ? &narrow_cache[number - 1] : &wide_cache[number - 1];
    if (cipher->rounds == 0) {
        struct value key = derive_numbered("key", number, x.size);
        ref_cipher_init(cipher, key.bytes, key.size, x.size);
    }
    ref_cipher_encrypt(cipher, x.bytes);
    return x;
}

void ref_derive_iv(const char *name, uint8_t *state, size_t state_size)
{
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "aeshash iv %s", name);
    ref_shake256(text, state, state_size);
}

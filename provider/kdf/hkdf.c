/* The KDF HKDF. */
#include "kdf/kdf.h"
#include "params.h"

enum { SECRET, SALT, INFO, MODE, ROOM = 256 };

const struct choice hkdf_modes[] = {
    {"EXTRACT_AND_EXPAND", EVP_KDF_HKDF_MODE_EXTRACT_AND_EXPAND},
    {"EXTRACT_ONLY", EVP_KDF_HKDF_MODE_EXTRACT_ONLY},
    {"EXPAND_ONLY", EVP_KDF_HKDF_MODE_EXPAND_ONLY},
    {NULL, 0},
};

static uint32_t mode_of(const struct keyed *context)
{
    return has_value(&context->values, MODE) ? context->values.numbers[MODE]
                                             : EVP_KDF_HKDF_MODE_EXTRACT_AND_EXPAND;
}

static bool only_extracts(const struct keyed *context)
{
    return mode_of(context) == EVP_KDF_HKDF_MODE_EXTRACT_ONLY;
}

static bool derive(const struct keyed *context, uint8_t *key, size_t size)
{
    const aeshash_algorithm *algorithm = context->values.algorithm;
    const uint8_t *secret = keyed_bytes(context, SECRET);
    const uint8_t *salt = keyed_bytes(context, SALT);
    const uint8_t *info = keyed_bytes(context, INFO);
    const size_t secret_size = keyed_size(context, SECRET);
    const size_t salt_size = keyed_size(context, SALT);
    const size_t info_size = keyed_size(context, INFO);

    if (secret_size == 0) {
        return false;
    }
    switch (mode_of(context)) {
    case EVP_KDF_HKDF_MODE_EXTRACT_ONLY:
        return size == aeshash_size(algorithm) &&
               aeshash_hmac(algorithm, salt, salt_size, secret, secret_size, key) == AESHASH_OK;
    case EVP_KDF_HKDF_MODE_EXPAND_ONLY:
        return aeshash_hkdf_expand(algorithm, secret, secret_size, info, info_size, key, size) ==
               AESHASH_OK;
    default:
        return aeshash_hkdf(algorithm, secret, secret_size, salt, salt_size, info, info_size, key,
                            size) == AESHASH_OK;
    }
}

/*
 * EVP_PKEY_CTX_add1_hkdf_info() first asks for the info so far, where OpenSSL's HKDF can give that.
 * Most programs that call it do so only once, when there is none.
 */
static bool answer_empty_info(const struct keyed *context, OSSL_PARAM requests[])
{
    if (!params_asks_only(requests, OSSL_KDF_PARAM_INFO, OSSL_PARAM_OCTET_STRING) ||
        has_value(&context->values, INFO) ||
        !params_find(
            keyed_list_params(context->provider, ROW_hkdf, OSSL_FUNC_KDF_GETTABLE_CTX_PARAMS),
            OSSL_KDF_PARAM_INFO)) {
        return false;
    }
    requests->return_size = 0;
    return true;
}

static const struct kdf hkdf = {
    {ROW_hkdf,
     {[SECRET] = {OSSL_KDF_PARAM_KEY, .least = 1, .most = ROOM},
      [SALT] = {OSSL_KDF_PARAM_SALT, .most = ROOM},
      [INFO] = {OSSL_KDF_PARAM_INFO, .most = ROOM, .is_set_once = true},
      [MODE] = {OSSL_KDF_PARAM_MODE, .most = EVP_KDF_HKDF_MODE_EXPAND_ONLY, .words = hkdf_modes}},
     .byte_fields = 3,
     .room = ROOM},
    .derive = derive,
    .only_extracts = only_extracts,
    .answer = answer_empty_info,
};

DEFINE_KDF_FUNCTIONS(hkdf, hkdf);

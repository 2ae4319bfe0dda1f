/* The KDF TLS13-KDF: the two steps of TLS 1.3's key schedule (RFC 8446, section 7.1). */
#include "bytes.h"
#include "kdf/kdf.h"

/* The prefix and the label share one byte for their length. */
enum { SECRET, SALT, PREFIX, LABEL, DATA, MODE, ROOM = 128, LONGEST_LABEL = 127 };

/* OpenSSL checks the mode and clears the data at each list, so only a first one is ordinary. */
static bool admits(const struct keyed *context, const struct list *list)
{
    return !has_values(&context->values) && has_value(&list->values, MODE);
}

static bool only_extracts(const struct keyed *context)
{
    return context->values.numbers[MODE] == EVP_KDF_HKDF_MODE_EXTRACT_ONLY;
}

static uint8_t *append(uint8_t *end, const uint8_t *bytes, size_t size)
{
    memcpy(end, bytes, size);
    return end + size;
}

/* HKDF-Expand-Label of the secret in a field. Returns false if there is no label or no secret. */
static bool expand(const struct keyed *context, int secret, const uint8_t *data, size_t data_size,
                   uint8_t *key, size_t size)
{
    const size_t prefix_size = keyed_size(context, PREFIX);
    const size_t label_size = keyed_size(context, LABEL);
    uint8_t info[sizeof(uint16_t) + 1 + 2 * LONGEST_LABEL + 1 + ROOM];
    uint8_t *end = info;

    if (prefix_size == 0 || label_size == 0 || keyed_size(context, secret) == 0) {
        return false;
    }
    *end++ = (uint8_t)(size >> 8);
    *end++ = (uint8_t)size;
    *end++ = (uint8_t)(prefix_size + label_size);
    end = append(end, keyed_bytes(context, PREFIX), prefix_size);
    end = append(end, keyed_bytes(context, LABEL), label_size);
    *end++ = (uint8_t)data_size;
    end = append(end, data, data_size);

    const int error =
        aeshash_hkdf_expand(context->values.algorithm, keyed_bytes(context, secret),
                            keyed_size(context, secret), info, (size_t)(end - info), key, size);
    wipe(info, (size_t)(end - info));
    return error == AESHASH_OK;
}

/*
 * The next secret of the schedule. OpenSSL's `salt` is the secret before it, from which the real
 * salt is derived. Either input is a digest's worth of zeros if it is missing.
 */
static bool extract(const struct keyed *context, uint8_t *key, size_t size)
{
    static const uint8_t zeros[AESHASH_MAX_SIZE];
    const aeshash_algorithm *algorithm = context->values.algorithm;
    const bool has_secret = has_value(&context->values, SECRET);
    uint8_t salt[AESHASH_MAX_SIZE] = {0};
    bool works = size == aeshash_size(algorithm);

    if (works && has_value(&context->values, SALT)) {
        works = keyed_size(context, SALT) == size &&
                aeshash_one(algorithm, NULL, 0, salt) == AESHASH_OK &&
                expand(context, SALT, salt, size, salt, size);
    }
    works = works &&
            aeshash_hmac(algorithm, salt, size, has_secret ? keyed_bytes(context, SECRET) : zeros,
                         has_secret ? keyed_size(context, SECRET) : size, key) == AESHASH_OK;
    wipe(salt, sizeof salt);
    return works;
}

static bool derive(const struct keyed *context, uint8_t *key, size_t size)
{
    return only_extracts(context) ? extract(context, key, size)
                                  : expand(context, SECRET, keyed_bytes(context, DATA),
                                           keyed_size(context, DATA), key, size);
}

static const struct kdf tls13_kdf = {
    {ROW_tls13_kdf,
     {[SECRET] = {OSSL_KDF_PARAM_KEY, .least = 1, .most = ROOM},
      [SALT] = {OSSL_KDF_PARAM_SALT, .least = 1, .most = ROOM},
      [PREFIX] = {OSSL_KDF_PARAM_PREFIX, .least = 1, .most = LONGEST_LABEL},
      [LABEL] = {OSSL_KDF_PARAM_LABEL, .least = 1, .most = LONGEST_LABEL},
      [DATA] = {OSSL_KDF_PARAM_DATA, .most = ROOM},
      [MODE] = {OSSL_KDF_PARAM_MODE, .least = EVP_KDF_HKDF_MODE_EXTRACT_ONLY,
                .most = EVP_KDF_HKDF_MODE_EXPAND_ONLY, .words = hkdf_modes}},
     .byte_fields = 5,
     .room = ROOM},
    .admits = admits,
    .derive = derive,
    .only_extracts = only_extracts,
};

DEFINE_KDF_FUNCTIONS(tls13_kdf, tls13_kdf);

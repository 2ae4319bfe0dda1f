#include "core/saved_state.h"

#include "core/registry.h"
#include "mode/chain.h"

/* aeshash's format: the header, the mode's own part, and a checksum. */
static const char own_magic[] = "aeshash";
enum { LATEST_VERSION = 2 };
enum { VERSION_AT = 7, NAME_AT = 8, LENGTH_AT = 40, OWN_HEADER = 48, CRC_SIZE = 4 };

/* OpenSSL's format for SHA-2: the header, the state, two words of bit count, and the buffer. */
enum { MAGIC_SIZE = 8, DIGEST_SIZE_AT = 8, BUFFERED_AT = 12, OPENSSL_HEADER = 16 };

static const char *openssl_magic(const struct algorithm *algorithm)
{
    return algorithm->primitive->id == PRIMITIVE_SHA256 ? "SHA256v1" : "SHA512v1";
}

static size_t sha2_word_size(const struct algorithm *algorithm)
{
    return state_size_of(algorithm) / 8;
}

size_t saved_state_size(const struct algorithm *algorithm)
{
    const size_t frame = algorithm_is_drop_in(algorithm)
                             ? OPENSSL_HEADER + 2 * sha2_word_size(algorithm)
                             : OWN_HEADER + CRC_SIZE;
    return frame + algorithm->mode->saved_size(algorithm);
}

/* CRC-32 as in zlib. Bit by bit, because the bytes are secret and must not index a table. */
static uint32_t crc32_of(const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;

    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (0xedb88320 & spread_bit(crc & 1));
        }
    }
    return ~crc;
}

/* Our SHA-2 state has big-endian words, and OpenSSL saves little-endian ones. */
static void copy_swapping_words(uint8_t *to, const uint8_t *from, const struct algorithm *algorithm)
{
    for (size_t i = 0; i < state_size_of(algorithm); i++) {
        to[i] = from[i ^ (sha2_word_size(algorithm) - 1)];
    }
}

/* Both writers get zeroed memory, and leave out the buffer's stale bytes. */
static void save_own(const struct hash *hash, uint8_t *out)
{
    const struct algorithm *algorithm = hash_algorithm(hash);
    const size_t checked = saved_state_size(algorithm) - CRC_SIZE;

    memcpy(out, own_magic, VERSION_AT);
    out[VERSION_AT] = algorithm->mode->saved_version;
    memcpy(out + NAME_AT, algorithm->name, strlen(algorithm->name) + 1);
    store_be64(out + LENGTH_AT, hash->length);
    algorithm->mode->save(hash, out + OWN_HEADER);
    store_be32(out + checked, crc32_of(out, checked));
}

static void save_openssl(const struct hash *hash, uint8_t *out)
{
    const struct algorithm *algorithm = hash_algorithm(hash);
    const size_t buffered = hash->length % stripe_size_of(algorithm);
    const uint8_t *chain = HASH_MEMORY(hash);
    uint8_t *count = out + OPENSSL_HEADER + state_size_of(algorithm);

    memcpy(out, openssl_magic(algorithm), MAGIC_SIZE);
    store_le32(out + DIGEST_SIZE_AT, (uint32_t)algorithm->size);
    store_le32(out + BUFFERED_AT, (uint32_t)buffered);
    copy_swapping_words(out + OPENSSL_HEADER, chain, algorithm);
    store_le64(count, 8 * hash->length);
    memcpy(count + 2 * sha2_word_size(algorithm), chain + state_size_of(algorithm), buffered);
}

enum hash_status hash_save(const struct hash *hash, uint8_t *out, size_t room)
{
    const size_t size = saved_state_size(hash_algorithm(hash));

    if (hash->finished) {
        return HASH_ALREADY_FINAL;
    }
    if (room < size) {
        return HASH_OUTPUT_TOO_SMALL;
    }
    memset(out, 0, size);
    if (algorithm_is_drop_in(hash_algorithm(hash))) {
        save_openssl(hash, out);
    } else {
        save_own(hash, out);
    }
    return HASH_OK;
}

/* Whose state this is, from a header that is there in full. */
static enum hash_status identify(const struct algorithm *algorithm, const uint8_t *in)
{
    const bool is_own = memcmp(in, own_magic, VERSION_AT) == 0;
    const bool is_openssl = memcmp(in, "SHA", 3) == 0;

    if (!is_own && !is_openssl) {
        return HASH_STATE_DAMAGED;
    }
    if (algorithm_is_drop_in(algorithm)) {
        /* SHA-224 and SHA-384 share the magic, and differ in size. */
        return memcmp(in, openssl_magic(algorithm), MAGIC_SIZE) == 0 &&
                       load_le32(in + DIGEST_SIZE_AT) == algorithm->size
                   ? HASH_OK
                   : HASH_STATE_OF_OTHER_DIGEST;
    }
    if (is_own && (in[VERSION_AT] == 0 || in[VERSION_AT] > LATEST_VERSION)) {
        return HASH_STATE_UNKNOWN_VERSION;
    }
    if (!is_own || strncmp((const char *)in + NAME_AT, algorithm->name, MAX_NAME_SIZE) != 0) {
        return HASH_STATE_OF_OTHER_DIGEST;
    }
    return in[VERSION_AT] == algorithm->mode->saved_version ? HASH_OK : HASH_STATE_UNKNOWN_VERSION;
}

static enum hash_status restore_own(struct hash *hash, const uint8_t *in, size_t size)
{
    const uint64_t length = load_be64(in + LENGTH_AT);
    const size_t checked = size - CRC_SIZE;

    if (load_be32(in + checked) != crc32_of(in, checked) || length > HASH_MAX_LENGTH) {
        return HASH_STATE_DAMAGED;
    }

    const size_t used = hash_algorithm(hash)->mode->restore(hash, length, in + OWN_HEADER);
    if (used == 0) {
        return HASH_STATE_DAMAGED;
    }
    hash_begin_at(hash, length, used);
    return HASH_OK;
}

static enum hash_status restore_openssl(struct hash *hash, const uint8_t *in)
{
    const struct algorithm *algorithm = hash_algorithm(hash);
    const uint8_t *count = in + OPENSSL_HEADER + state_size_of(algorithm);
    const uint8_t *buffer = count + 2 * sha2_word_size(algorithm);
    const uint64_t bits = load_le64(count);

    if (bits % 8 != 0 || load_le32(in + BUFFERED_AT) != bits / 8 % stripe_size_of(algorithm)) {
        return HASH_STATE_DAMAGED;
    }
    if (buffer > count + sizeof bits && load_le64(count + sizeof bits) != 0) {
        return HASH_MESSAGE_TOO_LONG;
    }

    uint8_t *chain = HASH_MEMORY(hash);
    copy_swapping_words(chain, in + OPENSSL_HEADER, algorithm);
    memcpy(chain + state_size_of(algorithm), buffer, stripe_size_of(algorithm));
    hash_begin_at(hash, bits / 8, stripes_memory_size(algorithm));
    return HASH_OK;
}

enum hash_status hash_restore(struct hash *hash, const uint8_t *in, size_t size)
{
    const struct algorithm *algorithm = hash_algorithm(hash);

    if (!in) {
        return HASH_NULL_POINTER;
    }
    const enum hash_status status =
        size < OWN_HEADER ? HASH_STATE_WRONG_SIZE : identify(algorithm, in);
    if (status != HASH_OK) {
        return status;
    }
    if (size != saved_state_size(algorithm)) {
        return HASH_STATE_WRONG_SIZE;
    }
    return algorithm_is_drop_in(algorithm) ? restore_openssl(hash, in)
                                           : restore_own(hash, in, size);
}

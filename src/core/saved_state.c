/* An unfinished context as bytes, alike on every machine. docs/saved-state.md has the formats. */
#include "core/context.h"
#include "core/plan.h"
#include "core/registry.h"
#include "embed.h"
#include "mode/chain.h"

/* aeshash's format: the header, the mode's own part, and a checksum. */
static const char own_magic[] = "aeshash";
enum { LATEST_VERSION = 3 };
enum { VERSION_AT = 7, NAME_AT = 8, LENGTH_AT = 40, OWN_HEADER = 48, CRC_SIZE = 4 };

/*
 * The common format, for SHA-2 under its standard names: the header, the state, two words of bit
 * count, and the buffer. The format is OpenSSL's, so that either can continue the other's message.
 * It has no checksum, so only the drop-ins write it.
 */
enum { MAGIC_SIZE = 8, DIGEST_SIZE_AT = 8, BUFFERED_AT = 12, COMMON_HEADER = 16 };

static const char *common_magic(const struct algorithm *algorithm)
{
    return algorithm->primitive->id == PRIMITIVE_SHA256 ? "SHA256v1" : "SHA512v1";
}

static size_t sha2_word_size(const struct algorithm *algorithm)
{
    return state_size_of(algorithm) / 8;
}

static size_t saved_state_size(const struct algorithm *algorithm, bool is_common)
{
    const size_t frame =
        is_common ? COMMON_HEADER + 2 * sha2_word_size(algorithm) : OWN_HEADER + CRC_SIZE;

    return frame + algorithm->mode->saved_size(algorithm);
}

size_t aeshash_saved_size(const aeshash_algorithm *algorithm)
{
    return algorithm ? saved_state_size(algorithm->plan.algorithm, false) : 0;
}

size_t embed_saved_size(const aeshash_algorithm *algorithm)
{
    const struct algorithm *row = algorithm->plan.algorithm;

    return saved_state_size(row, algorithm_is_named_sha2(row));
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

/* Our SHA-2 state has big-endian words, and the common format has little-endian ones. */
static void copy_swapping_words(uint8_t *to, const uint8_t *from, const struct algorithm *algorithm)
{
    for (size_t i = 0; i < state_size_of(algorithm); i++) {
        to[i] = from[i ^ (sha2_word_size(algorithm) - 1)];
    }
}

/* Both writers get zeroed memory, and leave out the buffer's stale bytes. */
static void save_own(const aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = algorithm_of(context);
    const size_t checked = saved_state_size(algorithm, false) - CRC_SIZE;

    memcpy(out, own_magic, VERSION_AT);
    out[VERSION_AT] = algorithm->mode->saved_version;
    memcpy(out + NAME_AT, algorithm->name, strlen(algorithm->name) + 1);
    store_be64(out + LENGTH_AT, context->length);
    algorithm->mode->save(context, out + OWN_HEADER);
    store_be32(out + checked, crc32_of(out, checked));
}

static void save_common(const aeshash_context *context, uint8_t *out)
{
    const struct algorithm *algorithm = algorithm_of(context);
    const size_t buffered = context->length % stripe_size_of(algorithm);
    const uint8_t *chain = MODE_MEMORY(context);
    uint8_t *count = out + COMMON_HEADER + state_size_of(algorithm);

    memcpy(out, common_magic(algorithm), MAGIC_SIZE);
    store_le32(out + DIGEST_SIZE_AT, (uint32_t)algorithm->size);
    store_le32(out + BUFFERED_AT, (uint32_t)buffered);
    copy_swapping_words(out + COMMON_HEADER, chain, algorithm);
    store_le64(count, 8 * context->length);
    memcpy(count + 2 * sha2_word_size(algorithm), chain + state_size_of(algorithm), buffered);
}

static int save(const aeshash_context *context, void *out, size_t room, bool prefers_common)
{
    const int error = out ? context_check_update(context, NULL, 0) : AESHASH_ERROR_NULL;

    if (error || context->keyed) {
        return error ? error : AESHASH_ERROR_KEYED;
    }

    const bool is_common = prefers_common && algorithm_is_named_sha2(algorithm_of(context));
    const size_t size = saved_state_size(algorithm_of(context), is_common);
    if (room < size) {
        return AESHASH_ERROR_NO_ROOM;
    }
    memset(out, 0, size);
    (is_common ? save_common : save_own)(context, out);
    return AESHASH_OK;
}

int aeshash_save(const aeshash_context *context, void *out, size_t room)
{
    return save(context, out, room, false);
}

int embed_save(const aeshash_context *context, void *out, size_t room)
{
    return save(context, out, room, true);
}

/* The next two functions return an error unless the header, which must be whole, is this
 * algorithm's. */
static int identify_common(const struct algorithm *algorithm, const uint8_t *in)
{
    /* SHA-224 and SHA-384 share the magic, and differ in size. */
    return algorithm_is_named_sha2(algorithm) &&
                   memcmp(in, common_magic(algorithm), MAGIC_SIZE) == 0 &&
                   load_le32(in + DIGEST_SIZE_AT) == algorithm->size
               ? AESHASH_OK
               : AESHASH_ERROR_OTHER_ALGORITHM;
}

static int identify_own(const struct algorithm *algorithm, const uint8_t *in)
{
    if (memcmp(in, own_magic, VERSION_AT) != 0) {
        return AESHASH_ERROR_STATE_DAMAGED;
    }
    if (in[VERSION_AT] == 0 || in[VERSION_AT] > LATEST_VERSION) {
        return AESHASH_ERROR_STATE_VERSION;
    }
    if (strncmp((const char *)in + NAME_AT, algorithm->name, MAX_NAME_SIZE) != 0) {
        return AESHASH_ERROR_OTHER_ALGORITHM;
    }
    return in[VERSION_AT] == algorithm->mode->saved_version ? AESHASH_OK
                                                            : AESHASH_ERROR_STATE_VERSION;
}

static int restore_own(aeshash_context *context, const uint8_t *in, size_t size)
{
    const uint64_t length = load_be64(in + LENGTH_AT);
    const size_t checked = size - CRC_SIZE;

    if (load_be32(in + checked) != crc32_of(in, checked) || length > MAX_MESSAGE_LENGTH) {
        return AESHASH_ERROR_STATE_DAMAGED;
    }

    const size_t used = algorithm_of(context)->mode->restore(context, length, in + OWN_HEADER);
    if (used == 0) {
        return AESHASH_ERROR_STATE_DAMAGED;
    }
    context_begin_at(context, length, used);
    return AESHASH_OK;
}

static int restore_common(aeshash_context *context, const uint8_t *in)
{
    const struct algorithm *algorithm = algorithm_of(context);
    const uint8_t *count = in + COMMON_HEADER + state_size_of(algorithm);
    const uint8_t *buffer = count + 2 * sha2_word_size(algorithm);
    const uint64_t bits = load_le64(count);

    if (bits % 8 != 0 || load_le32(in + BUFFERED_AT) != bits / 8 % stripe_size_of(algorithm)) {
        return AESHASH_ERROR_STATE_DAMAGED;
    }
    if (buffer > count + sizeof bits && load_le64(count + sizeof bits) != 0) {
        return AESHASH_ERROR_TOO_LONG;
    }

    uint8_t *chain = MODE_MEMORY(context);
    copy_swapping_words(chain, in + COMMON_HEADER, algorithm);
    memcpy(chain + state_size_of(algorithm), buffer, stripe_size_of(algorithm));
    context_begin_at(context, bits / 8, stripes_memory_size(algorithm));
    return AESHASH_OK;
}

int aeshash_restore(aeshash_context *context, const void *saved, size_t size)
{
    if (!context || !saved) {
        return AESHASH_ERROR_NULL;
    }
    if (context->keyed || context->needs_key) {
        return AESHASH_ERROR_KEYED;
    }
    if (size < OWN_HEADER) {
        return AESHASH_ERROR_STATE_SIZE;
    }

    const struct algorithm *algorithm = algorithm_of(context);
    const bool is_common = memcmp(saved, "SHA", 3) == 0;
    const int error = (is_common ? identify_common : identify_own)(algorithm, saved);
    if (error) {
        return error;
    }
    if (size != saved_state_size(algorithm, is_common)) {
        return AESHASH_ERROR_STATE_SIZE;
    }
    return is_common ? restore_common(context, saved) : restore_own(context, saved, size);
}

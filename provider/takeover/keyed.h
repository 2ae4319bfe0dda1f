/*
 * The context of a MAC or a KDF that aeshash has taken over.
 *
 * Nothing falls back once a program has fetched an algorithm, and what OpenSSL's accepts varies
 * with its version. So aeshash takes only *ordinary* lists of parameters, which every version reads
 * alike, and keeps their values. At anything else it makes the default provider's context, gives it
 * those values, and passes that call and every later one on. The default provider therefore gives
 * every refusal, and an ordinary call takes no lock and no fetch.
 */
#ifndef AESHASH_PROVIDER_TAKEOVER_KEYED_H
#define AESHASH_PROVIDER_TAKEOVER_KEYED_H

#include "provider.h"

/*
 * A parameter that an ordinary list may have once. Its number, or its count of bytes, is from
 * `least` to `most`. No bytes never replace others, because OpenSSL's versions differ on that.
 */
struct field {
    const char *key;
    uint32_t least, most;
    const struct choice *words; /* the names that its numbers also have, or NULL */
    bool is_set_once;           /* Some versions of OpenSSL join a later value to it. */
};

enum { MAX_FIELDS = 7 };

/* A longer key would reach the kernels for long messages, and so take over 8 KiB of stack. */
enum { LONGEST_KEY = 320 };

/*
 * The ordinary parameters of a row, besides the digest. The fields of bytes come first, then those
 * of numbers, and then a NULL key.
 */
struct form {
    enum row row;
    struct field fields[MAX_FIELDS];
    int byte_fields;
    size_t room; /* the largest `most` of those */
};

/* Values by the numbers of their fields. */
struct values {
    unsigned present;                   /* a bit for each field */
    uint32_t numbers[MAX_FIELDS];       /* the number, or the count of bytes */
    const aeshash_algorithm *algorithm; /* NULL if there is no digest */
    enum row digest;
};

static inline bool has_value(const struct values *values, int field)
{
    return values->present >> field & 1;
}

static inline bool has_values(const struct values *values)
{
    return values->present || values->algorithm;
}

/* What an ordinary list sets. Its bytes are still the caller's. */
struct list {
    struct values values;
    const void *bytes[MAX_FIELDS];
};

/* The room for each field of bytes follows this, and then any memory of the operation's own. */
struct keyed {
    _Alignas(8) struct provider *provider;
    const struct form *form;
    const struct original *original;
    void *passed_to; /* the default provider's context, or NULL while aeshash computes */
    struct values values;
};

static inline uint8_t *keyed_bytes(const struct keyed *context, int field)
{
    return (uint8_t *)(context + 1) + (size_t)field * context->form->room;
}

/* 0 for a field that is not present. */
static inline size_t keyed_size(const struct keyed *context, int field)
{
    return has_value(&context->values, field) ? context->values.numbers[field] : 0;
}

/* The operation's own memory, which is aligned to 8 bytes if the form's room is. */
static inline void *keyed_memory(const struct keyed *context)
{
    return keyed_bytes(context, context->form->byte_fields);
}

/* Each raises an error and returns NULL on failure. The operation's own memory is left unset. */
struct keyed *keyed_new(struct provider *provider, const struct form *form, size_t memory_size);
struct keyed *keyed_duplicate(const struct keyed *context, size_t memory_size);

/* Wipes the values, and frees the default provider's context, so that aeshash computes again. */
void keyed_reset(struct keyed *context);
void keyed_free(struct keyed *context);

/* Returns false if the list, which may be NULL, is not ordinary. The context stays as it is. */
bool keyed_read(const struct keyed *context, const OSSL_PARAM params[], struct list *list);

/* Sets bytes in a list as a parameter would. Returns false if they are not ordinary. */
bool keyed_read_bytes(const struct keyed *context, int field, const void *bytes, size_t size,
                      struct list *list);

/* Keeps the values of a list that was read. */
void keyed_store(struct keyed *context, const struct list *list);

/*
 * Makes the default provider's context from the values, and wipes them. Returns false on failure,
 * with OpenSSL's error raised and the context as it was. Requires: there is no such context yet.
 */
bool keyed_hand_over(struct keyed *context);

/* The default provider's list of settable or gettable parameters, by that function's number. */
const OSSL_PARAM *keyed_list_params(struct provider *provider, enum row row, int function);

/* Whether `passed_to` is ready to take a call. */
static inline bool keyed_pass_on(struct keyed *context)
{
    return context->passed_to || keyed_hand_over(context);
}

#endif

/*
 * The algorithms in OpenSSL's older table of names, which EVP_get_digestbyname reads.
 *
 * That table belongs to the process, and a name cannot be taken out of it. So its entries
 * depend on no provider instance: they call the core directly, with algorithms of their own, from a
 * module that stays loaded. That takes the module's only mutable globals, which are written once.
 */
#include <openssl/objects.h>
#include <stdatomic.h>

#include "loader.h"
#include "provider.h"

typedef int init_function(EVP_MD_CTX *context);
typedef int update_function(EVP_MD_CTX *context, const void *input, size_t size);
typedef int final_function(EVP_MD_CTX *context, unsigned char *out);

/* The calls are declared here, because OpenSSL 4's headers lack some of them. */
struct libcrypto {
    int (*OPENSSL_init_crypto)(uint64_t options, const OPENSSL_INIT_SETTINGS *settings);
    const char *(*OBJ_NAME_get)(const char *name, int type);
    int (*OBJ_sn2nid)(const char *short_name);
    int (*OBJ_ln2nid)(const char *long_name);
    int (*OBJ_new_nid)(int count);
    int (*OBJ_add_object)(const ASN1_OBJECT *object);
    ASN1_OBJECT *(*ASN1_OBJECT_create)(int nid, unsigned char *oid, int oid_size,
                                       const char *short_name, const char *long_name);
    void (*ASN1_OBJECT_free)(ASN1_OBJECT *object);
    EVP_MD *(*EVP_MD_meth_new)(int nid, int signature_nid);
    void (*EVP_MD_meth_free)(EVP_MD *md);
    int (*EVP_MD_meth_set_result_size)(EVP_MD *md, int size);
    int (*EVP_MD_meth_set_input_blocksize)(EVP_MD *md, int size);
    int (*EVP_MD_meth_set_app_datasize)(EVP_MD *md, int size);
    int (*EVP_MD_meth_set_init)(EVP_MD *md, init_function *init);
    int (*EVP_MD_meth_set_update)(EVP_MD *md, update_function *update);
    int (*EVP_MD_meth_set_final)(EVP_MD *md, final_function *final);
    int (*EVP_add_digest)(const EVP_MD *md);
    void *(*EVP_MD_CTX_get0_md_data)(const EVP_MD_CTX *context);
};

/* One of the functions of the libcrypto that has the names. Whoever sets it writes the rest. */
static _Atomic(loader_function *) owner;
static struct libcrypto api;
static embed_set *algorithms;

/* The methods are never freed, and are kept where a leak checker finds them. */
static EVP_MD *methods[EMBED_ALGORITHM_COUNT];

/* How the registration went; NULL until the owner has finished. */
static _Atomic(const char *) outcome;

static bool find_functions(struct libcrypto *found, loader_function *neighbour)
{
    const struct loader_request requests[] = {
        LOADER_REQUEST(found, EVP_MD_meth_new),
        LOADER_REQUEST(found, EVP_MD_meth_free),
        LOADER_REQUEST(found, EVP_MD_meth_set_result_size),
        LOADER_REQUEST(found, EVP_MD_meth_set_input_blocksize),
        LOADER_REQUEST(found, EVP_MD_meth_set_app_datasize),
        LOADER_REQUEST(found, EVP_MD_meth_set_init),
        LOADER_REQUEST(found, EVP_MD_meth_set_update),
        LOADER_REQUEST(found, EVP_MD_meth_set_final),
        LOADER_REQUEST(found, EVP_add_digest),
        LOADER_REQUEST(found, EVP_MD_CTX_get0_md_data),
        LOADER_REQUEST(found, OBJ_NAME_get),
        LOADER_REQUEST(found, OBJ_sn2nid),
        LOADER_REQUEST(found, OBJ_ln2nid),
        LOADER_REQUEST(found, OBJ_new_nid),
        LOADER_REQUEST(found, OBJ_add_object),
        LOADER_REQUEST(found, ASN1_OBJECT_create),
        LOADER_REQUEST(found, ASN1_OBJECT_free),
        LOADER_REQUEST(found, OPENSSL_init_crypto),
    };

    return loader_find(neighbour, requests, COUNT_OF(requests));
}

/* OpenSSL allocates a context's bytes, copies them, and wipes them, so those need no callbacks. */
static int init(EVP_MD_CTX *outer, int index)
{
    aeshash_context *context = api.EVP_MD_CTX_get0_md_data(outer);
    const aeshash_algorithm *algorithm = NULL;

    if (!context || embed_find(algorithms, index, &algorithm) != AESHASH_OK) {
        return 0;
    }
    embed_place(context, algorithm);
    return aeshash_reset(context) == AESHASH_OK;
}

#define DEFINE_INIT(index)                                                                         \
    static int init_##index(EVP_MD_CTX *outer)                                                     \
    {                                                                                              \
        return init(outer, index);                                                                 \
    }
EACH_INDEX(DEFINE_INIT)

#define INIT(index) init_##index,
static init_function *const init_functions[EMBED_ALGORITHM_COUNT] = {EACH_INDEX(INIT)};

/* Returns NULL before an init, and after a final, when OpenSSL has wiped it. */
static aeshash_context *running_context(const EVP_MD_CTX *outer)
{
    aeshash_context *context = api.EVP_MD_CTX_get0_md_data(outer);

    return context && embed_is_placed(context) ? context : NULL;
}

static int update(EVP_MD_CTX *outer, const void *input, size_t size)
{
    return aeshash_update(running_context(outer), input, size) == AESHASH_OK;
}

static int final(EVP_MD_CTX *outer, unsigned char *out)
{
    return aeshash_final(running_context(outer), out) == AESHASH_OK;
}

static bool is_taken(const char *name)
{
    return api.OBJ_NAME_get(name, OBJ_NAME_TYPE_MD_METH) || api.OBJ_sn2nid(name) != NID_undef ||
           api.OBJ_ln2nid(name) != NID_undef;
}

/* A number for the names, with no OID. Returns NID_undef on failure. */
static int add_object(const char *short_name, const char *long_name)
{
    ASN1_OBJECT *object =
        api.ASN1_OBJECT_create(api.OBJ_new_nid(1), NULL, 0, short_name, long_name);
    const int nid = object ? api.OBJ_add_object(object) : NID_undef;

    api.ASN1_OBJECT_free(object);
    return nid;
}

static EVP_MD *new_method(int nid, int index)
{
    const struct embed_facts facts = embed_facts_of(index);
    EVP_MD *md = api.EVP_MD_meth_new(nid, NID_undef);

    if (md && api.EVP_MD_meth_set_result_size(md, (int)facts.size) &&
        api.EVP_MD_meth_set_input_blocksize(md, (int)facts.block_size) &&
        api.EVP_MD_meth_set_app_datasize(md, (int)facts.context_size) &&
        api.EVP_MD_meth_set_init(md, init_functions[index]) &&
        api.EVP_MD_meth_set_update(md, update) && api.EVP_MD_meth_set_final(md, final)) {
        return md;
    }
    api.EVP_MD_meth_free(md);
    return NULL;
}

/* As in OpenSSL's own digests, the long name is the short one in lower case. */
static bool add_digest(int index)
{
    const char *name = embed_facts_of(index).name;
    char long_name[EMBED_MAX_NAME_SIZE] = {0};

    for (size_t i = 0; name[i]; i++) {
        long_name[i] = (char)text_lower_case(name[i]);
    }
    if (is_taken(name) || is_taken(long_name)) {
        return true;
    }
    const int nid = add_object(name, long_name);
    methods[index] = nid == NID_undef ? NULL : new_method(nid, index);
    return methods[index] && api.EVP_add_digest(methods[index]);
}

static const char *add_digests(const struct provider *provider)
{
    algorithms = embed_new_set(
        &(struct embed_options){provider->settings.disabled, false, embed_malloc, embed_free});
    for (int i = 0; i < EMBED_ALGORITHM_COUNT; i++) {
        if (!algorithms || (!is_drop_in(&provider->offerings[i]) && !add_digest(i))) {
            return "not all registered, because memory ran out";
        }
    }
    return "registered";
}

/* The wait is bounded, because after fork() the owner's thread may be gone. */
static const char *await_outcome(void)
{
    enum { MOST_MILLISECONDS = 5000 };

    for (int waited = 0; !outcome && waited < MOST_MILLISECONDS; waited++) {
        loader_wait_a_millisecond();
    }
    return outcome ? outcome : "not all registered, because another thread is still at it";
}

const char *provider_register_legacy_names(const struct provider *provider)
{
    loader_function *neighbour = (loader_function *)provider->host.get_params;
    loader_function *earlier = NULL;
    struct libcrypto found;

    if (!find_functions(&found, neighbour)) {
        return "not registered, because this libcrypto lacks or hides the calls for that";
    }
    if (!loader_pin_module()) {
        return "not registered, because the module cannot stay loaded";
    }

    /*
     * Looking a name up loads the default configuration, which may lead back here. That happens
     * first, so that the owner never depends on a load that is waiting for it.
     */
    found.OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);
    if (atomic_compare_exchange_strong(&owner, &earlier, neighbour)) {
        api = found;
        outcome = add_digests(provider);
    } else if (earlier != neighbour) {
        return "not registered, because another libcrypto has them";
    }
    return await_outcome();
}

/* The answers that OpenSSL holds on to. They are few, because equal ones are kept only once. */
#include "provider.h"

struct kept {
    struct kept *next;
    size_t size;
    _Alignas(void *) unsigned char bytes[];
};

const void *provider_keep(struct provider *provider, const void *bytes, size_t size)
{
    struct kept *first = atomic_load(&provider->kept);

    for (const struct kept *kept = first; kept; kept = kept->next) {
        if (kept->size == size && memcmp(kept->bytes, bytes, size) == 0) {
            return kept->bytes;
        }
    }

    struct kept *made = host_allocate(&provider->host, sizeof *made + size);
    if (!made) {
        return NULL;
    }
    made->size = size;
    memcpy(made->bytes, bytes, size);
    do {
        made->next = first;
    } while (!atomic_compare_exchange_weak(&provider->kept, &first, made));
    return made->bytes;
}

void provider_free_kept(struct provider *provider)
{
    for (struct kept *kept = atomic_load(&provider->kept), *next; kept; kept = next) {
        next = kept->next;
        host_release(&provider->host, kept);
    }
}

#include "takeover/table.h"

#include "provider.h"

const struct takeover takeovers[ROW_COUNT] = {
#define DROP_IN(id, label, name) {OSSL_OP_DIGEST, ACCELERATE_ALL, name, NULL},
#define KEYED(id, label, operation, names, least, report)                                          \
    {OSSL_OP_##operation, least, names, id##_functions},
#include "takeover/takeovers.def"
};

static struct offering *offering_named(struct provider *provider, const char *name)
{
    struct offering *offering = provider->offerings;

    while (strcmp(offering->facts.name, name) != 0) {
        offering++;
    }
    return offering;
}

static void add_names(struct takeover_choices *choices, enum row digest)
{
    const char *names = choices->drop_ins[digest]->names;

    for (size_t length; *names && choices->name_count < COUNT_OF(choices->names);
         names += length + (names[length] == ':')) {
        length = strcspn(names, ":");
        choices->names[choices->name_count++] =
            (struct digest_name){names, (uint8_t)length, (uint8_t)digest};
        choices->name_lengths |= UINT32_C(1) << length;
    }
}

static bool is_forced(const struct settings *settings, enum row digest)
{
    return settings->sha2 == SHA2_ALL ||
           (settings->sha2 == SHA2_YES && (digest == ROW_sha256 || digest == ROW_sha512));
}

void takeover_choose(struct provider *provider)
{
    const struct settings *settings = &provider->settings;
    struct takeover_choices *choices = &provider->choices;
    struct embed_gains of_family[2] = {{0}};

    for (enum row row = 0; row < DROP_IN_COUNT; row++) {
        struct offering *offering = offering_named(provider, takeovers[row].names);

        /* The other digests have the kernels of these two, so the load need not plan them. */
        if (settings->accelerate != ACCELERATE_NOTHING &&
            (row == ROW_sha256 || row == ROW_sha512)) {
            of_family[row] = embed_expected_gains(provider->set, offering->index);
        }

        const struct embed_gains gains =
            of_family[offering->facts.block_size == 64 ? ROW_sha256 : ROW_sha512];
        const bool is_faster = gains.message && settings->accelerate >= takeovers[row].least &&
                               settings->sha2 != SHA2_NO;

        offering->row = row;
        choices->drop_ins[row] = offering;
        choices->forced |= (row_set)is_forced(settings, row) << row;
        choices->wanted |= choices->forced | (row_set)is_faster << row;
        if (gains.keyed) {
            choices->keyed_digests |= (row_set)1 << row;
            add_names(choices, row);
        }
    }
    for (enum row row = DROP_IN_COUNT; row < ROW_COUNT; row++) {
        const bool is_wanted =
            choices->keyed_digests && settings->accelerate >= takeovers[row].least;

        choices->wanted |= (row_set)is_wanted << row;
    }
}

const char *takeover_names(const struct provider *provider, enum row row)
{
    return row < DROP_IN_COUNT ? provider->choices.drop_ins[row]->names : takeovers[row].names;
}

bool takeover_find_offers(struct provider *provider, int operation, row_set *offers)
{
    const struct takeover_choices *choices = &provider->choices;
    row_set wanted = 0;
    struct survey survey;

    *offers = 0;
    for (enum row row = 0; row < ROW_COUNT; row++) {
        wanted |= (row_set)(takeovers[row].operation == operation) << row & choices->wanted;
    }
    if (!wanted) {
        return true;
    }
    if (!others_survey(provider, operation, &survey)) {
        return false;
    }
    /* A forced drop-in is wanted for its own sake, and so even without the default provider. */
    if (operation == OSSL_OP_DIGEST || (choices->keyed_digests & ~survey.of_others)) {
        *offers = wanted & (survey.of_default | choices->forced) & ~survey.of_others;
    }
    return true;
}

static NOINLINE const aeshash_algorithm *check_keyed(struct offering *offering)
{
    const aeshash_algorithm *algorithm = NULL;

    if (offering_find(offering, &algorithm) != AESHASH_OK || !embed_gains_of(algorithm).keyed) {
        return NULL;
    }
    atomic_store(&offering->keyed_algorithm, algorithm);
    return algorithm;
}

const aeshash_algorithm *takeover_keyed_algorithm(struct provider *provider, enum row digest)
{
    const row_set of_others = atomic_load_explicit(&provider->others.rows, memory_order_relaxed);
    struct offering *offering = provider->choices.drop_ins[digest];

    if (!has_row(provider->choices.keyed_digests & ~of_others, digest)) {
        return NULL;
    }

    const aeshash_algorithm *algorithm = atomic_load(&offering->keyed_algorithm);
    return algorithm ? algorithm : check_keyed(offering);
}

const aeshash_algorithm *takeover_find_digest(struct provider *provider, const char *name,
                                              size_t length, enum row *digest)
{
    const struct takeover_choices *choices = &provider->choices;

    /* This spares "SHA1" the search, which would cost a call that is passed on a hundredth. */
    if (length >= 32 || !(choices->name_lengths >> length & 1)) {
        return NULL;
    }
    for (int i = 0; i < choices->name_count; i++) {
        const struct digest_name *known = &choices->names[i];

        if (known->length == length && text_spells(known->text, length, name)) {
            *digest = (enum row)known->row;
            return takeover_keyed_algorithm(provider, *digest);
        }
    }
    return NULL;
}

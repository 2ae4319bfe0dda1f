#include "sum/algorithm.h"

#include <stdio.h>

#include "sum/line.h"
#include "sum/memory.h"

static struct selection selection;
static const struct tree_parameters *tree_parameters;

static struct slot {
    bool tried, works;
    struct method algorithm;
} slots[ALGORITHM_COUNT];

void algorithms_start(const struct tree_parameters *tree)
{
    char bytes[320] = "";
    struct text problem = {bytes, sizeof bytes, 0};
    const uint32_t disabled =
        embed_parse_features(&problem, CPU_DISABLE_VARIABLE, getenv(CPU_DISABLE_VARIABLE));

    if (problem.length > 0) {
        die(NULL, "%s", bytes);
    }
    plan_start_selection(&selection, cpu_detect(), disabled);
    tree_parameters = tree;
}

static bool make(struct method *algorithm, const struct algorithm *digest)
{
    struct plan *plan = &algorithm->plan;

    if (!plan_make(plan, digest, &selection)) {
        return false;
    }
    algorithm->has_queue = algorithm_is_plain_sha2(digest);
    algorithm->tree = algorithm_is_merkle(digest) ? tree_parameters : NULL;
    for (int i = 0; aeshash_failed_backend(as_public(plan), (size_t)i); i++) {
        complain(tag_of(digest), "the back end %s failed its self-check, and is not used",
                 aeshash_failed_backend(as_public(plan), (size_t)i));
    }

    void *scratch = reallocate(NULL, plan->context_size);
    const bool works = self_check_algorithm(plan, scratch);
    free(scratch);
    return works;
}

const struct method *algorithm_for(const struct algorithm *digest)
{
    struct slot *slot = &slots[algorithm_id(digest)];

    if (!slot->tried) {
        slot->tried = true;
        slot->works = make(&slot->algorithm, digest);
    }
    return slot->works ? &slot->algorithm : NULL;
}

static void print_row(const char *name, const char *standing, const char *backend)
{
    char row[128];

    snprintf(row, sizeof row, "%-24s%-14s%s", name, standing, backend);
    print_line(row);
}

void algorithms_list(void)
{
    print_row("Digest", "Standing", "Back end");
    for (aeshash_standing standing = AESHASH_STANDARD; standing <= AESHASH_BROKEN; standing++) {
        for (const struct algorithm *digest = algorithms; digest < algorithms + ALGORITHM_COUNT;
             digest++) {
            if (digest->standing == standing) {
                const struct method *algorithm = algorithm_for(digest);

                print_row(tag_of(digest), aeshash_standing_name(standing),
                          algorithm ? plan_backend(&algorithm->plan) : "none");
            }
        }
    }
}

/*
 * A set of algorithms, each made and checked at its first use.
 *
 * Nothing waits for another thread, because after fork() that thread may be gone. Threads that race
 * each make their own result, the first one is published, and the others are freed.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/plan.h"
#include "core/registry.h"
#include "embed.h"

struct embed_set {
    struct embed_options options;
    struct cpu cpu;
    _Atomic(aeshash_algorithm *) made[ALGORITHM_COUNT];
};

void *embed_malloc(size_t size, const char *file, int line)
{
    (void)file, (void)line;
    return malloc(size);
}

void embed_free(void *memory, const char *file, int line)
{
    (void)file, (void)line;
    free(memory);
}

static void *allocate(const embed_set *set, size_t size)
{
    return set->options.allocate(size, __FILE__, __LINE__);
}

static void release(const embed_set *set, void *memory)
{
    if (memory) {
        set->options.release(memory, __FILE__, __LINE__);
    }
}

embed_set *embed_new_set(const struct embed_options *options)
{
    embed_set *set = options->allocate(sizeof *set, __FILE__, __LINE__);

    if (set) {
        set->options = *options;
        set->cpu = cpu_detect();
        for (int id = 0; id < ALGORITHM_COUNT; id++) {
            atomic_init(&set->made[id], NULL);
        }
    }
    return set;
}

void embed_free_set(embed_set *set)
{
    for (int id = 0; set && id < ALGORITHM_COUNT; id++) {
        release(set, atomic_load(&set->made[id]));
    }
    release(set, set);
}

static struct selection selection_of(const embed_set *set, struct check_room *room)
{
    struct selection selection = plan_selection(set->cpu, set->options.disabled, room);

    selection.without_batches = !set->options.has_batches;
    return selection;
}

/* The checks of the kernels and of the whole algorithm take turns in this memory. */
static void *allocate_room(const embed_set *set, const struct algorithm *algorithm)
{
    return allocate(set, larger(sizeof(struct check_room), plan_context_size(algorithm)));
}

/* Returns NULL if memory has run out. */
static aeshash_algorithm *make(const embed_set *set, const struct algorithm *algorithm)
{
    void *room = allocate_room(set, algorithm);
    aeshash_algorithm *made = room ? allocate(set, sizeof *made) : NULL;

    if (made) {
        const struct selection selection = selection_of(set, room);

        made->works = plan_make(&made->plan, algorithm, &selection) &&
                      self_check_algorithm(&made->plan, room);
    }
    release(set, room);
    return made;
}

static int find(embed_set *set, int index, const aeshash_algorithm *inner,
                const aeshash_algorithm **algorithm)
{
    aeshash_algorithm *published = atomic_load(&set->made[index]);

    if (!published) {
        aeshash_algorithm *made = make(set, &algorithms[index]);
        if (!made) {
            return AESHASH_ERROR_MEMORY;
        }
        made->inner = inner;
        if (atomic_compare_exchange_strong(&set->made[index], &published, made)) {
            published = made;
        } else {
            release(set, made);
        }
    }
    *algorithm = published;
    return published->works ? AESHASH_OK : AESHASH_ERROR_SELF_CHECK;
}

int embed_find(embed_set *set, int index, const aeshash_algorithm **algorithm)
{
    const struct algorithm *of_each_part =
        set->options.has_batches ? algorithm_of_each_part(&algorithms[index]) : NULL;
    const aeshash_algorithm *inner = NULL;
    const int error = of_each_part ? find(set, algorithm_id(of_each_part), NULL, &inner) : 0;

    *algorithm = inner;
    return error ? error : find(set, index, inner, algorithm);
}

int embed_check_again(const embed_set *set, const aeshash_algorithm *algorithm)
{
    void *room = allocate_room(set, algorithm->plan.algorithm);

    if (!room) {
        return AESHASH_ERROR_MEMORY;
    }
    const bool passed =
        plan_check_kernels(&algorithm->plan, room) && self_check_algorithm(&algorithm->plan, room);
    release(set, room);
    return passed ? AESHASH_OK : AESHASH_ERROR_SELF_CHECK;
}

struct embed_gains embed_gains_of(const aeshash_algorithm *algorithm)
{
    const bool *wins = algorithm->plan.wins;

    return (struct embed_gains){wins[CONTEST_MESSAGE], wins[CONTEST_KEYED],
                                wins[CONTEST_LONG_HMAC]};
}

struct embed_gains embed_expected_gains(const embed_set *set, int index)
{
    const struct selection selection = selection_of(set, NULL);
    aeshash_algorithm unchecked;

    plan_make(&unchecked.plan, &algorithms[index], &selection);
    return embed_gains_of(&unchecked);
}

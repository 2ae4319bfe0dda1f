/* fs-verity on every kernel: the real tool's vectors, and random calls against the model. */
#include "assurance/form.h"
#include "reference/reference.h"
#include "support/kernels.h"

enum { LONGEST_QUICK = 3 << 20, LONGEST = (64 << 20) + 1 };

static uint8_t *message;

struct example {
    const struct algorithm *algorithm;
    struct tree_parameters tree;
    size_t length;
    uint8_t expected[MAX_DIGEST_SIZE];
    size_t saved_at;
    uint8_t saved[SAVED_ROOM];
};

static void ask_model(const struct example *example, uint8_t *out)
{
    reference_fsverity(example->algorithm->name, (size_t)example->tree.block_size,
                       example->tree.salt, example->tree.salt_size, message, example->length, out);
}

static void finish(const struct subject *subject, const struct example *example,
                   aeshash_context *hash)
{
    uint8_t out[MAX_DIGEST_SIZE];

    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    assert_digest(subject, example->length, out, example->expected);
    free(hash);
}

static void check_whole(const struct subject *subject, const void *argument)
{
    const struct example *example = argument;
    aeshash_context *hash = new_tree_hash(&subject->plan, &example->tree);

    assert_int_equal(aeshash_update(hash, message, example->length), AESHASH_OK);
    finish(subject, example, hash);
}

/* The policy's own plan mixes kernels, and is all that a message needs if no block gets a lane. */
static void check_everywhere(const struct example *example, subject_test *check)
{
    const struct subject chosen = {example->algorithm, &(struct kernel){.backend = "the policy's"},
                                   *default_plan(example->algorithm)};

    check(&chosen, example);
    if (example->length >= (example->tree.block_size == MAX_TREE_BLOCK ? MAX_TREE_BLOCK : 1)) {
        for_each_backend(example->algorithm, check, example);
    }
}

TEST(the_tools_vectors_match_on_every_kernel_and_on_the_model)
{
    const size_t longest = is_long_form() ? LONGEST : LONGEST_QUICK;
    struct vectors line;
    uint8_t out[MAX_DIGEST_SIZE];
    int count = 0;

    pattern_fill(message, longest);
    for (vectors_open(&line, "fsverity.txt"); vectors_next(&line);) {
        struct example example = {
            .algorithm = algorithm_named(line.field[0]),
            .tree = {decimal(line.field[1]), pattern(), decimal(line.field[2])},
            .length = decimal(line.field[3]),
        };
        if (example.length > longest) {
            continue;
        }
        count++;
        from_hex(example.expected, MAX_DIGEST_SIZE, line.field[4]);
        check_everywhere(&example, check_whole);
        ask_model(&example, out);
        assert_hex_equal(out, example.algorithm->size, line.field[4]);
    }
    assert_int_equal(count, is_long_form() ? 82 : 76);
}

/* A copy or a saved state must replace all of this. */
static aeshash_context *used_hash(const struct plan *plan)
{
    aeshash_context *hash = new_tree_hash(plan, &(struct tree_parameters){2048, pattern() + 9, 20});

    aeshash_update(hash, pattern(), random_below(5000));
    return hash;
}

static aeshash_context *copied(aeshash_context *hash)
{
    aeshash_context *copy = used_hash(hash->plan);

    aeshash_copy(copy, hash);
    context_wipe(hash);
    free(hash);
    return copy;
}

static aeshash_context *restored(aeshash_context *hash)
{
    aeshash_context *copy = used_hash(hash->plan);
    uint8_t saved[SAVED_ROOM];

    assert_int_equal(aeshash_save(hash, saved, sizeof saved), AESHASH_OK);
    assert_int_equal(aeshash_restore(copy, saved, saved_state_size(algorithm_of(hash))),
                     AESHASH_OK);
    free(hash);
    return copy;
}

/* Goes to a block's end, and from there on by leaves. */
static void update_by_leaves(aeshash_context *hash, size_t size)
{
    const size_t block_size = (size_t)hash_parameters(hash).block_size;
    const size_t lead = (0 - (size_t)hash->length) & (block_size - 1);

    aeshash_update(hash, message + hash->length, lead < size ? lead : size);
    if (size >= lead + block_size) {
        const size_t count = (size - lead) / block_size;
        uint8_t *leaves = malloc(count * algorithm_of(hash)->size);
        aeshash_fsverity_leaves(hash, message + hash->length, count, leaves);
        assert_int_equal(aeshash_fsverity_append(hash, leaves, count), AESHASH_OK);
        free(leaves);
    }
}

static aeshash_context *advance_at_random(aeshash_context *hash, size_t end)
{
    while (hash->length < end) {
        const size_t left = end - (size_t)hash->length;
        const size_t wanted = random_below(3) ? random_below((size_t)8 << random_below(18))
                                              : (size_t)1024 << random_below(9);
        const size_t size = wanted < left ? wanted : left;

        switch (random_below(12)) {
        case 0:
            hash = copied(hash);
            break;
        case 1:
            hash = restored(hash);
            break;
        case 2:
        case 3:
            update_by_leaves(hash, size);
            break;
        default:
            assert_int_equal(aeshash_update(hash, message + hash->length, size), AESHASH_OK);
        }
    }
    return hash;
}

static void check_random_calls(const struct subject *subject, const void *argument)
{
    const struct example *example = argument;
    aeshash_context *hash = new_tree_hash(&subject->plan, &example->tree);
    uint8_t saved[SAVED_ROOM];

    hash = advance_at_random(hash, example->saved_at);
    assert_int_equal(aeshash_save(hash, saved, sizeof saved), AESHASH_OK);
    assert_memory_equal(saved, example->saved, saved_state_size(subject->algorithm));
    finish(subject, example, advance_at_random(hash, example->length));
    check_whole(subject, example);
}

static void check_at_random(const struct algorithm *algorithm, size_t block_size, size_t length)
{
    struct example example = {
        .algorithm = algorithm,
        .tree = {block_size, message + 77, random_below(2) * random_below(MAX_SALT_SIZE + 1)},
        .length = length,
        .saved_at = length - random_below(2) * random_below(length + 1),
    };
    aeshash_context *hash = new_tree_hash(default_plan(algorithm), &example.tree);

    aeshash_update(hash, message, example.saved_at);
    assert_int_equal(aeshash_save(hash, example.saved, SAVED_ROOM), AESHASH_OK);
    free(hash);
    ask_model(&example, example.expected);
    check_everywhere(&example, check_random_calls);
}

TEST(splits_copies_states_and_leaves_change_nothing)
{
    random_fill(message, LONGEST_QUICK);
    for (int id = ALGORITHM_FSVERITY_SHA256; id <= ALGORITHM_FSVERITY_SHA512; id++) {
        for (size_t block = MIN_TREE_BLOCK; block <= MAX_TREE_BLOCK; block *= 2) {
            for (int i = 0; i < (is_long_form() ? 64 : 8); i++) {
                const size_t near = block * random_below((size_t)(4096 << i % 8) / block + 2);
                check_at_random(&algorithms[id], block,
                                near + random_below(2) * random_below(i % 3 ? block : 3));
            }
        }
        /* The second level's batch fills too, more than once. */
        check_at_random(&algorithms[id], MIN_TREE_BLOCK, (2 << 20) + random_below(1 << 20));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tools_vectors_match_on_every_kernel_and_on_the_model),
        cmocka_unit_test(splits_copies_states_and_leaves_change_nothing),
    };

    message = guarded_memory(LONGEST - 1 + PATTERN_SIZE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

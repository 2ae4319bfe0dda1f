/*
 * fs-verity's saved state, against one written from docs/saved-state.md. A message of zeros repeats
 * one digest on each level, so its state and its digest are known at any length.
 */
#include "reference/reference.h"
#include "support/kernels.h"

enum { LEVELS = 15, LENGTH_AT = 40, BLOCK_SIZE_AT = 48, SALT_SIZE_AT, SALT_AT, LEVELS_AT = 82 };

struct tree {
    const struct algorithm *algorithm;
    struct tree_parameters parameters;
    size_t prefix_size;
    uint8_t input[MAX_BLOCK_SIZE + MAX_TREE_BLOCK]; /* the prefix, and a block */
};

static void plant(struct tree *tree, int id, size_t block_size, size_t salt_size)
{
    tree->algorithm = &algorithms[id];
    tree->parameters = (struct tree_parameters){block_size, pattern() + 1, salt_size};
    tree->prefix_size = salt_size > 0 ? 2 * tree->algorithm->size : 0;
    memset(tree->input, 0, MAX_BLOCK_SIZE);
    memcpy(tree->input, tree->parameters.salt, salt_size);
}

static const char *inner_name(const struct tree *tree)
{
    return tree->algorithm->size == 32 ? "SHA256-SMS" : "SHA512-SMS";
}

/* Makes a block of `count` digests, which are all `usual` but the last, and hashes it. */
static void hash_block(struct tree *tree, const uint8_t *usual, const uint8_t *last, size_t count,
                       uint8_t *out)
{
    const size_t size = tree->algorithm->size;
    const size_t block_size = (size_t)tree->parameters.block_size;
    uint8_t *block = memset(tree->input + tree->prefix_size, 0, block_size);

    for (size_t i = 0; i < count; i++) {
        memcpy(block + i * size, i + 1 < count ? usual : last, size);
    }
    reference_digest(inner_name(tree), tree->input, tree->prefix_size + block_size, out);
}

static void digest_of_zeros(struct tree *tree, uint64_t length, uint8_t *out)
{
    const struct tree_parameters *parameters = &tree->parameters;
    const size_t size = tree->algorithm->size;
    const size_t fan = (size_t)parameters->block_size / size;
    uint8_t descriptor[256] = {1, (uint8_t)(size / 32),
                               (uint8_t)__builtin_ctzll(parameters->block_size),
                               (uint8_t)parameters->salt_size};
    uint8_t usual[MAX_DIGEST_SIZE];
    uint8_t *last = descriptor + 16;

    hash_block(tree, NULL, NULL, 0, usual);
    memcpy(last, usual, size);
    for (uint64_t before = (length - 1) / parameters->block_size; before > 0; before /= fan) {
        hash_block(tree, usual, last, (size_t)(before % fan) + 1, last);
        hash_block(tree, usual, usual, fan, usual);
    }
    store_le64(descriptor + 8, length);
    memcpy(descriptor + 80, parameters->salt, parameters->salt_size);
    reference_digest(inner_name(tree), descriptor, sizeof descriptor, out);
}

static void seal(uint8_t *saved, size_t size)
{
    uint32_t crc = ~UINT32_C(0);

    for (size_t bit = 0; bit < 8 * (size - 4); bit++) {
        crc = (crc ^ saved[bit / 8] >> bit % 8) & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    }
    store_be32(saved + size - 4, ~crc);
}

/* Returns the state's size. */
static size_t state_of_zeros(struct tree *tree, uint64_t length, uint8_t saved[SAVED_ROOM])
{
    const struct tree_parameters *parameters = &tree->parameters;
    const size_t size = tree->algorithm->size;
    const size_t step = 2 * size;
    const size_t total = LEVELS_AT + LEVELS * (size + step) + 4;
    uint8_t usual[MAX_DIGEST_SIZE] = {0};

    memset(saved, 0, SAVED_ROOM);
    snprintf((char *)saved, LENGTH_AT, "aeshash\2%s", tree->algorithm->name);
    store_be64(saved + LENGTH_AT, length);
    saved[BLOCK_SIZE_AT] = (uint8_t)__builtin_ctzll(parameters->block_size);
    saved[SALT_SIZE_AT] = (uint8_t)parameters->salt_size;
    memcpy(saved + SALT_AT, parameters->salt, parameters->salt_size);
    for (uint8_t *chain = saved + LEVELS_AT; length > 0; chain += size + step) {
        const size_t begun = (size_t)(length % parameters->block_size);
        const size_t whole = tree->prefix_size + begun - begun % step;

        hash_block(tree, usual, usual, (size_t)parameters->block_size / size, usual);
        if (begun > 0) {
            memcpy(chain, tree->algorithm->iv, size);
            for (size_t at = 0; at < whole; at += step) {
                reference_compress(inner_name(tree), chain, tree->input + at);
            }
            memcpy(chain + size, tree->input + whole, begun % step);
        }
        length = length / parameters->block_size * size;
    }
    seal(saved, total);
    return total;
}

/* Restores the state at `start`, and hashes up to `length`. */
static void check_stretch(struct tree *tree, uint64_t start, uint64_t length)
{
    static const uint8_t zeros[3 * MAX_TREE_BLOCK];
    aeshash_context *hash = new_hash(default_plan(tree->algorithm));
    uint8_t expected[SAVED_ROOM];
    uint8_t actual[SAVED_ROOM];
    const size_t size = state_of_zeros(tree, start, expected);

    assert_int_equal(aeshash_restore(hash, expected, size), AESHASH_OK);
    while (hash->length < length) {
        const uint64_t left = length - hash->length;
        assert_int_equal(aeshash_update(hash, zeros, left < sizeof zeros ? left : sizeof zeros),
                         AESHASH_OK);
    }
    if (length == MAX_MESSAGE_LENGTH) {
        assert_int_equal(aeshash_update(hash, zeros, 1), AESHASH_ERROR_TOO_LONG);
    }
    if (MAX_MESSAGE_LENGTH - length < tree->parameters.block_size) {
        assert_int_equal(aeshash_fsverity_append(hash, zeros, 1), AESHASH_ERROR_TOO_LONG);
    }
    state_of_zeros(tree, length, expected);
    assert_int_equal(aeshash_save(hash, actual, size), AESHASH_OK);
    assert_memory_equal(actual, expected, size);

    digest_of_zeros(tree, length, expected);
    assert_int_equal(aeshash_final(hash, actual), AESHASH_OK);
    assert_memory_equal(actual, expected, tree->algorithm->size);
    free(hash);
}

/* Each level's boundary is crossed, and ended on, so that a carry runs through all below it. */
static void check_lengths(struct tree *tree)
{
    const uint64_t block = tree->parameters.block_size;
    const uint64_t fan = block / tree->algorithm->size;

    check_stretch(tree, 0, 1 + random_below(1 << 20));
    for (uint64_t full = block;; full *= fan) {
        check_stretch(tree, full - 1 - random_below((size_t)block), full);
        check_stretch(tree, full - block, full + 1);
        if (full > MAX_MESSAGE_LENGTH / fan) {
            break;
        }
    }
    check_stretch(tree, MAX_MESSAGE_LENGTH - 200000, MAX_MESSAGE_LENGTH);
    check_stretch(tree, MAX_MESSAGE_LENGTH - 200000, MAX_MESSAGE_LENGTH + 1 - block);
}

static struct tree tree;

TEST(every_level_is_right_up_to_the_longest_message)
{
    for (int id = ALGORITHM_FSVERITY_SHA256; id <= ALGORITHM_FSVERITY_SHA512; id++) {
        for (size_t block = MIN_TREE_BLOCK; block <= MAX_TREE_BLOCK; block *= 4) {
            plant(&tree, id, block, block == DEFAULT_TREE_BLOCK ? 0 : 1 + random_below(32));
            check_lengths(&tree);
        }
    }
}

/* The largest block is more than the second level's batch holds. Leaves reach that quickly. */
TEST(large_blocks_fill_the_second_level)
{
    enum { COUNT = 3 * MAX_TREE_BLOCK / MAX_DIGEST_SIZE + 5 };
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t out[MAX_DIGEST_SIZE];

    plant(&tree, ALGORITHM_FSVERITY_SHA512, MAX_TREE_BLOCK, 3);
    aeshash_context *hash = new_tree_hash(default_plan(tree.algorithm), &tree.parameters);
    hash_block(&tree, NULL, NULL, 0, out);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(aeshash_fsverity_append(hash, out, 1), AESHASH_OK);
    }
    assert_int_equal(aeshash_final(hash, out), AESHASH_OK);
    digest_of_zeros(&tree, (uint64_t)COUNT * MAX_TREE_BLOCK, expected);
    assert_memory_equal(out, expected, sizeof out);
    free(hash);
}

/* The checksum is right, so only the value itself can be the reason. */
static void check_byte(size_t at, int least, int most, int refusal)
{
    aeshash_context *hash = new_hash(default_plan(tree.algorithm));
    uint8_t saved[SAVED_ROOM];
    uint8_t before[SAVED_ROOM];
    uint8_t after[SAVED_ROOM];
    const size_t size = state_of_zeros(&tree, 5000, saved);

    for (int value = 0; value <= UINT8_MAX; value++) {
        const bool is_good = value >= least && value <= most;

        saved[at] = (uint8_t)value;
        seal(saved, size);
        aeshash_save(hash, before, size);
        assert_int_equal(aeshash_restore(hash, saved, size), is_good ? AESHASH_OK : refusal);
        aeshash_save(hash, after, size);
        assert_true(is_good ? after[at] == value : memcmp(before, after, size) == 0);
    }
    free(hash);
}

TEST(a_state_with_impossible_parameters_is_refused)
{
    plant(&tree, ALGORITHM_FSVERITY_SHA256, DEFAULT_TREE_BLOCK, 7);
    check_byte(BLOCK_SIZE_AT, 10, 16, AESHASH_ERROR_STATE_DAMAGED);
    check_byte(SALT_SIZE_AT, 0, 32, AESHASH_ERROR_STATE_DAMAGED);
    check_byte(LENGTH_AT, 0, 0x1f, AESHASH_ERROR_STATE_DAMAGED);
    check_byte(strlen("aeshash"), 2, 2, AESHASH_ERROR_STATE_VERSION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_is_right_up_to_the_longest_message),
        cmocka_unit_test(large_blocks_fill_the_second_level),
        cmocka_unit_test(a_state_with_impossible_parameters_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

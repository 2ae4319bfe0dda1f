/*
 * Flipping a bit of the message flips about half of the digest. This needs no vectors and no
 * model, so it finds a byte or a lane that all three ignore. It is no evidence of security.
 */
#include "assurance/form.h"
#include "support/kernels.h"

enum { LONGEST = 2 * MAX_STRIPE_SIZE + 1, FEWEST_TRIALS = 1000 };

struct tally {
    long trials;
    long flips[8 * MAX_DIGEST_SIZE];
};

/* Fair coins stray by seven standard deviations less than once in 10^11 times. */
static bool is_about_half(long heads, long tosses)
{
    const int64_t excess = 2 * heads - tosses;

    return excess * excess <= INT64_C(7) * 7 * tosses;
}

static long count_flips(struct tally *tally, const uint8_t *before, const uint8_t *after,
                        size_t size)
{
    long count = 0;

    for (size_t bit = 0; bit < 8 * size; bit++) {
        const int flipped = (before[bit / 8] ^ after[bit / 8]) >> bit % 8 & 1;
        tally->flips[bit] += flipped;
        count += flipped;
    }
    tally->trials++;
    return count;
}

/* The quick form flips one bit of each byte, and the long form all eight in turn. */
static void flip_each_byte(struct tally *tally, const struct subject *subject, size_t length)
{
    const size_t size = subject->algorithm->size;
    const size_t step = is_long_form() ? 1 : 8;
    uint8_t message[LONGEST];
    uint8_t before[MAX_DIGEST_SIZE];
    uint8_t after[MAX_DIGEST_SIZE];

    random_fill(message, length);
    hash_whole(subject, message, length, before);
    for (size_t first = 0; first < 8 * length; first += step) {
        const size_t bit = first + random_below(step);

        message[bit / 8] ^= 1 << bit % 8;
        hash_whole(subject, message, length, after);
        message[bit / 8] ^= 1 << bit % 8;

        const long flips = count_flips(tally, before, after, size);
        if (!is_about_half(flips, 8 * (long)size)) {
            fail_msg("%s: bit %zu of %zu bytes flips %ld bits", subject->algorithm->name, bit,
                     length, flips);
        }
    }
}

static void check_digest(const struct algorithm *algorithm)
{
    const struct subject subject = {algorithm, NULL, *default_plan(algorithm)};
    const size_t stripe = stripe_size_of(algorithm);
    const size_t block = stripe / algorithm->lanes;
    const size_t lengths[] = {block - 1, block,      block + 1,     stripe - 1,
                              stripe,    stripe + 1, 2 * stripe + 1};
    struct tally tally = {0};

    while (tally.trials < FEWEST_TRIALS) {
        for (int i = 0; i < COUNT_OF(lengths); i++) {
            flip_each_byte(&tally, &subject, lengths[i]);
        }
    }
    for (size_t bit = 0; bit < 8 * algorithm->size; bit++) {
        if (!is_about_half(tally.flips[bit], tally.trials)) {
            fail_msg("%s: bit %zu of the digest flips in %ld of %ld trials", algorithm->name, bit,
                     tally.flips[bit], tally.trials);
        }
    }
}

TEST(every_message_byte_reaches_every_digest_bit)
{
    for (int id = 0; id < ALGORITHM_COUNT; id++) {
        check_digest(&algorithms[id]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_byte_reaches_every_digest_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

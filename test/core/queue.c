/* The queue against OpenSSL's own SHA-2, on every kernel for many addresses. */
#include <openssl/evp.h>

#include "assurance/form.h"
#include "support/kernels.h"

enum { ROOM = 1 << 16, CANARY = 0x5c };

/* What a lane is working on. Pieces lie in its own memory, which each next piece overwrites. */
struct job {
    EVP_MD_CTX *oracle;
    uint8_t *memory;
    size_t length, left;
    bool has_ended;
};

static struct job jobs[MAX_LANES];

struct mix {
    int messages;
    size_t longest;
    bool is_even; /* all have the longest length, in one piece */
};

/* Small sizes are as likely as large ones. */
static size_t random_size(size_t most)
{
    return random_below((most >> random_below(8)) + 1);
}

static void feed(struct queue *queue, int lane, const struct mix *mix)
{
    struct job *job = &jobs[lane];
    const size_t size = mix->is_even || random_below(3) == 0 ? job->left : random_size(job->left);
    const size_t places[] = {0, ROOM - size, random_below(ROOM - size + 1)};
    uint8_t *piece = job->memory + places[random_below(3)];

    memcpy(piece, pattern() + random_below(ROOM), size);
    assert_true(EVP_DigestUpdate(job->oracle, piece, size));
    job->left -= size;
    job->has_ended = job->left == 0 && (mix->is_even || random_below(4) > 0);
    queue_feed(queue, lane, size > 0 ? piece : NULL, size, job->has_ended);
}

static void begin(struct queue *queue, int lane, const struct mix *mix, const EVP_MD *md)
{
    jobs[lane].length = jobs[lane].left = mix->is_even ? mix->longest : random_size(mix->longest);
    assert_true(EVP_DigestInit_ex2(jobs[lane].oracle, md, NULL));
    feed(queue, lane, mix);
}

/* Returns whether the lane's message has ended. */
static bool take(const struct subject *subject, struct queue *queue, int lane)
{
    uint8_t expected[MAX_DIGEST_SIZE];
    uint8_t out[MAX_DIGEST_SIZE + 1];

    memset(out, CANARY, sizeof out);
    assert_int_equal(queue_take(queue, lane, out), jobs[lane].has_ended);
    assert_int_equal(out[jobs[lane].has_ended ? subject->algorithm->size : 0], CANARY);
    if (jobs[lane].has_ended) {
        assert_true(EVP_DigestFinal_ex(jobs[lane].oracle, expected, NULL));
        assert_digest(subject, jobs[lane].length, out, expected);
    }
    return jobs[lane].has_ended;
}

static void move_out_and_back(struct queue *queue, int lane)
{
    struct queue other;

    queue_init(&other, queue->plan);
    queue_move(&other, 0, queue, lane);
    memset(&queue->lanes[lane].chain, 0, sizeof queue->lanes[lane].chain);
    queue_move(queue, lane, &other, 0);
    assert_int_equal(queue_run(&other), QUEUE_IDLE);
}

static void run_mix(const struct subject *subject, const struct mix *mix, const EVP_MD *md)
{
    struct queue queue;
    bool in_use[MAX_LANES] = {0};
    int begun = 0;
    int ended = 0;

    memset(&queue, CANARY, sizeof queue);
    queue_init(&queue, &subject->plan);
    while (ended < mix->messages) {
        /* Messages come in bursts, so that one which has run alone gets company. */
        const int wanted = mix->is_even || random_below(3) == 0 ? queue.lane_count : 1;
        for (int lane = 0; lane < queue.lane_count && begun < mix->messages; lane++) {
            if (!in_use[lane] && begun - ended < wanted) {
                begin(&queue, lane, mix, md);
                in_use[lane] = true;
                begun++;
            }
        }

        const int lane = queue_run(&queue);
        assert_in_range(lane, 0, queue.lane_count - 1);
        assert_true(in_use[lane]);
        if (take(subject, &queue, lane)) {
            in_use[lane] = false;
            ended++;
        } else {
            if (random_below(8) == 0) {
                move_out_and_back(&queue, lane);
            }
            feed(&queue, lane, mix);
        }

        const int victim = (int)random_below(20 * (size_t)queue.lane_count);
        if (!mix->is_even && victim < queue.lane_count && in_use[victim]) {
            queue_drop(&queue, victim);
            in_use[victim] = false;
            ended++;
        }
    }
    assert_int_equal(queue_run(&queue), QUEUE_IDLE);
}

static void check_mixes(const struct subject *subject, const void *md)
{
    /* Every shape of the padding, with every number of lanes. */
    for (size_t length = 0; length <= 2 * MAX_BLOCK_SIZE; length++) {
        run_mix(subject, &(struct mix){1 + (int)(length % 19), length, true}, md);
    }
    run_mix(subject, &(struct mix){MAX_LANES + 1, ROOM / 4, true}, md);
    for (int i = 0; i < (is_long_form() ? 1000 : 20); i++) {
        const size_t longest = i % 10 == 0 ? ROOM : 1000;
        run_mix(subject, &(struct mix){1 + (int)random_below(40), longest, false}, md);
    }
}

TEST(every_mix_of_messages_gives_openssls_digests)
{
    int count = 0;

    for (int lane = 0; lane < MAX_LANES; lane++) {
        jobs[lane] = (struct job){.oracle = EVP_MD_CTX_new(), .memory = guarded_memory(ROOM)};
    }
    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        if (algorithm_is_drop_in(algorithm)) {
            EVP_MD *md = EVP_MD_fetch(NULL, algorithm->name, "provider=default");
            struct subject chosen = {algorithm, &(struct kernel){.backend = "the policy's"},
                                     *default_plan(algorithm)};

            for_each_of_shape(algorithm, SHAPE_MANY, check_mixes, md);
            check_mixes(&chosen, md);
            chosen.kernel = &(struct kernel){.backend = "one stream"};
            chosen.plan.ladders[SHAPE_MANY] = (struct ladder){0};
            check_mixes(&chosen, md);
            EVP_MD_free(md);
            count++;
        }
    }
    assert_int_equal(count, 6);
    for (int lane = 0; lane < MAX_LANES; lane++) {
        EVP_MD_CTX_free(jobs[lane].oracle);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mix_of_messages_gives_openssls_digests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

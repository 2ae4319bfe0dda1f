/* PBKDF2's iteration for one chain without SHA-2 instructions, in the rounds of sha2_single.c. */
#include "kernel/backend.h"
#include "kernel/sha2/block_schedule.h"

/* The first rounds take the digest's words directly, and so do not wait for its vectors. */
INLINE void begin_block(union block_schedule *schedule, words w[RING],
                        const word digest[STATE_WORDS], const uint8_t *padding)
{
    UNROLLED (i, RING / 2) {
        words next = {0};
        UNROLLED_FROM (t, i * WIDTH, (i + 1) * WIDTH) {
            next[t % WIDTH] = digest[t];
            schedule->each[t] = digest[t] + ROUND_CONSTANTS[t];
        }
        w[i] = next;
    }
    UNROLLED_FROM (i, RING / 2, RING) {
        w[i] = words_load(padding + i * VECTOR_BYTES);
        schedule->all[i] = w[i] + constants_from(&ROUND_CONSTANTS[i * WIDTH]);
    }
    force_to_memory(schedule);
}

static void iterate(uint8_t *out, const struct pbkdf2_key *key, size_t digest_size, uint64_t count)
{
    word digest[STATE_WORDS], sum[STATE_WORDS];

    UNROLLED (i, STATE_WORDS) {
        sum[i] = digest[i] = word_load(out + i * WORD_SIZE);
    }
    for (; count > 0; count--) {
        NOT_UNROLLED
        for (int side = 0; side < 2; side++) {
            union block_schedule schedule;
            words w[RING];
            struct working working;

            if (digest_size < sizeof digest) {
                UNROLLED (i, STATE_WORDS) {
                    digest[i] &= word_load(key->mask + i * WORD_SIZE);
                    digest[i] |= word_load(key->padding + i * WORD_SIZE);
                }
            }
            begin_block(&schedule, w, digest, key->padding);
            working_start(&working, key->states[side], schedule.each, 1);
            rounds_and_expansion(&working, &schedule, w);
            last_rounds(&working, schedule.each, 1);
            working_next_block(&working, schedule.each, 1);
            UNROLLED (i, STATE_WORDS) {
                digest[i] = working_word(&working, i);
            }
        }
        UNROLLED (i, STATE_WORDS) {
            sum[i] ^= digest[i];
        }
    }
    UNROLLED (i, STATE_WORDS) {
        word_store(out + i * WORD_SIZE, sum[i]);
    }
    words_leave();
}

enum { PBKDF2_STACK = sizeof(union block_schedule) + 512 };

EXPORT_KERNELS(PBKDF2_KERNEL(SHA2_PRIMITIVE, 1, iterate));

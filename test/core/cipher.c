/* One back end's ciphers and key recurrence, against published vectors and the plain schedule. */
#include "core/cipher_probe.h"
#include "reference/reference.h"
#include "support/kernels.h"

static void put_lane(struct probe_value *value, int lane, const uint8_t *bytes, size_t size)
{
    for (size_t n = 0; n < size / 16; n++) {
        memcpy(value->part[n][lane], bytes + 16 * n, 16);
    }
}

static void assert_lane(const struct probe_value *value, int lane, const uint8_t *bytes,
                        size_t size)
{
    for (size_t n = 0; n < size / 16; n++) {
        assert_memory_equal(value->part[n][lane], bytes + 16 * n, 16);
    }
}

TEST(published_vectors_hold_in_each_lane)
{
    struct vectors line;
    int count = 0;

    for (vectors_open(&line, "ciphers.txt"); vectors_next(&line); count++) {
        uint8_t key[32];
        uint8_t plain[32];
        uint8_t expected[32];
        const size_t key_size = from_hex(key, sizeof key, line.field[0]);
        const size_t size = from_hex(plain, sizeof plain, line.field[1]);

        reference_encrypt(key, key_size, plain, size, expected);
        assert_hex_equal(expected, size, line.field[2]);
        for (int lane = 0; lane < probe.lanes; lane++) {
            static struct probe_value keys;
            static struct probe_value text;

            random_fill((uint8_t *)&keys, sizeof keys);
            random_fill((uint8_t *)&text, sizeof text);
            put_lane(&keys, lane, key, key_size);
            put_lane(&text, lane, plain, size);
            probe_encrypt((int)key_size / 16, (int)size / 16, &keys, &text);
            assert_lane(&text, lane, expected, size);
        }
    }
    assert_int_equal(count, 6);
}

static void check_schedules(size_t key_size, int count)
{
    static struct probe_value schedules[PROBE_MAX_KEYS];
    static uint8_t keys[PROBE_MAX_KEYS][PROBE_MAX_LANES][32];
    const size_t size = key_size == 16 ? 11 * 16 : PROBE_MAX_PARTS * 16;

    random_fill((uint8_t *)keys, sizeof keys);
    for (int i = 0; i < count * probe.lanes; i++) {
        put_lane(&schedules[i % count], i / count, keys[i % count][i / count], key_size);
    }
    probe_expand((int)key_size / 16, count, schedules);
    for (int i = 0; i < count * probe.lanes; i++) {
        uint8_t expected[PROBE_MAX_PARTS * 16];
        reference_expand_key(keys[i % count][i / count], key_size, expected, size / 4);
        assert_lane(&schedules[i % count], i / count, expected, size);
    }
}

TEST(the_recurrence_gives_the_plain_schedule)
{
    if (probe.max_keys == 0) {
        skip();
    }
    for (int trial = 0; trial < 20; trial++) {
        for (int count = 1; count <= probe.max_keys; count++) {
            check_schedules(16, count);
            check_schedules(32, count);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_vectors_hold_in_each_lane),
        cmocka_unit_test(the_recurrence_gives_the_plain_schedule),
    };

    if ((probe.needs & ~cpu_detect().features) || backend_is_skipped(probe.name)) {
        printf("skipped: this CPU cannot run %s\n", probe.name);
        return EXIT_SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}

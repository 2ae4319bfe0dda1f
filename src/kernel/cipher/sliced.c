#include "kernel/cipher/sliced.h"

#include "kernel/constants.h"

#define FIRST_COLUMNS IN_EACH_ROW(0x1111)
#define FIRST_TWO_SLOTS IN_EACH_ROW(0x00ff)
#define EVEN_SLOTS IN_EACH_ROW(0x0f0f)

/* Up to four slots, on their way through the cipher. */
struct pass {
    struct planes text;
    struct planes key[2]; /* the last parts of the schedule: part n is in key[n % key_size] */
};

struct work {
    const struct sliced_layer *layer;
    int passes;
    struct pass pass[MAX_PASSES];
};

/*
 * Computes part n of the schedule. The first columns of `substituted`, once shifted down by
 * `shift`, hold the S-box's output on the last columns of part n - 1.
 */
static void extend_key(struct pass *pass, enum key_size size, int n,
                       const struct planes *substituted, int shift)
{
    const bool rotates = size == KEY_128 || n % 2 == 0;
    const uint32_t constant = rotates ? round_constant(size, n) : 0;
    struct planes *key = &pass->key[size == KEY_128 ? 0 : n % 2];

    EACH_PLANE (b) {
        uint64_t word = substituted->bit[b] >> shift & FIRST_COLUMNS;
        word = (rotates ? rows_up(word, 1) : word) ^ (constant >> b & 1) * 0x1111;

        /* Each column becomes the sum of itself and those before it. */
        uint64_t plane = key->bit[b] ^ word;
        plane ^= plane << 1 & IN_EACH_ROW(0xeeee);
        key->bit[b] = plane ^ (plane << 2 & IN_EACH_ROW(0xcccc));
    }
}

static const struct planes *part_before(const struct pass *pass, enum key_size size, int n)
{
    return &pass->key[size == KEY_128 ? 0 : (n - 1) % 2];
}

/* A schedule needs the S-box on one column in four, so one pass serves the keys of all. */
static void extend_keys(struct work *work, int n)
{
    const enum key_size size = work->layer->key_size;
    struct planes gathered = {0};

    for (int p = 0; p < work->passes; p++) {
        const struct planes *before = part_before(&work->pass[p], size, n);
        EACH_PLANE (b) {
            gathered.bit[b] |= (before->bit[b] >> 3 & FIRST_COLUMNS) << p;
        }
    }
    planes_sub_bytes(&gathered);
    for (int p = 0; p < work->passes; p++) {
        extend_key(&work->pass[p], size, n, &gathered, p);
    }
}

/* With two slots to spare, the keys ride through the text's S-box. */
static void sub_bytes_and_extend_key(struct pass *pass, enum key_size size, int n)
{
    const struct planes *before = part_before(pass, size, n);

    EACH_PLANE (b) {
        pass->text.bit[b] &= FIRST_TWO_SLOTS;
        pass->text.bit[b] |= (before->bit[b] & FIRST_TWO_SLOTS) << 8;
    }
    planes_sub_bytes(&pass->text);
    extend_key(pass, size, n, &pass->text, 8 + 3);
}

/* The S-boxes of a round, and the parts of the schedule that make its key. */
static void substitute(struct work *work, int round)
{
    const struct sliced_layer *layer = work->layer;
    const int end = layer->fixed ? 0 : layer->halves * (round + 1);
    int n = layer->halves * round;

    n = n < (int)layer->key_size ? (int)layer->key_size : n;
    if (n < end && layer->slots <= 2) {
        sub_bytes_and_extend_key(&work->pass[0], layer->key_size, n++);
    } else {
        for (int p = 0; p < work->passes; p++) {
            planes_sub_bytes(&work->pass[p].text);
        }
    }
    for (; n < end; n++) {
        extend_keys(work, n);
    }
}

static void add_fixed_keys(struct planes *text, const struct sliced_layer *layer, int p, int round)
{
    struct planes sum = *text;

    for (int slot = 0; slot < SLOTS && SLOTS * p + slot < layer->slots; slot += layer->halves) {
        const int permutation = layer->permutation[SLOTS * p + slot];
        const uint64_t *key = layer->halves == 1 ? sliced_aes128_keys[permutation][round]
                                                 : sliced_rijndael256_keys[permutation][round];
        EACH_PLANE (b) {
            sum.bit[b] ^= key[b] << 4 * slot;
        }
    }
    *text = sum;
}

static void add_round_key(struct work *work, int p, int round)
{
    const struct sliced_layer *layer = work->layer;
    struct pass *pass = &work->pass[p];

    if (layer->fixed) {
        add_fixed_keys(&pass->text, layer, p, round);
    } else if (layer->halves == 1) {
        const struct planes key = pass->key[layer->key_size == KEY_128 ? 0 : round % 2];
        EACH_PLANE (b) {
            pass->text.bit[b] ^= key.bit[b];
        }
    } else {
        EACH_PLANE (b) {
            pass->text.bit[b] ^=
                (pass->key[0].bit[b] & EVEN_SLOTS) | (pass->key[1].bit[b] & ~EVEN_SLOTS);
        }
    }
}

void sliced_encrypt(struct sliced_layer *layer)
{
    const int rounds = cipher_rounds(layer->key_size);
    struct work work = {.layer = layer, .passes = (layer->slots + SLOTS - 1) / SLOTS};

    for (int p = 0; p < work.passes; p++) {
        planes_from_columns(&work.pass[p].text, layer->text + COLUMNS * p);
        for (int n = 0; !layer->fixed && n < (int)layer->key_size; n++) {
            planes_from_columns(&work.pass[p].key[n], layer->key[n] + COLUMNS * p);
        }
        add_round_key(&work, p, 0);
    }
    for (int round = 1; round <= rounds; round++) {
        substitute(&work, round);
        for (int p = 0; p < work.passes; p++) {
            planes_shift_rows(&work.pass[p].text, layer->halves);
            if (round < rounds) {
                planes_mix_columns(&work.pass[p].text);
            }
            add_round_key(&work, p, round);
        }
    }
    for (int p = 0; p < work.passes; p++) {
        planes_to_columns(layer->text + COLUMNS * p, &work.pass[p].text);
    }
}

void sliced_round(uint32_t text[COLUMNS], unsigned sub_bytes_only)
{
    struct planes planes;
    uint64_t unmixed = 0;

    UNROLLED (slot, SLOTS) {
        unmixed |= (sub_bytes_only >> slot & 1) * IN_EACH_ROW(0xfU << 4 * slot);
    }
    planes_from_columns(&planes, text);
    planes_sub_bytes(&planes);

    const struct planes substituted = planes;
    planes_shift_rows(&planes, 1);
    planes_mix_columns(&planes);
    EACH_PLANE (b) {
        planes.bit[b] ^= (planes.bit[b] ^ substituted.bit[b]) & unmixed;
    }
    planes_to_columns(text, &planes);
}

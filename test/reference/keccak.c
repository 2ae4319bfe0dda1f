#include "keccak.h"

#include <string.h>

#include "bytes.h"

enum { RATE = 136, ROUNDS = 24 };

static uint64_t rotate_left(uint64_t lane, unsigned count)
{
    return lane << (count % 64) | lane >> ((64 - count % 64) % 64);
}

/* The steps index lanes as [x][y], like the standard. */
static void theta(uint64_t lanes[5][5])
{
    uint64_t parity[5];
    for (size_t x = 0; x < 5; x++) {
        parity[x] = lanes[x][0] ^ lanes[x][1] ^ lanes[x][2] ^ lanes[x][3] ^ lanes[x][4];
    }
    for (size_t x = 0; x < 5; x++) {
        for (size_t y = 0; y < 5; y++) {
            lanes[x][y] ^= parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
        }
    }
}

static void rho(uint64_t lanes[5][5])
{
    size_t x = 1;
    size_t y = 0;
    for (unsigned t = 0; t < 24; t++) {
        lanes[x][y] = rotate_left(lanes[x][y], (t + 1) * (t + 2) / 2);
        size_t next_y = (2 * x + 3 * y) % 5;
        x = y;
        y = next_y;
    }
}

static void pi_then_chi(uint64_t lanes[5][5])
{
    uint64_t moved[5][5];
    for (size_t x = 0; x < 5; x++) {
        for (size_t y = 0; y < 5; y++) {
            moved[x][y] = lanes[(x + 3 * y) % 5][x];
        }
    }
    for (size_t x = 0; x < 5; x++) {
        for (size_t y = 0; y < 5; y++) {
            lanes[x][y] = moved[x][y] ^ (~moved[(x + 1) % 5][y] & moved[(x + 2) % 5][y]);
        }
    }
}

/* Takes the round constant's seven bits from the shift register x^8+x^6+x^5+x^4+1. */
static void iota(uint64_t lanes[5][5], unsigned *shift_register)
{
    for (unsigned j = 0; j < 7; j++) {
        lanes[0][0] ^= (uint64_t)(*shift_register & 1) << ((1u << j) - 1);
        *shift_register <<= 1;
        if (*shift_register & 0x100) {
            *shift_register ^= 0x171;
        }
    }
}

void ref_shake256(const char *text, uint8_t *out, size_t out_length)
{
    size_t length = strlen(text);
    ref_require(length < RATE && out_length <= RATE, "at most one block of SHAKE256");

    uint8_t block[RATE] = {0};
    memcpy(block, text, length + 1);
    block[length] ^= 0x1f;
    block[RATE - 1] ^= 0x80;

    uint64_t lanes[5][5] = {{0}};
    for (size_t i = 0; i < RATE; i++) {
        lanes[i / 8 % 5][i / 8 / 5] |= (uint64_t)block[i] << (8 * (i % 8));
    }
    unsigned shift_register = 1;
    for (size_t round = 0; round < ROUNDS; round++) {
        theta(lanes);
        rho(lanes);
        pi_then_chi(lanes);
        iota(lanes, &shift_register);
    }
    for (size_t i = 0; i < out_length; i++) {
        out[i] = (uint8_t)(lanes[i / 8 % 5][i / 8 / 5] >> (8 * (i % 8)));
    }
}

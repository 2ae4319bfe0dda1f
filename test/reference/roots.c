#include "roots.h"

#include <stdbool.h>

/* A root has 64 fractional bits and is under 2^5, so its cube fits in seven 32-bit limbs. */
enum { FRACTION_LIMBS = 2, ROOT_BITS = 64 + 5, LIMBS = 7 };

/* The lowest limb comes first. */
struct number {
    uint32_t limbs[LIMBS];
};

static struct number multiply(struct number a, struct number b)
{
    struct number product = {{0}};
    for (size_t i = 0; i < LIMBS; i++) {
        uint64_t carry = 0;
        for (size_t j = 0; i + j < LIMBS; j++) {
            uint64_t sum = (uint64_t)a.limbs[i] * b.limbs[j] + product.limbs[i + j] + carry;
            product.limbs[i + j] = (uint32_t)sum;
            carry = sum >> 32;
        }
    }
    return product;
}

static uint32_t whole_part_of_power(struct number root, unsigned degree)
{
    struct number power = root;
    for (unsigned i = 1; i < degree; i++) {
        power = multiply(power, root);
    }
    return power.limbs[FRACTION_LIMBS * degree];
}

/* From the top bit down, keeps each bit that leaves the root's power under the prime. */
static uint64_t root_fraction(unsigned prime, unsigned degree)
{
    struct number root = {{0}};
    for (int bit = ROOT_BITS - 1; bit >= 0; bit--) {
        struct number candidate = root;
        candidate.limbs[bit / 32] |= UINT32_C(1) << (bit % 32);
        if (whole_part_of_power(candidate, degree) < prime) {
            root = candidate;
        }
    }
    return (uint64_t)root.limbs[1] << 32 | root.limbs[0];
}

static bool is_prime(unsigned candidate)
{
    for (unsigned divisor = 2; divisor < candidate; divisor++) {
        if (candidate % divisor == 0) {
            return false;
        }
    }
    return true;
}

void ref_prime_root_fractions(unsigned degree, uint64_t *out, size_t count)
{
    size_t found = 0;
    for (unsigned candidate = 2; found < count; candidate++) {
        if (is_prime(candidate)) {
            out[found++] = root_fraction(candidate, degree);
        }
    }
}

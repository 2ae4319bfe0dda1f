/* The program behind scripts/compress: one step of a construction, by the reference model. */
#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "constructions.h"
#include "derived.h"
#include "rijndael.h"

static void print_usage(FILE *stream)
{
    const struct construction *each;

    fputs("Usage: scripts/compress [--rounds N] NAME STATE BLOCK\n"
          "Prints the state that follows one block. STATE and BLOCK are in hex, and STATE may be\n"
          "\"iv\". With --rounds every cipher stops after round N, which omits MixColumns, and\n"
          "AVON's permutation stops after subround N.\n\n"
          "NAME             State bytes  Block bytes  Rounds\n",
          stream);
    for (size_t i = 0; (each = ref_construction_at(i)) != NULL; i++) {
        fprintf(stream, "%-16s %11zu %12zu %7zu\n", each->name, each->state_size, each->block_size,
                each->rounds);
    }
}

static const struct construction *read_name(const char *name)
{
    const struct construction *each;

    for (size_t i = 0; (each = ref_construction_at(i)) != NULL; i++) {
        if (strcasecmp(name, each->name) == 0) {
            return each;
        }
    }
    errx(EXIT_FAILURE, "no construction is called \"%s\"; --help lists them", name);
}

static size_t read_rounds(const char *text, const struct construction *construction)
{
    char *end;
    const long rounds = strtol(text, &end, 10);

    if (*end != '\0' || rounds < 1 || (size_t)rounds > construction->rounds) {
        errx(EXIT_FAILURE, "%s takes 1 to %zu rounds, not \"%s\"", construction->name,
             construction->rounds, text);
    }
    return (size_t)rounds;
}

/* out starts as zeros. Papers and tools group their digits, so spaces and colons are skipped. */
static void read_hex(uint8_t *out, size_t size, const char *text, const char *role)
{
    static const char digits[] = "0123456789abcdef";
    size_t count = 0;

    for (const char *at = text + (strncasecmp(text, "0x", 2) == 0 ? 2 : 0); *at != '\0'; at++) {
        const char *digit = strchr(digits, tolower((unsigned char)*at));
        if (digit != NULL) {
            if (count < 2 * size) {
                out[count / 2] = (uint8_t)(out[count / 2] << 4 | (digit - digits));
            }
            count++;
        } else if (*at != ':' && !isspace((unsigned char)*at)) {
            errx(EXIT_FAILURE, "the %s is not hex from \"%s\" on", role, at);
        }
    }
    if (count != 2 * size) {
        errx(EXIT_FAILURE, "the %s needs %zu hex digits, and has %zu", role, 2 * size, count);
    }
}

int main(int argc, char *argv[])
{
    static const struct option options[] = {
        {"rounds", required_argument, NULL, 'r'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *rounds = NULL;
    int option;

    while ((option = getopt_long(argc, argv, "r:h", options, NULL)) == 'r') {
        rounds = optarg;
    }
    if (option != -1 || argc - optind != 3) {
        print_usage(option == 'h' ? stdout : stderr);
        return option == 'h' ? EXIT_SUCCESS : EXIT_FAILURE;
    }

    const struct construction *construction = read_name(argv[optind]);
    uint8_t state[MAX_STATE_SIZE] = {0};
    uint8_t block[MAX_BLOCK_SIZE] = {0};

    if (rounds != NULL) {
        ref_limit_rounds(read_rounds(rounds, construction));
    }
    if (strcasecmp(argv[optind + 1], "iv") != 0) {
        read_hex(state, construction->state_size, argv[optind + 1], "state");
    } else if (construction->start == DERIVED_IV) {
        ref_derive_iv(construction->name, state, construction->state_size);
    }
    read_hex(block, construction->block_size, argv[optind + 2], "block");

    construction->compress(state, block);
    for (size_t i = 0; i < construction->state_size; i++) {
        printf("%02x", state[i]);
    }
    printf("\n");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/*
 * Prints the root of RFC 6962's Merkle tree, whose leaves are the arguments.
 *
 *     cc -o merkle_root examples/merkle_root.c $(pkg-config --cflags --libs aeshash)
 *     ./merkle_root one two three
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <aeshash.h>

typedef unsigned char node[32];

/* Makes the context a prefix of one byte: 0 for leaves, and 1 for the nodes above them. */
static int start_with(aeshash_context *prefix, unsigned char byte)
{
    const int error = aeshash_reset(prefix);

    return error ? error : aeshash_update(prefix, &byte, 1);
}

/* Each level replaces the one below it, so the root ends up in nodes[0]. */
static int hash_tree(aeshash_context *prefix, const void *const leaves[], const size_t sizes[],
                     size_t count, node nodes[])
{
    int error = start_with(prefix, 0);

    error = error ? error : aeshash_many_after(prefix, leaves, sizes, count, nodes);
    error = error ? error : start_with(prefix, 1);
    for (; !error && count > 1; count = (count + 1) / 2) {
        error = aeshash_rows_after(prefix, nodes, 2 * sizeof(node), count / 2, nodes);
        if (count % 2) {
            memcpy(nodes[count / 2], nodes[count - 1], sizeof(node));
        }
    }
    return error;
}

int main(int argc, char **argv)
{
    const size_t count = (size_t)argc - 1;
    const void **leaves = calloc(count + 1, sizeof *leaves);
    size_t *sizes = calloc(count + 1, sizeof *sizes);
    node *nodes = calloc(count + 1, sizeof *nodes);
    const aeshash_algorithm *sha256 = NULL;
    aeshash_context *prefix = NULL;
    int error = leaves && sizes && nodes ? aeshash_find("sha256", &sha256) : AESHASH_ERROR_MEMORY;

    for (size_t i = 0; !error && i < count; i++) {
        leaves[i] = argv[i + 1];
        sizes[i] = strlen(argv[i + 1]);
    }
    error = error ? error : aeshash_new(sha256, &prefix);
    if (!error) {
        error = count > 0 ? hash_tree(prefix, leaves, sizes, count, nodes)
                          : aeshash_one(sha256, NULL, 0, nodes);
    }
    if (error) {
        fprintf(stderr, "merkle_root: %s\n", aeshash_error_text(error));
    } else {
        for (size_t i = 0; i < sizeof(node); i++) {
            printf("%02x", nodes[0][i]);
        }
        putchar('\n');
    }
    aeshash_free(prefix);
    free(leaves);
    free(sizes);
    free(nodes);
    return error || fflush(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

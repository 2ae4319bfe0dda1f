/*
 * Cuts standard input into chunks where its content says so, as a store that removes duplicates
 * does. Prints each chunk's SHA-256 and size.
 *
 *     cc -o chunk_store examples/chunk_store.c $(pkg-config --cflags --libs aeshash)
 *     ./chunk_store < README.md
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <aeshash.h>

enum { SHORTEST = 2048, LONGEST = 65536, BATCH = 4 << 20, MOST_CHUNKS = BATCH / SHORTEST + 1 };

/* A cut depends on the 64 bytes before it, so an insertion moves only the cuts near it. */
static size_t chunk_size(const unsigned char *bytes, size_t available)
{
    uint64_t rolling = 0;
    size_t size = 0;

    while (size < available && size < LONGEST && (size < SHORTEST || rolling >> 51 != 0)) {
        rolling = 2 * rolling + (bytes[size++] + 1U) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return size;
}

static void require(int error)
{
    if (error) {
        fprintf(stderr, "chunk_store: %s\n", aeshash_error_text(error));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    static unsigned char buffer[BATCH], digests[MOST_CHUNKS][32];
    static const void *chunks[MOST_CHUNKS];
    static size_t sizes[MOST_CHUNKS];
    const aeshash_algorithm *sha256;

    require(aeshash_find("sha256", &sha256));
    for (size_t filled = 0; !feof(stdin) && !ferror(stdin);) {
        size_t count = 0;
        size_t at = 0;

        filled += fread(buffer + filled, 1, BATCH - filled, stdin);
        while (feof(stdin) ? at < filled : at + LONGEST <= filled) {
            chunks[count] = buffer + at;
            sizes[count] = chunk_size(buffer + at, filled - at);
            at += sizes[count++];
        }

        /* One call for hundreds of chunks keeps the CPU's lanes full. */
        require(aeshash_many(sha256, chunks, sizes, count, digests));
        for (size_t i = 0; i < count; i++) {
            for (size_t byte = 0; byte < sizeof *digests; byte++) {
                printf("%02x", digests[i][byte]);
            }
            printf(" %zu\n", sizes[i]);
        }
        filled -= at;
        memmove(buffer, buffer + at, filled);
    }
    if (ferror(stdin) || fflush(stdout) != 0 || ferror(stdout)) {
        perror("chunk_store");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

/*
 * Usage: bench_digests
 *            lists each digest: name, standing, block size, inner digest, runnable back ends
 *        bench_digests SECONDS SIZE [SOURCE NAME VARIANT CHUNK OFFSET]...
 *            races subjects.h's subjects, on a message OFFSET bytes into a page
 */
#include <stdio.h>
#include <stdlib.h>

#include "bench/subjects.h"
#include "support/force.h"

enum { FIRST_SUBJECT = 3, SUBJECT_FIELDS = 5, PAGE = 4096 };

static void list_digests(void)
{
    const cpu_features features = cpu_detect().features;

    for (const struct digest *digest = digests; digest < digests + DIGEST_COUNT; digest++) {
        const struct digest *inner = digests + DIGEST_COUNT - 1;
        const struct kernel *kernel = NULL;

        while (inner->mode != &chain_mode || inner->iv != digest->iv) {
            inner--;
        }
        printf("%s %s %zu %s", digest->name, standing_name(digest->standing),
               digest->primitive->block_size, digest->mode == &chain_mode ? "-" : inner->name);
        for (int n = 0; (kernel = serving_kernel(digest, digest->mode->shape, features, n)); n++) {
            printf(" %s", kernel->backend);
        }
        printf("\n");
    }
}

static size_t number(const char *text)
{
    return (size_t)strtoull(text, NULL, 10);
}

int main(int argc, char *argv[])
{
    static struct job jobs[MAX_JOBS];
    const int count = (argc - FIRST_SUBJECT) / SUBJECT_FIELDS;

    if (argc == 1) {
        list_digests();
        return EXIT_SUCCESS;
    }
    require(count > 0 && count <= MAX_JOBS, "reading the arguments");

    const size_t size = number(argv[2]);
    const size_t room = (size / PAGE + 2) * PAGE;
    uint8_t *memory = aligned_alloc(PAGE, room);
    require(memory, "allocating the message");
    for (size_t i = 0; i < room; i++) {
        memory[i] = (uint8_t)(i % 251);
    }
    for (int i = 0; i < count; i++) {
        char **field = argv + FIRST_SUBJECT + i * SUBJECT_FIELDS;
        const size_t chunk = number(field[3]);
        const struct message message = {memory + number(field[4]) % PAGE, size,
                                        chunk > 0 ? chunk : size};
        jobs[i] = subject_job(field[0], field[1], field[2], message);
    }
    race(jobs, count, strtod(argv[1], NULL));
    free(memory);
    return EXIT_SUCCESS;
}

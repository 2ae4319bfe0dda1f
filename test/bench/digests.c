/*
 * Usage: bench_digests
 *            prints catalogue.h's list
 *        bench_digests SIZE [SOURCE NAME VARIANT CHUNK COUNT MIX]...
 *            races subjects.h's subjects, on COUNT times SIZE bytes that start a page
 */
#include <stdlib.h>

#include "bench/catalogue.h"
#include "bench/subjects.h"

enum field { SOURCE, NAME, VARIANT, CHUNK, COUNT, MIX, FIELDS };
enum { FIRST_SUBJECT = 2, PAGE = 4096 };

static size_t number(const char *text)
{
    return (size_t)strtoull(text, NULL, 10);
}

int main(int argc, char *argv[])
{
    const int count = (argc - FIRST_SUBJECT) / FIELDS;

    if (argc == 1) {
        print_catalogue();
        return EXIT_SUCCESS;
    }
    require(count > 0, "reading the arguments");

    const size_t size = number(argv[1]);
    size_t longest = 0;
    for (int i = 0; i < count; i++) {
        const size_t length = size * number(argv[FIRST_SUBJECT + i * FIELDS + COUNT]);
        longest = length > longest ? length : longest;
    }

    const size_t room = (longest / PAGE + 1) * PAGE;
    uint8_t *memory = aligned_alloc(PAGE, room);
    struct job *jobs = calloc((size_t)count, sizeof *jobs);
    require(memory && jobs, "allocating the message");
    for (size_t i = 0; i < room; i++) {
        memory[i] = (uint8_t)(i % 251);
    }
    for (int i = 0; i < count; i++) {
        char **field = argv + FIRST_SUBJECT + i * FIELDS;
        const size_t chunk = number(field[CHUNK]);
        const struct message message = {memory, size * number(field[COUNT]),
                                        chunk > 0 ? chunk : size, field[MIX]};
        jobs[i] = subject_job(field[SOURCE], field[NAME], field[VARIANT], message);
    }
    race(jobs, (size_t)count);
    free(jobs);
    free(memory);
    return EXIT_SUCCESS;
}

#include "bench/catalogue.h"

#include <stdio.h>
#include <stdlib.h>

#include "bench/race.h"
#include "support/force.h"

/* In the order of built_kernels. */
static const struct build {
    const char *source;
    int vector_bytes; /* 0 if its source takes no such flag */
} builds[] = {
#include "builds.def"
};

static const char *const design_names[DESIGN_COUNT] = {
    [DESIGN_SKYLAKE_SP] = "Skylake-SP",
    [DESIGN_ICE_LAKE] = "Ice Lake or later",
    [DESIGN_ZEN1] = "Zen 1",
    [DESIGN_ZEN2] = "Zen 2",
    [DESIGN_ZEN3] = "Zen 3",
    [DESIGN_ZEN4] = "Zen 4",
    [DESIGN_ZEN5] = "Zen 5",
    [DESIGN_ZEN5_LAPTOP] = "Laptop Zen 5 or 6",
    [DESIGN_ZEN6] = "Zen 6",
};

static const char *const shape_names[SHAPE_COUNT] = {
    [SHAPE_STREAM] = "stream",
    [SHAPE_LANES] = "lanes",
    [SHAPE_MANY] = "many",
    [SHAPE_PBKDF2] = "pbkdf2",
};

cpu_features usable_features(void)
{
    char bytes[512] = "";
    struct text problem = {bytes, sizeof bytes, 0};
    const uint32_t disabled =
        embed_parse_features(&problem, CPU_DISABLE_VARIABLE, embed_cpu_disable_variable());

    require(problem.length == 0, bytes);
    return cpu_without(cpu_detect().features, disabled);
}

const aeshash_algorithm *find_algorithm(const char *name)
{
    const aeshash_algorithm *algorithm = NULL;
    const int error = aeshash_find(name, &algorithm);

    require(!error, aeshash_error_text(error));
    return algorithm;
}

static void print_kernels(const struct algorithm *algorithm, enum shape shape)
{
    const struct need need = plan_need(algorithm, shape);
    const cpu_features features = usable_features();

    for (int i = 0; built_kernels[i]; i++) {
        for (const struct kernel *kernel = built_kernels[i]; kernel->backend; kernel++) {
            if (kernel_serves(kernel, &need, features)) {
                printf(" %s:%s:%d", kernel->backend, builds[i].source, builds[i].vector_bytes);
            }
        }
    }
}

void print_catalogue(void)
{
    const char *design = design_names[cpu_detect().design];

    puts(design ? design : "");
    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        printf("%s %s %zu %s %s", algorithm->name, aeshash_standing_name(algorithm->standing),
               algorithm->primitive->block_size, shape_names[algorithm->mode->shape],
               algorithm->mode == &chain_mode ? "-" : plain_chain(algorithm)->name);
        print_kernels(algorithm, algorithm->mode->shape);
        if (algorithm_is_plain_sha2(algorithm)) {
            printf(" |");
            print_kernels(algorithm, SHAPE_MANY);
        }
        printf("\n");
    }
}

#include "core/registry.h"

#include <string.h>

#include "core/plan.h"
#include "kernel/constants.h"
#include "mode/lanes.h"
#include "text.h"

#define ALGORITHM(id, name, mode, primitive, iv, lanes, size, ...)                                 \
    _Static_assert((size) <= (int)MAX_DIGEST_SIZE && (size) <= (int)OUTPUT_SIZE_##primitive &&     \
                       sizeof(name) <= MAX_NAME_SIZE,                                              \
                   #id " is too large");                                                           \
    _Static_assert((size) == OUTPUT_SIZE_##primitive ||                                            \
                       STATE_SIZE_##primitive == OUTPUT_SIZE_##primitive,                          \
                   #id " truncates a digest that is not a state");                                 \
    _Static_assert((lanes) == 1 || LANES_FIT(lanes, primitive, size), #id " does not fit "         \
                                                                          "lanes.h");
#include "core/algorithms.def"

#define OWN .aliases = NULL
#define OWN_WITHOUT(features) .forgoes = (features)
#define ALSO(names) .aliases = (names)

const struct algorithm algorithms[ALGORITHM_COUNT] = {
#define ALGORITHM(ID, NAME, MODE, PRIMITIVE, IV, LANES, SIZE, HMAC_BLOCK, STANDING, ANSWER, ...)   \
    {.name = (NAME),                                                                               \
     .mode = &MODE##_mode,                                                                         \
     .primitive = &primitives[PRIMITIVE_##PRIMITIVE],                                              \
     .iv = iv_##IV,                                                                                \
     .lanes = (LANES),                                                                             \
     .size = (SIZE),                                                                               \
     .hmac_block_size = (HMAC_BLOCK),                                                              \
     .standing = AESHASH_##STANDING,                                                               \
     .known_answer = UINT64_C(ANSWER),                                                             \
     __VA_ARGS__},
#include "core/algorithms.def"
};

const struct algorithm *algorithm_find(const char *name)
{
    const size_t length = strlen(name);

    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        if (text_spells(name, length, algorithm->name) ||
            text_is_listed(name, length, algorithm->aliases)) {
            return algorithm;
        }
    }
    return NULL;
}

const char *aeshash_standing_name(aeshash_standing standing)
{
    static const char *const names[] = {
        [AESHASH_STANDARD] = "standard",
        [AESHASH_RECOMMENDED] = "recommended",
        [AESHASH_IDEAL_CIPHER] = "ideal-cipher",
        [AESHASH_RESEARCH] = "research",
        [AESHASH_BROKEN] = "broken",
    };
    return (unsigned)standing <= AESHASH_BROKEN ? names[standing] : NULL;
}

int aeshash_list(size_t index, const char **name, aeshash_standing *standing)
{
    if (!name || !standing) {
        return AESHASH_ERROR_NULL;
    }
    if (index >= ALGORITHM_COUNT) {
        return AESHASH_ERROR_UNKNOWN_ALGORITHM;
    }
    *name = algorithms[index].name;
    *standing = algorithms[index].standing;
    return AESHASH_OK;
}

const char *aeshash_name(const aeshash_algorithm *algorithm)
{
    return algorithm ? algorithm->plan.algorithm->name : NULL;
}

aeshash_standing aeshash_standing_of(const aeshash_algorithm *algorithm)
{
    return algorithm ? algorithm->plan.algorithm->standing : AESHASH_BROKEN;
}

int aeshash_is_sha2(const aeshash_algorithm *algorithm)
{
    return algorithm && algorithm_is_named_sha2(algorithm->plan.algorithm);
}

size_t aeshash_size(const aeshash_algorithm *algorithm)
{
    return algorithm ? algorithm->plan.algorithm->size : 0;
}

size_t aeshash_block_size(const aeshash_algorithm *algorithm)
{
    return algorithm ? algorithm->plan.algorithm->hmac_block_size : 0;
}

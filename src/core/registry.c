#include "core/registry.h"

#include <string.h>

#include "core/text.h"
#include "kernel/constants.h"
#include "mode/lanes.h"
#include "mode/mode.h"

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

#define OWN .offer = OFFER_OWN
#define OWN_WITHOUT(features) .offer = OFFER_OWN, .forgoes = (features)
#define DROP_IN(setting, names) .offer = OFFER_##setting, .aliases = (names)

const struct algorithm algorithms[ALGORITHM_COUNT] = {
#define ALGORITHM(ID, NAME, MODE, PRIMITIVE, IV, LANES, SIZE, HMAC_BLOCK, STANDING, ANSWER, ...)   \
    {.name = (NAME),                                                                               \
     .mode = &MODE##_mode,                                                                         \
     .primitive = &primitives[PRIMITIVE_##PRIMITIVE],                                              \
     .iv = iv_##IV,                                                                                \
     .lanes = (LANES),                                                                             \
     .size = (SIZE),                                                                               \
     .hmac_block_size = (HMAC_BLOCK),                                                              \
     .standing = STANDING_##STANDING,                                                              \
     .known_answer = UINT64_C(ANSWER),                                                             \
     __VA_ARGS__},
#include "core/algorithms.def"
};

static bool is_listed(const char *name, const char *list)
{
    while (list && *list) {
        const size_t length = strcspn(list, ":");
        if (text_spells(list, length, name)) {
            return true;
        }
        list += length + (list[length] == ':');
    }
    return false;
}

const struct algorithm *algorithm_find(const char *name)
{
    for (const struct algorithm *algorithm = algorithms; algorithm < algorithms + ALGORITHM_COUNT;
         algorithm++) {
        if (is_listed(name, algorithm->name) || is_listed(name, algorithm->aliases)) {
            return algorithm;
        }
    }
    return NULL;
}

const char *standing_name(enum standing standing)
{
    static const char *const names[] = {
        [STANDING_STANDARD] = "standard",
        [STANDING_RECOMMENDED] = "recommended",
        [STANDING_IDEAL_CIPHER] = "ideal-cipher",
        [STANDING_RESEARCH] = "research",
        [STANDING_BROKEN] = "broken",
    };
    return names[standing];
}

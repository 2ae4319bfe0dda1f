#include "column_type.h"

#include <stdlib.h>
#include <string.h>

static bool refuse(const char *found, const char *remedy)
{
    PyErr_Format(PyExc_TypeError,
                 "values: a column of strings, binary or integers is required, not %s; %s", found,
                 remedy);
    return false;
}

/* No cast is advised, because the digits that a float has lost would merge two identifiers. */
void refuse_floats(void)
{
    refuse("of floats",
           "a float may have rounded an identifier already, so read the column again as text or as "
           "integers, such as with dtype=str or dtype_backend='pyarrow' in pandas");
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool refuse_format(const char *format)
{
    static const char as_text[] = "each library spells these differently, so turn them into text "
                                  "in a format of your choice first";

    if (strcmp(format, "+s") == 0) {
        return refuse("a table or a struct", "pass one of its columns");
    }
    switch (format[0]) {
    case '+':
        return refuse("of nested values", "pass a column with one value in each row");
    case 'b':
        return refuse("of booleans", as_text);
    case 'd':
        return refuse("of decimals", as_text);
    case 't':
        return refuse("of dates or times", as_text);
    default:
        return refuse("of this type", as_text);
    }
}

/* Metadata is a count of pairs, and then each key and value after its size. */
static int32_t take_count(const char **metadata)
{
    int32_t count = 0;
    memcpy(&count, *metadata, sizeof count);
    *metadata += sizeof count;
    return count;
}

static bool is_extension(const arrow_schema *schema)
{
    static const char name[] = "ARROW:extension:name";
    const char *next = schema->metadata;
    for (int32_t pairs = next == NULL ? 0 : take_count(&next); pairs > 0; pairs--) {
        int32_t key_size = take_count(&next);
        if (key_size == sizeof name - 1 && memcmp(next, name, sizeof name - 1) == 0) {
            return true;
        }
        next += key_size;
        int32_t value_size = take_count(&next);
        next += value_size;
    }
    return false;
}

/* The format is "d:precision,scale", and then any bits. Databases export integers in this way. */
static size_t size_of_whole_decimal(const char *format)
{
    const char *scale = starts_with(format, "d:") ? strchr(format, ',') : NULL;
    if (scale == NULL) {
        return 0;
    }
    if (strcmp(scale, ",0") == 0 || strcmp(scale, ",0,128") == 0) {
        return 16;
    }
    if (strcmp(scale, ",0,64") == 0) {
        return 8;
    }
    return strcmp(scale, ",0,32") == 0 ? 4 : 0;
}

static bool find_format(item_type *type, const char *format)
{
    static const struct {
        const char *format;
        item_type type;
    } known[] = {
        {"u", {OFFSETS, 4}},       {"U", {OFFSETS, 8}},         {"vu", {VIEWS, 16}},
        {"z", {OFFSETS, 4}},       {"Z", {OFFSETS, 8}},         {"vz", {VIEWS, 16}},
        {"c", {SIGNED, 1}},        {"s", {SIGNED, 2}},          {"i", {SIGNED, 4}},
        {"l", {SIGNED, 8}},        {"C", {UNSIGNED, 1}},        {"S", {UNSIGNED, 2}},
        {"I", {UNSIGNED, 4}},      {"L", {UNSIGNED, 8}},        {"e", {FLOATS, 2}},
        {"f", {FLOATS, 4}},        {"g", {FLOATS, 8}},          {"n", {NULLS, 0}},
        {"_pli128", {SIGNED, 16}}, {"_plu128", {UNSIGNED, 16}}, /* polars' own */
    };
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (strcmp(format, known[i].format) == 0) {
            *type = known[i].type;
            return true;
        }
    }
    if (starts_with(format, "w:")) {
        *type = (item_type){FIXED, strtoul(format + 2, NULL, 10)};
    } else {
        *type = (item_type){SIGNED, size_of_whole_decimal(format)};
    }
    return type->size > 0;
}

static bool is_integer(item_type type)
{
    return type.kind == SIGNED || type.kind == UNSIGNED;
}

static bool read_values_type(item_type *type, const arrow_schema *schema)
{
    if (schema->dictionary != NULL) {
        return refuse("one that is encoded twice", "decode it first");
    }
    if (!find_format(type, schema->format)) {
        return refuse_format(schema->format);
    }
    /* Such numbers stand for something else, as in pandas' periods. */
    return is_integer(*type) && is_extension(schema) ? refuse_format("") : true;
}

static bool read_codes_type(item_type *type, const arrow_schema *schema)
{
    if (find_format(type, schema->format) && is_integer(*type) && type->size <= sizeof(int64_t)) {
        return true;
    }
    PyErr_SetString(PyExc_ValueError, "values: the column's indices or run ends are no integers");
    return false;
}

bool read_column_type(column_type *type, const arrow_schema *schema)
{
    if (schema->dictionary != NULL) {
        type->encoding = DICTIONARY;
        return read_codes_type(&type->codes, schema) &&
               read_values_type(&type->values, schema->dictionary);
    }
    if (strcmp(schema->format, "+r") == 0 && schema->child_count == 2) {
        type->encoding = RUNS;
        return read_codes_type(&type->codes, schema->children[RUN_ENDS_CHILD]) &&
               read_values_type(&type->values, schema->children[RUN_VALUES_CHILD]);
    }
    type->encoding = PLAIN;
    return read_values_type(&type->values, schema);
}

#include "sum/operands.h"

#include "sum/records.h"
#include "sum/submit.h"

static void for_each_name_in(const char *file, void (*visit)(const char *name), job_report *report)
{
    struct records names;
    size_t length;

    records_open(&names, file, '\0');
    for (const char *name; (name = records_next(&names, &length));) {
        if (names_standard_input(name) && names_standard_input(file)) {
            submit_error(name, ERROR_INPUT_TAKEN, report);
        } else {
            visit(name);
        }
    }

    const int error = records_close(&names);
    if (error) {
        submit_error(file, error, report);
    }
}

void for_each_operand(const struct options *options, void (*visit)(const char *name),
                      job_report *report)
{
    if (options->names_file) {
        for_each_name_in(options->names_file, visit, report);
    } else if (!options->operands[0]) {
        visit(STANDARD_INPUT_NAME);
    }
    for (char **operand = options->operands; *operand; operand++) {
        visit(*operand);
    }
}

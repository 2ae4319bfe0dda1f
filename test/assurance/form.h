/* These tests have a quick form, which the suite runs, and a long one for test/checks/. */
#ifndef AESHASH_TEST_FORM_H
#define AESHASH_TEST_FORM_H

#include "support/testing.h"

static inline bool is_long_form(void)
{
    const char *form = getenv("AESHASH_TEST_FORM");

    return form && strcmp(form, "long") == 0;
}

#endif

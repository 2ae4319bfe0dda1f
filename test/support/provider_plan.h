/* Lets a test overrule the policy inside a provider that is linked into it. */
#ifndef AESHASH_TEST_PROVIDER_PLAN_H
#define AESHASH_TEST_PROVIDER_PLAN_H

#include "provider.h"
#include "support/core.h"
#include "support/testing.h"

static inline struct plan *plan_in_provider(void *provider, int index)
{
    const aeshash_algorithm *algorithm = NULL;

    assert_int_equal(offering_find(&((struct provider *)provider)->offerings[index], &algorithm),
                     AESHASH_OK);
    return (struct plan *)algorithm;
}

#endif

#include "schema/plan.h"

#include <stdlib.h>
#include <string.h>

void pap_plan_free(pap_plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->file_count; i++)
        pap_buffer_free(&plan->files[i].bytes);
    json_decref(plan->json);
    json_decref(plan->written);
    pap_arena_free(&plan->arena);
    free(plan);
}

const pap_hypothesis *pap_plan_hypothesis(const pap_plan *plan, const char *id)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (strcmp(plan->hypotheses[i].id, id) == 0)
            return &plan->hypotheses[i];
    return NULL;
}

const pap_test *pap_plan_test(const pap_plan *plan, const char *id)
{
    for (size_t i = 0; i < plan->test_count; i++)
        if (strcmp(plan->tests[i].id, id) == 0)
            return &plan->tests[i];
    return NULL;
}

const pap_derivation *pap_plan_derivation(const pap_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->derive_count; i++)
        if (strcmp(plan->derive[i].name, name) == 0)
            return &plan->derive[i];
    return NULL;
}

const pap_plan_file *pap_plan_file_named(const pap_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->file_count; i++)
        if (strcmp(plan->files[i].name, name) == 0)
            return &plan->files[i];
    return NULL;
}

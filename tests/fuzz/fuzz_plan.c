/* Any plan is refused, or resolves to a fixed point that can be proved, described and asked for. */
#include <assert.h>
#include <gsl/gsl_errno.h>

#include "mechanism/plan/columns.h"
#include "mechanism/plan/resolver.h"
#include "mechanism/rules/rules.h"
#include "report/document/formats.h"
#include "report/plan/plan_page.h"
#include "study/plan/changes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pap_error err;
    json_t *json;
    pap_plan *plan, *again;
    gsl_set_error_handler_off();
    if (pap_json_parse((const char *)data, size, "plan.json", &json, &err) != PAP_OK)
        return 0;
    if (pap_plan_resolve(json, "plan.json", &plan, &err) == PAP_OK) {
        const pap_status status = pap_plan_resolve(plan->json, "plan.json", &again, &err);
        assert(status == PAP_OK && json_equal(plan->json, again->json));
        assert(!pap_plan_changes(&plan->arena, plan, again).count);
        (void)pap_plan_request(&plan->arena, plan, NULL, NULL);
        pap_check check = {.id = "size"};
        pap_tests_prove(plan, NULL, &check);
        pap_document document = pap_plan_document(plan, NULL, &check, 1);
        pap_buffer page = {0};
        pap_document_page(&document, &page);
        pap_buffer_free(&page);
        pap_document_free(&document);
        pap_buffer_free(&check.detail);
        pap_plan_free(again);
        pap_plan_free(plan);
    }
    json_decref(json);
    return 0;
}

/* Any YAML is refused, or is JSON that resolves to a plan or is refused. */
#include <gsl/gsl_errno.h>

#include "mechanism/plan/json_schema.h"
#include "mechanism/plan/resolver.h"
#include "schema/yaml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static json_t *schema;
    schema = schema ? schema : pap_plan_schema();
    pap_error err;
    json_t *json;
    pap_plan *plan;
    gsl_set_error_handler_off();
    if (pap_yaml_parse((const char *)data, size, "plan.yaml", schema, &json, &err) != PAP_OK)
        return 0;
    if (pap_plan_resolve(json, "plan.yaml", &plan, &err) == PAP_OK)
        pap_plan_free(plan);
    json_decref(json);
    return 0;
}

#include "api/command.h"
#include "base/file.h"
#include "mechanism/plan/resolver.h"
#include "report/terminal/print.h"
#include "schema/yaml.h"
#include "schema/yaml_write.h"

static pap_status save(const char *path, json_t *plan, pap_error *err)
{
    if (!pap_path_is_yaml(path))
        return pap_json_save(path, plan, PAP_JSON_INDENTED, PAP_FILE_NEW, err);
    pap_buffer text = {0};
    const char *key;
    json_t *value;
    json_object_foreach (plan, key, value)
        pap_yaml_write_member(key, value, &text);
    return pap_file_write_buffer(path, &text, PAP_FILE_NEW, err);
}

static pap_status run(pap_call *call, pap_error *err)
{
    const char *from = call->operands.items[0], *to = call->operands.items[1];
    json_t *plan = NULL;
    pap_status status = pap_plan_read_json(from, &plan, err);
    if (status == PAP_OK && !json_is_object(plan))
        status = pap_fail(err, PAP_EINPUT, "%s is no plan: it must be one object", from);
    if (status == PAP_OK)
        status = save(to, plan, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, json_pack("{so sO}", "file", pap_json_string(to), "plan", plan));
    else if (status == PAP_OK)
        pap_print("Wrote %s.\n", to);
    json_decref(plan);
    return status;
}

const pap_command pap_command_convert = {
    .name = "convert",
    .operands = "PLAN NEW",
    .summary = "Write a JSON plan as YAML, or the reverse",
    .about = "The new name's ending chooses the form. The plan is not checked, and comments are "
             "not kept. It never overwrites a file.",
    .example = "pap convert plan.json plan.yaml",
    .audience = PAP_FOR_PLANNING,
    .run = run};

#include "api/command.h"
#include "base/file.h"
#include "mechanism/plan/json_schema.h"
#include "report/terminal/print.h"

static pap_status run(pap_call *call, pap_error *err)
{
    const char *path = pap_call_text(call, "output");
    pap_status status = pap_call_check_output(call, "output", err);
    if (status != PAP_OK)
        return status;
    json_t *schema = pap_plan_schema();
    if (!path) {
        pap_call_answer(call, schema);
        return PAP_OK;
    }
    status = pap_json_save(path, schema, PAP_JSON_INDENTED, PAP_FILE_PLAIN, err);
    json_decref(schema);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, json_pack("{so}", "file", pap_json_string(path)));
    else if (status == PAP_OK)
        pap_print_next("add \"$schema\": \"%s\" to your plan, and open it in your editor", path);
    return status;
}

static const pap_flag flags[] = {{"output", "FILE", .letter = 'o',
                                  .help = "write it to a file (default: standard output)",
                                  .writes = PAP_WRITES_SCHEMA},
                                 {0}};

const pap_command pap_command_schema = {
    .name = "schema",
    .summary = "Write the plan's JSON Schema, for completion in an editor",
    .example = "pap schema -o plan.schema.json",
    .audience = PAP_FOR_SETUP,
    .flags = flags,
    .run = run};

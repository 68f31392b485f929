#include "api/outputs.h"

#include <string.h>

#include "report/document/formats.h"
#include "report/results/result_files.h"
#include "report/results/results.h"
#include "report/terminal/print.h"
#include "study/run/script.h"

pap_services pap_call_services(const pap_call *call)
{
    const pap_audience audience = call->command->audience;
    const bool own = audience == PAP_FOR_PLANNING || audience == PAP_FOR_STUDIES;
    return (pap_services){.pool = call->pool,
                          .progress = pap_progress,
                          .run_script = !pap_call_has(call, "allow-exec") ? NULL
                                        : own                             ? pap_script_run_own
                                                                          : pap_script_run};
}

pap_status pap_call_check_page(pap_call *call, pap_error *err)
{
    const char *path = pap_call_text(call, "html");
    const pap_status status = pap_call_check_output(call, "html", err);
    return status == PAP_OK && path ? pap_page_check_path(path, err) : status;
}

pap_status pap_outputs_check(pap_call *call, pap_error *err)
{
    const pap_names tables = pap_call_texts(call, "table");
    pap_status status = pap_call_check_output(call, "units", err);
    for (size_t i = 0; status == PAP_OK && i < tables.count; i++)
        status = pap_result_file_check(tables.items[i], err);
    return status == PAP_OK ? pap_call_check_output(call, "table", err) : status;
}

pap_status pap_outputs_give(pap_call *call, const pap_history *history, const pap_frame *frame,
                            const pap_result *result, json_t *json, pap_error *err)
{
    const pap_names tables = pap_call_texts(call, "table");
    const char *units = pap_call_text(call, "units");
    pap_status status = units ? pap_units_file_write(units, frame, result, err) : PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < tables.count; i++)
        status = pap_result_file_write(tables.items[i], result, history, err);
    if (status == PAP_OK && frame->tables)
        status = pap_saving_write(call, frame->tables, frame, err);
    if (status == PAP_OK && call->json) {
        pap_call_answer(call, json);
        return PAP_OK;
    }
    json_decref(json);
    if (status == PAP_OK) {
        pap_document document = pap_result_document(result, history);
        pap_document_print(&document);
        pap_document_free(&document);
    }
    return status;
}

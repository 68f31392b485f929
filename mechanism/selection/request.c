#include "mechanism/selection/request.h"

pap_status pap_selection_request_table(const pap_selection_request *request,
                                       const pap_column_request *columns, size_t count,
                                       pap_table **out, pap_error *err)
{
    const pap_table_request wanted = {
        columns, count,
        .file = {.sheet = pap_json_text(request->json, "sheet"),
                 .encoding = pap_json_text(request->json, "encoding")},
        .pool = request->pool};
    return pap_table_parse(pap_buffer_text(&request->bytes), request->bytes.size, request->table,
                           &wanted, out, err);
}

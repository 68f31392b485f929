/* The input is a worksheet's rows, so that mutations get past the archive's checksums. */
#include "data/read/read.h"
#include "schema/claims.h"
#include "tests/support/workbook.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pap_buffer rows = {0};
    pap_buffer_add(&rows, data, size);
    pap_buffer file = workbook_of(rows.data, "");
    pap_table *table;
    pap_claims *claims;
    pap_error err;
    if (pap_table_parse(file.data, file.size, "f", &(pap_table_request){0}, &table, &err) == PAP_OK)
        pap_table_free(table);
    if (pap_claims_parse(file.data, file.size, "f", &claims, &err) == PAP_OK)
        pap_claims_free(claims);
    pap_buffer_free(&file);
    pap_buffer_free(&rows);
    return 0;
}

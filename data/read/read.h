/* Reads a data file as a table, with its rows in the file's order. Only the columns asked for are
 * converted. */
#ifndef PAP_READ_H
#define PAP_READ_H

#include "data/read/request.h"
#include "data/table.h"

/* Reads delimited text, a workbook, a file of Stata, SPSS, SAS or R, or an archive of one of them.
 */
PAP_MUST_USE pap_status pap_table_read(const char *path, const pap_table_request *request,
                                       pap_table **out, pap_error *err);

/* The same for a file's bytes; `source` names it in messages. */
PAP_MUST_USE pap_status pap_table_parse(const char *bytes, size_t size, const char *source,
                                        const pap_table_request *request, pap_table **out,
                                        pap_error *err);

#endif

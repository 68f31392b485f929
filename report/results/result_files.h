/* A result as a file: a table for a paper, a page, or each unit's fold and adjustment. */
#ifndef PAP_RESULT_FILES_H
#define PAP_RESULT_FILES_H

#include "estimators/design/frame.h"
#include "schema/result.h"
#include "study/history/history.h"

/* Refuses a name that ends in none of .csv, .md, .tex, .docx and .html. */
PAP_MUST_USE pap_status pap_result_file_check(const char *path, pap_error *err);

/* Writes the format that the name ends in. `history` is NULL if nothing was logged. */
PAP_MUST_USE pap_status pap_result_file_write(const char *path, const pap_result *result,
                                              const pap_history *history, pap_error *err);

/* The result must have kept its units. */
PAP_MUST_USE pap_status pap_units_file_write(const char *path, const pap_frame *frame,
                                             const pap_result *result, pap_error *err);

#endif

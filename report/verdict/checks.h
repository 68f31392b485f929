/* Checks for people. */
#ifndef PAP_REPORT_CHECKS_H
#define PAP_REPORT_CHECKS_H

#include "base/check.h"
#include "report/document/document.h"

pap_shade pap_grade_shade(pap_grade grade);

/* A heading with the check's grade, then each of its sentences, from the first that is no worse
 * than `worst`. Its anchor is "check-ID". */
void pap_check_describe(const pap_check *check, const char *title, pap_grade worst,
                        pap_document *document);

#endif

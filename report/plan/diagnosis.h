/* A diagnosis for people: on the terminal, and as a page. */
#ifndef PAP_REPORTS_DIAGNOSIS_H
#define PAP_REPORTS_DIAGNOSIS_H

#include "mechanism/diagnosis/diagnosis.h"
#include "report/html/html.h"

void pap_diagnosis_print(const pap_diagnosis *diagnosis);

/* The whole page. */
void pap_diagnosis_html(const pap_diagnosis *diagnosis, pap_html *html);

#endif

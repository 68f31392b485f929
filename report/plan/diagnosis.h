/* A diagnosis for people. */
#ifndef PAP_REPORTS_DIAGNOSIS_H
#define PAP_REPORTS_DIAGNOSIS_H

#include "mechanism/diagnosis/diagnosis.h"
#include "report/document/document.h"

/* Without `every_curve`, it has only the first few power curves. */
pap_document pap_diagnosis_document(const pap_diagnosis *diagnosis, bool every_curve);

#endif

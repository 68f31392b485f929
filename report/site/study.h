/* A study's page, for one version of its plan. */
#ifndef PAP_WEB_STUDY_H
#define PAP_WEB_STUDY_H

#include "report/site/public_study.h"

void pap_web_study(pap_public_study *study, pap_page *page);

#endif

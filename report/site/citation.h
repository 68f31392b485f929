/* How to cite one version of a study's plan. */
#ifndef PAP_WEB_CITATION_H
#define PAP_WEB_CITATION_H

#include "report/html/html.h"
#include "report/site/public_study.h"

/* As a sentence and as BibTeX. */
void pap_web_citation(pap_public_study *study, pap_html *html);

/* As the body of a request to DataCite's REST API, in its schema 4.5, less the DOI's prefix. */
void pap_web_datacite(pap_public_study *study, pap_page *page);

#endif

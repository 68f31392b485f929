/* A study's record for people: which study this is, what happened in it, and how it departed from
 * its first plan. */
#ifndef PAP_REPORT_RECORD_H
#define PAP_REPORT_RECORD_H

#include "report/document/document.h"
#include "study/history/history.h"

/* Facts: the study's id, when it was registered, and which version of the plan is meant. */
void pap_record_facts(const pap_history *history, const pap_version *version,
                      pap_document *document);

/* "version 2 of 3". */
const char *pap_version_words(pap_arena *arena, const pap_history *history,
                              const pap_version *version);

/* A fact for each entry. `anonymous` gives only its place, kind and signer's capacity. */
void pap_record_timeline(const pap_history *history, bool anonymous, pap_document *document);

/* A sentence for each amendment, correction of data and withdrawal, with when it came and why. */
pap_names pap_record_departures(pap_arena *arena, const pap_history *history);

/* That the plan or the data changed after they were first logged, as a sentence; or NULL. */
const char *pap_record_changed(pap_arena *arena, const pap_history *history);

#endif

/* A result for people. */
#ifndef PAP_REPORTS_RESULTS_H
#define PAP_REPORTS_RESULTS_H

#include "report/document/document.h"
#include "schema/result.h"
#include "study/history/standing.h"

/* `positions`, here and below, may be NULL. They are shown if any is not as planned. */
pap_grid pap_findings_grid(const pap_result *result, const pap_position *positions);
pap_grid pap_decisions_grid(const pap_result *result);

/* A number that the plan's `describe` asked for; "" if it has none. */
const char *pap_described_words(pap_arena *arena, const json_t *value);

/* Where the guard replaced the usual p, in one sentence; NULL if it acted nowhere. */
const char *pap_guard_sentence(pap_arena *arena, const pap_result *result);

/* What the tables have no column for, in sentences. */
pap_names pap_result_notes(pap_arena *arena, const pap_result *result);

/* The estimates, their plots, the tests and the notes. */
void pap_result_describe(const pap_result *result, const pap_position *positions,
                         pap_document *document);

/* The positions of a result for the study's latest plan; NULL if `history` is. */
const pap_position *pap_result_positions(pap_arena *arena, const pap_result *result,
                                         const pap_history *history);

/* "Study 1a2b…", with any change to its plan or data; `history` is NULL if nothing was logged. */
const char *pap_result_standing(pap_arena *arena, const pap_history *history);

/* All of that under the plan's title. */
pap_document pap_result_document(const pap_result *result, const pap_history *history);

#endif

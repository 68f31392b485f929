/* The populated plan: the tables that a paper needs, and every departure from the plan. */
#ifndef PAP_REPORT_PAPER_H
#define PAP_REPORT_PAPER_H

#include "mechanism/description/description.h"
#include "report/document/document.h"
#include "study/history/standing.h"

typedef struct {
    const pap_history *history;
    const pap_logged_result *logged;
    const pap_result *result;
    const pap_description *const *samples; /* one for each dataset whose data were given */
    size_t sample_count;
} pap_populated;

pap_document pap_populated_document(const pap_populated *study);

/* Appends LaTeX that defines \pap{ID}{FIELD} for each number of the result. */
void pap_populated_macros(const pap_populated *study, pap_buffer *out);

/* Its sections on the sample: flow, balance and attrition. */
void pap_populated_sample(const pap_populated *study, pap_document *document);

/* A table as journals print it for these hypotheses, or several if one would be too wide. `test`
 * is NULL for those that are in none. */
void pap_journal_tables(const pap_result *result, const pap_test *test, const size_t *hypotheses,
                        size_t count, const pap_standing *standings, pap_document *document);

/* With a true minus sign for each hyphen that is one. */
const char *pap_typeset(pap_arena *arena, const char *number);

/* The outcome's mean in the "control" or "treated" arm, to the estimate's digits; or "". */
const char *pap_arm_mean_words(pap_arena *arena, const pap_result *result, size_t index,
                               const char *arm);

#endif

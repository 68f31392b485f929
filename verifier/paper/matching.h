/* What each result in a paper is to the plan. */
#ifndef PAP_PAPER_MATCHING_H
#define PAP_PAPER_MATCHING_H

#include "schema/result.h"
#include "study/history/standing.h"
#include "verifier/paper/printed/results.h"

typedef enum { PAP_NO_RESULT, PAP_FOUND, PAP_ASIDE, PAP_DIFFERS, PAP_UNPLANNED } pap_match_status;

/* "found" and so on. */
extern const char *const pap_match_statuses[];

typedef enum {
    PAP_DIFFERS_BY_LABELS, /* they name a hypothesis whose numbers these are not */
    PAP_DIFFERS_BY_DIGIT,
    PAP_DIFFERS_BY_OPPOSITE, /* the numbers are the hypothesis's, and a label says its opposite */
    PAP_DIFFERS_BY_SWAP      /* they name one hypothesis, and the numbers are another's */
} pap_difference;

typedef struct {
    const pap_printed_result *printed;
    pap_match_status status;
    const char *id;       /* NULL unless it is found or differs */
    const char *estimate; /* as printed; NULL for a test alone */
    bool unnamed;         /* it is found, but its labels do not name its hypothesis */
    pap_difference difference;
    const char *numbers_of; /* in a swap, the hypothesis that has these numbers */
    bool refutes;           /* it differs beyond doubt */
    bool excused;           /* it is unplanned, and has a caveat or a row of the claims */
    pap_claim *claim;       /* its numbers, on that id; NULL for a bare number or a mere aside */
    size_t cells[PAP_CLAIM_FIELDS]; /* where those stand, as in pap_printed_numbers */
} pap_match;

typedef struct {
    const pap_paper *paper;
    pap_printed_results results;
    pap_match *matches;          /* one for each of the results */
    size_t reported;             /* how many hypotheses are found */
    size_t lone_ps;              /* how many p-values stand alone, and are nobody's */
    pap_names excused_by_claims; /* the places whose unplanned results have no caveat */
} pap_matching;

/* The results beside one logged result. `labels` is NULL, or an object from a column's name to its
 * label in the data file. */
pap_matching pap_paper_match(pap_arena *arena, const pap_paper *paper,
                             const pap_printed_results *results, const pap_result *result,
                             const pap_standing *standings, const json_t *labels);

/* The same, beside the logged result of which the paper gives most: the latest, in a tie. The
 * history has one at least. */
PAP_MUST_USE pap_status pap_paper_match_study(pap_arena *arena, const pap_paper *paper,
                                              const pap_history *history, const json_t *labels,
                                              pap_matching *out, pap_error *err);

json_t *pap_matching_json(const pap_matching *matching);

#endif

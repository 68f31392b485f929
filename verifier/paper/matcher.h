/* One matching under way: what its steps share. */
#ifndef PAP_PAPER_MATCHER_H
#define PAP_PAPER_MATCHER_H

#include "verifier/paper/fit.h"
#include "verifier/paper/matching.h"
#include "verifier/paper/naming.h"

#define PAP_NO_HYPOTHESIS SIZE_MAX

/* A match on fewer significant digits may be chance; and among many results, on fewer than the
 * second. */
enum { PAP_DIGITS_BEYOND_CHANCE = 4, PAP_DIGITS_BEYOND_DOUBT = 6 };

typedef struct {
    pap_printed_result printed; /* as it is best read */
    pap_naming named;
    size_t hypothesis; /* whose numbers it has, or that it differs from */
    pap_value_fit fit;
    bool aside;        /* if it is nobody's */
    size_t first, end; /* the results of its table; for a sentence, itself */
} pap_candidate;

typedef struct {
    pap_arena *arena; /* of the matching */
    pap_arena scratch;
    const pap_plan *plan;
    pap_planned planned;
    pap_lexicon lexicon;
    pap_candidate *candidates; /* these two have one for each result */
    pap_match *matches;
    size_t count;
    size_t *in_tables, *in_text; /* for each hypothesis, how many results there give it */
} pap_matcher;

/* The steps, in order. The first gives each result the hypothesis whose numbers it has, and the
 * status PAP_FOUND. */
void pap_match_values(pap_matcher *matcher);
void pap_match_asides(pap_matcher *matcher);
void pap_match_labels(pap_matcher *matcher);

/* Gives the result to the hypothesis, or with PAP_NO_HYPOTHESIS takes it back. */
void pap_matcher_give(pap_matcher *matcher, size_t result, size_t hypothesis);

#endif

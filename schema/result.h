/* What an analysis gives: a finding for each hypothesis, and a decision for each test. */
#ifndef PAP_RESULT_H
#define PAP_RESULT_H

#include <stdint.h>

#include "base/digest.h"
#include "schema/plan.h"
#include "schema/promise.h"

typedef enum { PAP_REPORTED, PAP_UNREPORTED, PAP_PENDING, PAP_MANUAL } pap_finding_status;

/* Their names in JSON; the list ends with NULL. */
extern const char *const pap_finding_statuses[];

/* Why the guard may replace a usual p. */
typedef enum {
    PAP_CAUSE_DRAWS,     /* fresh draws of the treatment are as extreme more often */
    PAP_CAUSE_LEVERAGE,  /* few rows carry the estimate, so the degrees of freedom are fewer */
    PAP_CAUSE_EXACT_FIT, /* rows that are fitted exactly move the estimate */
    PAP_CAUSE_WEAK_INSTRUMENT, /* Anderson and Rubin's test is less sure */
    PAP_CAUSE_COUNT
} pap_guard_cause;

/* Their names in JSON; the list ends with NULL. */
extern const char *const pap_guard_causes[];

/* What Stata or R would give, kept where the guard gave other numbers. */
typedef struct {
    bool replaced; /* without it, the rest means nothing */
    pap_guard_cause cause;
    double p, ci[2], df;
} pap_usual;

/* A number that does not exist is NaN. */
typedef struct {
    pap_finding_status status;
    double estimate, se;
    double df; /* infinite for normal inference */
    double p;  /* follows the alternative; tests take a finding without one at its worst case */
    double z;  /* the normal score of p: negated for `less`, signed as the estimate if two-sided */
    double ci[2];
    pap_usual usual;
    size_t n;
    pap_promise promise;
    pap_digest seed; /* its dataset's */
    json_t *details; /* the method's further keys, such as `r2` or `bounds`; may be NULL */
    double *phi;     /* a cross-fit's adjustment for each row, if units were asked for */
} pap_finding;

typedef struct {
    bool reject;
    bool *rejected;     /* one for each of the test's hypotheses */
    double *adjusted_p; /* likewise; NaN where the rule has none */
    json_t *details;    /* the rule's further keys, such as `coin`; may be NULL */
} pap_decision;

typedef struct {
    const pap_plan *plan; /* borrowed; findings and decisions are in its order */
    pap_digest seed, fold_seed;
    bool hides_fold_seed; /* it draws treatment too, so the JSON omits it */
    bool rough;           /* a simulation's: its rules integrate with fewer points */
    size_t rows;
    pap_finding *findings;
    double *correlation; /* hypotheses by hypotheses; NaN where undefined */
    pap_decision *decisions;
    json_t *flow;         /* of the plan's tables, as data/steps/run.h has it; or NULL */
    json_t *described;    /* a number or null for each id of `describe`; NULL if there are none */
    uint32_t *folds;      /* each row's, from 0, if units were asked for, */
    pap_names unit_names; /* and then the models' columns, */
    const double **unit_values; /* with a value or NaN for each row */
    pap_arena arena;
} pap_result;

/* Every finding is pending, and no test rejects. */
pap_result *pap_result_new(const pap_plan *plan);
void pap_result_free(pap_result *result);

/* Room for the decision on a test: nothing rejected, and no adjusted p. */
pap_decision pap_decision_new(pap_arena *arena, const pap_test *test);

/* What a plan's tests, taken together, say of one hypothesis. */
typedef struct {
    bool rejected;     /* by any test; a joint test counts only if it has no other hypothesis */
    double adjusted_p; /* the least that a test gives it, or NaN */
} pap_ruling;

/* `decisions` has one for each of the plan's tests. */
pap_ruling pap_ruling_on(const pap_plan *plan, const pap_decision *decisions, size_t hypothesis);

json_t *pap_result_json(const pap_result *result);

/* Reads back what pap_result_json wrote, perhaps under another version of the plan: findings and
 * decisions are matched by id, and those that `json` lacks stay as in pap_result_new. */
pap_result *pap_result_from_json(const pap_plan *plan, const json_t *json);

#endif

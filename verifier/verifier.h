/* The journal's check: a study's record, its data and a paper's claims, to a verdict. Thread-safe
 * on separate records. */
#ifndef PAP_VERIFIER_H
#define PAP_VERIFIER_H

#include "mechanism/analysis/analysis.h"
#include "mechanism/selection/truncated.h"
#include "registry/client.h"
#include "schema/claims.h"
#include "study/history/history.h"
#include "verifier/policy.h"

enum { PAP_MAX_DATA_FILES = 100 };

/* The verdict borrows all of it. */
typedef struct {
    pap_record *record; /* its bundle is filled, and need not have been checked */
    const pap_trust *trust;
    pap_names data;           /* paths */
    const pap_claims *claims; /* these three may be NULL */
    const json_t *policy;
    pap_client *registry; /* asked whether the record is still current */
    pap_services services;
    bool anonymous; /* the checks then quote no reason and no file's name */
} pap_verify_request;

/* From the best to the worst. */
typedef enum { PAP_CONFIRMATORY, PAP_CORRECTED, PAP_DEVIATED, PAP_EXPLORATORY } pap_standing;

/* Their names in JSON; the list ends with NULL. */
extern const char *const pap_standings[];

/* One thing that the paper says, beside what the plan gives. */
typedef struct {
    const pap_claim *claim;
    const char *field, *printed;
    const pap_printed *number; /* NULL for a decision */
    double value;              /* the plan's, unscaled */
    const char *planned;       /* on the paper's scale; "" if the plan gives nothing */
    pap_grade grade;           /* a note: exploratory, and not checked */
    bool understated;          /* it holds only since the paper leaves out what a rejection needs */
} pap_comparison;

/* An estimate that the paper reports alone, and that is the largest of its test's. */
typedef struct {
    const pap_test *test;
    size_t hypothesis;
    size_t rivals; /* itself among them */
    pap_corrected corrected;
} pap_lone_winner;

typedef enum {
    PAP_VERIFY_ORDER = PAP_RECORD_CHECKS,
    PAP_VERIFY_DATA,
    PAP_VERIFY_ASSIGNMENT,
    PAP_VERIFY_REPLAY,
    PAP_VERIFY_UNBIASED,
    PAP_VERIFY_SIZE,
    PAP_VERIFY_CLAIMS,
    PAP_VERIFY_POLICY,
    PAP_VERIFY_CHECKS
} pap_verify_check;

typedef struct {
    pap_status status; /* PAP_OK, PAP_REFUTED or PAP_UNPROVEN */
    pap_check checks[PAP_VERIFY_CHECKS];
    size_t check_count; /* `policy` counts only if there is one */
    pap_evidence evidence;
    bool vouched; /* the verifier gave its word that the registrar is not the researcher */

    /* The rest is NULL or empty if the record does not check out. */
    pap_history *history;
    const pap_plan *plan;            /* of `logged`, or else the latest */
    const pap_logged_result *logged; /* the result that was judged; NULL if there is none */
    pap_result *result;              /* as replayed if `replayed`, and otherwise as logged */
    bool replayed;
    pap_standing *standings; /* these two have a value for each of the plan's hypotheses */
    pap_evidence *evidences;
    pap_names omitted;
    pap_comparison *comparisons;
    size_t comparison_count;
    pap_lone_winner *winners;
    size_t winner_count;
    pap_arena arena;
} pap_verdict;

/* The status is only for a data file that cannot be read, and for the environment. */
PAP_MUST_USE pap_status pap_verify(const pap_verify_request *request, pap_verdict **out,
                                   pap_error *err);
void pap_verdict_free(pap_verdict *verdict);

/* "verified", "refuted", "unproven", "bad_input" or "error". */
const char *pap_verdict_name(pap_status status);

json_t *pap_verdict_json(const pap_verdict *verdict);

#endif

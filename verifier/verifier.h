/* The journal's check: a study's record, its data and a paper's claims, to a verdict. Thread-safe
 * on separate records. */
#ifndef PAP_VERIFIER_H
#define PAP_VERIFIER_H

#include "mechanism/analysis/analysis.h"
#include "mechanism/analysis/conclusion.h"
#include "mechanism/selection/truncated.h"
#include "registry/client.h"
#include "schema/claims.h"
#include "study/history/standing.h"
#include "verifier/paper/matching.h"
#include "verifier/policy.h"

enum { PAP_MAX_DATA_FILES = 100 };

/* The verdict borrows all of it. */
typedef struct {
    pap_record *record; /* its bundle is filled, and need not have been checked */
    const pap_trust *trust;
    pap_names data;           /* paths */
    const pap_claims *claims; /* these four may be NULL */
    const pap_paper *paper;
    const json_t *policy;
    pap_client *registry; /* asked whether the record is still current */
    pap_services services;
    size_t placebo; /* fresh draws of treatment on which to try script models; may be 0 */
    bool anonymous; /* no sentence of the verdict then names a person, key, registry, file or path,
                       or quotes a --reason or a script */
} pap_verify_request;

/* What the paper makes of a hypothesis or a test: see claims/findings.h. */
typedef struct {
    bool finding;   /* it claims a finding, on its own row or on that of a test which rejects it */
    bool rejection; /* that a registered test rejects it */
    bool significant; /* that it is significant at 0.05 on its own */
    bool unlabelled;  /* and on some row that does not say `follow_up` */
    unsigned stars;   /* the most on such a row */
} pap_claimed;

/* One thing that the paper says, beside what the plan gives. */
typedef struct {
    const pap_claim *claim;
    const char *field, *printed;
    const pap_printed *number; /* NULL for a decision */
    double value;              /* the plan's, unscaled */
    const char *planned;       /* on the paper's scale; "" if the plan gives nothing */
    pap_grade grade;           /* a note: exploratory, and not checked */
    bool needs_manual;         /* it depends on an analysis that pap cannot run */
    bool usual;                /* it is the usual p or interval, which the guard replaced */
    const char *excuse;        /* a sentence on how an honest paper could miss so; or NULL */
    bool last_digit;           /* it fails by one unit of the last digit, and nothing turns on it */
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

/* Why the verdict is not `verified`. */
typedef struct {
    size_t check;    /* where its detail is, among the verdict's checks */
    pap_grade grade; /* PAP_CHECK_FAIL or PAP_CHECK_UNPROVEN */
    const char *sentence;
    const char *ask;                  /* what to ask the authors, or to do, as a sentence */
    const pap_comparison *comparison; /* the cell of the paper that it is about, or NULL */
} pap_reason;

typedef struct {
    pap_status status;    /* PAP_OK, PAP_REFUTED or PAP_UNPROVEN */
    const char *heading;  /* "Verified", "Unproven", "Refuted" or "Needs corrections" */
    const char *headline; /* a few sentences to follow it */
    pap_reason *reasons;  /* the gravest first; none if it is verified */
    size_t reason_count;
    pap_check checks[PAP_VERIFY_CHECKS];
    size_t check_count; /* `policy` counts only if there is one */
    pap_evidence evidence;
    bool vouched; /* the verifier gave its word that the registrar is not the researcher */

    /* The rest is NULL or empty if the record does not check out. */
    pap_history *history;
    const pap_version *version;      /* of `logged`, or else the latest */
    const pap_plan *plan;            /* that version's */
    const pap_logged_result *logged; /* the result that was judged; NULL if there is none */
    pap_result *result;              /* as replayed if `replayed`, and otherwise as logged */
    bool replayed;                   /* on any data; no comparison passes without its own */
    pap_standing *standings; /* these three have a value for each of the plan's hypotheses */
    pap_evidence *evidences;
    pap_claimed *claimed;
    pap_claimed *claimed_tests;  /* one for each of its tests */
    pap_conclusions conclusions; /* on what the paper reports, as its decisions are judged */
    pap_names omitted;
    pap_names omitted_primaries; /* with those that were removed from the plan after data */
    pap_names evidence_notes;    /* sentences: what the evidence lacks, and what was pinned */
    pap_matching *paper;         /* NULL unless one was given */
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

/* An editor's words for each check, as "The order of events". */
extern const char *const pap_check_titles[PAP_VERIFY_CHECKS];

json_t *pap_verdict_json(const pap_verdict *verdict);

#endif

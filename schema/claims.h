/* A claims table: what a paper prints, read as it is printed. */
#ifndef PAP_CLAIMS_H
#define PAP_CLAIMS_H

#include <stdbool.h>

#include "base/names.h"

typedef enum {
    PAP_CLAIM_ESTIMATE,
    PAP_CLAIM_SE,
    PAP_CLAIM_P,
    PAP_CLAIM_ADJUSTED_P,
    PAP_CLAIM_CI_LOW,
    PAP_CLAIM_CI_HIGH,
    PAP_CLAIM_BOUND_LOW,
    PAP_CLAIM_BOUND_HIGH,
    PAP_CLAIM_N,
    PAP_CLAIM_STATISTIC,
    PAP_CLAIM_DF,
    PAP_CLAIM_D,
    PAP_CLAIM_ETA2,
    PAP_CLAIM_BETA,
    PAP_CLAIM_CONTROL_MEAN,
    PAP_CLAIM_TREATED_MEAN,
    PAP_CLAIM_FIELDS
} pap_claim_field;

/* The field's column in the table, such as "ci_low". */
const char *pap_claim_field_name(pap_claim_field field);

/* How a field's numbers are read. */
typedef enum {
    PAP_FIELD_EFFECT,      /* in the outcome's unit, so that the row's `scale` applies */
    PAP_FIELD_ERROR,       /* the same, and never negative */
    PAP_FIELD_PROBABILITY, /* never negative, and with no thousands */
    PAP_FIELD_RATIO,       /* with no unit, as a test's statistic */
    PAP_FIELD_COUNT        /* never rounded; it says nothing of the effect */
} pap_field_kind;

pap_field_kind pap_claim_field_kind(pap_claim_field field);

/* Whether it is an end of the confidence interval. */
static inline bool pap_field_is_limit(pap_claim_field field)
{
    return field == PAP_CLAIM_CI_LOW || field == PAP_CLAIM_CI_HIGH;
}

typedef enum { PAP_PRINTED_EQUAL, PAP_PRINTED_BELOW, PAP_PRINTED_ABOVE } pap_printed_relation;

typedef struct {
    const char *text; /* as typed; NULL if the row does not state this number */
    const char *cell; /* `claims.csv, line 3, column "se"` */
    double value;     /* on the paper's scale */
    double scale;     /* the paper prints the result times this: the row's `scale`, 100 for a
                         percent sign, and otherwise 1 */
    int decimals;     /* 3 for 0.034, 6 for 1.2e-5, -2 for 1.2e3 */
    pap_printed_relation relation;
    unsigned stars;
    double star_level; /* what the paper says that they stand for; 0 if it is the custom */
    bool doubtful;     /* it may have been misread, so it refutes nothing */
} pap_printed;

typedef enum { PAP_CLAIM_UNSTATED, PAP_CLAIM_NO, PAP_CLAIM_YES } pap_claim_answer;

typedef struct {
    const char *id;       /* several rows may share one, and every one of them must hold */
    const char *cell;     /* `claims.csv, line 3` */
    const char *location; /* "Table 2", or NULL */
    pap_printed numbers[PAP_CLAIM_FIELDS];
    unsigned stars; /* the most that any of its numbers carries */
    pap_claim_answer reject;
    bool exploratory, follow_up;
    const char *elsewhere; /* where else its hypothesis is reported, or NULL */
    bool empty;            /* it only describes the sample, so it does not report its hypothesis */
} pap_claim;

typedef struct {
    const char *source;
    pap_claim *rows; /* those with an id, in the file's order */
    size_t count;
    pap_names excused; /* places, as "Table 3", whose unplanned results a row accounts for */
    pap_arena arena;
} pap_claims;

/* Reads a table in any supported format. A column that is not a claim's is bad input, since its
 * numbers would go unchecked; so is a cell that is no printed number. */
PAP_MUST_USE pap_status pap_claims_read(const char *path, pap_claims **out, pap_error *err);
PAP_MUST_USE pap_status pap_claims_parse(const char *bytes, size_t size, const char *source,
                                         pap_claims **out, pap_error *err);
void pap_claims_free(pap_claims *claims);

/* Whether the replayed value, scaled, rounds to the printed number or meets its bound. A tie may
 * round either way. NaN never holds. */
bool pap_printed_holds(const pap_printed *printed, double replayed);

/* The furthest that a replayed value, unscaled, can lie from the printed one and hold: 0.0005 for
 * 0.034, and infinity for a bound. Beside the standard error it shows a number that is printed
 * too coarsely to check. */
double pap_printed_slack(const pap_printed *printed);

#endif

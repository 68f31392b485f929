/* Which columns a resolved plan uses, and for what. A set of uses is a JSON object from a column's
 * name to its pap_want and pap_use bits, in the order of first use. */
#ifndef PAP_USES_H
#define PAP_USES_H

#include "data/read/read.h"
#include "schema/plan.h"

typedef enum {
    PAP_USE_WANTS = 63, /* the pap_want bits */
    PAP_USE_OUTCOME = 64,
    PAP_USE_BASELINE = 128,  /* subtracted from an outcome, so it may be a covariate too */
    PAP_USE_COVARIATE = 256, /* or a subgroup's column */
    PAP_USE_TREATMENT = 512,
    PAP_USE_OTHER = 1024,  /* the id, the design, or an estimator's option */
    PAP_USE_ACROSS = 2048, /* within a summary, so that other rows' values count */
    PAP_USE_DESCRIBED = 4096
} pap_use;

/* How to read a column with these bits, and whether data must have it: an outcome may be absent. */
static inline unsigned pap_use_want(unsigned bits)
{
    return bits & PAP_USE_WANTS & ~(bits & PAP_WANT_NUMBERS ? PAP_WANT_EITHER : 0U);
}

static inline bool pap_use_is_required(unsigned bits)
{
    return bits & (PAP_USE_COVARIATE | PAP_USE_TREATMENT | PAP_USE_OTHER);
}

unsigned pap_uses_of(const json_t *uses, const char *column);
void pap_uses_add(json_t *uses, const char *column, unsigned bits);

/* Adds each column of an expression in that role. The wants among `bits` are those of its value,
 * so only a lone name gets them. */
void pap_uses_add_expression(json_t *uses, const pap_node *node, unsigned bits);
void pap_uses_add_covariates(json_t *uses, const pap_plan *plan, const pap_names *covariates);

/* Adds the columns of a description, if it belongs to the dataset. */
void pap_uses_add_summary(json_t *uses, const pap_summary_spec *summary, const char *dataset);

/* Passes the uses of derived columns on to their inputs. */
void pap_uses_expand(json_t *uses, const pap_plan *plan);

/* These are expanded, and hold derived columns as well as the file's. */
json_t *pap_hypothesis_uses(const pap_plan *plan, const pap_hypothesis *hypothesis);
json_t *pap_dataset_uses(const pap_plan *plan, const char *dataset);

/* Whether the hypothesis belongs to the dataset; every one does if `dataset` is NULL. */
bool pap_hypothesis_in(const pap_hypothesis *hypothesis, const char *dataset);

/* Whether its treatment may be any number. */
bool pap_hypothesis_takes_dose(const pap_plan *plan, const pap_hypothesis *hypothesis);

/* Whether two names of tables are the same; NULL is the default table. */
bool pap_same_table(const char *a, const char *b);

#endif

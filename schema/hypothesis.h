/* Models, terms and hypotheses. A model gives named coefficients; a term is a quantity built from
 * them; a hypothesis tests one. Every string is borrowed from the plan. */
#ifndef PAP_HYPOTHESIS_H
#define PAP_HYPOTHESIS_H

#include "base/json.h"
#include "schema/term.h"

typedef enum { PAP_TWO_SIDED, PAP_GREATER, PAP_LESS } pap_alternative;

/* One condition of a subgroup: any of `equals`, or else from `min` to `max`. */
typedef struct {
    const char *column;
    pap_names equals;
    double min, max; /* infinite where not given */
} pap_condition;

typedef enum {
    PAP_MODEL_NONE,      /* a combination's, which fits nothing: it has no type or options */
    PAP_MODEL_ESTIMATOR, /* a row of estimators/methods/: one coefficient, the treatment's effect */
    PAP_MODEL_TYPED      /* a row of estimators/models/rows/: named coefficients */
} pap_model_kind;

/* A column, or an expression in columns, with its role and want (estimators/design/uses.h). */
typedef struct {
    const pap_node *node;
    unsigned use;
} pap_model_read;

typedef struct pap_model {
    pap_model_kind kind;
    const char *type;     /* the name of its row */
    json_t *options;      /* the keys that its row describes */
    const char *seed_key; /* keys its random streams: its id, or that of the hypothesis it is in */
    const char *table;    /* NULL for the default one */

    const char *outcome; /* NULL if it has none, or a formula names it */

    /* Of an estimator. */
    pap_names covariates;
    pap_condition *where;
    size_t where_count;

    /* Of a typed model. Its `options` are all its keys. */
    const char *id;      /* NULL if it is written in place */
    const char *path;    /* in the plan, such as "models[2]" */
    const char *dataset; /* NULL if the plan names none */
    size_t imputations;  /* 0 unless "missing" is "impute"; the resolver sets it */
    bool is_averaged;    /* a hypothesis is about its predictions */

    /* The resolver fills these in. */
    const struct pap_formula *formula; /* NULL if its type has none */
    const pap_node *filter, *weights;  /* its `where` and `weights`, or NULL */
    pap_names clusters;
    bool default_clusters; /* the design's, or else the unit if one has several rows */
    bool fills_gaps;       /* "missing" is "indicator" */
    const struct pap_hypothesis *effect; /* of a model of effects that vary: their average */
    pap_names moderators;                /* and the columns that they may vary with */
    pap_model_read *reads;
    size_t read_count;
} pap_model;

typedef enum {
    PAP_TERM_SINGLE,  /* `term`: one expression in coefficients */
    PAP_TERM_JOINT,   /* `terms`: several, which are tested together */
    PAP_TERM_AVERAGE, /* the mean prediction at two values of a column */
    PAP_TERM_TEST     /* the model is itself a test */
} pap_term_kind;

typedef struct {
    pap_term_kind kind;
    const pap_node **expressions;
    size_t count;
    pap_term_leaf *leaves; /* the names in them, in order */
    size_t leaf_count;
    const pap_model **models; /* those that it is in, the hypothesis's own first */
    size_t model_count;
    const char *column, *values[2]; /* of an average: the first is compared with the second */
    json_t *at;        /* further columns that both have set, each to a label; may be NULL */
    bool ratio;        /* an average's values are divided, and tested in logs */
    bool exponentiate; /* it is tested in logs; true of a ratio too */
} pap_model_term;

typedef enum {
    PAP_HYPOTHESIS_EFFECT,      /* about the one coefficient of an estimator */
    PAP_HYPOTHESIS_TERM,        /* about a term of typed models */
    PAP_HYPOTHESIS_COMBINATION, /* about a weighted sum of `parts` */
    PAP_HYPOTHESIS_ADAPTIVE,    /* about the first of `parts`, adapted towards the others */
    PAP_HYPOTHESIS_MANUAL       /* in words alone: nothing is computed */
} pap_hypothesis_kind;

typedef struct {
    size_t hypothesis; /* its position in the plan */
    double weight;
} pap_part;

typedef struct pap_hypothesis {
    pap_hypothesis_kind kind;
    const char *id;
    const pap_model *model; /* never NULL; of a term across models, the first */
    pap_model_term term;    /* of PAP_HYPOTHESIS_TERM */
    const char *treatment;  /* of a term, the one that it is in, or "" */
    const char *dataset;    /* NULL if the plan names none */
    bool primary;
    pap_alternative alternative;
    double null;                /* the value that is tested, on the scale of the standard error */
    bool equivalence;           /* it is tested as greater than `null`, and as less than */
    double upper_null;          /* this */
    double level;               /* of the two-sided interval */
    bool has_contrast;          /* without one, `treated` is "1" and `control` "0" */
    pap_names treated, control; /* labels */
    pap_part *parts;
    size_t part_count;
    json_t *json;
} pap_hypothesis;

/* Whether it is estimated from rows, rather than from other findings or not at all. */
static inline bool pap_hypothesis_reads_data(const pap_hypothesis *hypothesis)
{
    return hypothesis->kind == PAP_HYPOTHESIS_EFFECT || hypothesis->kind == PAP_HYPOTHESIS_TERM;
}

/* Whether its finding is an estimate, rather than a test alone. */
static inline bool pap_hypothesis_has_estimate(const pap_hypothesis *hypothesis)
{
    return hypothesis->term.kind == PAP_TERM_SINGLE || hypothesis->term.kind == PAP_TERM_AVERAGE;
}

/* Whether an estimator with these options estimates a log of odds, or of means. */
static inline bool pap_estimator_is_in_logs(const json_t *options)
{
    return pap_json_is(options, "family", "logit") || pap_json_is(options, "family", "poisson");
}

/* The chance beyond each end of the interval. In doubles (1 - 0.95) / 2 is not quite the 0.025
 * with which logged intervals were computed. */
static inline double pap_hypothesis_tail(const pap_hypothesis *hypothesis)
{
    return hypothesis->level == 0.95 ? 0.025 : (1 - hypothesis->level) / 2;
}

#endif

/* A plan's structure. Options of estimators, learners and rules stay JSON: their rows describe
 * them, and mechanism/plan/resolver.h checks them. Every string is borrowed from `json`. */
#ifndef PAP_PLAN_H
#define PAP_PLAN_H

#include "base/names.h"
#include "schema/option.h"

enum {
    PAP_PLAN_MAX_BYTES = 16 << 20,
    PAP_PLAN_MAX_FILE_BYTES = 64 << 20,
    PAP_MAX_HYPOTHESES = 1000,
    PAP_MAX_TESTS = 1000,
    PAP_MAX_DERIVED = 1000,
    PAP_MAX_DATASETS = 100,
    PAP_MAX_PLAN_FILES = 100,
    PAP_MAX_ARMS = 250,
    PAP_MAX_VALUES = 5000, /* in one list of a contrast, a condition or the missing codes */
    PAP_MAX_COVARIATES = 20000,
    PAP_MAX_FOLDS = 100
};

typedef enum { PAP_COMPLETE, PAP_BERNOULLI, PAP_OBSERVATIONAL } pap_design_type;
typedef enum { PAP_TWO_SIDED, PAP_GREATER, PAP_LESS } pap_alternative;

/* Their names in JSON; each list ends with NULL. */
extern const char *const pap_design_types[], *const pap_alternatives[], *const pap_roles[];

typedef struct {
    const char *label; /* a value of the treatment column */
    double share;
} pap_arm;

typedef struct {
    pap_design_type type;
    const char *block, *cluster; /* column names, or NULL */
    pap_arm *arms;               /* from design.p, sorted by label; a lone p gives two */
    size_t arm_count;            /* 0 without design.p */
} pap_design;

typedef struct {
    size_t count; /* 0 for "all" */
    bool by_block;
    const char *file;
} pap_fold_spec;

/* One condition of a subgroup: any of `equals`, or else from `min` to `max`. */
typedef struct {
    const char *column;
    pap_names equals;
    double min, max; /* infinite where not given */
} pap_condition;

typedef struct {
    size_t hypothesis; /* its position in the plan */
    double weight;
} pap_part;

typedef struct {
    const char *id;
    const char *outcome; /* NULL for combine, adaptive and manual */
    const char *treatment;
    const char *dataset; /* NULL if the plan names none */
    pap_names covariates;
    bool primary;
    pap_alternative alternative;
    bool has_contrast;          /* without one, `treated` is "1" and `control` "0" */
    pap_names treated, control; /* labels */
    pap_condition *where;
    size_t where_count;
    pap_part *parts; /* of combine; for adaptive, the unbiased one and then the restricted */
    size_t part_count;
    const char *method; /* NULL for combine */
    json_t *estimator;  /* its options, `method` among them; NULL for combine */
    json_t *json;
} pap_hypothesis;

typedef struct {
    const char *id, *rule;
    size_t *of; /* positions of its hypotheses */
    size_t count;
    double alpha;
    json_t *json;         /* holds the rule's own options too */
    const void *prepared; /* what its rule made of them, once it is resolved; or NULL */
} pap_test;

typedef struct {
    const char *name, *op;
    pap_names of;
    json_t *json; /* holds the operation's own options too */
} pap_derivation;

typedef enum { PAP_FILE_DOCUMENT, PAP_FILE_FOLDS, PAP_FILE_SCRIPT } pap_file_role;

/* A file that is committed with the plan. */
typedef struct {
    const char *name; /* as the plan spells it */
    pap_file_role role;
    pap_buffer bytes; /* filled from beside the plan, or from a study's record */
} pap_plan_file;

typedef struct {
    json_t *json;       /* the whole plan, with defaults written in */
    const char *source; /* its name in messages */
    const char *title, *id, *treatment;
    pap_names covariates, categorical, missing, datasets;
    pap_design design;
    pap_fold_spec folds;
    pap_derivation *derive;
    size_t derive_count;
    pap_hypothesis *hypotheses;
    size_t hypothesis_count;
    pap_test *tests;
    size_t test_count;
    const char *custodian; /* public keys */
    pap_names authors, analysts;
    pap_plan_file *files; /* listed by the resolver */
    size_t file_count;
    pap_arena arena;
} pap_plan;

/* The plan's keys; those that every test has, beside its rule's; and those of every derived
 * column and estimator, likewise. */
extern const pap_option pap_plan_options[], pap_test_options[], pap_derivation_options[],
    pap_estimator_options[];

/* Checks the structure of a copy of `json`, and writes in its defaults. Errors name `source`. */
PAP_MUST_USE pap_status pap_plan_parse(const json_t *json, const char *source, pap_plan **out,
                                       pap_error *err);
void pap_plan_free(pap_plan *plan);

/* These give NULL if there is none. */
const pap_hypothesis *pap_plan_hypothesis(const pap_plan *plan, const char *id);
const pap_test *pap_plan_test(const pap_plan *plan, const char *id);
const pap_derivation *pap_plan_derivation(const pap_plan *plan, const char *name);
const pap_plan_file *pap_plan_file_named(const pap_plan *plan, const char *name);

/* The design's chance of treatment within the hypothesis's contrast; NaN without design.p. */
double pap_plan_share(const pap_plan *plan, const pap_hypothesis *hypothesis);

#endif

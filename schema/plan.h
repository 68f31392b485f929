/* A plan's structure. Options of estimators, learners and rules stay JSON: their rows describe
 * them, and mechanism/plan/resolver.h checks them. Every string is borrowed from `json`. */
#ifndef PAP_PLAN_H
#define PAP_PLAN_H

#include "base/names.h"
#include "data/steps/step.h"
#include "schema/design.h"
#include "schema/hypothesis.h"
#include "schema/option.h"
#include "schema/source.h"

enum {
    PAP_PLAN_MAX_BYTES = 16 << 20,
    PAP_PLAN_MAX_FILE_BYTES = 64 << 20,
    PAP_MAX_HYPOTHESES = 1000,
    PAP_MAX_TESTS = 1000,
    PAP_MAX_SUMMARIES = 5000,
    PAP_MAX_DERIVED = 1000,
    PAP_MAX_REPEATS = 10000, /* items in one list, once its `for` is written out */
    PAP_MAX_DATASETS = 100,
    PAP_MAX_RELATED = 100,
    PAP_MAX_PLAN_FILES = 100,
    PAP_MAX_VALUES = 5000, /* in one list of a contrast, a condition or the missing codes */
    PAP_MAX_COVARIATES = 20000,
    PAP_MAX_FOLDS = 100
};

/* Their names in JSON; each list ends with NULL. */
extern const char *const pap_design_types[], *const pap_alternatives[], *const pap_roles[];

typedef struct {
    size_t count; /* 0 for "all" */
    bool by_block;
    const char *file;
} pap_fold_spec;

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

/* One of `describe`. */
typedef struct {
    const char *id;
    const pap_node *value;
    const char *table, *dataset; /* NULL for the default table, and if the plan names no dataset */
} pap_summary_spec;

typedef enum { PAP_FILE_DOCUMENT, PAP_FILE_FOLDS, PAP_FILE_SCRIPT } pap_file_role;

/* A file that is committed with the plan. */
typedef struct {
    const char *name; /* as the plan spells it */
    pap_file_role role;
    pap_buffer bytes; /* filled from beside the plan, or from a study's record */
} pap_plan_file;

typedef struct {
    json_t *json;       /* the whole plan, with defaults written in */
    json_t *written;    /* as it was given, without them */
    const char *source; /* its name in messages */
    bool logged;        /* from a record: it gains no later default, and meets no later refusal */
    const char *title, *id, *treatment;
    pap_names covariates, categorical, missing, datasets;
    pap_source_spec *sources; /* at least one, in no order that a result may depend on */
    size_t source_count;
    pap_pipeline pipeline;              /* the sources, in that order, and the tables */
    size_t table;                       /* the default one's position */
    const struct pap_descent *descents; /* from the resolver: a hypothesis each, or NULL */
    pap_design design;
    pap_fold_spec folds;
    pap_derivation *derive;
    size_t derive_count;
    pap_model *models; /* those of `models`, then those that hypotheses hold in place */
    size_t model_count;
    pap_hypothesis *hypotheses;
    size_t hypothesis_count;
    pap_test *tests;
    size_t test_count;
    pap_summary_spec *summaries;
    size_t summary_count;
    pap_names related;     /* ids of other studies of the same units, or their first characters */
    const char *custodian; /* public keys */
    pap_names authors, analysts;
    pap_plan_file *files; /* listed by the resolver */
    size_t file_count;
    pap_arena arena;
} pap_plan;

/* The plan's keys; those that every test has, beside its rule's; and those of every derived
 * column, estimator, step and model, likewise. */
extern const pap_option pap_plan_options[], pap_test_options[], pap_derivation_options[],
    pap_estimator_options[], pap_step_options[], pap_model_options[];

typedef enum { PAP_PLAN_WRITTEN, PAP_PLAN_LOGGED } pap_plan_origin;

/* Checks the structure of a copy of `json`, and writes in its defaults. Errors name `source`. */
PAP_MUST_USE pap_status pap_plan_parse(const json_t *json, const char *source,
                                       pap_plan_origin origin, pap_plan **out, pap_error *err);
void pap_plan_free(pap_plan *plan);

/* These give NULL if there is none. */
const pap_hypothesis *pap_plan_hypothesis(const pap_plan *plan, const char *id);
const pap_source_spec *pap_plan_source(const pap_plan *plan, const char *name);
const pap_model *pap_plan_model(const pap_plan *plan, const char *id);
const pap_summary_spec *pap_plan_summary(const pap_plan *plan, const char *id);
const pap_test *pap_plan_test(const pap_plan *plan, const char *id);
const pap_derivation *pap_plan_derivation(const pap_plan *plan, const char *name);
const pap_plan_file *pap_plan_file_named(const pap_plan *plan, const char *name);

/* Whether the plan has several sources, or steps. Otherwise its one source is its table. */
static inline bool pap_plan_has_tables(const pap_plan *plan)
{
    return plan->pipeline.count > 1;
}

/* The position of a source or table, or of the default one for NULL; pipeline.count if none. */
size_t pap_plan_table(const pap_plan *plan, const char *name);

/* A source's column as a manifest names it: `endline$score`, or `score` in a plan with no tables.
 */
const char *pap_source_column(pap_arena *arena, const pap_plan *plan, size_t source,
                              const char *column);

/* The design's chance of treatment within the hypothesis's contrast; NaN unless the design gives
 * its treatment one for all blocks. */
double pap_plan_share(const pap_plan *plan, const pap_hypothesis *hypothesis);

/* Refuses a hypothesis that has no such chance, for `option` of the estimator at `path`. */
PAP_MUST_USE pap_status pap_plan_require_share(const pap_plan *plan,
                                               const pap_hypothesis *hypothesis, const char *path,
                                               const char *option, pap_error *err);

#endif

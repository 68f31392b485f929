#include <string.h>

#include "estimators/finding.h"
#include "estimators/models/terms/term.h"
#include "estimators/numeric/ranking.h"
#include "estimators/varying/lowering.h"
#include "estimators/varying/policy_tree.h"
#include "estimators/varying/regression.h"

/* Of rows times the square of the covariates, at depth 2: a few minutes of a processor. */
#define MOST_WORK 1e9

static const pap_option options[] = {
    PAP_SCORE_OPTIONS,
    PAP_PROPENSITY_OPTIONS,
    {"depth", PAP_OPTION_INTEGER, "how many questions the rule may ask of a unit", .fallback = "2",
     .min = 1, .max = 2},
    {"cost", PAP_OPTION_NUMBER, "of treating a unit, in the outcome's units", .fallback = "0",
     .min = -1e100, .max = 1e100},
    {0}};

enum { OVER_NONE, OVER_ALL, BASELINES };

typedef struct {
    pap_score_regression gains[BASELINES];
    size_t lesser;
} policy_state;

/* A logged result is anyone's text, so the depth is bounded here. */
static const char *rule_words(pap_arena *arena, const json_t *tree, size_t depth)
{
    if (!depth || !pap_json_text(tree, "column"))
        return pap_json_flag(tree, "treat") ? "treat" : "do not treat";
    const char *first = rule_words(arena, json_object_get(tree, "then"), depth - 1);
    const char *second = rule_words(arena, json_object_get(tree, "else"), depth - 1);
    return pap_arena_printf(arena,
                            depth > 1 ? "if %s, %s; otherwise %s" : "(if %s, %s; otherwise %s)",
                            pap_policy_question(arena, tree), first, second);
}

static const char *tree_words(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(arena, "the best rule in all rows is: %s",
                            rule_words(arena, json_object_get(finding->details, "tree"), 2));
}

static const pap_method_output tree_output = {{"tree"}, tree_words};

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    if (pap_model_require_own_terms(plan, model, "gain", err) != PAP_OK)
        return PAP_EINPUT;
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (h->model == model && (h->alternative != PAP_GREATER || h->equivalence))
            return pap_fail(err, PAP_EINPUT,
                            "hypothesis \"%s\": a policy's gain is the lesser of two, so it is "
                            "tested on one side. Write \"alternative\": \"greater\"",
                            h->id);
    return pap_sequential_resolve(plan, model, arena, path, err);
}

/* Each later row's decision, by the best tree for the earlier folds. */
static double *decide_sequentially(pap_model_fit *fit, const pap_policy_problem *problem,
                                   size_t depth)
{
    const pap_folds *folds = fit->job->folds;
    uint32_t *fold = PAP_NEW(&fit->arena, uint32_t, problem->units);
    for (size_t unit = 0; unit < problem->units; unit++)
        fold[unit] = folds->of_row[problem->rows[unit]];
    const pap_grouped_rows by_fold =
        pap_rows_by_group(&fit->arena, fold, folds->count, NULL, problem->units);
    double *decisions = pap_unit_column(fit);
    for (const size_t *range = by_fold.starts; range < by_fold.starts + folds->count; range++) {
        if (!range[0] || range[0] == range[1])
            continue;
        pap_arena arena = {0};
        const pap_policy *policy =
            pap_policy_search(&arena, problem, by_fold.rows, range[0], depth);
        for (size_t i = range[0]; i < range[1]; i++)
            decisions[problem->rows[by_fold.rows[i]]] = pap_policy_treats(policy, by_fold.rows[i]);
        pap_arena_free(&arena);
    }
    return decisions;
}

static void show_tree(pap_model_fit *fit, const pap_policy_problem *problem, size_t depth,
                      const double *scores, const double *decisions)
{
    const uint32_t *all = pap_rows_by_group(&fit->arena, NULL, 1, NULL, problem->units).rows;
    const pap_policy *policy = pap_policy_search(&fit->arena, problem, all, problem->units, depth);
    json_object_set_new(fit->details, "tree", pap_policy_json(policy, problem));
    double *treat = pap_unit_column(fit);
    for (uint32_t unit = 0; unit < problem->units; unit++)
        treat[problem->rows[unit]] = pap_policy_treats(policy, unit);
    const pap_unit_values units[] = {
        {"score", scores}, {"sequential", decisions}, {"treat", treat}};
    fit->unit_count = PAP_COUNT(units);
    fit->units =
        memcpy(PAP_NEW(&fit->arena, pap_unit_values, fit->unit_count), units, sizeof units);
}

static pap_status fit_policy(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const size_t depth = pap_json_count(job->model->options, "depth");
    const double cost = pap_json_double(job->model->options, "cost"),
                 columns = (double)job->model->effect->model->covariates.count;
    pap_fit_add(fit, "gain", NULL, NAN);
    if (depth > 1 && columns * columns * (double)job->sample->n > MOST_WORK)
        return pap_fail(err, PAP_EINPUT,
                        "at depth 2, its rows times the square of its %.0f covariates may be at "
                        "most %.0f. List fewer \"covariates\", or use \"depth\": 1",
                        columns, MOST_WORK);
    pap_effect_scores scores;
    const pap_status status = pap_effect_scores_of(fit, &scores, err);
    if (status != PAP_OK || fit->cause)
        return status;
    double *rewards = PAP_NEW(&fit->arena, double, scores.count), *gained = pap_unit_column(fit);
    for (size_t i = 0; i < scores.count; i++)
        rewards[i] = scores.values[scores.rows[i]] - cost;
    const pap_policy_problem problem =
        pap_policy_problem_of(&fit->arena, scores.job.view->features, scores.rows, rewards,
                              scores.count, job->services->pool);
    const double *decisions = decide_sequentially(fit, &problem, depth);
    policy_state *state = PAP_NEW(&fit->arena, policy_state, 1);
    for (int baseline = OVER_NONE; baseline < BASELINES; baseline++) {
        for (size_t i = 0; i < scores.count; i++)
            gained[scores.rows[i]] = (decisions[scores.rows[i]] - baseline) * rewards[i];
        state->gains[baseline] = pap_scores_by_group(&fit->arena, &scores, gained, NULL, 1);
    }
    state->lesser = *state->gains[OVER_ALL].estimates < *state->gains[OVER_NONE].estimates
                        ? OVER_ALL
                        : OVER_NONE;
    fit->state = state;
    fit->coefficients->estimate = *state->gains[state->lesser].estimates + 0.0;
    show_tree(fit, &problem, depth, scores.values, decisions);
    return PAP_OK;
}

static void covariance(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const policy_state *state = fit->state;
    pap_score_covariance(&state->gains[state->lesser], &fit->sample->frame->layout,
                         estimate->gradients, 1, estimate);
}

/* The rule must beat both treating all and treating none. */
static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const policy_state *state = fit->state;
    const pap_score_regression *greater = &state->gains[!state->lesser];
    pap_spread spread = pap_score_spread(greater, &fit->sample->frame->layout, 0);
    if (!(spread.variance > 0 && finding->se > 0)) {
        pap_finding_without_evidence(finding, hypothesis,
                                     "the folds' rules treat everyone, or no one");
        return PAP_OK;
    }
    pap_term_estimate second = *estimate;
    second.values = greater->estimates;
    second.covariance = &spread.variance;
    second.df = spread.df;
    pap_finding other = *finding;
    other.details = json_object();
    other.p = other.z = other.ci[0] = other.ci[1] = NAN;
    pap_term_infer(&second, hypothesis, &other);
    json_decref(other.details);
    finding->p = fmax(finding->p, other.p);
    finding->z = fmin(finding->z, other.z);
    for (size_t end = 0; end < 2; end++)
        finding->ci[end] = fmin(finding->ci[end], other.ci[end]);
    return PAP_OK;
}

const pap_model_type pap_model_policy = {
    .name = "policy",
    .help = "the best simple rule for whom to treat, and its `gain` over treating all or none",
    .options = options,
    .outputs = PAP_OUTPUTS(&tree_output, &pap_output_overlap, &pap_output_balance),
    .own_names = true,
    .clusters = PAP_CLUSTERS_IGNORED,
    .uses_folds = true,
    .uses_scores = true,
    .resolve = resolve,
    .promise = pap_sequential_promise,
    .fit = fit_policy,
    .covariance = covariance,
    .infer = infer};

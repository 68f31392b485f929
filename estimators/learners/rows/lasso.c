#include "estimators/numeric/lasso.h"
#include "estimators/learners/linear/problem.h"

static pap_lasso *solver_of(const pap_linear_problem *problem)
{
    return pap_lasso_new(&(pap_lasso_problem){.count = problem->count,
                                              .cross = problem->cross,
                                              .diagonal = problem->diagonal,
                                              .columns = pap_problem_columns,
                                              .context = problem});
}

static void cross_validate(const pap_linear_problem *whole, pap_lasso *solver, double *held_out)
{
    const size_t folds = pap_inner_folds(whole->training);
    if (folds < 2)
        return;
    pap_arena arena = {0};
    pap_linear_problem parts[PAP_INNER_FOLDS];
    pap_lasso *solvers[PAP_INNER_FOLDS];
    for (size_t k = 0; k < folds; k++) {
        parts[k] = pap_problem_build(&arena, whole->training, k);
        solvers[k] = solver_of(&parts[k]);
    }
    pap_lasso_cross_validate(solver, solvers, folds);
    for (size_t k = 0; k < folds; k++) {
        if (held_out)
            pap_problem_hold_out(whole, k, pap_lasso_coefficients(solvers[k]), held_out);
        pap_lasso_free(solvers[k]);
    }
    pap_arena_free(&arena);
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    (void)err;
    const double lambda = pap_json_double(training->options, "lambda");
    pap_arena arena = {0};
    const pap_linear_problem whole = pap_problem_build(&arena, training, PAP_INNER_FOLDS);
    pap_lasso *solver = solver_of(&whole);
    if (isnan(lambda))
        cross_validate(&whole, solver, query->held_out);
    else
        pap_lasso_descend(solver, lambda * sqrt(whole.weight));
    pap_problem_predict(&whole, pap_lasso_coefficients(solver), query->rows, query->count,
                        query->out);
    pap_lasso_free(solver);
    pap_arena_free(&arena);
    return PAP_OK;
}

const pap_learner pap_learner_lasso = {
    .name = "lasso",
    .help = "least squares that selects covariates, with the penalty cross-validated",
    .options = pap_penalty_options,
    .version = 1,
    .by_batch = true,
    .prepare = pap_terms_prepare,
    .summarise = pap_summary_build,
    .predict = predict,
};

#include "estimators/learners/linear/ridge.h"
#include "estimators/numeric/path.h"
#include "estimators/regression/vector.h"

#define DESCENT 0.6
#define LEAST_PENALTY 1e-7

/* Less a constant, the part's squared error on the rows that it left out: its loss in the whole
 * problem, less its loss in its own. */
static double held_out_error(const pap_linear_problem *whole, const pap_ridge *part,
                             double *product)
{
    pap_problem_multiply(whole, part->coefficients, product);
    pap_vectors()->add_scaled(product, -2, whole->cross, whole->count);
    return pap_vectors()->dot(product, part->coefficients, whole->count) - part->fitted;
}

/* Infinite if no covariate helps. */
static double choose_penalty(const pap_linear_problem *whole)
{
    const pap_training *training = whole->training;
    const size_t folds = pap_inner_folds(training);
    if (folds < 2)
        return INFINITY;
    pap_arena arena = {0};
    pap_ridge *parts[PAP_INNER_FOLDS];
    for (size_t k = 0; k < folds; k++)
        parts[k] = pap_ridge_new(&arena, training, k);
    double *product = PAP_NEW(&arena, double, whole->count);

    pap_path path = {0};
    pap_path_record(&path, 0);
    double best = INFINITY;
    double penalty = 100 * fmax(1, (double)whole->count / (double)training->count);
    while (penalty > LEAST_PENALTY && !pap_path_has_turned(&path)) {
        double error = 0;
        for (size_t k = 0; k < folds; k++) {
            pap_ridge_solve(parts[k], penalty);
            error += held_out_error(whole, parts[k], product);
        }
        best = pap_path_record(&path, error) ? penalty : best;
        penalty *= DESCENT;
    }
    pap_arena_free(&arena);
    /* The best penalty falls as the rows that it stands against grow. */
    return best * (double)(folds - 1) / (double)folds;
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    (void)err;
    const double lambda = pap_json_double(training->options, "lambda");
    pap_arena arena = {0};
    pap_ridge *whole = pap_ridge_new(&arena, training, PAP_INNER_FOLDS);
    const double penalty = isnan(lambda) ? choose_penalty(&whole->problem) : lambda;
    if (isfinite(penalty)) {
        pap_ridge_solve(whole, penalty);
        pap_problem_predict(&whole->problem, whole->coefficients, query->rows, query->count,
                            query->out);
    }
    pap_arena_free(&arena);
    return PAP_OK;
}

const pap_learner pap_learner_ridge = {
    .name = "ridge",
    .help = "least squares that shrinks every coefficient, with the penalty cross-validated",
    .options = pap_penalty_options,
    .version = 1,
    .by_batch = true,
    .prepare = pap_terms_prepare,
    .summarise = pap_summary_build,
    .predict = predict,
};

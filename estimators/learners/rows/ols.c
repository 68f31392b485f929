#include "estimators/learners/linear/problem.h"
#include "estimators/numeric/least_squares.h"

enum { MOST_TERMS = 5000 };

/* The lower triangle of the Gram matrix, in the plan's order. */
static const double *ordered_gram(pap_arena *arena, const pap_linear_problem *problem,
                                  const uint32_t *order)
{
    const size_t count = problem->count, cells = count * count;
    pap_arena scratch = {0};
    double *gram = PAP_NEW(arena, double, cells), *own = PAP_NEW(&scratch, double, cells);
    double **rows = PAP_NEW(&scratch, double *, count);
    for (size_t j = 0; j < count; j++)
        rows[j] = own + j * count;
    pap_problem_gram(problem, rows);
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k <= j; k++)
            gram[j * count + k] =
                order[j] > order[k] ? rows[order[j]][order[k]] : rows[order[k]][order[j]];
    pap_arena_free(&scratch);
    return gram;
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    const pap_terms *terms = training->prepared;
    const size_t count = terms->count;
    if (count > MOST_TERMS)
        return pap_fail(err, PAP_EINPUT,
                        "its covariates and their levels make %zu columns, and the learner ols "
                        "takes at most %d. Use lasso or ridge",
                        count, MOST_TERMS);
    pap_arena arena = {0};
    const pap_linear_problem problem = pap_problem_build(&arena, training, PAP_INNER_FOLDS);
    double *floors = PAP_NEW(&arena, double, count), *ordered = PAP_NEW(&arena, double, count);
    double *coefficients = PAP_NEW(&arena, double, count);
    for (size_t j = 0; j < count; j++) {
        floors[j] = problem.floors[terms->in_plan_order[j]];
        ordered[j] = problem.cross[terms->in_plan_order[j]];
    }
    const pap_factor factor = pap_factor_gram(
        &arena, ordered_gram(&arena, &problem, terms->in_plan_order), count, count, floors);
    pap_factor_solve(&factor, ordered, ordered);
    for (size_t j = 0; j < count; j++)
        coefficients[terms->in_plan_order[j]] = ordered[j];
    pap_problem_predict(&problem, coefficients, query->rows, query->count, query->out);
    pap_arena_free(&arena);
    return PAP_OK;
}

const pap_learner pap_learner_ols = {
    .name = "ols",
    .help = "weighted least squares on the covariates",
    .version = 1,
    .quick = true,
    .by_batch = true,
    .prepare = pap_terms_prepare,
    .summarise = pap_summary_build,
    .predict = predict,
};

#include "mechanism/selection/adaptive.h"

#include <math.h>

#include "base/buffer.h"
#include "estimators/numeric/search.h"
#include "mechanism/selection/bounded.h"

/* With less variance than this to save, adapting would move the estimate by no digit that counts.
 */
static const double least_gain = 1e-7;

/* For each number of axes: the trapezoid rule; the biases in pieces (end, spacing); into how many
 * parts the check of the solution divides each spacing; how often the atoms may be exchanged; and
 * the ratios to the game's value past which a bias becomes an atom, and a rule is improved. */
static const struct {
    double step, reach, pieces[4][2];
    size_t parts, rounds;
    double loose, near_enough;
} layouts[PAP_MAX_BIAS_AXES] = {
    {0.25, 26, {{5, 0.1}, {10, 0.25}, {29, 0.5}, {26 + PAP_FAR, PAP_FAR}}, 5, 4, 1.00002, 1.00005},
    {0.5, 9, {{2, 1}, {11, 1.5}, {13, 2}, {9 + PAP_FAR, PAP_FAR}}, 10, 30, 1.002, 1.004},
    {0.75, 5.25, {{2, 2}, {4, 2}, {8, 4}, {5.25 + PAP_FAR, PAP_FAR}}, 8, 30, 1.002, 1.004},
};

/* Atoms that are dropped later than this tend to come back, and the exchange to go in circles. One
 * axis has room for all of them. */
static const size_t pruning_rounds = 3;

/* With less of the variance left than this, the prior sits on a few biases far apart, which one
 * axis has the room to place finely. */
static const double nearly_collinear = 0.085, fine_spacing = 0.125;

static pap_bias_grid grid_of(const pap_standard_form *form)
{
    const size_t row = form->axes - 1;
    const bool fine = form->axes == 1 && form->efficient < nearly_collinear;
    pap_bias_grid grid = {.axes = form->axes,
                          .step = layouts[row].step,
                          .reach = layouts[row].reach,
                          .tolerance = form->axes == 1 ? 1e-9 : 3e-5};
    for (size_t i = 0; i < PAP_COUNT(layouts->pieces); i++) {
        const double *piece = layouts[row].pieces[i];
        pap_bias_grid_extend(&grid, piece[0],
                             fine && piece[1] < 1 ? fmin(piece[1], fine_spacing) : piece[1]);
    }
    double length = 0;
    for (size_t axis = 0; axis < form->axes; axis++)
        length = hypot(length, form->rho[axis]);
    for (size_t axis = 0; axis < form->axes; axis++)
        grid.direction[axis] = form->rho[axis] / length;
    return grid;
}

double pap_oracle_risk(const pap_standard_form *form, const double *bias)
{
    if (form->axes == 1)
        return form->efficient + (1 - form->efficient) * pap_bounded_risk(fabs(*bias));
    double risk = form->efficient;
    bool broken = false;
    for (size_t axis = 0; axis < form->axes; axis++) {
        broken |= bias[axis] != 0;
        risk += broken ? form->rho[axis] * form->rho[axis] : 0;
    }
    return risk;
}

double pap_adaptive_risk(const pap_adaptive *adaptive, const double *bias)
{
    const double efficient = adaptive->form.efficient;
    return adaptive->rule ? efficient + (1 - efficient) * pap_shrinkage_risk(adaptive->rule, bias)
                          : 1;
}

typedef struct {
    pap_adaptive *adaptive;
    double cap, ceiling; /* the oracle's risk counts only up to the ceiling, which meets the cap */
    pap_lattice lattice;
    double *oracle, *risks; /* at each of its points */
    pap_status status;
    pap_error *err;
} solving;

/* Returns by how much the rule's worst risk, which is the game's value times the ceiling, passes
 * the cap. */
static double solve_under(double log_ceiling, void *context)
{
    solving *job = context;
    const pap_standard_form *form = &job->adaptive->form;
    pap_shrinkage *rule = job->adaptive->rule;
    job->ceiling = exp(log_ceiling);
    for (size_t atom = 0; atom < rule->game.atoms; atom++) {
        const double *bias = rule->biases + atom * form->axes;
        double length = 0;
        for (size_t axis = 0; axis < form->axes; axis++)
            length = hypot(length, bias[axis]);
        rule->game.weight[atom] =
            fmin(pap_oracle_risk(form, bias), job->ceiling) / (1 - form->efficient);
        rule->game.start[atom] = exp(-0.7 * length);
    }
    job->status = pap_shrinkage_solve(rule, job->err);
    return rule->bound * job->ceiling - job->cap;
}

/* Fills the risks, and the result's worst regret and risk. */
static void certify(solving *job)
{
    pap_adapted *result = &job->adaptive->result;
    const double efficient = job->adaptive->form.efficient;
    pap_shrinkage_risks(job->adaptive->rule, &job->lattice, job->risks);
    result->regret = result->max_risk = 0;
    for (size_t point = 0; point < job->lattice.points; point++) {
        const double risk = job->risks[point] = efficient + (1 - efficient) * job->risks[point];
        result->regret = fmax(result->regret, risk / job->oracle[point] - 1);
        result->max_risk = fmax(result->max_risk, risk);
    }
}

/* The ceiling of the round before stands if it nearly meets the cap. */
static void solve(solving *job)
{
    const double efficient = job->adaptive->form.efficient, earlier = job->ceiling;
    const double excess = solve_under(log(earlier), job);
    if (earlier == 1 ? excess > 0 : fabs(excess) > 0.01 * (job->cap - 1)) {
        const double tolerance = job->lattice.axes == 1 ? 1e-5 : 1e-3;
        solve_under(pap_search_root((gsl_function){solve_under, job}, log(efficient), 0, tolerance),
                    job);
    }
    certify(job);
}

/* Rounded, so that where risk is flat the last bits, which vary by machine, choose no peak. */
static float ratio_at(const solving *job, size_t point)
{
    return (float)(job->risks[point] / fmin(job->oracle[point], job->ceiling) /
                   job->adaptive->rule->bound);
}

static bool is_peak(const solving *job, size_t point)
{
    const size_t side = job->lattice.side;
    const double ratio = ratio_at(job, point);
    for (size_t step = 1; step < job->lattice.points; step *= side) {
        const size_t level = point / step % side;
        if ((level > 0 && ratio_at(job, point - step) >= ratio) ||
            (level + 1 < side && ratio_at(job, point + step) > ratio))
            return false;
    }
    return true;
}

/* A fine grid has too many atoms to solve for at once. This adds the biases at
 * which the rule does worst and, if `pruning`, drops atoms that are far from binding. NULL if the
 * rule is near enough the best. */
static pap_shrinkage *exchange(const solving *job, double noise, bool pruning)
{
    const double binding = 0.97;
    const pap_shrinkage *rule = job->adaptive->rule;
    const size_t axes = job->lattice.axes, size = axes * sizeof(double);
    pap_buffer biases = {0};
    double worst = 0, bias[PAP_MAX_BIAS_AXES];
    for (size_t atom = 0; atom < rule->game.atoms; atom++)
        if (!pruning || noise + pap_shrinkage_risk(rule, rule->biases + atom * axes) >
                            binding * rule->bound * rule->game.weight[atom])
            pap_buffer_add(&biases, rule->biases + atom * axes, size);
    for (size_t point = job->lattice.points / 2; point < job->lattice.points; point++) {
        worst = fmax(worst, ratio_at(job, point));
        if (ratio_at(job, point) > layouts[axes - 1].loose && is_peak(job, point)) {
            pap_lattice_point(&job->lattice, point, bias);
            pap_buffer_add(&biases, bias, size);
        }
    }
    pap_shrinkage *next =
        worst > layouts[axes - 1].near_enough
            ? pap_shrinkage_among(&rule->grid, (double *)biases.data, biases.size / size, noise)
            : NULL;
    pap_buffer_free(&biases);
    return next;
}

/* Between atoms the risk may pass the cap by a little. Risk is convex, so moving this share of the
 * way from the unbiased estimate cannot. Returns the share. */
static double hold_to_cap(solving *job)
{
    pap_shrinkage *rule = job->adaptive->rule;
    if (job->adaptive->result.max_risk <= job->cap)
        return 1;
    const double share = (job->cap - 1) / (job->adaptive->result.max_risk - 1);
    for (size_t q = 0; q < rule->game.cells; q++)
        rule->shift[q] *= share;
    certify(job);
    return share;
}

pap_status pap_adaptive_solve(const pap_adapt_problem *problem, pap_adaptive *out, pap_error *err)
{
    *out = (pap_adaptive){0};
    const pap_standard_form *form = &out->form;
    const pap_status status = pap_standard_form_of(problem, &out->form, err);
    if (status != PAP_OK)
        return status;
    const double gain = 1 - form->efficient;
    out->result = (pap_adapted){form->unbiased, gain / form->efficient, 1};
    if (gain < least_gain)
        return PAP_OK;

    pap_arena arena = {0};
    const pap_bias_grid grid = grid_of(form);
    solving job = {out, problem->risk_cap > 0 ? problem->risk_cap : INFINITY, 1, .err = err,
                   .lattice = pap_lattice_of(&arena, &grid, layouts[form->axes - 1].parts)};
    job.oracle = PAP_NEW(&arena, double, job.lattice.points);
    job.risks = PAP_NEW(&arena, double, job.lattice.points);
    for (size_t point = 0; point < job.lattice.points; point++) {
        double bias[PAP_MAX_BIAS_AXES] = {0};
        pap_lattice_point(&job.lattice, point, bias);
        job.oracle[point] = pap_oracle_risk(form, bias);
    }
    const bool refined =
        form->axes > 1 || (!problem->first_grid && form->efficient >= nearly_collinear);
    const size_t rounds = refined ? layouts[form->axes - 1].rounds : 0;
    pap_shrinkage *next = pap_shrinkage_new(&grid, form->efficient / gain);
    for (size_t round = 0; next; round++) {
        pap_shrinkage_free(out->rule);
        out->rule = next;
        solve(&job);
        next =
            job.status == PAP_OK && round < rounds
                ? exchange(&job, form->efficient / gain, form->axes > 1 && round < pruning_rounds)
                : NULL;
    }
    out->result.estimate +=
        form->se * sqrt(gain) * hold_to_cap(&job) * pap_shrinkage_shift(out->rule, form->t);
    out->least_regret = fmin(out->result.regret, out->rule->bound - 1);
    pap_arena_free(&arena);
    return job.status;
}

pap_status pap_adapt(const pap_adapt_problem *problem, pap_adapted *out, pap_error *err)
{
    pap_adaptive adaptive;
    const pap_status status = pap_adaptive_solve(problem, &adaptive, err);
    *out = adaptive.result;
    pap_shrinkage_free(adaptive.rule);
    return status;
}

/* The recursion of Armitage, McPherson and Rowe (1969): the density of z among the trials that go
 * on is carried from look to look on a grid. */
#include "mechanism/rules/boundaries.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_integration.h>

#include "base/memory.h"
#include "estimators/numeric/cells.h"
#include "estimators/numeric/search.h"

/* Trials that have not stopped, by their score z √information. */
typedef struct {
    size_t count;
    double *score, *chance;
    double information;
} ongoing;

static ongoing at_outset(pap_arena *arena)
{
    const ongoing trials = {1, PAP_NEW(arena, double, 1), PAP_NEW(arena, double, 1), 0};
    trials.chance[0] = 1;
    return trials;
}

/* The chance of going on to a look, and having a z above `bound` there. */
static double chance_above(const ongoing *trials, double information, double drift, double bound)
{
    const double added = information - trials->information;
    const double needed = bound * sqrt(information) - drift * added;
    double sum = 0;
    for (size_t i = 0; i < trials->count; i++)
        sum += trials->chance[i] * pap_normal_tail((needed - trials->score[i]) / sqrt(added));
    return sum;
}

/* Those that also pass a look, which is not the last. The grid is of Gauss and Legendre's points,
 * in panels about as wide as a step of the score, before the look or after it. */
static ongoing pass_look(pap_arena *arena, const pap_boundaries *design, size_t look, double drift,
                         const ongoing *before)
{
    enum { POINTS = 10, REACH = 9 };
    const double information = design->information[look], added = information - before->information;
    const double high = design->bounds[look] * sqrt(information);
    const double remote = fmin(drift * information, high) - REACH * sqrt(information);
    const double from = design->two_sided ? fmax(-high, remote) : remote;
    const double step = sqrt(fmin(added, design->information[look + 1] - information));
    const size_t panels = (size_t)((high - from) / (2 * step)) + 1;
    const double width = (high - from) / (double)panels;
    const ongoing after = {panels * POINTS, PAP_NEW(arena, double, panels *POINTS),
                           PAP_NEW(arena, double, panels *POINTS), information};
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(POINTS);
    if (!rule)
        pap_memory_exhausted();
    for (size_t i = 0; i < after.count; i++) {
        const size_t panel = i / POINTS;
        const double left = from + (double)panel * width;
        double weight, density = 0;
        gsl_integration_glfixed_point(left, left + width, i % POINTS, &after.score[i], &weight,
                                      rule);
        for (size_t j = 0; j < before->count; j++) {
            const double move = after.score[i] - before->score[j] - drift * added;
            density += before->chance[j] * exp(-move * move / (2 * added));
        }
        after.chance[i] = weight * density / sqrt(2 * M_PI * added);
    }
    gsl_integration_glfixed_table_free(rule);
    return after;
}

static double spent_by(pap_spending spending, double alpha, double information)
{
    return spending == PAP_POCOCK
               ? alpha * log1p((M_E - 1) * information)
               : 2 * pap_normal_tail(gsl_cdf_ugaussian_Qinv(alpha / 2) / sqrt(information));
}

typedef struct {
    const ongoing *trials;
    double information, allowed;
} allowance;

static double overspent(double bound, void *context)
{
    const allowance *look = context;
    return chance_above(look->trials, look->information, 0, bound) / look->allowed - 1;
}

void pap_boundaries_spend(pap_boundaries *design, pap_spending spending, double alpha)
{
    pap_arena arena = {0};
    ongoing trials = at_outset(&arena);
    double spent = 0;
    for (size_t k = 0; k < design->looks; k++) {
        const double total =
            spent_by(spending, design->two_sided ? alpha / 2 : alpha, design->information[k]);
        allowance look = {&trials, design->information[k], fmax(total - spent, 1e-200)};

        /* Earlier stops can only lower the bound from that of a single look. */
        const double single = gsl_cdf_ugaussian_Qinv(look.allowed);
        design->bounds[k] = spent < 1e-12 * look.allowed
                                ? single
                                : pap_search_falling((gsl_function){overspent, &look}, single);
        spent = total;
        if (k + 1 < design->looks)
            trials = pass_look(&arena, design, k, 0, &trials);
    }
    pap_arena_free(&arena);
}

void pap_boundaries_crossing(const pap_boundaries *design, double drift, double *chances)
{
    pap_arena arena = {0};
    ongoing trials = at_outset(&arena);
    for (size_t k = 0; k < design->looks; k++) {
        chances[k] = chance_above(&trials, design->information[k], drift, design->bounds[k]);
        if (k + 1 < design->looks)
            trials = pass_look(&arena, design, k, drift, &trials);
    }
    pap_arena_free(&arena);
}

/* For a design that ends at the look in question, with the observed z as its last bound. */
static double short_of_a_half(double drift, void *context)
{
    const pap_boundaries *design = context;
    double chances[PAP_MAX_LOOKS], left = 0.5;
    pap_boundaries_crossing(design, drift, chances);
    for (size_t k = 0; k < design->looks; k++)
        left -= chances[k];
    return left;
}

double pap_boundaries_median_z(const pap_boundaries *design, size_t look, double z)
{
    pap_boundaries ended = *design;
    ended.looks = look + 1;
    ended.bounds[look] = z;
    const double root = sqrt(design->information[look]);
    return root * pap_search_falling((gsl_function){short_of_a_half, &ended}, z / root);
}

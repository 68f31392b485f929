#include "estimators/classical/risk_difference.h"

#include <math.h>

#include "base/elementary.h"
#include "estimators/numeric/ranking.h"

typedef struct pap_two_risks {
    double size[2], risk[2];
    double weight; /* the strata's add to 1 */
} two_risks;

pap_risk_difference pap_risk_difference_of(pap_arena *arena, const pap_classified *data)
{
    const size_t strata = data->stratum ? data->strata : 1;
    const pap_grouped_rows by = pap_rows_by_group(arena, data->stratum, strata, NULL, data->rows);
    pap_risk_difference out = {.risks = PAP_NEW(arena, two_risks, strata)};
    double total = 0, sum = 0;
    for (size_t s = 0; s < strata; s++) {
        const double *counts = pap_contingency_table(arena, data, by.rows + by.starts[s],
                                                     by.starts[s + 1] - by.starts[s])
                                   .values;
        const double control = counts[0] + counts[1], treated = counts[2] + counts[3];
        if (control == 0 || treated == 0)
            continue;
        const two_risks stratum = {{control, treated},
                                   {counts[1] / control, counts[3] / treated},
                                   control * treated / (control + treated)};
        total += stratum.weight;
        sum += stratum.weight * (stratum.risk[1] - stratum.risk[0]);
        out.risks[out.strata++] = stratum;
    }
    for (size_t s = 0; s < out.strata; s++)
        out.risks[s].weight /= total;
    out.estimate = out.strata ? sum / total : NAN;
    return out;
}

/* Arm 1's likeliest risk if it exceeds arm 0's by `null`: a root of a cubic, in the closed form of
 * Farrington and Manning (1990). */
static double restricted_risk(const two_risks *stratum, double null)
{
    const double ratio = stratum->size[0] / stratum->size[1], a = 1 + ratio;
    const double treated = stratum->risk[1], pooled = treated + ratio * stratum->risk[0];
    const double b = -(a + pooled + null * (ratio + 2)) / (3 * a);
    const double c = (null * (null + 2 * treated + a) + pooled) / a;
    const double d = -treated * null * (1 + null) / a;
    const double v = b * b * b - (b * c - d) / 2, u = copysign(sqrt(fmax(b * b - c / 3, 0)), v);
    const double cosine = u == 0 ? 0 : fmin(v / (u * u * u), 1);
    const double root = 2 * u * pap_cos((M_PI + pap_acos(cosine)) / 3) - b;
    return fmin(fmax(root, fmax(null, 0)), fmin(1 + null, 1));
}

double pap_risk_difference_error(const pap_risk_difference *difference, double null)
{
    double variance = 0;
    for (size_t s = 0; s < difference->strata; s++) {
        const two_risks *stratum = &difference->risks[s];
        const double treated = restricted_risk(stratum, null), control = treated - null;
        const double size = stratum->size[0] + stratum->size[1];
        variance += stratum->weight * stratum->weight * size / (size - 1) *
                    (treated * (1 - treated) / stratum->size[1] +
                     control * (1 - control) / stratum->size[0]);
    }
    return sqrt(fmax(variance, 0));
}

/* By bisection, since the statistic is 0 / 0 at an estimate whose risks are 0 or 1. */
void pap_risk_difference_interval(const pap_risk_difference *difference, double critical,
                                  double interval[2])
{
    enum { HALVINGS = 60 };
    for (int end = 0; end < 2; end++) {
        double inside = difference->estimate, outside = end ? 1 : -1;
        for (int step = 0; step < HALVINGS; step++) {
            const double middle = (inside + outside) / 2;
            const double reach = critical * pap_risk_difference_error(difference, middle);
            *(fabs(difference->estimate - middle) <= reach ? &inside : &outside) = middle;
        }
        interval[end] = inside;
    }
}

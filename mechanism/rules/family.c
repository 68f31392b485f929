#include "mechanism/rules/family.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"
#include "estimators/numeric/multinormal.h"

pap_family pap_family_new(pap_arena *arena, const pap_plan *plan, const pap_test *test,
                          const pap_result *result, const bool *hidden)
{
    pap_family family = {.plan = plan,
                         .test = test,
                         .result = result,
                         .count = test->count,
                         .alpha = test->alpha,
                         .p = PAP_NEW(arena, double, test->count),
                         .z = PAP_NEW(arena, double, test->count),
                         .arena = arena};
    for (size_t i = 0; i < test->count; i++) {
        const pap_finding *finding = result ? &result->findings[test->of[i]] : NULL;
        const bool shown = finding && finding->status == PAP_REPORTED && !isnan(finding->p) &&
                           !isnan(finding->z) && !(hidden && hidden[test->of[i]]);
        family.p[i] = shown ? finding->p : 1;
        family.z[i] = shown ? finding->z : NAN;
        family.missing += !shown;
    }
    return family;
}

const pap_hypothesis *pap_family_hypothesis(const pap_family *family, size_t i)
{
    return &family->plan->hypotheses[family->test->of[i]];
}

bool pap_family_two_sided(const pap_family *family, size_t i)
{
    return pap_family_hypothesis(family, i)->alternative == PAP_TWO_SIDED;
}

const char *pap_family_names(const pap_family *family)
{
    pap_buffer names = {0};
    for (size_t i = 0; i < family->count; i++)
        pap_buffer_item(&names, i + 1 < family->count ? ", " : " and ", "%s",
                        pap_family_hypothesis(family, i)->id);
    const char *text = pap_arena_printf(family->arena, "%s", pap_buffer_text(&names));
    pap_buffer_free(&names);
    return text;
}

typedef struct {
    double p;
    size_t index;
} ranked;

static int by_p(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->p != b->p ? (a->p < b->p ? -1 : 1) : (a->index > b->index) - (a->index < b->index);
}

size_t *pap_family_ranks(const pap_family *family)
{
    ranked *order = PAP_NEW(family->arena, ranked, family->count);
    size_t *ranks = PAP_NEW(family->arena, size_t, family->count);
    for (size_t i = 0; i < family->count; i++)
        order[i] = (ranked){family->p[i], i};
    pap_sort(order, family->count, sizeof *order, by_p);
    for (size_t i = 0; i < family->count; i++)
        ranks[i] = order[i].index;
    return ranks;
}

double pap_family_correlation(const pap_family *family, size_t i, size_t j)
{
    if (isnan(family->z[i]) || isnan(family->z[j]))
        return NAN;
    if (i == j)
        return 1;
    /* Its z is the lesser of two. */
    if (pap_family_hypothesis(family, i)->equivalence ||
        pap_family_hypothesis(family, j)->equivalence)
        return NAN;
    const size_t *of = family->test->of;
    const double r = family->result->correlation[of[i] * family->plan->hypothesis_count + of[j]];
    const bool opposed = (pap_family_hypothesis(family, i)->alternative == PAP_LESS) !=
                         (pap_family_hypothesis(family, j)->alternative == PAP_LESS);
    return opposed ? -r : r;
}

double *pap_family_correlations(const pap_family *family)
{
    const size_t n = family->count;
    double *matrix = PAP_NEW(family->arena, double, n *n);
    for (size_t i = 0; i < n * n; i++) {
        matrix[i] = pap_family_correlation(family, i / n, i % n);
        if (isnan(matrix[i]))
            return NULL;
    }
    return pap_multinormal_possible(matrix, n) ? matrix : NULL;
}

void pap_family_holm(const pap_family *family, double *adjusted)
{
    const size_t *ranks = pap_family_ranks(family);
    double least = 0;
    for (size_t r = 0; r < family->count; r++) {
        least = fmax(least, (double)(family->count - r) * family->p[ranks[r]]);
        adjusted[ranks[r]] = least;
    }
}

void pap_family_reject_each(const pap_family *family, pap_decision *out)
{
    out->reject = false;
    for (size_t i = 0; i < family->count; i++) {
        out->adjusted_p[i] = isnan(family->z[i]) ? 1 : fmin(out->adjusted_p[i], 1);
        out->rejected[i] = out->adjusted_p[i] <= family->alpha;
        out->reject |= out->rejected[i];
    }
}

void pap_family_reject_jointly(const pap_family *family, double p, pap_decision *out)
{
    out->reject = p <= family->alpha;
    out->details = json_pack("{sf}", "p", fmin(p, 1));
}

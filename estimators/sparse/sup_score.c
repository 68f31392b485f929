#include "estimators/sparse/sup_score.h"

#include <stdlib.h>

#include "base/sort.h"
#include "estimators/numeric/student.h"
#include "estimators/regression/vector.h"

/* The paper's constant c. */
static const double slack = 1.1;

pap_moments pap_moments_of(const pap_regression *model, const pap_basis *basis,
                           const double *instrument, const double *outcome, const double *exposure)
{
    const pap_vector_ops *ops = pap_vectors();
    const size_t clusters = model->layout->clusters;
    double *a = pap_alloc(2 * clusters, sizeof *a), *b = a + clusters;
    for (size_t i = 0; i < basis->n; i++) {
        const uint32_t cluster = model->layout->cluster[basis->rows[i]];
        a[cluster] += instrument[i] * outcome[i];
        b[cluster] += instrument[i] * exposure[i];
    }
    const pap_moments moments = {ops->sum(a, clusters), ops->sum(b, clusters),
                                 ops->dot(a, a, clusters), ops->dot(a, b, clusters),
                                 ops->dot(b, b, clusters)};
    free(a);
    return moments;
}

static bool groups_hold_whole_clusters(const pap_layout *layout, const pap_basis *basis)
{
    uint32_t *within = pap_alloc(layout->clusters, sizeof *within); /* plus one */
    size_t i = 0;
    for (; i < basis->n; i++) {
        uint32_t *seen = &within[layout->cluster[basis->rows[i]]];
        if (*seen && *seen != pap_basis_group(basis, i) + 1)
            break;
        *seen = pap_basis_group(basis, i) + 1;
    }
    free(within);
    return i == basis->n;
}

double pap_moments_shortfall(const pap_regression *model, const pap_basis *basis, size_t clusters)
{
    size_t lost = basis->groups_used - 1;
    if (!model->layout->clustered)
        lost += basis->further + basis->rank;
    else if (lost + 1 >= clusters || !groups_hold_whole_clusters(model->layout, basis))
        lost = 0;
    return (double)clusters / fmax((double)clusters - (double)lost, 1);
}

/* Appends the effects t with (a - t b)^2 > bar (aa - 2 t ab + t^2 bb): at most two intervals. */
static size_t add_rejected(const pap_moments *m, double bar, pap_interval *out)
{
    const double q = m->b * m->b - bar * m->bb, half = m->a * m->b - bar * m->ab;
    const double c = m->a * m->a - bar * m->aa, discriminant = half * half - q * c;
    if (discriminant <= 0 && q <= 0) {
        out[0] = (pap_interval){-INFINITY, INFINITY};
        return c > 0 && q == 0;
    }
    /* If q > 0, the effect a/b is never rejected, so a negative discriminant is rounding. */
    const double far = half + copysign(sqrt(fmax(discriminant, 0)), half);
    const double one = far / q, other = far == 0 ? 0 : c / far;
    const double low = fmin(one, other), high = fmax(one, other);
    if (q < 0) {
        out[0] = (pap_interval){low, high};
        return 1;
    }
    out[0] = (pap_interval){-INFINITY, low};
    out[1] = (pap_interval){high, INFINITY};
    return 2;
}

static int by_start(const void *left, const void *right)
{
    const double a = ((const pap_interval *)left)->low, b = ((const pap_interval *)right)->low;
    return (a > b) - (a < b);
}

pap_sup_score pap_sup_score_test(pap_arena *arena, const pap_moments *moments, size_t count,
                                 double shortfall)
{
    double used = 0, largest = 0;
    for (const pap_moments *m = moments; m < moments + count; m++) {
        used += m->aa + m->bb > 0;
        if (m->aa > 0)
            largest = fmax(largest, fabs(m->a) / sqrt(shortfall * m->aa));
    }
    used = fmax(used, 1);
    const double critical = slack * pap_student_critical(0.05 / (2 * used), INFINITY);
    pap_interval *rejected = PAP_NEW(arena, pap_interval, 2 * count + 1);
    size_t pieces = 0;
    for (const pap_moments *m = moments; m < moments + count; m++)
        pieces += add_rejected(m, critical * critical * shortfall, rejected + pieces);
    pap_sort(rejected, pieces, sizeof *rejected, by_start);
    rejected[pieces++] = (pap_interval){INFINITY, INFINITY};

    pap_sup_score test = {.p = fmin(1, 2 * used * pap_student_tail(largest / slack, INFINITY)),
                          .set = PAP_NEW(arena, pap_interval, pieces)};
    double reached = -INFINITY;
    for (size_t i = 0; i < pieces; i++) {
        if (rejected[i].low >= reached && !(isinf(reached) && rejected[i].low == reached))
            test.set[test.count++] = (pap_interval){reached, rejected[i].low};
        reached = fmax(reached, rejected[i].high);
    }
    return test;
}

json_t *pap_sup_score_json(const pap_sup_score *test)
{
    json_t *set = json_array();
    for (size_t i = 0; i < test->count; i++)
        json_array_append_new(
            set, pap_json_numbers((const double[]){test->set[i].low, test->set[i].high}, 2));
    return set;
}

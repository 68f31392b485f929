#include "estimators/regression/correction.h"

#include <stdlib.h>

#include "estimators/regression/vector.h"

/* Unless 1 / df rises by more than 1 / AMPLE_DF, no p above 0.00002 moves by a tenth. */
#define AMPLE_DF 1000

/* Sums over rows, whose outcomes have the factors a in the estimate, and leverages h. */
typedef struct {
    double squares, exact_squares; /* a^2, where h < 1 and where it is 1 */
    double fourths;                /* a^4 / (1 - h) */
    double exact_variance;         /* a^2 times the piece's residual variance, where h is 1 */
    double residual_df;
} leverage_sums;

static void add_leverage(const pap_piece *piece, leverage_sums *sums)
{
    const pap_basis *basis = &piece->basis;
    double *leverage = pap_resize(NULL, basis->n, sizeof *leverage);
    double exact = 0, residual_squares = 0, residual_df = 0;
    pap_basis_leverage(basis, leverage);
    for (size_t i = 0; i < basis->n; i++) {
        const double root = pap_basis_root(basis, i), room = 1 - leverage[i];
        const double a = piece->influence[i] * root, residual = piece->residuals[i] / root;
        if (room > PAP_SANDWICH_PERFECT) {
            sums->squares += a * a;
            sums->fourths += a * a * a * a / room;
            residual_squares += residual * residual;
            residual_df += room;
        } else {
            exact += a * a;
        }
    }
    sums->exact_squares += exact;
    sums->exact_variance += residual_df > 0 ? exact * residual_squares / residual_df : 0;
    sums->residual_df += residual_df;
    free(leverage);
}

/* At most 2k rows of a regression of rank k have h above a half, so by Cauchy and Schwarz their
 * part of sum(a^2) is at most sqrt(2k sum(a^4)). */
static bool is_plainly_even(const pap_piece *pieces, size_t count)
{
    double squares = 0, fourths = 0, rank = 0;
    for (const pap_piece *piece = pieces; piece < pieces + count; piece++) {
        const double *a = piece->influence;
        if (piece->basis.root)
            return false;
        squares += pap_vectors()->dot(a, a, piece->basis.n);
        fourths += pap_vectors()->dot_squares(a, a, piece->basis.n);
        rank += (double)pap_basis_size(&piece->basis);
    }
    return sqrt(2 * rank * fourths) < 0.02 * squares;
}

void pap_correction_add(pap_correction *correction, pap_spread more)
{
    if (!(correction->df > 0 && more.variance > 0))
        return;
    const double own = correction->variance, total = own + more.variance;
    correction->df =
        total * total /
        (own * own / correction->df + more.variance * more.variance / fmax(more.df, 1));
    correction->variance = total;
}

pap_correction pap_sandwich_correction(const pap_piece *pieces, size_t count,
                                       const pap_layout *layout, pap_sandwich_kind kind,
                                       pap_spread usual, pap_pool *pool)
{
    const bool by_row = !layout->clustered;
    if (isnan(usual.variance) || ((by_row || kind == PAP_CR2) && is_plainly_even(pieces, count)))
        return (pap_correction){0};
    leverage_sums sums = {0};
    for (size_t p = 0; p < count; p++)
        add_leverage(&pieces[p], &sums);
    const bool exact_rows_count = sums.exact_squares > 1e-6 * sums.squares;
    /* By row, Satterthwaite's degrees of freedom are at least this. */
    const double least_df = sums.squares * sums.squares / sums.fourths;
    pap_spread spread = usual;
    const bool ample = by_row && 1 / least_df - 1 / usual.df < 1.0 / AMPLE_DF;
    if (kind != PAP_CR2 && !(ample && kind == PAP_HC2))
        spread = pap_sandwich(pieces, count, layout, ample ? PAP_HC2 : PAP_CR2, pool);
    if (kind == PAP_HC2)
        spread.variance = usual.variance;
    pap_correction correction = {spread.variance, spread.df, PAP_CAUSE_LEVERAGE};
    if (exact_rows_count) {
        if (!(correction.df > 0))
            correction = (pap_correction){.df = sums.residual_df};
        pap_correction_add(&correction, (pap_spread){sums.exact_variance, sums.residual_df});
        correction.df = fmin(correction.df, fmax(spread.df, sums.residual_df));
        if (sums.exact_variance > 0.01 * correction.variance)
            correction.cause = PAP_CAUSE_EXACT_FIT;
    }
    return correction;
}

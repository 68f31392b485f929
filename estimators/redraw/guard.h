/* The guard: a usual p stays wherever it is right, and gives way where fresh draws of the
 * treatment, or a correction, show it to be too small. See docs/inference.md.
 *
 *   const pap_guard_test test = pap_guard_test_of(hypothesis, least_level);
 *   pap_guard *guard = pap_guard_new(&data, &test);       // NULL if draws cannot matter
 *   pap_guard_draw(&guard, 1, &(pap_guard_draws){seed, pool});   // several share their draws
 *   pap_guard_apply(guard, finding);
 *   pap_guard_free(guard);
 */
#ifndef PAP_GUARD_H
#define PAP_GUARD_H

#include "base/pool.h"
#include "estimators/design/frame.h"
#include "schema/result.h"

/* How a finding is tested, on the scale of its standard error. */
typedef struct {
    double null;
    pap_alternative alternative;
    double tail;  /* beyond each end of its interval */
    double level; /* the least at which any test judges it */
} pap_guard_test;

static inline pap_guard_test pap_guard_test_of(const pap_hypothesis *hypothesis, double level)
{
    return (pap_guard_test){hypothesis->null, hypothesis->alternative,
                            pap_hypothesis_tail(hypothesis), level};
}

/* A comparison of two arms. All but `rows` and `residuals` must outlive the guard. */
typedef struct {
    const pap_layout *layout; /* as treatment was drawn; its labels are not read */
    const double *d;          /* for each row of the layout: 1 treated, 0 control, else NaN */
    const double *weights;    /* likewise, or NULL */
    const uint32_t *rows;     /* those that were analysed; any whose `d` is NaN are passed over */
    size_t count;
    /* For each of `rows`, unweighted: the outcome, less the null's effect and its fit without the
     * treatment. A constant in each block makes no difference. */
    const double *residuals;

    /* Optional: the frame of the layout, and the names of two of its columns. If the outcome is
     * built from the treatment, each draw builds it anew. */
    const pap_frame *frame;
    const char *outcome, *treatment;
    bool observational; /* treatment was not drawn, so draws only show how skewed its t is */
    bool fragile;       /* its error may be too small for causes that the residuals do not show */
    bool is_part;       /* of a combination, so that it is kept for pap_guard_combine */
} pap_guard_data;

typedef struct pap_guard pap_guard;

/* NULL if the residuals are too even for draws to matter, or nothing can be drawn again. */
pap_guard *pap_guard_new(const pap_guard_data *data, const pap_guard_test *test);
void pap_guard_free(pap_guard *guard);

typedef struct {
    const pap_guard *guard; /* made with `is_part` */
    double weight;
} pap_guard_part;

/* The guard of a weighted sum with this estimate. It is NULL too if a part has none. */
pap_guard *pap_guard_combine(const pap_guard_part *parts, size_t count, double estimate,
                             const pap_guard_test *test);

typedef struct {
    pap_digest seed;
    pap_pool *pool;
    bool rough; /* draw only until it is plain on which side of the level p lies */
} pap_guard_draws;

/* Draws for all guards that are not NULL. Those on the same clusters share their draws, and none
 * depends on the others. */
void pap_guard_draw(pap_guard *const *guards, size_t count, const pap_guard_draws *draws);

/* Raises the finding's p to that of the guard's draws, if they show it to be too small. The guard
 * may be NULL. */
void pap_guard_apply(const pap_guard *guard, pap_finding *finding);

/* Gives the finding this p if it is the larger, keeps its usual numbers, and widens its interval to
 * agree. The finding has its usual p and interval, on the scale of its standard error. */
void pap_guard_raise(pap_finding *finding, const pap_guard_test *test, double p,
                     pap_guard_cause cause);

/* A truer variance and degrees of freedom. Zeroed, it corrects nothing. */
typedef struct {
    double variance, df;
    pap_guard_cause cause;
} pap_correction;

/* Gives the finding the corrected p, interval and df, if that p exceeds its own by more than a
 * tenth and is at least a tenth of the test's level. */
void pap_guard_correct(pap_finding *finding, const pap_guard_test *test,
                       const pap_correction *correction);

/* Zeroed, there is none. */
typedef struct {
    double p;  /* Anderson and Rubin's, two-sided */
    bool weak; /* even the sign of the first stage is in doubt */
} pap_instrument_test;

/* Raises the finding's p to that test's, if it is larger by more than a tenth. */
void pap_guard_instruments(pap_finding *finding, const pap_guard_test *test,
                           pap_instrument_test instruments);

/* How far a p may be out before the guard acts. */
#define PAP_GUARD_TOLERANCE 1.1

#endif

/* Rules for t ~ N(b, I) that estimate a.b, for a unit vector a, by a.t + shift(t).
 *
 * The shift is a posterior mean under a symmetric prior on a grid of biases. A posterior mean
 * cannot leave its grid, so the rule sees a coordinate of t beyond the grid's `reach` only as
 * "far": there the shift is constant, and the risk settles to a limit that the last level of the
 * grid stands for. The worst risk on the grid is thus the worst on the whole space. */
#ifndef PAP_SHRINKAGE_H
#define PAP_SHRINKAGE_H

#include "base/memory.h"
#include "mechanism/selection/game.h"

enum { PAP_MAX_BIAS_AXES = 3, PAP_MAX_LEVELS = 256 };

/* Nine standard deviations, past which a normal density counts for nothing. */
#define PAP_FAR 9.0

typedef struct {
    size_t axes;
    double direction[PAP_MAX_BIAS_AXES]; /* a */
    double step, reach;                  /* of the trapezoid rule in t; `step` divides `reach` */
    double levels[PAP_MAX_LEVELS];       /* of the bias along each axis, rising from 0 */
    size_t level_count;
    double tolerance; /* of the game */
} pap_bias_grid;

/* Adds levels up to `end`, evenly and at most `spacing` apart. */
void pap_bias_grid_extend(pap_bias_grid *grid, double end, double spacing);

/* A cube of biases, with `line` along each axis. Opposite points mirror about the middle one. */
typedef struct {
    size_t axes, side, points;
    double *line;
} pap_lattice;

/* The grid's levels with both signs, and each spacing divided into `parts`. */
pap_lattice pap_lattice_of(pap_arena *arena, const pap_bias_grid *grid, size_t parts);
void pap_lattice_point(const pap_lattice *lattice, size_t point, double *bias);

typedef struct {
    pap_bias_grid grid;
    pap_game game;  /* an atom for each pair of opposite biases; weights and starts begin at 1 */
    double *biases; /* one of each pair, `axes` numbers an atom */
    double *prior, *shift;
    double bound; /* no rule has a lower worst ratio of risk to weight */
    pap_arena arena;
} pap_shrinkage;

/* With atoms at all of the grid's levels, or at these biases. `noise` is added to every risk. */
pap_shrinkage *pap_shrinkage_new(const pap_bias_grid *grid, double noise);
pap_shrinkage *pap_shrinkage_among(const pap_bias_grid *grid, const double *biases, size_t atoms,
                                   double noise);
void pap_shrinkage_free(pap_shrinkage *rule);

/* Finds the rule for the game's weights; it may be called again with others. */
PAP_MUST_USE pap_status pap_shrinkage_solve(pap_shrinkage *rule, pap_error *err);

double pap_shrinkage_shift(const pap_shrinkage *rule, const double *t);

/* The mean squared error without the noise, at any bias or at each point of a lattice. */
double pap_shrinkage_risk(const pap_shrinkage *rule, const double *bias);
void pap_shrinkage_risks(const pap_shrinkage *rule, const pap_lattice *lattice, double *out);

#endif

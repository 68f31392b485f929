/* The arithmetic of one Newton step of the game. Rows have a length that is a multiple of
 * PAP_NEWTON_BLOCK. */
#ifndef PAP_NEWTON_H
#define PAP_NEWTON_H

#include "base/isa.h"
#include "mechanism/selection/game.h"

enum { PAP_NEWTON_BLOCK = 16 };

/* For the Bayes rule with these shifts and each cell's marginal mass, adds each atom's loss to
 * `risk`, and fills `slopes`, whose Gram matrix is minus the Hessian of the Bayes risk. */
PAP_KERNEL_DECLARE(void, pap_newton_risk,
                   (const pap_game *game, const double *shift, const double *marginal, double *risk,
                    double *slopes));

/* The upper Cholesky factor of slopes' slopes + diag(extra), a square of side `stride`. */
PAP_KERNEL_DECLARE(void, pap_newton_factor,
                   (const pap_game *game, const double *slopes, const double *extra,
                    double *factor));

/* Solves factor' y = x in place. */
PAP_KERNEL_DECLARE(void, pap_newton_forward,
                   (const pap_game *game, const double *factor, double *x));

#endif

/* A regression's controls: covariates, blocks and fixed effects. The category with the most levels
 * is absorbed, and so is any other of many levels. The rest become dummies. */
#ifndef PAP_CONTROLS_H
#define PAP_CONTROLS_H

#include "estimators/regression/regression.h"

enum { PAP_MAX_REGRESSORS = 3000, PAP_MAX_REGRESSION_CELLS = 1 << 29 };

typedef struct {
    pap_feature absorbed; /* without a name if only the intercept is */
    const pap_term *terms;
    size_t count;
    const pap_feature **crossed; /* absorbed beside it */
    size_t crossed_count, crossed_levels;
} pap_controls;

typedef enum {
    PAP_CONTROLS_ALL,
    PAP_CONTROLS_KEPT,      /* of the covariates, only those that `keep` names */
    PAP_CONTROLS_BY_BLOCK,  /* all, and it is the blocks that are absorbed */
    PAP_CONTROLS_UNABSORBED /* all, as terms */
} pap_controls_kind;

/* The design's blocks, as a category. */
pap_feature pap_controls_blocks(const pap_regression *model);

/* More terms than the limits allow are bad input. */
PAP_MUST_USE pap_status pap_controls_list(pap_regression *model, pap_controls_kind kind,
                                          pap_controls *out, pap_error *err);

/* Refuse `count` columns of the sample that pass both limits, or the one on cells. */
PAP_MUST_USE pap_status pap_controls_check_width(const pap_regression *model, size_t count,
                                                 pap_error *err);
PAP_MUST_USE pap_status pap_controls_check_cells(const pap_regression *model, size_t count,
                                                 pap_error *err);

/* The sample's basis, with every control in it. */
pap_basis pap_controls_basis(pap_regression *model, const pap_controls *controls);

/* New vectors: the residuals of the terms, which are 0 for a term that the basis explains. */
double **pap_controls_residuals(pap_regression *model, const pap_basis *basis,
                                const pap_term *terms, size_t count);

/* The error for a column of the frame that the controls explain fully. It names those at fault. */
PAP_MUST_USE pap_status pap_controls_blame(pap_regression *model, const pap_controls *controls,
                                           const double *values, const char *name, pap_error *err);

/* A new vector: the residuals of the model's exposure; or that error. */
PAP_MUST_USE pap_status pap_controls_exposure(pap_regression *model, const pap_controls *controls,
                                              const pap_basis *basis, double **out, pap_error *err);

#endif

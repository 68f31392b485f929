#include "tests/size/size.h"

#define METHOD(options) "'outcome': '@', 'estimator': {'method': " options "}"
#define TEN_INSTRUMENTS "'instruments': ['d', 'z0', 'z1', 'z2', 'z3', 'z4', 'z5', 'z6', 'z7', 'z8']"

/* Analyses of one name share a column of the table. */
const size_analysis size_analyses[] = {
    {"crossfit", METHOD("'crossfit', 'learner': 'ridge'"), .needs = SIZE_TRIAL},
    {"known_p", METHOD("'crossfit', 'learner': 'ridge', 'known_p': true"), .needs = SIZE_BERNOULLI},
    {"difference", METHOD("'difference'"), .needs = SIZE_TRIAL, .shuns = SIZE_CONTROLS},
    {"difference", METHOD("'difference', 'weights': 'w'"), .needs = SIZE_WEIGHTED},
    {"ols", METHOD("'ols'"), .needs = 0},
    {"ols", METHOD("'ols', 'weights': 'w'"), .needs = SIZE_WEIGHTED},
    {"ols, Stata's", METHOD("'ols', 'se': 'hc1'"), .needs = SIZE_UNCLUSTERED | SIZE_CONTROLS},
    {"ols, Stata's", METHOD("'ols', 'se': 'cr1'"), .needs = SIZE_CLUSTERED},
    {"lin", METHOD("'lin'"), .shuns = SIZE_LONE},
    {"lin", METHOD("'lin', 'weights': 'w'"), .needs = SIZE_WEIGHTED},
    {"double_selection", METHOD("'double_selection'"), .needs = 0},
    {"partialling_out", METHOD("'partialling_out'"), .needs = 0},
    {"dml", METHOD("'dml', 'learner': 'ridge'"), .needs = 0},
    {"dml", METHOD("'dml', 'learner': 'ridge', 'endogenous': 't@'"), .needs = SIZE_TAKE_UP},
    {"aipw", METHOD("'aipw', 'learner': 'ridge'"), .needs = 0},
    {"tmle", METHOD("'tmle', 'learner': 'ridge'"), .needs = 0},
    {"residual_balancing", METHOD("'residual_balancing'"), .needs = 0},
    {"iv", METHOD("'iv', 'endogenous': 't@'"), .needs = SIZE_TAKE_UP},
    {"iv", METHOD("'iv', 'endogenous': 't@', " TEN_INSTRUMENTS),
     .needs = SIZE_TAKE_UP | SIZE_MANY_INSTRUMENTS},
    {"lasso_iv", METHOD("'lasso_iv', 'endogenous': 't@'"), .needs = SIZE_TAKE_UP},
    {0}};

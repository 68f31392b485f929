#include "tests/size/size.h"

#define METHOD(options) "'outcome': '@', 'estimator': {'method': " options "}"
/* A fixed penalty, since cross-validating it would take most of the study's time. */
#define PROPENSITY "'propensity': {'type': 'logit', 'penalty': 'lasso', 'lambda': 0.03}"
#define HALF(id, side)                                                                             \
    "{'id': '@" id "', 'where': {'column': 'half', 'equals': " side "}, " METHOD("'difference'") "}"
#define MODEL(formula) "[{'id': 'm@', 'formula': '" formula "'}]"
#define TEN_INSTRUMENTS "'instruments': ['d', 'z0', 'z1', 'z2', 'z3', 'z4', 'z5', 'z6', 'z7', 'z8']"

const size_analysis size_analyses[] = {
    {"crossfit", METHOD("'crossfit', 'learner': 'ridge'"), .needs = SIZE_TRIAL},
    {"known_p", METHOD("'crossfit', 'learner': 'ridge', 'known_p': true"), .needs = SIZE_BERNOULLI},
    {"difference", METHOD("'difference'"), .needs = SIZE_TRIAL, .shuns = SIZE_CONTROLS},
    {"difference", METHOD("'difference', 'weights': 'w'"), .needs = SIZE_WEIGHTED},
    {"combine", "'combine': {'@a': 0.5, '@b': 0.5}", .needs = SIZE_TRIAL,
     .shuns = SIZE_CONTROLS | SIZE_BLOCKED, .parts = "[" HALF("a", "0") ", " HALF("b", "1") "]"},
    {"ols", METHOD("'ols'"), .needs = 0},
    {"ols", METHOD("'ols', 'weights': 'w'"), .needs = SIZE_WEIGHTED},
    {"ols, Stata's", METHOD("'ols', 'se': 'hc1'"), .needs = SIZE_UNCLUSTERED | SIZE_CONTROLS},
    {"ols, Stata's", METHOD("'ols', 'se': 'cr1'"), .needs = SIZE_CLUSTERED},
    {"linear", "'model': 'm@', 'term': 'd'", .shuns = SIZE_BLOCKED, .models = MODEL("@ ~ d + x0")},
    {"linear", "'model': 'm@', 'term': 'd'", .needs = SIZE_BLOCKED,
     .models = MODEL("@ ~ d + x0 | block")},
    {"lin", METHOD("'lin'"), .shuns = SIZE_LONE},
    {"lin", METHOD("'lin', 'weights': 'w'"), .needs = SIZE_WEIGHTED},
    {"double_selection", METHOD("'double_selection'"), .needs = 0},
    {"partialling_out", METHOD("'partialling_out'"), .needs = 0},
    {"dml", METHOD("'dml', 'learner': 'ridge'"), .needs = 0},
    {"dml", METHOD("'dml', 'learner': 'ridge', 'endogenous': 't@'"), .needs = SIZE_TAKE_UP},
    {"aipw", METHOD("'aipw', 'learner': 'ridge', " PROPENSITY), .needs = 0},
    {"tmle", METHOD("'tmle', 'learner': 'ridge', " PROPENSITY), .needs = 0},
    {"residual_balancing", METHOD("'residual_balancing'"), .needs = 0},
    {"iv", METHOD("'iv', 'endogenous': 't@'"), .needs = SIZE_TAKE_UP},
    {"iv", METHOD("'iv', 'endogenous': 't@', " TEN_INSTRUMENTS),
     .needs = SIZE_TAKE_UP | SIZE_MANY_INSTRUMENTS},
    {"lasso_iv", METHOD("'lasso_iv', 'endogenous': 't@'"), .needs = SIZE_TAKE_UP},
    {0}};

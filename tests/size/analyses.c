#include "tests/size/size.h"

#define METHOD(options) "'outcome': '@', 'estimator': {'method': " options "}"
/* A fixed penalty, since cross-validating it would take most of the study's time. */
#define PROPENSITY "'propensity': {'type': 'logit', 'penalty': 'lasso', 'lambda': 0.03}"
#define HALF(id, side)                                                                             \
    "{'id': '@" id "', 'where': {'column': 'half', 'equals': " side "}, " METHOD("'difference'") "}"
#define MODEL(formula) "[{'id': 'm@', 'formula': '" formula "'}]"
#define HALVES                                                                                     \
    "[{'id': 'a@', 'formula': '@ ~ d + x0', 'where': 'half == 0'}, "                               \
    "{'id': 'b@', 'formula': '@ ~ d + x0', 'where': 'half == 1'}]"
#define TEN_INSTRUMENTS "'instruments': ['d', 'z0', 'z1', 'z2', 'z3', 'z4', 'z5', 'z6', 'z7', 'z8']"

#define TYPED(type, formula) "'model': {'type': '" type "', 'formula': '" formula "'}"
#define OF_D(type, formula) TYPED(type, formula) ", 'term': 'd'"
#define VARYING(type, options)                                                                     \
    "'model': {'type': '" type "', 'outcome': '@', 'learner': 'ridge', " options "}"

/* Other kinds of outcome, made from one in thousandths. A fifth of the times are censored. */
#define COUNT "pmax(floor(@ / 1000) + 2, 0)"
#define GRADE "pmin(" COUNT ", 4)"
#define TIME "Surv(pmax(@ + 10000, 0), (@ + w) %% 5 > 0)"

enum {
    NOT_RANKED = SIZE_ZERO_ONE | SIZE_UNEQUAL_SPREAD | SIZE_INDEXED | SIZE_CONTROLS,
    SIMPLE_TRIAL = SIZE_TRIAL | SIZE_UNCLUSTERED
};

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
    {"interaction", "'model': 'm@', 'term': 'd:half'", .shuns = SIZE_BLOCKED | SIZE_CONTROLS,
     .models = MODEL("@ ~ d * half + x0")},
    {"joint", "'model': 'm@', 'terms': ['d', 'd:half']",
     .shuns = SIZE_BLOCKED | SIZE_CONTROLS | SIZE_ONE_SIDED, .models = MODEL("@ ~ d * half + x0")},
    {"across", "'term': '(a@$d + b@$d) / 2'", .shuns = SIZE_BLOCKED | SIZE_CONTROLS,
     .models = HALVES},
    {"joint across", "'terms': ['a@$d', 'b@$d']",
     .shuns = SIZE_BLOCKED | SIZE_CONTROLS | SIZE_ONE_SIDED, .models = HALVES},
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
    {"logit", OF_D("logit", "@ ~ d + x0"), .needs = SIZE_ZERO_ONE},
    {"probit", OF_D("probit", "@ ~ d + x0"), .needs = SIZE_ZERO_ONE},
    {"poisson", OF_D("poisson", "@ ~ d + x0"), .needs = SIZE_ZERO_ONE},
    {"poisson", OF_D("poisson", COUNT " ~ d"), .needs = SIZE_TRIAL, .shuns = NOT_RANKED},
    {"negbin", OF_D("negbin", COUNT " ~ d"), .needs = SIZE_TRIAL, .shuns = NOT_RANKED},
    {"ordered", OF_D("ordered", GRADE " ~ d + x0"), .shuns = NOT_RANKED},
    {"cox", OF_D("cox", TIME " ~ d + x0"), .needs = SIZE_TRIAL, .shuns = NOT_RANKED},
    {"logrank", TYPED("logrank", TIME " ~ d"), .needs = SIMPLE_TRIAL, .shuns = NOT_RANKED},
    {"kaplan_meier",
     "'model': {'type': 'kaplan_meier', 'formula': '" TIME
     " ~ d', 'horizon': 10500}, 'term': 'rmst[1] - rmst[0]'",
     .needs = SIMPLE_TRIAL | SIZE_BELL, .shuns = NOT_RANKED},
    {"wilcoxon", TYPED("wilcoxon", "@ ~ d"), .needs = SIMPLE_TRIAL, .shuns = NOT_RANKED},
    {"correlation", TYPED("correlation", "@ ~ d") ", 'term': 'r'",
     .needs = SIMPLE_TRIAL | SIZE_BELL, .shuns = NOT_RANKED},
    {"fisher", TYPED("fisher", "@ ~ d"), .needs = SIMPLE_TRIAL | SIZE_ZERO_ONE},
    {"chisq", TYPED("chisq", "@ ~ d"), .needs = SIMPLE_TRIAL | SIZE_ZERO_ONE},
    {"cmh", TYPED("cmh", "@ ~ d | block"), .needs = SIMPLE_TRIAL | SIZE_ZERO_ONE | SIZE_BLOCKED},
    {"risk_difference", TYPED("risk_difference", "@ ~ d") ", 'term': 'd[1]'",
     .needs = SIMPLE_TRIAL | SIZE_ZERO_ONE},
    {"mixed", OF_D("mixed", "@ ~ d + x0 + (1 | cluster)"), .needs = SIZE_CLUSTERED | SIZE_BELL,
     .shuns = SIZE_CONTROLS},
    {"mmrm",
     "'model': {'type': 'mmrm', 'formula': '@ ~ d + x0 + us(visit | cluster)', 'where': 'visit < "
     "3', 'df': 'kenward_roger'}, 'term': 'd'",
     .needs = SIZE_CLUSTERED | SIZE_BELL, .shuns = SIZE_CONTROLS},
    {"glmer", OF_D("glmer", "@ ~ d + (1 | cluster)"), .needs = SIZE_CLUSTERED | SIZE_ZERO_ONE},
    {"imputed",
     "'model': {'formula': '@ ~ d + x0', 'missing': 'impute', 'imputations': 10}, 'term': 'd'",
     .needs = SIZE_ATTRITION},
    {"double_selection, logit", METHOD("'double_selection', 'family': 'logit'"),
     .needs = SIZE_ZERO_ONE},
    {"partialling_out, poisson", METHOD("'partialling_out', 'family': 'poisson'"),
     .needs = SIZE_ZERO_ONE},
    {"did",
     "'model': {'type': 'did', 'outcome': '@', 'time': 'visit', 'first_treated': 'start'}, 'term': "
     "'att'",
     .needs = SIZE_PANEL},
    {"rd", TYPED("rd", "@ ~ x0") ", 'term': 'effect'", .needs = SIZE_CUTOFF},
    {"heterogeneity",
     VARYING("heterogeneity",
             "'effect_learner': {'type': 'causal_forest', 'trees': 30}") ", 'term': 'slope', "
                                                                         "'alternative': 'greater'",
     .shuns = SIZE_INDEXED},
    {"heterogeneity, group",
     VARYING("heterogeneity", "'effect_learner': 'ridge'") ", 'term': 'group[4] - group[1]'",
     .shuns = SIZE_INDEXED},
    {"policy", VARYING("policy", "'depth': 1") ", 'term': 'gain', 'alternative': 'greater'",
     .shuns = SIZE_INDEXED},
    {"best_subgroup",
     VARYING("best_subgroup", "'subgroups': {'low': 'x0 < 0', 'high': 'x0 >= 0', 'odd': 'half == "
                              "1'}") ", 'term': 'effect'",
     .needs = SIZE_TRIAL, .shuns = SIZE_INDEXED},
    {0}};

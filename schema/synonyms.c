#include "schema/synonyms.h"

#include "base/platform/system.h"

/* A row applies where `beside` is a known word. Words are the shell's patterns. */
static const struct {
    const char *word, *beside, *advice;
} synonyms[] = {
    {"control*", "covariates", "Did you mean \"covariates\"?"},
    {"strat*", "block", "Did you mean \"block\"?"},
    {"pair*", "block", "Did you mean \"block\"?"},
    {"strat*", "complete", "Write \"complete\", and name the strata in design.block"},
    {"block*", "complete", "Write \"complete\", and name the blocks in design.block"},
    {"*pair*", "complete", "Write \"complete\", and name the pairs in design.block"},
    {"cluster*", "complete", "Write \"complete\", and name the clusters in design.cluster"},
    {"cluster*", "categorical", "Name the clusters in design.cluster"},
    {"strat*", "categorical", "Name the strata in design.block"},
    {"block*", "categorical", "Name the blocks in design.block"},
    {"cluster*", "method", "Name the clusters in design.cluster"},
    {"absorb", "fixed_effects", "Did you mean \"fixed_effects\"?"},
    {"vce", "se", "Did you mean \"se\"?"},
    {"robust", "hc1", "Stata's robust errors are \"hc1\""},
    {"cluster*", "cr1", "Stata's clustered errors are \"cr1\", with design.cluster"},
    {"method", "estimator", "It goes inside the estimator: \"estimator\": {\"method\": \"ols\"}"},
    {"not*", "equals", "Write the subgroup as an expression: \"where\": \"region != 'east'\""},
    {"ex*", "equals", "Write the subgroup as an expression: \"where\": \"region != 'east'\""},
    {"ne", "equals", "Write the subgroup as an expression: \"where\": \"region != 'east'\""},
    {"if", "where", "Did you mean \"where\"?"},
    {"sub[gs]*", "where", "Did you mean \"where\"?"},
    {"*reg", "ols", "A regression is \"ols\", or \"iv\" with an instrument"},
    {"*regress*", "ols", "A regression is \"ols\", or \"iv\" with an instrument"},
    {"ancova", "ols", "Write \"ols\", with the baseline outcome among the covariates"},
    {"2sls", "iv", "Did you mean \"iv\"?"},
    {"ttest", "difference", "Did you mean \"difference\"?"}};

const char *pap_synonym_advice(pap_arena *arena, const pap_names *known, const char *wrong)
{
    for (size_t i = 0; i < PAP_COUNT(synonyms); i++)
        if (pap_name_fits(synonyms[i].word, wrong, true) &&
            pap_names_has(known, synonyms[i].beside))
            return synonyms[i].advice;
    return pap_names_advice(arena, known, wrong);
}

const char *pap_formula_advice(const char *column)
{
    static const char category[] = "Name the column alone, and list it in data.categorical too";
    static const char *const formulas[][2] = {
        {"?*[#^]?*", "Make a product or a power a column of the file"},
        {"i.?*", category},
        {"*factor(*)", category},
        {"c.?*", "Name the column alone"},
        {"ln(*)", "Build it under derive"},
        {"log(*)", "Build it under derive"},
        {"asinh(*)", "Build it under derive"},
        {"*[*]*", "List each column by its whole name"}};
    for (size_t i = 0; i < PAP_COUNT(formulas); i++)
        if (pap_name_fits(formulas[i][0], column, false))
            return formulas[i][1];
    return NULL;
}

#include "verifier/paper/printed/quantities.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define ADJUSTED                                                                                   \
    "adjusted|adj|corrected|holm|bonferroni|hochberg|fdr|fwer|bh|romano|westfall|family*"

/* A `name` counts where it stands alone, or just before a number; a `phrase` counts anywhere in a
 * label. The first row that fits decides. */
static const struct {
    pap_quantity quantity;
    const char *names, *phrases;
} vocabulary[] = {
    {PAP_Q_FIT, "r2|aic|bic|rmse|icc|ss|ms|mse|α|alpha|clusters|weight|vif",
     "r2|r squared|r square|log lik*|loglik|residual|sum of squares|sum sq|mean sq*|f statistic|"
     "f stat|deviance|number of clusters|num groups|number of groups|bandwidth|akaike|mean of dep*|"
     "dependent variable mean|dep var mean|mean dep*|outcome mean"},
    {PAP_Q_ADJUSTED_P, "q|padj|p adj|pholm|pfdr|pbonf|adjusted p|corrected p|holm p|fdr p|adj p",
     "q value*|q val|sharpened"},
    {PAP_Q_P, "p|ps|pr|sig|prob|p t|p z|pr t|pr z|pr f|pr chi*|significance",
     "p value*|p val|pval*"},
    {PAP_Q_CONTROL_MEAN, "control mean",
     "control mean|control group mean|mean control|mean in control|mean of control|mean in the "
     "control|mean of the control|comparison mean|comparison group mean"},
    {PAP_Q_N, "n|obs|nobs|num obs|no obs", "observations|sample size|number of obs"},
    {PAP_Q_D, "d|cohen s d|cohens d|cohen d|dz|hedges g|hedges s g", "cohen|cohens|hedges"},
    {PAP_Q_ETA2, "η2|ηp2|η2p|ηp|η p 2|η2 p|η 2 p|η 2|np2|eta2|pes|η2g|ηg2",
     "eta squared|η2|ηp2|η2p"},
    {PAP_Q_LOW, "ll|lower|low|lcl|llci|lb|2.5 %|conf low",
     "lower limit|lower bound|ci low*|lower 95"},
    {PAP_Q_HIGH, "ul|upper|high|ucl|ulci|ub|97.5 %|conf high",
     "upper limit|upper bound|ci high|ci upper|upper 95"},
    {PAP_Q_ESTIMATE,
     "b|β|beta|coef|coeff|est|or|aor|hr|ahr|rr|arr|irr|rd|md|amd|Δ|δ|r|rho|ρ|rs|ate|att|itt|late|"
     "tot|mdiff|"
     "difference|estimate|coefficient|effect|ratio|slope|relative risk",
     "difference*|diff|effect|effects|impact*|estimate*|coefficient*|odds ratio*|hazard "
     "ratio*|risk "
     "ratio*|rate ratio*|relative risk"},
    {PAP_Q_MEAN, "m|mean|means|median|mdn|average|no|%|events|count|min|max",
     "mean sd|mean s d|m sd|mean se|mean standard|mean 95|median iqr|median range|median "
     "interquartile|no %|n %|n n|no total|number %|group mean|treatment mean|treated mean"},
    {PAP_Q_SE, "se|s e|sem|se b|std err|std error|stderr|standard error",
     "standard error*|std err*|ses"},
    {PAP_Q_SPREAD, "sd|s d|std dev|st dev|iqr|range|standard deviation|interquartile range", NULL},
    {PAP_Q_INTERVAL, "ci|c i|cis|ci95|interval|confidence interval|conf int",
     "confidence interval*|conf int*|% ci|% cis|% interval*"},
    {PAP_Q_DF, "df|d f|ddf|den df|dendf|df2", "degrees of freedom"},
    {PAP_Q_T, "t|z|statistic", "t stat*|z stat*|t value*|z value*|t ratio*"},
    {PAP_Q_F, "f", "f value*|f ratio*"},
    {PAP_Q_CHI2, "χ2|χ 2|x2|chi2|chisq|chi square|chi squared", "χ2|chi square*"},
    {PAP_Q_RANKS, "w|u|v", NULL}};

/* Words that a name may have beside it and still stand alone. */
static const char qualifiers[] = "robust|clustered|cluster|unadjusted|value|values|two|one|sided|"
                                 "tailed|total|partial|wald|the|of|crude|adjusted|adj|95|90|99";

static const char *without_qualifiers(pap_arena *arena, const pap_lexeme *first)
{
    size_t count = 0;
    while (first[count].kind != PAP_LEX_END)
        count++;
    pap_lexeme *kept = PAP_NEW(arena, pap_lexeme, count + 1), *next = kept;
    for (const pap_lexeme *at = first; at < first + count; at++) {
        const bool level =
            at->kind == PAP_LEX_NUMBER && at->value >= 80 && at->value < 100 && at->value != 97.5;
        /* A raised letter after a name marks a footnote. */
        const bool mark = at > first && at + 1 == first + count && pap_lexeme_is(at, "a|c");
        if (level && at[1].kind == PAP_LEX_PERCENT)
            at++;
        else if (!pap_lexeme_is(at, qualifiers) && !mark)
            *next++ = *at;
    }
    return pap_wording_between(arena, kept, next);
}

/* A label that says "p" may mean the estimate's own, an adjusted one, or that of another test. */
static pap_quantity kind_of_p(const char *wording)
{
    if (pap_wording_find(wording, "=|vs|versus|equal*|joint*|interaction*|heterogen*|trend|f test|"
                                  "f|overid*|sargan|hansen|sum|h0|balance"))
        return PAP_Q_FIT;
    if (pap_wording_find(wording, ADJUSTED))
        return PAP_Q_ADJUSTED_P;
    return pap_wording_find(wording, "ri|random*|permut*|boot*|wild|exact|fisher*|log rank|test")
               ? PAP_Q_OTHER_P
               : PAP_Q_P;
}

static pap_quantity quantity_of(const char *name, const char *wording)
{
    pap_quantity found = PAP_Q_UNSAID;
    for (size_t i = 0; !found && i < PAP_COUNT(vocabulary); i++)
        if (pap_wording_is(name, vocabulary[i].names))
            found = vocabulary[i].quantity;
    if (found == PAP_Q_N && pap_wording_find(wording, "%"))
        return PAP_Q_MEAN;
    for (size_t i = 0; !found && i < PAP_COUNT(vocabulary); i++)
        if (vocabulary[i].phrases && pap_wording_find(wording, vocabulary[i].phrases))
            found = vocabulary[i].quantity;
    const bool short_p = !found && strlen(wording) < 32 && pap_wording_find(wording, "p") &&
                         !pap_wording_find(wording, "p p") && kind_of_p(wording) != PAP_Q_P;
    if (found == PAP_Q_CONTROL_MEAN && pap_wording_find(wording, "baseline"))
        return PAP_Q_MEAN;
    return found == PAP_Q_P || short_p ? kind_of_p(wording) : found;
}

double pap_level_in(const pap_lexeme *first, const pap_lexeme *end)
{
    for (const pap_lexeme *at = first; at != end && at->kind != PAP_LEX_END; at++) {
        if (at->kind != PAP_LEX_NUMBER || at->value < 50 || at->value >= 100)
            continue;
        const pap_lexeme *after =
            at + 1 + (at[1].kind == PAP_LEX_PERCENT || pap_lexeme_is(at + 1, "percent"));
        if (after > at + 1 && (pap_lexeme_is(after, "ci|cis|c|conf*|interval*") ||
                               (at > first && pap_lexeme_is(at - 1, "ci"))))
            return at->value / 100;
    }
    return 0;
}

pap_heading pap_heading_read(pap_arena *arena, const char *text)
{
    pap_lexeme *all = pap_lexemes_of(arena, text, (pap_typography){0}), *open = all;
    const char *wording = pap_wording_between(arena, all, NULL);
    pap_heading heading = {.level = pap_level_in(all, NULL)};
    while (open->kind != PAP_LEX_END && open->kind != PAP_LEX_OPEN &&
           open->kind != PAP_LEX_PLUS_MINUS)
        open++;
    if (open->kind != PAP_LEX_END) {
        pap_lexeme *close = open;
        while (close->kind != PAP_LEX_END && close->kind != PAP_LEX_CLOSE)
            close++;
        close->kind = open->kind = PAP_LEX_END;
        heading.bracketed = quantity_of(without_qualifiers(arena, open + 1),
                                        pap_wording_between(arena, open + 1, NULL));
    }
    const char *name = without_qualifiers(arena, all);
    heading.quantity = quantity_of(name, wording);
    /* In "Earnings (95% CI)" and "Age (p-value)" the name is of what the brackets hold. */
    if (heading.quantity == heading.bracketed && name[1] && heading.quantity != PAP_Q_MEAN &&
        quantity_of(name, pap_wording_between(arena, all, NULL)) == PAP_Q_UNSAID)
        heading.quantity = PAP_Q_UNSAID;
    if (!name[1] && open == all)
        heading.quantity = heading.bracketed;
    /* "Score (SD)" gives a unit. */
    if (!pap_quantity_accompanies(heading.bracketed) ||
        (heading.bracketed == PAP_Q_SPREAD && heading.quantity != PAP_Q_MEAN))
        heading.bracketed = PAP_Q_UNSAID;
    return heading;
}

/* A name that is also a common word or a single letter needs a sign or capitals. */
static bool is_plainly_a_name(const pap_lexeme *word, const pap_lexeme *end)
{
    const pap_lexeme_kind next = word + 1 < end ? word[1].kind : PAP_LEX_NUMBER;
    if (next == PAP_LEX_EQUALS || next == PAP_LEX_BELOW || next == PAP_LEX_ABOVE)
        return true;
    if (pap_lexeme_is(word, "or|late|hr|ate|tot|ms|ss"))
        return isupper((unsigned char)word->end[-1]);
    return strlen(word->word) > 1 && !pap_lexeme_is(word, "lower|upper|low|high|no|min|max|weight|"
                                                          "clusters|events|count|significance");
}

pap_quantity pap_quantity_before(const pap_lexeme *first, const pap_lexeme *end,
                                 const pap_lexeme **start)
{
    enum { MOST_WORDS = 4, ROOM = 128 };
    const pap_lexeme *last = end;
    while (last > first && (last[-1].kind != PAP_LEX_WORD ||
                            pap_lexeme_is(last - 1, "of|was|is|were|value|values|statistic|from")))
        last--;
    pap_quantity found = PAP_Q_UNSAID;
    char name[ROOM] = " ", longer[ROOM];
    size_t words = 0;
    for (const pap_lexeme *at = last; at > first && words < MOST_WORDS;) {
        if ((--at)->kind != PAP_LEX_WORD) {
            if (at->kind != PAP_LEX_DASH)
                break;
            continue;
        }
        if (snprintf(longer, sizeof longer, " %s%s", at->word, name) >= ROOM)
            break;
        memcpy(name, longer, sizeof name);
        words++;
        for (size_t i = 0; i < PAP_COUNT(vocabulary); i++)
            if (pap_wording_is(name, vocabulary[i].names) &&
                (words > 1 || is_plainly_a_name(at, end) || at + 1 < last || last + 1 < end)) {
                found = vocabulary[i].quantity;
                *start = at;
                break;
            }
    }
    return found == PAP_Q_P ? kind_of_p(name) : found;
}

unsigned pap_quantities_in(const char *wording)
{
    unsigned found =
        pap_wording_find(wording, "standard deviation*|sd|sds") ? 1U << PAP_Q_SPREAD : 0;
    found |= pap_wording_find(wording, "errors|se|s e") ? 1U << PAP_Q_SE : 0;
    found |= pap_wording_find(wording, "interval*|ci") ? 1U << PAP_Q_INTERVAL : 0;
    for (size_t i = 0; i < PAP_COUNT(vocabulary); i++) {
        const pap_quantity quantity = vocabulary[i].quantity;
        if (pap_quantity_accompanies(quantity) && vocabulary[i].phrases &&
            pap_wording_find(wording, vocabulary[i].phrases))
            found |= 1U << (quantity == PAP_Q_P ? kind_of_p(wording) : quantity);
    }
    return found;
}

/* Results that need no plan: means, controls, and tables that describe the sample. */
#include "verifier/paper/matcher.h"

#include "verifier/paper/printed/legend.h"

/* In a regression's table, the row of a planned effect is the treatment's, whatever it is called.
 */
static void learn_treatments(pap_matcher *matcher)
{
    const char *last = NULL;
    for (size_t i = 0; i < matcher->count; i++) {
        const pap_candidate *c = &matcher->candidates[i];
        const char *row = c->printed.row;
        if (matcher->matches[i].status != PAP_FOUND || !c->printed.among_regressors ||
            row == last || c->fit.digits < PAP_DIGITS_BEYOND_DOUBT)
            continue;
        last = row;
        if (!pap_label_names_treatment(&matcher->lexicon, row) &&
            !pap_label_names_outcome(&matcher->lexicon, row))
            pap_lexicon_add_treatment(&matcher->lexicon, row, false);
    }
}

/* Whether a row names a treatment and no outcome, so that the rows are regressors. */
static bool has_treatment_row(const pap_matcher *matcher, size_t first, size_t end)
{
    for (const pap_candidate *c = matcher->candidates + first; c < matcher->candidates + end; c++)
        if ((c == matcher->candidates + first || c->printed.row != c[-1].printed.row) &&
            c->printed.kind == PAP_PRINTS_EFFECT &&
            pap_label_names_treatment(&matcher->lexicon, c->printed.row) &&
            !pap_label_names_outcome(&matcher->lexicon, c->printed.row))
            return true;
    return false;
}

/* A caption does not excuse a starred effect on a planned outcome, unless that is at baseline. */
static bool is_starred_outcome(pap_matcher *matcher, const pap_candidate *c)
{
    unsigned stars = 0;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        stars += c->printed.own.numbers[field].stars;
    const char *label = pap_result_label(&matcher->scratch, &c->printed);
    return stars && pap_label_names_outcome(&matcher->lexicon, label) &&
           !pap_wording_find(pap_wording(&matcher->scratch, label),
                             "baseline|before|pre|prior|lag*");
}

static void mark_table(pap_matcher *matcher, size_t first, size_t end)
{
    pap_candidate *all = matcher->candidates;
    const bool describes =
        pap_caption_describes_sample(pap_wording(&matcher->scratch, all[first].printed.context));
    const bool regressors = has_treatment_row(matcher, first, end);
    bool control = false;
    for (size_t i = first; i < end; i++) {
        if (i == first || all[i].printed.row != all[i - 1].printed.row)
            control = regressors && *all[i].printed.row &&
                      !pap_label_names_treatment(&matcher->lexicon, all[i].printed.row);
        all[i].aside = control || (describes && !is_starred_outcome(matcher, &all[i]));
    }
}

/* A sentence's test that finds the arms alike before treatment. */
static bool tests_balance(pap_matcher *matcher, const pap_printed_result *printed)
{
    const pap_printed *p = &printed->own.numbers[PAP_CLAIM_P];
    if (printed->table || !p->text || p->relation == PAP_PRINTED_BELOW || p->value < 0.05)
        return false;
    const char *wording = pap_wording(&matcher->scratch, printed->context);
    return pap_caption_describes_sample(wording) ||
           pap_wording_find(wording, "at baseline|before randomi*|at randomi*");
}

/* Whether its labels name a hypothesis whose estimate it has. */
static bool has_named_estimate(const pap_matcher *matcher, const pap_candidate *c)
{
    for (size_t k = 0; k < c->named.count; k++)
        if (pap_printed_holds(&c->printed.own.numbers[PAP_CLAIM_ESTIMATE],
                              matcher->planned.numbers[c->named.hypotheses[k]][PAP_CLAIM_ESTIMATE]))
            return true;
    return false;
}

void pap_match_asides(pap_matcher *matcher)
{
    pap_candidate *all = matcher->candidates;
    learn_treatments(matcher);
    for (size_t first = 0; first < matcher->count; first = all[first].end)
        if (all[first].printed.table)
            mark_table(matcher, first, all[first].end);
    for (size_t i = 0; i < matcher->count; i++) {
        pap_candidate *c = &all[i];
        const bool found = matcher->matches[i].status == PAP_FOUND;
        c->aside =
            c->aside || c->printed.kind == PAP_PRINTS_SUMMARY ||
            (!found && c->printed.kind == PAP_PRINTS_EFFECT && !has_named_estimate(matcher, c) &&
             (pap_fits_an_arm(&matcher->planned, &c->printed) ||
              tests_balance(matcher, &c->printed)));
        /* Among a paper's many controls, one may have a hypothesis's few digits. */
        if (found && c->aside && c->fit.digits < PAP_DIGITS_BEYOND_DOUBT &&
            !pap_naming_has(&c->named, c->hypothesis))
            pap_matcher_give(matcher, i, PAP_NO_HYPOTHESIS);
        if (c->aside && matcher->matches[i].status != PAP_FOUND &&
            c->printed.kind != PAP_PRINTS_PERHAPS)
            matcher->matches[i].status = PAP_ASIDE;
    }
}

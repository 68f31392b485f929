/* Parses a plan's design and folds. */
#include "schema/plan_parser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool uses_design(const pap_plan *plan, const pap_hypothesis *h)
{
    return h->kind == PAP_HYPOTHESIS_EFFECT && strcmp(h->treatment, plan->treatment) == 0;
}

/* The arms of a lone p: 1 and 0, unless every hypothesis contrasts the same two other labels. */
static void name_two_arms(const pap_plan *plan, const char **treated, const char **control)
{
    const pap_hypothesis *first = NULL;
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        if (!uses_design(plan, h))
            continue;
        first = first ? first : h;
        if (h->treated.count != 1 || h->control.count != 1 ||
            !pap_names_has(&first->treated, h->treated.items[0]) ||
            !pap_names_has(&first->control, h->control.items[0]))
            return;
    }
    if (first && !(pap_names_has(&first->treated, "0") && pap_names_has(&first->control, "1"))) {
        *treated = first->treated.items[0];
        *control = first->control.items[0];
    }
}

static pap_status parse_lone_share(pap_plan *plan, double p, pap_error *err)
{
    if (!(p > 0 && p < 1))
        return pap_fail(err, PAP_EINPUT,
                        "design.p must be a share above 0 and below 1, such as 0.5, or an object "
                        "from each arm to its share");
    pap_arm *arms = plan->design.arms = PAP_NEW(&plan->arena, pap_arm, 2);
    plan->design.arm_count = 2;
    arms[0] = (pap_arm){"0", 1 - p};
    arms[1] = (pap_arm){"1", p};
    name_two_arms(plan, &arms[1].label, &arms[0].label);
    return PAP_OK;
}

static pap_status check_contrasts(pap_plan *plan, const pap_names *arms, pap_error *err)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        const size_t count = uses_design(plan, h) ? h->treated.count + h->control.count : 0;
        for (size_t j = 0; j < count; j++) {
            const char *label =
                j < h->treated.count ? h->treated.items[j] : h->control.items[j - h->treated.count];
            if (!pap_names_has(arms, label))
                return pap_fail(err, PAP_EINPUT,
                                "hypotheses[%zu].contrast%s: \"%s\" is not an arm "
                                "of design.p. %s",
                                i, h->has_contrast ? "" : " is 1 against 0 unless it is given",
                                label, pap_names_advice(&plan->arena, arms, label));
        }
    }
    return PAP_OK;
}

static pap_status parse_shares(pap_plan *plan, json_t *shares, pap_error *err)
{
    const double slack = 0.0101; /* 0.33 three times means thirds */
    pap_design *design = &plan->design;
    if (json_object_size(shares) < 2 || json_object_size(shares) > PAP_MAX_ARMS)
        return pap_fail(err, PAP_EINPUT, "design.p must have from 2 to %d arms", PAP_MAX_ARMS);
    design->arms = PAP_NEW(&plan->arena, pap_arm, json_object_size(shares));
    pap_names labels = {0};
    double total = 0;
    const char *label;
    json_t *share;
    json_object_foreach (shares, label, share) {
        if (!*label || !(json_number_value(share) > 0 && json_number_value(share) < 1))
            return pap_fail(
                err, PAP_EINPUT,
                "design.p: the arm \"%s\" needs a name, and a share above 0 and below 1", label);
        design->arms[design->arm_count++] = (pap_arm){label, json_number_value(share)};
        pap_names_add(&plan->arena, &labels, label);
        total += json_number_value(share);
    }
    if (fabs(total - 1) > slack)
        return pap_fail(err, PAP_EINPUT, "the shares of design.p add up to %g. Make that 1", total);
    for (size_t i = 0; fabs(total - 1) > 1e-12 && i < design->arm_count; i++)
        design->arms[i].share /= total;
    return check_contrasts(plan, &labels, err);
}

static int by_label(const void *a, const void *b)
{
    return strcmp(((const pap_arm *)a)->label, ((const pap_arm *)b)->label);
}

static pap_status parse_folds(pap_plan *plan, pap_error *err)
{
    const json_t *json = json_object_get(plan->json, "folds");
    const pap_fold_spec folds = {pap_json_count(json, "count"), pap_json_is(json, "by", "block"),
                                 pap_json_text(json, "file")};
    if (folds.by_block && !plan->design.block)
        return pap_fail(err, PAP_EINPUT,
                        "folds.by is \"block\", so design.block must name a column");
    if (folds.file && (folds.by_block || !folds.count))
        return pap_fail(err, PAP_EINPUT, "folds.file already fixes the folds. Remove %s",
                        folds.by_block ? "folds.by" : "\"all\", and give their number");
    plan->folds = folds;
    return PAP_OK;
}

pap_status pap_plan_parse_design(pap_plan *plan, pap_error *err)
{
    const json_t *json = json_object_get(plan->json, "design");
    json_t *p = json_object_get(json, "p");
    pap_design *design = &plan->design;
    design->type = (pap_design_type)pap_option_choice(json, "type", pap_design_types);
    design->block = pap_json_text(json, "block");
    design->cluster = pap_json_text(json, "cluster");
    if (design->type == PAP_BERNOULLI && !p)
        return pap_fail(err, PAP_EINPUT,
                        "design.p is missing. A bernoulli design needs the chance of treatment");
    if (design->type == PAP_BERNOULLI && design->block)
        return pap_fail(err, PAP_EINPUT,
                        "design.block: independent draws have no blocks. Remove it, or make "
                        "design.type \"complete\"");
    if (design->type == PAP_OBSERVATIONAL && p)
        return pap_fail(err, PAP_EINPUT,
                        "design.p: an observational study has no chance of treatment. Remove it");
    if (p && (json_is_object(p) ? parse_shares(plan, p, err)
                                : parse_lone_share(plan, json_number_value(p), err)) != PAP_OK)
        return PAP_EINPUT;
    if (design->arm_count)
        qsort(design->arms, design->arm_count, sizeof *design->arms, by_label);
    return parse_folds(plan, err);
}

double pap_plan_share(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    if (strcmp(hypothesis->treatment, plan->treatment) != 0)
        return pap_json_double(json_object_get(plan->json, "design"), "p");
    double treated = 0, control = 0;
    for (size_t i = 0; i < plan->design.arm_count; i++) {
        const pap_arm *arm = &plan->design.arms[i];
        treated += pap_names_has(&hypothesis->treated, arm->label) ? arm->share : 0;
        control += pap_names_has(&hypothesis->control, arm->label) ? arm->share : 0;
    }
    return treated > 0 && control > 0 ? treated / (treated + control) : NAN;
}

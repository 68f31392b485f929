/* Parses a plan's design and folds. */
#include "schema/plan_parser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "data/table.h"

static bool contrasts(const pap_design *design, const pap_hypothesis *h)
{
    return h->kind == PAP_HYPOTHESIS_EFFECT && strcmp(h->treatment, design->treatment) == 0;
}

/* The arms of a lone p: 1 and 0, unless every hypothesis contrasts the same two other labels. */
static void name_two_arms(const pap_plan *plan, const pap_design *design, const char **treated,
                          const char **control)
{
    const pap_hypothesis *first = NULL;
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        if (!contrasts(design, h))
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

static pap_status parse_lone_share(pap_plan *plan, const char *path, double p, pap_design *design,
                                   pap_error *err)
{
    if (!(p > 0 && p < 1))
        return pap_fail(err, PAP_EINPUT,
                        "%s must be a share above 0 and below 1, such as 0.5, or an object "
                        "from each arm to its share",
                        path);
    pap_arm *arms = design->arms = PAP_NEW(&plan->arena, pap_arm, 2);
    design->arm_count = 2;
    arms[0] = (pap_arm){"0", 1 - p};
    arms[1] = (pap_arm){"1", p};
    name_two_arms(plan, design, &arms[1].label, &arms[0].label);
    return PAP_OK;
}

static pap_status check_contrasts(pap_plan *plan, const char *path, const pap_design *design,
                                  const pap_names *arms, pap_error *err)
{
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        const size_t count = contrasts(design, h) ? h->treated.count + h->control.count : 0;
        for (size_t j = 0; j < count; j++) {
            const char *label =
                j < h->treated.count ? h->treated.items[j] : h->control.items[j - h->treated.count];
            if (!pap_names_has(arms, label))
                return pap_fail(err, PAP_EINPUT,
                                "hypotheses[%zu].contrast%s: \"%s\" is not an arm "
                                "of %s. %s",
                                i, h->has_contrast ? "" : " is 1 against 0 unless it is given",
                                label, path, pap_names_advice(&plan->arena, arms, label));
        }
    }
    return PAP_OK;
}

static pap_status parse_shares(pap_plan *plan, const char *path, json_t *shares, pap_design *design,
                               pap_error *err)
{
    const double slack = 0.0101; /* 0.33 three times means thirds */
    if (json_object_size(shares) < 2 || json_object_size(shares) > PAP_MAX_ARMS)
        return pap_fail(err, PAP_EINPUT, "%s must have from 2 to %d arms", path, PAP_MAX_ARMS);
    design->arms = PAP_NEW(&plan->arena, pap_arm, json_object_size(shares));
    design->arm_count = 0;
    pap_names labels = {0};
    double total = 0;
    const char *label;
    json_t *share;
    json_object_foreach (shares, label, share) {
        if (!*label || !(json_number_value(share) > 0 && json_number_value(share) < 1))
            return pap_fail(err, PAP_EINPUT,
                            "%s: the arm \"%s\" needs a name, and a share above 0 and below 1",
                            path, label);
        design->arms[design->arm_count++] = (pap_arm){label, json_number_value(share)};
        pap_names_add(&plan->arena, &labels, label);
        total += json_number_value(share);
    }
    if (fabs(total - 1) > slack)
        return pap_fail(err, PAP_EINPUT, "the shares of %s add up to %g. Make that 1", path, total);
    for (size_t i = 0; fabs(total - 1) > 1e-12 && i < design->arm_count; i++)
        design->arms[i].share /= total;
    return check_contrasts(plan, path, design, &labels, err);
}

/* For anything that starts with its label. */
static int by_label(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sets the design's arms from a `p`. */
static pap_status parse_arms(pap_plan *plan, const char *path, json_t *p, pap_design *design,
                             pap_error *err)
{
    const pap_status status = json_is_object(p)
                                  ? parse_shares(plan, path, p, design, err)
                                  : parse_lone_share(plan, path, json_number_value(p), design, err);
    if (status == PAP_OK)
        pap_sort(design->arms, design->arm_count, sizeof *design->arms, by_label);
    return status;
}

static pap_status parse_block_shares(pap_plan *plan, const char *label, json_t *p, pap_error *err)
{
    pap_design *design = &plan->design, own = *design;
    const char *path = pap_arena_printf(&plan->arena, "design.p_by_block.%s", label);
    if (parse_arms(plan, path, p, &own, err) != PAP_OK)
        return PAP_EINPUT;
    const bool first = !design->arm_count;
    if (first) {
        design->arms = own.arms;
        design->arm_count = own.arm_count;
    }
    double *shares = PAP_NEW(&plan->arena, double, own.arm_count);
    for (size_t arm = 0; arm < own.arm_count; arm++) {
        if (own.arm_count != design->arm_count ||
            strcmp(own.arms[arm].label, design->arms[arm].label) != 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s has other arms than the rest of the design. Give every block a "
                            "share for the same arms",
                            path);
        shares[arm] = own.arms[arm].share;
        if (first)
            design->arms[arm].share = NAN;
    }
    design->by_block[design->by_block_count++] =
        (pap_block_shares){pap_cell_label(&plan->arena, label), shares};
    return PAP_OK;
}

static pap_status parse_by_block(pap_plan *plan, json_t *json, pap_error *err)
{
    pap_design *design = &plan->design;
    if (!design->block)
        return pap_fail(err, PAP_EINPUT, "design.p_by_block needs design.block to name a column");
    if (!json_object_size(json))
        return pap_fail(err, PAP_EINPUT,
                        "design.p_by_block must be an object from a block's label to its p, such "
                        "as {\"north\": 0.25}");
    design->by_block = PAP_NEW(&plan->arena, pap_block_shares, json_object_size(json));
    const char *label;
    json_t *p;
    json_object_foreach (json, label, p)
        if (parse_block_shares(plan, label, p, err) != PAP_OK)
            return PAP_EINPUT;
    pap_sort(design->by_block, design->by_block_count, sizeof *design->by_block, by_label);
    for (size_t i = 1; i < design->by_block_count; i++)
        if (strcmp(design->by_block[i - 1].label, design->by_block[i].label) == 0)
            return pap_fail(err, PAP_EINPUT,
                            "design.p_by_block spells the block \"%s\" in two ways. Remove one",
                            design->by_block[i].label);
    return PAP_OK;
}

static pap_status parse_factors(pap_plan *plan, json_t *json, pap_error *err)
{
    pap_design *design = &plan->design;
    const size_t count = json_object_size(json);
    if (!count || count > PAP_MAX_FACTORS)
        return pap_fail(err, PAP_EINPUT,
                        "design.factors must be an object from each of 1 to %d further treatments' "
                        "columns to its p, such as {\"reminder\": 0.5}",
                        PAP_MAX_FACTORS);
    pap_names columns = {0}, taken = {0};
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        pap_names_add(&plan->arena, &columns, json_object_iter_key(at));
    pap_sort(columns.items, count, sizeof *columns.items, by_label);
    const char *const roles[] = {plan->id, plan->treatment, design->block, design->cluster};
    for (size_t i = 0; i < PAP_COUNT(roles); i++)
        pap_names_add(&plan->arena, &taken, roles[i]);

    design->factors = PAP_NEW(&plan->arena, pap_design, count);
    for (size_t i = 0; i < count; i++) {
        const char *column = columns.items[i];
        const char *path = pap_arena_printf(&plan->arena, "design.factors.%s", column);
        if (!*column || pap_names_has(&taken, column))
            return pap_fail(err, PAP_EINPUT,
                            "%s: a factor needs a column of its own, which is not the id, "
                            "treatment, block or cluster",
                            path);
        design->factors[i] = (pap_design){design->type, column, design->block, design->cluster,
                                          .remainders_cancel = design->remainders_cancel};
        if (parse_arms(plan, path, json_object_get(json, column), &design->factors[i], err) !=
            PAP_OK)
            return PAP_EINPUT;
        design->factor_count++;
    }
    return PAP_OK;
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
    json_t *json = json_object_get(plan->json, "design");
    json_t *p = json_object_get(json, "p"), *by_block = json_object_get(json, "p_by_block");
    json_t *factors = json_object_get(json, "factors");
    pap_design *design = &plan->design;
    design->type = (pap_design_type)pap_option_choice(json, "type", pap_design_types);
    design->treatment = plan->treatment;
    design->block = pap_json_text(json, "block");
    design->cluster = pap_json_text(json, "cluster");
    design->units = pap_json_count(json, "units");
    if (design->type != PAP_OBSERVATIONAL && !plan->treatment)
        return pap_fail(err, PAP_EINPUT,
                        "data.treatment is missing. Name the column of the assigned arm");
    if (design->type == PAP_BERNOULLI && !p)
        return pap_fail(err, PAP_EINPUT,
                        "design.p is missing. A bernoulli design needs the chance of treatment");
    if (design->type == PAP_BERNOULLI && design->block)
        return pap_fail(err, PAP_EINPUT,
                        "design.block: independent draws have no blocks. Remove it, or make "
                        "design.type \"complete\"");
    if (design->type == PAP_OBSERVATIONAL && (p || by_block || factors))
        return pap_fail(err, PAP_EINPUT,
                        "design.%s: an observational study has no chance of treatment. Remove it",
                        p ? "p" : (factors ? "factors" : "p_by_block"));
    if (!plan->logged && design->block && (p || by_block) && !json_object_get(json, "remainders"))
        json_object_set_new(json, "remainders", json_string("cancel"));
    design->remainders_cancel = pap_json_is(json, "remainders", "cancel");
    if ((p && parse_arms(plan, "design.p", p, design, err) != PAP_OK) ||
        (by_block && parse_by_block(plan, by_block, err) != PAP_OK) ||
        (factors && parse_factors(plan, factors, err) != PAP_OK))
        return PAP_EINPUT;
    return parse_folds(plan, err);
}

double pap_plan_share(const pap_plan *plan, const pap_hypothesis *hypothesis)
{
    const pap_design *design = pap_design_of(&plan->design, hypothesis->treatment);
    /* Before there were factors, every treatment took design.p, and logged numbers rest on it. */
    if (!design)
        return plan->logged ? pap_json_double(json_object_get(plan->json, "design"), "p") : NAN;
    double treated = 0, control = 0;
    for (size_t i = 0; !design->by_block_count && i < design->arm_count; i++) {
        const pap_arm *arm = &design->arms[i];
        treated += pap_names_has(&hypothesis->treated, arm->label) ? arm->share : 0;
        control += pap_names_has(&hypothesis->control, arm->label) ? arm->share : 0;
    }
    return treated > 0 && control > 0 ? treated / (treated + control) : NAN;
}

pap_status pap_plan_require_share(const pap_plan *plan, const pap_hypothesis *hypothesis,
                                  const char *path, const char *option, pap_error *err)
{
    const double share = pap_plan_share(plan, hypothesis);
    const pap_design *design = pap_design_of(&plan->design, hypothesis->treatment);
    if (share > 0 && share < 1)
        return PAP_OK;
    if (!design)
        return pap_fail(err, PAP_EINPUT,
                        "%s.%s needs the share of \"%s\", and design.p is that of another column. "
                        "Give it in design.factors",
                        path, option, hypothesis->treatment);
    if (design->by_block_count)
        return pap_fail(err, PAP_EINPUT,
                        "%s.%s needs one share for all blocks, but there is design.p_by_block. "
                        "Remove one of the two",
                        path, option);
    return pap_fail(err, PAP_EINPUT,
                    "%s.%s needs design.p to give both arms of the contrast a share", path, option);
}

/* Parses a plan's hypotheses. */
#include "schema/plan_parser.h"

#include <string.h>

pap_status pap_plan_parse_contrast(pap_plan *plan, pap_hypothesis *h, const char *path,
                                   pap_error *err)
{
    const json_t *contrast = json_object_get(h->json, "contrast");
    h->has_contrast = contrast != NULL;
    if (!contrast) {
        pap_names_add(&plan->arena, &h->treated, "1");
        pap_names_add(&plan->arena, &h->control, "0");
        return PAP_OK;
    }
    path = pap_arena_printf(&plan->arena, "%s.contrast", path);
    if (json_array_size(contrast) == 2 &&
        (pap_plan_labels(plan, json_array_get(contrast, 0), path, &h->treated, err) != PAP_OK ||
         pap_plan_labels(plan, json_array_get(contrast, 1), path, &h->control, err) != PAP_OK))
        return PAP_EINPUT;
    if (!h->treated.count || !h->control.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s must be [treated, control], such as [\"cash\", \"none\"] or "
                        "[[\"cash\", \"loan\"], \"none\"]",
                        path);
    for (size_t i = 0; i < h->treated.count; i++)
        if (pap_names_has(&h->control, h->treated.items[i]))
            return pap_fail(err, PAP_EINPUT, "%s has \"%s\" on both sides. Keep it on one", path,
                            h->treated.items[i]);
    return PAP_OK;
}

static pap_status parse_hypothesis(pap_plan *plan, json_t *json, const char *path, pap_error *err)
{
    const char *id = pap_json_text(json, "id"), *treatment = pap_json_text(json, "treatment");
    if (pap_plan_check_id(plan, id, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (strcmp(id, "id") == 0 || strcmp(id, "fold") == 0)
        return pap_fail(err, PAP_EINPUT,
                        "%s.id: \"%s\" heads another column in tables of units. Choose another",
                        path, id);
    pap_hypothesis *h = &plan->hypotheses[plan->hypothesis_count++];
    *h = (pap_hypothesis){
        .id = id,
        .treatment = treatment ? treatment : plan->treatment,
        .dataset = pap_json_text(json, "dataset"),
        .level = 0.95,
        .primary = pap_json_is(json, "role", "primary"),
        .alternative = (pap_alternative)pap_option_choice(json, "alternative", pap_alternatives),
        .json = json};
    const bool term = pap_plan_is_about_term(json);
    if ((term ? pap_plan_parse_term : pap_plan_lower)(plan, h, path, err) != PAP_OK ||
        pap_plan_parse_null(h, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (!h->treatment && h->kind == PAP_HYPOTHESIS_EFFECT)
        return pap_fail(err, PAP_EINPUT,
                        "data.treatment is missing, and %s estimates its effect. Name its column",
                        path);
    h->treatment = h->treatment ? h->treatment : "";
    return pap_plan_parse_contrast(plan, h, path, err);
}

/* A combination is of estimates from data; an adaptive estimate may use combinations too. */
static pap_status add_part(pap_plan *plan, pap_hypothesis *h, const char *id, double weight,
                           const char *path, pap_error *err)
{
    size_t at;
    if (pap_plan_refer(plan, id, path, &at, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_hypothesis *part = &plan->hypotheses[at];
    if (!pap_hypothesis_reads_data(part) &&
        !(part->kind == PAP_HYPOTHESIS_COMBINATION && h->kind == PAP_HYPOTHESIS_ADAPTIVE))
        return pap_fail(err, PAP_EINPUT,
                        "%s: \"%s\" is not estimated from an outcome. Name hypotheses that are",
                        path, id);
    if (!pap_hypothesis_has_estimate(part) || part->term.exponentiate)
        return pap_fail(err, PAP_EINPUT,
                        "%s: \"%s\" is a ratio or a test alone, so it cannot be added up. Write "
                        "one \"term\" in the coefficients",
                        path, id);
    for (size_t i = 0; i < h->part_count; i++)
        if (h->parts[i].hypothesis == at)
            return pap_fail(err, PAP_EINPUT, "%s names \"%s\" twice. Remove one", path, id);
    if (!h->dataset)
        h->dataset = part->dataset;
    if (part->dataset && strcmp(part->dataset, h->dataset) != 0)
        return pap_fail(err, PAP_EINPUT,
                        "%s spans the datasets \"%s\" and \"%s\", between which no correlation is "
                        "known. Put the outcomes in one file",
                        path, h->dataset, part->dataset);
    h->parts[h->part_count++] = (pap_part){at, weight};
    return PAP_OK;
}

static pap_status link_combine(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    json_t *weights = json_object_get(h->json, "combine"), *weight;
    const char *id;
    path = pap_arena_printf(&plan->arena, "%s.combine", path);
    if (!json_object_size(weights))
        return pap_fail(err, PAP_EINPUT, "%s must be weights, such as {\"women\": 1, \"men\": -1}",
                        path);
    h->parts = PAP_NEW(&plan->arena, pap_part, json_object_size(weights));
    json_object_foreach (weights, id, weight) {
        if (json_number_value(weight) == 0)
            return pap_fail(err, PAP_EINPUT, "%s.%s must be a number other than 0", path, id);
        if (add_part(plan, h, id, json_number_value(weight), path, err) != PAP_OK)
            return PAP_EINPUT;
    }
    return PAP_OK;
}

static pap_status link_adaptive(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    const json_t *restricted = json_object_get(h->model->options, "restricted");
    const size_t count = 1 + (json_is_array(restricted) ? json_array_size(restricted) : 1);
    path = pap_arena_printf(&plan->arena, "%s.estimator", path);
    h->parts = PAP_NEW(&plan->arena, pap_part, count);
    for (size_t i = 0; i < count; i++) {
        const char *id =
            json_string_value(i == 0 ? json_object_get(h->model->options, "unbiased")
                              : json_is_array(restricted) ? json_array_get(restricted, i - 1)
                                                          : restricted);
        if (!id || count < 2)
            return pap_fail(err, PAP_EINPUT,
                            "%s needs \"unbiased\" and \"restricted\": the ids of other hypotheses",
                            path);
        if (add_part(plan, h, id, i == 0, path, err) != PAP_OK)
            return PAP_EINPUT;
    }
    const pap_hypothesis *unbiased = &plan->hypotheses[h->parts[0].hypothesis];
    if (json_object_get(h->json, "null") || json_object_get(h->json, "level"))
        return pap_fail(err, PAP_EINPUT,
                        "%s takes its p and interval from \"%s\". Set the null and level there",
                        path, unbiased->id);
    h->null = unbiased->null;
    h->upper_null = unbiased->upper_null;
    h->equivalence = unbiased->equivalence;
    h->level = unbiased->level;
    if (h->alternative != PAP_TWO_SIDED && h->alternative != unbiased->alternative)
        return pap_fail(err, PAP_EINPUT, "%s takes its p from \"%s\". Set the alternative there",
                        path, unbiased->id);
    h->alternative = unbiased->alternative;
    json_object_set(h->json, "alternative", json_object_get(unbiased->json, "alternative"));
    return PAP_OK;
}

static pap_status check_dataset(pap_plan *plan, const pap_hypothesis *h, const char *path,
                                pap_error *err)
{
    if (h->dataset && !pap_names_has(&plan->datasets, h->dataset))
        return pap_fail(err, PAP_EINPUT, "%s.dataset: \"%s\" is not in the plan's datasets. %s",
                        path, h->dataset,
                        pap_names_advice(&plan->arena, &plan->datasets, h->dataset));
    if (!h->dataset && pap_hypothesis_reads_data(h) && plan->datasets.count)
        return pap_fail(err, PAP_EINPUT, "%s.dataset is missing. Add one of: %s", path,
                        pap_names_join(&plan->arena, &plan->datasets));
    return PAP_OK;
}

pap_status pap_plan_parse_hypotheses(pap_plan *plan, pap_error *err)
{
    const json_t *list = json_object_get(plan->json, "hypotheses");
    const size_t count = json_array_size(list);
    if (!count)
        return pap_fail(err, PAP_EINPUT, "hypotheses is empty. Add one, with an id and an outcome");
    const char **paths = PAP_NEW(&plan->arena, const char *, count);
    plan->hypotheses = PAP_NEW(&plan->arena, pap_hypothesis, count);
    pap_hypothesis *all = plan->hypotheses;
    for (size_t i = 0; i < count; i++) {
        paths[i] = pap_arena_printf(&plan->arena, "hypotheses[%zu]", i);
        if (parse_hypothesis(plan, json_array_get(list, i), paths[i], err) != PAP_OK ||
            check_dataset(plan, &all[i], paths[i], err) != PAP_OK)
            return PAP_EINPUT;
    }
    for (size_t i = 0; i < count; i++)
        if (all[i].kind == PAP_HYPOTHESIS_COMBINATION &&
            link_combine(plan, &all[i], paths[i], err) != PAP_OK)
            return PAP_EINPUT;
    for (size_t i = 0; i < count; i++)
        if (all[i].kind == PAP_HYPOTHESIS_ADAPTIVE &&
            link_adaptive(plan, &all[i], paths[i], err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

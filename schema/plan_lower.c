/* Lowers the short form of a hypothesis, an outcome with an estimator, to a model with one
 * coefficient and a hypothesis about it. The logged JSON keeps the form in which it was written. */
#include "schema/plan_parser.h"

#include <math.h>
#include <string.h>

#include "data/expression/expression.h"

static pap_status parse_where(pap_plan *plan, const json_t *list, const char *path,
                              pap_model *model, pap_error *err)
{
    const char *text = json_string_value(list);
    if (text &&
        (pap_expression_parse(&plan->arena, text, PAP_SYNTAX_R, &model->filter, err) != PAP_OK ||
         pap_expression_check(model->filter, err) != PAP_OK))
        return pap_fail_in(err, PAP_EINPUT, "%s.where: ", path);
    model->where_count = json_array_size(list);
    model->where = PAP_NEW(&plan->arena, pap_condition, model->where_count);
    for (size_t i = 0; i < model->where_count; i++) {
        const json_t *json = json_array_get(list, i), *equals = json_object_get(json, "equals");
        const char *place = pap_arena_printf(&plan->arena, "%s.where[%zu]", path, i);
        const double min = pap_json_double(json, "min"), max = pap_json_double(json, "max");
        pap_condition *condition = &model->where[i];
        *condition = (pap_condition){.column = pap_json_text(json, "column"),
                                     .min = isnan(min) ? -INFINITY : min,
                                     .max = isnan(max) ? INFINITY : max};
        if (equals && pap_plan_labels(plan, equals, place, &condition->equals, err) != PAP_OK)
            return PAP_EINPUT;
        if ((condition->equals.count > 0) == (!isnan(min) || !isnan(max)))
            return pap_fail(err, PAP_EINPUT, "%s needs either \"equals\", or \"min\" and \"max\"",
                            place);
        if (min > max)
            return pap_fail(err, PAP_EINPUT, "%s: min is above max. Swap them", place);
    }
    return PAP_OK;
}

/* A hypothesis that reads no data of its own takes none of the keys that say how to. */
static pap_status refuse_data_keys(const pap_hypothesis *h, const char *with, const char *path,
                                   pap_error *err)
{
    static const char *const keys[] = {"outcome",  "treatment", "covariates",
                                       "contrast", "where",     "table"};
    for (size_t i = 0; i < PAP_COUNT(keys); i++)
        if (json_object_get(h->json, keys[i]))
            return pap_fail(err, PAP_EINPUT,
                            "%s.%s has no meaning with %s, which builds on other hypotheses. "
                            "Remove it",
                            path, keys[i], with);
    return PAP_OK;
}

static pap_status lower_estimator(const pap_plan *plan, pap_hypothesis *h, const char *path,
                                  pap_model *model, pap_error *err)
{
    if (!json_object_get(h->json, "estimator"))
        json_object_set_new(h->json, "estimator", json_object());
    model->kind = PAP_MODEL_ESTIMATOR;
    model->options = json_object_get(h->json, "estimator");
    const bool observational =
        pap_json_is(json_object_get(plan->json, "design"), "type", "observational");
    if (!json_object_get(model->options, "method"))
        json_object_set_new(model->options, "method",
                            json_string(observational ? "aipw" : "crossfit"));
    model->type = pap_json_text(model->options, "method");
    if (!model->type)
        return pap_fail(err, PAP_EINPUT, "%s.estimator.method must be a name in double quotes",
                        path);
    if (strcmp(model->type, "adaptive") == 0) {
        h->kind = PAP_HYPOTHESIS_ADAPTIVE;
        return refuse_data_keys(h, model->type, path, err);
    }
    if (strcmp(model->type, "manual") == 0) {
        h->kind = PAP_HYPOTHESIS_MANUAL; /* an outcome that it names only describes it */
        return PAP_OK;
    }
    h->kind = PAP_HYPOTHESIS_EFFECT;
    h->term.exponentiate =
        pap_estimator_is_in_logs(model->options) && pap_json_flag(h->json, "exponentiate");
    model->outcome = pap_json_text(h->json, "outcome");
    if (!model->outcome)
        return pap_fail(err, PAP_EINPUT, "%s.outcome is missing. Add the outcome's column", path);
    return PAP_OK;
}

pap_status pap_plan_lower(pap_plan *plan, pap_hypothesis *h, const char *path, pap_error *err)
{
    const json_t *covariates = json_object_get(h->json, "covariates");
    if (json_array_size(covariates) > PAP_MAX_COVARIATES)
        return pap_fail(err, PAP_EINPUT, "%s.covariates has more than %d items, the limit", path,
                        PAP_MAX_COVARIATES);
    pap_model *model = &plan->models[plan->model_count++];
    *model =
        (pap_model){.kind = PAP_MODEL_NONE,
                    .seed_key = h->id,
                    .table = pap_json_text(h->json, "table"),
                    .covariates = covariates ? pap_plan_texts(plan, covariates) : plan->covariates};
    h->model = model;
    if (json_object_get(h->json, "combine")) {
        h->kind = PAP_HYPOTHESIS_COMBINATION;
        if (json_object_get(h->json, "estimator"))
            return pap_fail(err, PAP_EINPUT, "%s has both combine and an estimator. Keep one",
                            path);
        return refuse_data_keys(h, "combine", path, err);
    }
    if (lower_estimator(plan, h, path, model, err) != PAP_OK)
        return PAP_EINPUT;
    return parse_where(plan, json_object_get(h->json, "where"), path, model, err);
}

/* The plan's estimates, without the controls that nothing vouches for. */
#include "verifier/evidence/evidence.h"

#include "estimators/design/uses.h"
#include "estimators/learners/learner.h"
#include "mechanism/plan/conditioning.h"
#include "mechanism/plan/resolver.h"

typedef struct {
    pap_arena *arena;
    const pap_plan *plan;
    const pap_names *columns;
    bool by_regression; /* in place of a method that cannot do without them */
} stripping;

static bool is_dropped(const stripping *job, const char *name)
{
    pap_names sources = {0};
    pap_column_sources(job->arena, job->plan, name, &sources);
    for (size_t i = 0; i < sources.count; i++)
        if (pap_names_has(job->columns, sources.items[i]))
            return true;
    return false;
}

/* Gives whether the member, a name or a list of them, lost any. */
static bool strip_member(const stripping *job, json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    const size_t before = json_array_size(value);
    for (size_t i = before; i-- > 0;)
        if (is_dropped(job, json_string_value(json_array_get(value, i))))
            json_array_remove(value, i);
    if (json_is_string(value) && is_dropped(job, json_string_value(value)))
        return json_object_del(object, key) == 0;
    return json_array_size(value) < before;
}

static json_t *regression_like(const json_t *estimator)
{
    json_t *plain =
        json_pack("{ss}", "method", json_object_get(estimator, "instruments") ? "iv" : "ols");
    for (const char *const *key =
             PAP_CHOICES("weights", "fixed_effects", "endogenous", "instruments");
         *key; key++)
        if (json_object_get(estimator, *key))
            json_object_set(plain, *key, json_object_get(estimator, *key));
    return plain;
}

static void strip_estimator(const stripping *job, const pap_hypothesis *h, json_t *json)
{
    json_t *estimator = json_object_get(json, "estimator");
    json_object_set_new(json, "covariates", pap_texts_json(&h->model->covariates));
    bool lost = strip_member(job, json, "covariates");
    for (const char *const *key = PAP_CHOICES("weights", "fixed_effects", "keep"); *key; key++)
        lost = strip_member(job, estimator, *key) || lost;
    /* Analysts and scripts have made up their minds on all of the covariates. */
    if (lost && (job->by_regression || pap_hypothesis_learns_by(h, "analysts") ||
                 pap_hypothesis_learns_by(h, "external")))
        json_object_set_new(json, "estimator", regression_like(estimator));
}

static pap_status resolve_stripped(const stripping *job, pap_plan **out, pap_error *err)
{
    json_t *json = json_deep_copy(job->plan->json);
    for (size_t i = 0; i < job->plan->hypothesis_count; i++) {
        json_t *own = json_array_get(json_object_get(json, "hypotheses"), i);
        if (job->plan->hypotheses[i].kind == PAP_HYPOTHESIS_EFFECT)
            strip_estimator(job, &job->plan->hypotheses[i], own);
    }
    const pap_status status = pap_plan_resolve_like(json, job->plan, out, err);
    json_decref(json);
    return status;
}

/* A formula loses a column that is the same in every row, wherever in it that column stands. */
static const pap_table *levelled(const stripping *job, const pap_table *table)
{
    bool any_term = false;
    for (size_t i = 0; i < job->plan->hypothesis_count; i++)
        any_term = any_term || job->plan->hypotheses[i].kind == PAP_HYPOTHESIS_TERM;
    pap_table *flat = pap_table_share(job->arena, table);
    uint32_t *rows = PAP_NEW(job->arena, uint32_t, table->rows);
    for (size_t i = 0; any_term && i < job->columns->count; i++) {
        const pap_column *column = pap_table_column(table, job->columns->items[i]);
        if (!column)
            continue;
        uint32_t best = 0; /* the row of the largest value, which serves as a weight too */
        for (uint32_t row = 1; row < table->rows; row++)
            if (column->numbers
                    ? isnan(column->numbers[best]) || column->numbers[row] > column->numbers[best]
                    : column->codes[best] == PAP_NO_CODE)
                best = row;
        for (size_t row = 0; row < table->rows; row++)
            rows[row] = best;
        const pap_column same = pap_column_gather(job->arena, column, rows, table->rows);
        pap_table_put(job->arena, flat, &same);
    }
    return flat;
}

static pap_status level(const stripping *job, pap_inputs *inputs, pap_error *err)
{
    pap_tables *tables = inputs->tables;
    for (size_t i = 0; i < tables->count; i++)
        tables->analysed[i].table = levelled(job, tables->analysed[i].table);
    pap_frame_free(inputs->frame);
    inputs->frame = NULL;
    const pap_status status = pap_frame_build_all(tables, &inputs->frame, err);
    inputs->analysis.frame = inputs->frame;
    return status;
}

static pap_result *analyse(pap_verification *verification, size_t step, const stripping *job)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_data *data = chosen->logged->rests_on[step];
    pap_version version = *verification->verdict->version;
    pap_inputs *inputs = NULL;
    pap_result *own = NULL, *whole = NULL;
    pap_error fault;
    version.plan = NULL;
    if (resolve_stripped(job, &version.plan, &fault) != PAP_OK ||
        pap_inputs_build(verification->history, &version, data, chosen->readings[step]->tables,
                         &verification->request->services, &inputs, &fault) != PAP_OK ||
        level(job, inputs, &fault) != PAP_OK || pap_inputs_analyse(inputs, &own, &fault) != PAP_OK)
        goto done;
    const size_t count = job->plan->hypothesis_count;
    whole = pap_result_under(job->plan, verification->verdict->result);
    for (size_t i = 0; i < count; i++) {
        if (!pap_hypothesis_in(&job->plan->hypotheses[i], data->dataset))
            continue;
        pap_finding_copy(&own->findings[i], &whole->findings[i]);
        for (size_t k = 0; k < count; k++)
            whole->correlation[i * count + k] = own->correlation[i * count + k];
    }
    pap_result_decide_all(whole, NULL);
done:
    pap_result_free(own);
    pap_inputs_free(inputs);
    pap_plan_free(version.plan);
    return whole;
}

pap_result *pap_result_unadjusted(pap_verification *verification, size_t step,
                                  const pap_names *columns)
{
    stripping job = {verification->arena, verification->verdict->plan, columns, false};
    pap_result *result = analyse(verification, step, &job);
    job.by_regression = true;
    return result ? result : analyse(verification, step, &job);
}

#include <string.h>

#include "base/sort.h"
#include "data/expression/expression.h"
#include "estimators/design/uses.h"
#include "estimators/inference.h"
#include "estimators/models/resolve.h"
#include "estimators/varying/lowering.h"
#include "estimators/varying/split.h"

enum { MOST_SUBGROUPS = 200 };

static const pap_option options[] = {
    PAP_SCORE_OPTIONS,
    {"subgroups", PAP_OPTION_ANY,
     .help = "each candidate's name and condition, such as {\"young\": \"age < 30\"}",
     .required = true,
     .schema = "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"string\"}}"},
    {"share", PAP_OPTION_NUMBER,
     .help = "of each block, on which the subgroup is picked; by default a third", .min = 0,
     .max = 1, .open = true},
    PAP_GUARD_OPTION,
    {0}};

static const char *chosen_words(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(
        arena,
        "one part of the sample picked \"%s\" among %zu subgroups, and this is its effect in the "
        "other part",
        pap_json_text(finding->details, "chosen") ? pap_json_text(finding->details, "chosen") : "",
        json_object_size(json_object_get(finding->details, "candidates")));
}

static const pap_method_output chosen_output = {{"chosen", "candidates"}, chosen_words};

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static pap_names subgroup_names(pap_arena *arena, const pap_model *model)
{
    json_t *subgroups = json_object_get(model->options, "subgroups");
    pap_names names = {0};
    for (void *at = json_object_iter(subgroups); at; at = json_object_iter_next(subgroups, at))
        pap_names_add(arena, &names, json_object_iter_key(at));
    pap_sort(names.items, names.count, sizeof *names.items, by_name);
    return names;
}

static pap_status parse_condition(pap_arena *arena, const pap_model *model, const char *name,
                                  const pap_node **out, pap_error *err)
{
    const char *text = pap_json_text(json_object_get(model->options, "subgroups"), name);
    if (!text)
        return pap_fail(err, PAP_EINPUT,
                        "%s.subgroups.%s must be a condition in quotes, such as \"age < 30\"",
                        model->path, name);
    if (pap_expression_parse(arena, text, PAP_SYNTAX_R, out, err) != PAP_OK ||
        pap_expression_check(*out, err) != PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "%s.subgroups.%s: ", model->path, name);
    return PAP_OK;
}

/* How many of the model's hypotheses look for the least effect, and how many do not. */
static void count_sides(const pap_plan *plan, const pap_model *model, size_t counts[2])
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        if (h->model == model)
            counts[h->alternative == PAP_LESS]++;
}

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    if (plan->design.type == PAP_OBSERVATIONAL)
        return pap_fail(
            err, PAP_EINPUT,
            "%s: best_subgroup needs a randomised treatment. Use the type heterogeneity", path);
    const size_t count = json_object_size(json_object_get(model->options, "subgroups"));
    if (count < 2 || count > MOST_SUBGROUPS)
        return pap_fail(err, PAP_EINPUT,
                        "%s.subgroups must name from 2 to %d conditions, such as {\"young\": \"age "
                        "< 30\", \"old\": \"age >= 30\"}",
                        path, MOST_SUBGROUPS);
    if (pap_model_require_own_terms(plan, model, "effect", err) != PAP_OK)
        return PAP_EINPUT;
    size_t sides[2] = {0};
    count_sides(plan, model, sides);
    if (sides[0] && sides[1])
        return pap_fail(err, PAP_EINPUT,
                        "%s picks the least effect under \"less\", and otherwise the largest. Give "
                        "each side a model of its own",
                        path);
    const pap_names names = subgroup_names(arena, model);
    model->moderators = (pap_names){0};
    for (size_t k = 0; k < names.count; k++) {
        const pap_node *condition = NULL;
        if (parse_condition(arena, model, names.items[k], &condition, err) != PAP_OK)
            return PAP_EINPUT;
        if (pap_treatment_in(plan, condition))
            return pap_fail(err, PAP_EINPUT,
                            "%s.subgroups.%s reads the treatment. Define it by columns measured "
                            "before the draw",
                            path, names.items[k]);
        pap_model_reads(arena, model, condition, PAP_USE_COVARIATE | PAP_WANT_NUMBERS);
        pap_node_names(arena, condition, &model->moderators);
    }
    if (!json_object_get(model->options, "share"))
        json_object_set_new(model->options, "share", json_real(1.0 / 3));
    if (!json_object_get(model->options, "inference"))
        json_object_set_new(model->options, "inference", json_string("guarded"));
    return PAP_OK;
}

static pap_status rows_of(pap_arena *arena, const pap_model_sample *sample, const char *name,
                          const bool **out, pap_error *err)
{
    const pap_node *condition = NULL;
    pap_column holds;
    if (parse_condition(arena, sample->model, name, &condition, err) != PAP_OK)
        return PAP_EINPUT;
    if (pap_frame_evaluate(sample->frame, condition, PAP_WANT_NUMBERS, arena, &holds, err) !=
        PAP_OK)
        return pap_fail_in(err, PAP_EINPUT, "subgroups.%s: ", name);
    bool *inside = PAP_NEW(arena, bool, sample->frame->layout.rows);
    for (size_t row = 0; row < sample->frame->layout.rows; row++) {
        inside[row] = holds.numbers[row] == 1;
        if (!inside[row] && holds.numbers[row] != 0 && !isnan(holds.numbers[row]))
            return pap_fail(err, PAP_EINPUT,
                            "subgroups.%s gives %g, which is not true or false. Compare it with a "
                            "value, as in \"age < 30\"",
                            name, holds.numbers[row]);
    }
    *out = inside;
    return PAP_OK;
}

/* Sets `chosen` to a subgroup's name, unless the pickers have an estimate for none. */
static pap_status pick(pap_model_fit *fit, const pap_sample_part *pickers, const char **chosen,
                       pap_error *err)
{
    const pap_model_sample *sample = fit->sample;
    const pap_names names = subgroup_names(&fit->arena, sample->model);
    size_t sides[2] = {0};
    count_sides(sample->frame->plan, sample->model, sides);
    json_t *candidates = json_object();
    json_object_set_new(fit->details, "candidates", candidates);
    double best = -INFINITY;
    pap_status status = PAP_OK;
    for (size_t k = 0; status == PAP_OK && k < names.count; k++) {
        pap_arena arena = {0};
        const bool *inside = NULL;
        pap_subgroup_effect effect = {.estimate = NAN};
        status = rows_of(&arena, sample, names.items[k], &inside, err);
        if (status == PAP_OK)
            status = pap_subgroup_effect_in(&arena, pickers, inside, &effect, err);
        json_object_set_new(candidates, names.items[k], pap_json_number(effect.estimate));
        const double merit = sides[1] ? -effect.estimate : effect.estimate;
        if (merit > best) {
            best = merit;
            *chosen = names.items[k];
        }
        pap_arena_free(&arena);
    }
    return status;
}

static void report_effect(pap_model_fit *fit, pap_subgroup_effect *effect, const double *d)
{
    pap_fit_keep_rows(fit, effect->rows, effect->count);
    double *arms = PAP_NEW(&fit->arena, double, effect->count);
    for (size_t i = 0; i < effect->count; i++)
        arms[i] = d[effect->rows[i]];
    fit->arms = arms;
    fit->state = effect;
    fit->coefficients->estimate = effect->estimate;
    fit->coefficients->has_no_error = isnan(effect->variance);
    fit->covariance = &effect->variance;
    fit->df = effect->df;
    if (effect->dropped_blocks)
        json_object_set_new(fit->details, "dropped_blocks",
                            json_integer((json_int_t)effect->dropped_blocks));
}

static pap_status fit_best_subgroup(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    pap_fit_add(fit, "effect", NULL, NAN);
    pap_sample_split split;
    const char *chosen = NULL;
    pap_status status =
        pap_sample_split_of(fit, pap_json_double(job->model->options, "share"), &split, err);
    if (status == PAP_OK)
        status = pick(fit, &split.pickers, &chosen, err);
    if (status != PAP_OK)
        return status;
    pap_unit_values *units = PAP_NEW(&fit->arena, pap_unit_values, 1);
    *units = (pap_unit_values){"picks", split.picks};
    fit->units = units;
    fit->unit_count = 1;
    if (!chosen) {
        fit->cause = "no subgroup has rows in a block with both arms, among the units that pick";
        return PAP_OK;
    }
    json_object_set_new(fit->details, "chosen", json_string(chosen));
    const bool *inside = NULL;
    pap_subgroup_effect *effect = PAP_NEW(&fit->arena, pap_subgroup_effect, 1);
    status = rows_of(&fit->arena, fit->sample, chosen, &inside, err);
    if (status == PAP_OK)
        status = pap_subgroup_effect_in(&fit->arena, &split.rest, inside, effect, err);
    if (status == PAP_OK && effect->count)
        report_effect(fit, effect, split.rest.job.view->d);
    else
        fit->cause = pap_arena_printf(
            &fit->arena,
            "\"%s\" was picked, but has no rows in a block with both arms among the rest", chosen);
    return status;
}

static void guard(const pap_model_fit *fit, const pap_term_estimate *estimate,
                  const pap_guard_test *test, pap_term_guard *out)
{
    const pap_subgroup_effect *effect = fit->state;
    (void)estimate;
    for (size_t i = 0; out->residuals && i < effect->count; i++)
        out->residuals[i] = effect->residuals[i] - test->null * fit->arms[i];
}

const pap_model_type pap_model_best_subgroup = {
    .name = "best_subgroup",
    .help = "picks the subgroup that gains most on part of a trial, and estimates its `effect` on "
            "the rest",
    .options = options,
    .outputs = PAP_OUTPUTS(&chosen_output, &pap_output_fit),
    .own_names = true,
    .clusters = PAP_CLUSTERS_IGNORED,
    .uses_folds = true,
    .uses_scores = true,
    .resolve = resolve,
    .fit = fit_best_subgroup,
    .guard = guard};

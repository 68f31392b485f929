#include "mechanism/analysis/variant.h"

#include <assert.h>
#include <string.h>

#include "estimators/models/model.h"

static const char *const *se_choices(const pap_model *model)
{
    const pap_option *option = model->kind == PAP_MODEL_TYPED
                                   ? pap_model_type_find(model->type)->options
                                   : pap_method_find(model->type)->options;
    while (option && option->name && strcmp(option->name, "se") != 0)
        option++;
    return option && option->name ? option->choices : NULL;
}

static bool is_clustered(const pap_frame *frame, const pap_model *model)
{
    if (model->kind != PAP_MODEL_TYPED)
        return frame->layout.clustered;
    return model->clusters.count ||
           (model->default_clusters && frame->layout.units < frame->layout.rows);
}

/* Adds the errors that the model takes. An estimator must keep the design's clusters. */
static size_t list_errors(pap_arena *arena, const pap_frame *frame, const pap_model *model,
                          pap_variant *out)
{
    const bool clustered = is_clustered(frame, model), typed = model->kind == PAP_MODEL_TYPED;
    size_t count = 0;
    for (const char *const *se = se_choices(model); se && *se; se++) {
        const bool by_cluster = strncmp(*se, "cr", 2) == 0;
        const bool unclustered = clustered && !by_cluster;
        if ((by_cluster && !clustered) || (unclustered && !typed) ||
            (!unclustered && pap_json_is(model->options, "se", *se)) ||
            (model->clusters.count == 2 && strcmp(*se, "cr2") == 0))
            continue;
        out[count++] =
            (pap_variant){*se, unclustered,
                          .words = pap_arena_printf(arena, "\"se\": \"%s\"%s", *se,
                                                    unclustered ? " and \"cluster\": []" : "")};
    }
    if (!typed && !clustered && strcmp(model->type, "ols") == 0)
        out[count++] =
            (pap_variant){"classical", .words = "\"se\": \"classical\", in a model with a formula"};
    return count;
}

static const char *other_missing_words(const pap_frame *frame, const pap_model *model)
{
    if (model->formula)
        return model->fills_gaps ? "incomplete rows dropped (\"missing\": \"drop\")"
                                 : "missing controls filled in (\"missing\": \"indicator\")";
    for (size_t i = 0; model->kind == PAP_MODEL_ESTIMATOR && i < model->covariates.count; i++) {
        const pap_column *column = pap_frame_column(frame, model->covariates.items[i]);
        if (column && column->missing)
            return "the rows that lack a covariate dropped, as a model with a formula drops them";
    }
    return NULL;
}

size_t pap_variants_list(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *hypothesis,
                         pap_variant out[PAP_MAX_VARIANTS])
{
    const pap_model *model = hypothesis->model;
    if (!pap_hypothesis_reads_data(hypothesis) || hypothesis->term.model_count > 1 ||
        !se_choices(model))
        return 0;
    frame = pap_frame_of(frame, model->table);
    const size_t errors = list_errors(arena, frame, model, out);
    const char *words = other_missing_words(frame, model);
    if (!words)
        return errors;
    assert(2 * errors < PAP_MAX_VARIANTS);
    out[errors] = (pap_variant){.other_missing = true, .words = words};
    for (size_t i = 0; i < errors; i++)
        out[errors + 1 + i] =
            (pap_variant){out[i].se, out[i].unclustered, true,
                          pap_arena_printf(arena, "%s, and %s", words, out[i].words)};
    return 2 * errors + 1;
}

static const bool *complete_rows(pap_arena *arena, const pap_frame *frame, const pap_model *model,
                                 const bool *inside)
{
    bool *complete = PAP_NEW(arena, bool, frame->layout.rows);
    for (size_t row = 0; row < frame->layout.rows; row++)
        complete[row] = !inside || inside[row];
    for (size_t i = 0; i < model->covariates.count; i++) {
        const pap_column *column = pap_frame_column(frame, model->covariates.items[i]);
        for (size_t row = 0; column && column->missing && row < frame->layout.rows; row++)
            complete[row] = complete[row] && (column->numbers ? !isnan(column->numbers[row])
                                                              : column->codes[row] != PAP_NO_CODE);
    }
    return complete;
}

/* Release its options. */
static pap_model varied_model(const pap_model *planned, const pap_variant *variant)
{
    pap_model model = *planned;
    model.options = json_copy(planned->options);
    if (variant->se)
        json_object_set_new(model.options, "se", json_string(variant->se));
    if (json_object_get(model.options, "inference"))
        json_object_set_new(model.options, "inference", json_string("usual"));
    if (variant->unclustered) {
        model.clusters = (pap_names){0};
        model.default_clusters = false;
    }
    model.fills_gaps = planned->fills_gaps != variant->other_missing;
    return model;
}

bool pap_variant_estimate(const pap_analysis *analysis, const pap_hypothesis *hypothesis,
                          const pap_variant *variant, pap_finding *out)
{
    const pap_frame *planned = pap_frame_of(analysis->frame, hypothesis->model->table);
    pap_arena arena = {0};
    pap_model model = varied_model(hypothesis->model, variant);
    pap_view view = planned->views[hypothesis - planned->plan->hypotheses];
    if (variant->other_missing && model.kind == PAP_MODEL_ESTIMATOR)
        view.inside = complete_rows(&arena, planned, &model, view.inside);

    /* A plan of this hypothesis alone, which borrows all else. */
    pap_hypothesis alone = *hypothesis;
    alone.model = &model;
    alone.term.models = (const pap_model *[]){&model};
    pap_plan plan = *planned->plan;
    plan.hypotheses = &alone;
    plan.models = &model;
    plan.hypothesis_count = plan.model_count = 1;
    plan.test_count = plan.summary_count = 0;
    pap_frame frame = *planned;
    frame.plan = &plan;
    frame.views = &view;
    frame.other_count = 0;
    const pap_analysis again = {&frame, analysis->seed, analysis->fold_seed,
                                planned == analysis->frame ? analysis->folds : NULL,
                                .services = {.pool = analysis->services.pool}};
    pap_result *result = NULL;
    pap_error ignored;
    const bool found = pap_analyse(&again, &result, &ignored) == PAP_OK &&
                       result->findings->status == PAP_REPORTED;
    if (found) {
        *out = result->findings[0];
        json_incref(out->details);
    }
    pap_result_free(result);
    json_decref(model.options);
    pap_arena_free(&arena);
    return found;
}

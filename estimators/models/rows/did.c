#include <string.h>

#include "estimators/models/outputs.h"
#include "estimators/panel/event_study.h"

static const pap_option options[] = {
    PAP_OUTCOME_OPTION,
    {"time", PAP_OPTION_COLUMN, .help = "the period of each row, as a number", .required = true},
    {"first_treated", PAP_OPTION_COLUMN,
     .help = "the period from which a unit is treated; 0 or missing if never", .required = true},
    {"covariates", PAP_OPTION_COLUMNS, .help = "columns given which the trends are parallel"},
    {"controls", PAP_OPTION_CHOICE,
     .help = "the units never treated, or also those not yet treated", .fallback = "\"never\"",
     .choices = PAP_CHOICES("never", "not_yet")},
    {0}};

static const char *dropped_words(pap_arena *arena, const pap_finding *finding)
{
    const size_t count = pap_json_count(finding->details, "dropped_units");
    return count ? pap_arena_printf(arena,
                                    "it leaves out units that lack a period or are treated in the "
                                    "first, %zu in all",
                                    count)
                 : "its panel is balanced";
}

static const pap_method_output dropped_output = {{"dropped_units"}, dropped_words};

static void promise(const pap_plan *plan, const pap_model *model, pap_promise *out)
{
    (void)plan, (void)model;
    pap_promise_assume(out, PAP_ASSUME_PARALLEL_TRENDS);
}

typedef struct {
    pap_panel panel;
    pap_event_study study;
} did_state;

static pap_status fit_did(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const json_t *given = job->model->options;
    did_state *did = PAP_NEW(&fit->arena, did_state, 1);
    const pap_status status = pap_panel_of(fit, &did->panel, err);
    if (status != PAP_OK || fit->cause)
        return status;
    if (pap_event_study_of(&fit->arena, &did->panel, pap_json_is(given, "controls", "not_yet"),
                           job->services ? job->services->pool : NULL, &did->study, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t e = 0; e < did->study.count; e++) {
        const pap_event_effect *effect = &did->study.effects[e];
        pap_coefficient *coefficient =
            pap_fit_add(fit, e ? "event" : "att",
                        e ? pap_arena_printf(&fit->arena, "%.15g", effect->time + 0.0) : NULL,
                        effect->estimate);
        coefficient->cause = effect->cause;
        coefficient->has_no_error = did->panel.clusters < 2;
    }
    fit->covariance = did->study.covariance;
    fit->state = did;
    json_object_set_new(fit->details, "dropped_units",
                        json_integer((json_int_t)did->panel.dropped_units));
    json_object_set_new(fit->details, "plot",
                        pap_event_study_plot(&did->study, pap_json_text(given, "time"),
                                             pap_json_text(given, "outcome")));
    return PAP_OK;
}

/* A unit's is all in its first row. */
static void influence(const pap_model_fit *fit, const double *gradient, double *by_row)
{
    const did_state *did = fit->state;
    memset(by_row, 0, fit->sample->n * sizeof *by_row);
    for (size_t e = 0; e < did->study.count; e++)
        for (size_t u = 0; gradient[e] != 0 && u < did->panel.units; u++)
            by_row[u * did->panel.periods] += gradient[e] * did->study.effects[e].influence[u];
}

const pap_model_type pap_model_did = {
    .name = "did",
    .help =
        "staggered difference in differences: `att`, and `event[k]` for each time since treatment",
    .options = options,
    .outputs = PAP_OUTPUTS(&dropped_output, &pap_output_curves),
    .own_names = true,
    .clusters = PAP_CLUSTERS_ONE_WAY,
    .promise = promise,
    .fit = fit_did,
    .influence = influence};

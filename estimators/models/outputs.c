#include "estimators/models/outputs.h"

#include <math.h>

static const char *events(pap_arena *arena, const pap_finding *finding)
{
    const size_t count = pap_json_count(finding->details, "events");
    return pap_arena_printf(arena, "it rests on %zu event%s", count, count == 1 ? "" : "s");
}

static const char *lost_rows(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(
        arena, "levels that predict their outcomes perfectly are left out, with %zu of the rows",
        pap_json_count(finding->details, "perfectly_predicted"));
}

static const char *theta(pap_arena *arena, const pap_finding *finding)
{
    const double value = pap_json_double(finding->details, "theta");
    return isnan(value) ? "the counts vary no more than Poisson's, so the model is Poisson's"
                        : pap_arena_printf(arena, "the negative binomial's theta is %.3g", value);
}

static const char *random_effects(pap_arena *arena, const pap_finding *finding)
{
    json_t *deviations = json_object_get(finding->details, "random_sd");
    const double residual = pap_json_double(finding->details, "residual_sd");
    pap_names parts = {0};
    for (void *at = json_object_iter(deviations); at; at = json_object_iter_next(deviations, at))
        pap_names_add(arena, &parts,
                      pap_arena_printf(arena, "%.3g (%s)",
                                       json_number_value(json_object_iter_value(at)),
                                       json_object_iter_key(at)));
    if (!isnan(residual))
        pap_names_add(arena, &parts, pap_arena_printf(arena, "%.3g (residual)", residual));
    return pap_arena_printf(arena, "standard deviations: %s", pap_names_join(arena, &parts));
}

static const char *imputations(pap_arena *arena, const pap_finding *finding)
{
    const double share = pap_json_double(finding->details, "missing_information");
    return pap_arena_printf(
        arena, "it pools %zu imputations of %zu missing values%s",
        pap_json_count(finding->details, "imputations"),
        pap_json_count(finding->details, "imputed_cells"),
        isnan(share)
            ? ""
            : pap_arena_printf(arena, ", which account for %.0f%% of its variance", 100 * share));
}

const pap_method_output pap_output_events = {{"events"}, events};
const pap_method_output pap_output_lost_rows = {{"perfectly_predicted"}, lost_rows};
const pap_method_output pap_output_theta = {{"theta"}, theta};
const pap_method_output pap_output_random_effects = {{"random_sd", "residual_sd"}, random_effects};
const pap_method_output pap_output_curves = {{"plot"}, NULL};
const pap_method_output pap_output_imputations = {
    {"imputations", "imputed_cells", "missing_information"}, imputations};

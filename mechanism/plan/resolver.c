#include "mechanism/plan/resolver.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "estimators/design/derive.h"
#include "estimators/design/descent.h"
#include "estimators/design/uses.h"
#include "estimators/inference.h"
#include "estimators/learners/learner.h"
#include "estimators/models/resolve.h"
#include "mechanism/plan/json_schema.h"
#include "mechanism/plan/roles.h"
#include "mechanism/rules/rules.h"
#include "mechanism/selection/adapt.h"
#include "schema/plan_parser.h"
#include "schema/synonyms.h"
#include "schema/yaml.h"

static pap_status add_file(pap_plan *plan, const char *name, pap_file_role role, pap_error *err)
{
    if (!name || pap_plan_file_named(plan, name))
        return PAP_OK;
    if (plan->file_count == PAP_MAX_PLAN_FILES)
        return pap_fail(err, PAP_EINPUT, "the plan names more than %d files, the limit",
                        PAP_MAX_PLAN_FILES);
    plan->files[plan->file_count++] = (pap_plan_file){.name = name, .role = role};
    return PAP_OK;
}

static pap_status add_files(pap_plan *plan, const json_t *names, pap_file_role role, pap_error *err)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (add_file(plan, json_string_value(json_array_get(names, i)), role, err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

static pap_status resolve_estimator(pap_plan *plan, const pap_hypothesis *h, const char *path,
                                    pap_error *err)
{
    const pap_method *method = pap_method_find(h->model->type);
    if (!method) {
        pap_names names = {0};
        for (const pap_method *const *row = pap_methods; *row; row++)
            pap_names_add(&plan->arena, &names, (*row)->name);
        return pap_fail(err, PAP_EINPUT, "%s.method: \"%s\" is unknown. %s", path, h->model->type,
                        pap_synonym_advice(&plan->arena, &names, h->model->type));
    }
    if (h->part_count > 1 + PAP_ADAPT_MAX_RESTRICTED)
        return pap_fail(err, PAP_EINPUT, "%s.restricted may name at most %d hypotheses", path,
                        PAP_ADAPT_MAX_RESTRICTED);
    pap_status status =
        pap_options_apply(pap_estimator_options, method->options, path, h->model->options, err);
    if (status == PAP_OK)
        status = pap_resolve_version(plan, method, h->model->options, path, err);
    for (const pap_option *option = method->options; status == PAP_OK && option && option->name;
         option++) {
        if (option->type != PAP_OPTION_LEARNER || !json_object_get(h->model->options, option->name))
            continue;
        status =
            pap_learner_resolve(h->model->options, option->name,
                                pap_arena_printf(&plan->arena, "%s.%s", path, option->name), err);
        if (status == PAP_OK)
            status = add_files(
                plan, json_object_get(json_object_get(h->model->options, option->name), "files"),
                PAP_FILE_SCRIPT, err);
    }
    if (status == PAP_OK && method->resolve)
        status = method->resolve(plan, h, path, err);
    const char *flaw = status == PAP_OK ? pap_refused_flaw(plan, h, NULL) : NULL;
    return flaw ? pap_fail(err, PAP_EINPUT, "%s: %s", path, flaw) : status;
}

static pap_status resolve_models(pap_plan *plan, pap_error *err)
{
    for (pap_model *model = plan->models; model < plan->models + plan->model_count; model++)
        if (model->kind == PAP_MODEL_TYPED &&
            (pap_model_resolve(plan, model, err) != PAP_OK ||
             add_files(plan, json_object_get(model->options, "files"), PAP_FILE_SCRIPT, err) !=
                 PAP_OK))
            return PAP_EINPUT;
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (plan->hypotheses[i].kind == PAP_HYPOTHESIS_TERM &&
            pap_term_resolve(plan, &plan->hypotheses[i],
                             pap_arena_printf(&plan->arena, "hypotheses[%zu]", i), err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

static const pap_hypothesis *first_to_use(const pap_plan *plan, const char *column)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        json_t *uses = pap_hypothesis_uses(plan, h);
        const bool used = pap_hypothesis_reads_data(h) && pap_uses_of(uses, column);
        json_decref(uses);
        if (used)
            return h;
    }
    return plan->hypotheses;
}

static bool operation_takes_reference(const pap_derivation *spec)
{
    return strcmp(spec->op, "standardize") == 0 || strcmp(spec->op, "index") == 0;
}

/* Negated, an item on a scale of 1 to 5 lies 6 below the others, so skipping it moves the result.
 */
static pap_status check_range(const pap_plan *plan, const pap_derivation *spec, const char *path,
                              pap_error *err)
{
    const json_t *signs = json_object_get(spec->json, "signs"),
                 *range = json_object_get(spec->json, "range");
    if (range && !(json_array_size(range) == 2 && json_number_value(json_array_get(range, 0)) <
                                                      json_number_value(json_array_get(range, 1))))
        return pap_fail(err, PAP_EINPUT, "%s.range must be [low, high], such as [1, 5]", path);
    const size_t least = pap_json_count(spec->json, "min_present");
    if (range || plan->logged || operation_takes_reference(spec) || !least ||
        least == spec->of.count)
        return PAP_OK;
    for (size_t i = 0; i < json_array_size(signs); i++)
        if (json_number_value(json_array_get(signs, i)) < 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s has a negative sign and min_present, so a skipped item would shift "
                            "it. Give the items' \"range\", such as [1, 5], and they are reflected "
                            "within it; or remove min_present",
                            path);
    return PAP_OK;
}

/* Writes in which rows standardise: a treatment column, and its control labels as text. */
static pap_status resolve_control(pap_plan *plan, const pap_derivation *spec, const char *path,
                                  pap_error *err)
{
    const json_t *control = json_object_get(spec->json, "control");
    const char *treatment = pap_json_text(spec->json, "treatment");
    if (!json_object_get(spec->json, "reference") && operation_takes_reference(spec))
        json_object_set_new(spec->json, "reference",
                            json_string(control || treatment ? "control" : "all"));
    if (!pap_json_is(spec->json, "reference", "control"))
        return control || treatment
                   ? pap_fail(err, PAP_EINPUT,
                              "%s.reference is \"all\", so remove its control and treatment", path)
                   : PAP_OK;
    const pap_hypothesis *user = control && treatment ? NULL : first_to_use(plan, spec->name);
    pap_names labels = control ? (pap_names){0} : user->control;
    if (control &&
        pap_plan_labels(plan, control, pap_arena_printf(&plan->arena, "%s.control", path), &labels,
                        err) != PAP_OK)
        return PAP_EINPUT;
    if (treatment && pap_plan_derivation(plan, treatment))
        return pap_fail(err, PAP_EINPUT, "%s.treatment is derived. Name a column of the file",
                        path);
    json_object_set_new(spec->json, "control", pap_texts_json(&labels));
    if (!treatment)
        json_object_set_new(spec->json, "treatment", json_string(user->treatment));
    return PAP_OK;
}

static pap_status check_inputs(const pap_derivation *spec, const pap_operation *operation,
                               const char *path, pap_error *err)
{
    const json_t *signs = json_object_get(spec->json, "signs");
    const double min = pap_json_double(spec->json, "min"), max = pap_json_double(spec->json, "max");
    bool signed_well = !signs || json_array_size(signs) == spec->of.count;
    for (size_t i = 0; i < json_array_size(signs); i++)
        signed_well = signed_well && fabs(json_number_value(json_array_get(signs, i))) == 1;
    if (!spec->of.count || (operation->one_input && spec->of.count > 1))
        return pap_fail(err, PAP_EINPUT, "%s.of must name one column%s", path,
                        operation->one_input ? "" : " or more");
    if (!signed_well)
        return pap_fail(err, PAP_EINPUT, "%s.signs must hold 1 or -1 for each of its %zu inputs",
                        path, spec->of.count);
    if (pap_json_count(spec->json, "min_present") > spec->of.count)
        return pap_fail(err, PAP_EINPUT, "%s.min_present must be at most %zu, the number of inputs",
                        path, spec->of.count);
    if (strcmp(spec->op, "clip") == 0 && ((isnan(min) && isnan(max)) || min > max))
        return pap_fail(err, PAP_EINPUT, "%s needs \"min\", \"max\", or both with min the smaller",
                        path);
    return PAP_OK;
}

static pap_status resolve_derivation(pap_plan *plan, pap_derivation *spec, const char *path,
                                     pap_error *err)
{
    const pap_operation *operation = pap_operation_find(spec->op);
    if (!operation) {
        pap_names names = {0};
        for (const pap_operation *row = pap_operations; row->name; row++)
            pap_names_add(&plan->arena, &names, row->name);
        return pap_fail(err, PAP_EINPUT, "%s.op: \"%s\" is unknown. %s", path, spec->op,
                        pap_names_advice(&plan->arena, &names, spec->op));
    }
    if (pap_options_apply(pap_derivation_options, operation->options, path, spec->json, err) !=
            PAP_OK ||
        check_inputs(spec, operation, path, err) != PAP_OK ||
        check_range(plan, spec, path, err) != PAP_OK)
        return PAP_EINPUT;
    return resolve_control(plan, spec, path, err);
}

static pap_status resolve(pap_plan *plan, pap_error *err)
{
    pap_arena *arena = &plan->arena;
    plan->files = PAP_NEW(arena, pap_plan_file, PAP_MAX_PLAN_FILES);
    pap_status status = add_file(plan, plan->folds.file, PAP_FILE_FOLDS, err);
    if (status == PAP_OK)
        status = resolve_models(plan, err);
    for (size_t i = 0; status == PAP_OK && i < plan->hypothesis_count; i++)
        if (plan->hypotheses[i].model->kind == PAP_MODEL_ESTIMATOR)
            status =
                resolve_estimator(plan, &plan->hypotheses[i],
                                  pap_arena_printf(arena, "hypotheses[%zu].estimator", i), err);
    for (size_t i = 0; status == PAP_OK && i < plan->derive_count; i++)
        status = resolve_derivation(plan, &plan->derive[i],
                                    pap_arena_printf(arena, "derive[%zu]", i), err);
    if (status == PAP_OK)
        status = pap_roles_check(plan, err);
    if (status == PAP_OK)
        plan->descents = pap_descents_planned(arena, plan);
    for (size_t i = 0; status == PAP_OK && i < plan->test_count; i++)
        status =
            pap_test_resolve(plan, &plan->tests[i], pap_arena_printf(arena, "tests[%zu]", i), err);
    if (status == PAP_OK)
        status = add_files(plan, json_object_get(plan->json, "documents"), PAP_FILE_DOCUMENT, err);
    return status;
}

static pap_status parse_and_resolve(const json_t *json, const char *source, pap_plan_origin origin,
                                    pap_plan **out, pap_error *err)
{
    pap_plan *plan;
    pap_status status = pap_plan_parse(json, source, origin, &plan, err);
    if (status != PAP_OK)
        return status;
    status = resolve(plan, err);
    if (status != PAP_OK) {
        pap_plan_free(plan);
        pap_error_in_json(err, source);
        return status;
    }
    *out = plan;
    return PAP_OK;
}

pap_status pap_plan_resolve(const json_t *json, const char *source, pap_plan **out, pap_error *err)
{
    return parse_and_resolve(json, source, PAP_PLAN_WRITTEN, out, err);
}

pap_status pap_plan_resolve_logged(const json_t *json, const char *source, pap_plan **out,
                                   pap_error *err)
{
    return parse_and_resolve(json, source, PAP_PLAN_LOGGED, out, err);
}

static pap_status read_yaml(const char *path, json_t **out, pap_error *err)
{
    pap_buffer bytes = {0};
    json_t *schema = pap_plan_schema();
    pap_status status = pap_file_read(path, PAP_PLAN_MAX_BYTES, &bytes, err);
    if (status == PAP_OK)
        status = pap_yaml_parse(pap_buffer_text(&bytes), bytes.size, path, schema, out, err);
    json_decref(schema);
    pap_buffer_free(&bytes);
    return status;
}

pap_status pap_plan_read_json(const char *path, json_t **out, pap_error *err)
{
    return pap_path_is_yaml(path) ? read_yaml(path, out, err)
                                  : pap_json_read(path, PAP_PLAN_MAX_BYTES, out, err);
}

pap_status pap_plan_load(const char *path, pap_plan **out, pap_error *err)
{
    json_t *json = NULL;
    pap_plan *plan = NULL;
    pap_status status = pap_plan_read_json(path, &json, err);
    if (status == PAP_OK)
        status = pap_plan_resolve(json, path, &plan, err);
    json_decref(json);
    for (size_t i = 0; status == PAP_OK && i < plan->file_count; i++) {
        pap_plan_file *file = &plan->files[i];
        status = pap_file_read(pap_path_beside(&plan->arena, path, file->name),
                               PAP_PLAN_MAX_FILE_BYTES, &file->bytes, err);
        if (status != PAP_OK)
            pap_error_prefix(err, "%s names the file \"%s\": ", path, file->name);
    }
    if (status == PAP_OK)
        status = pap_folds_check_file(plan, err);
    if (status == PAP_OK)
        *out = plan;
    else
        pap_plan_free(plan);
    return status;
}

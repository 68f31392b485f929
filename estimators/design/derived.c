#include "estimators/design/derived.h"

#include "data/expression/columns.h"
#include "estimators/design/derive.h"
#include "estimators/design/selector.h"
#include "estimators/design/uses.h"

static const bool *reference_rows(const pap_table *table, const pap_derivation *spec,
                                  pap_arena *scratch)
{
    const char *treatment = pap_json_text(spec->json, "treatment");
    if (!treatment)
        return NULL;
    const json_t *control = json_object_get(spec->json, "control");
    pap_names labels = {0};
    for (size_t i = 0; i < json_array_size(control); i++)
        pap_names_add(scratch, &labels, json_string_value(json_array_get(control, i)));
    return pap_select_values(scratch, pap_table_column(table, treatment), table->rows, &labels);
}

static pap_status compute(const pap_deriving *job, pap_arena *arena, pap_column *out,
                          pap_error *err)
{
    double *numbers = PAP_NEW(arena, double, job->table->rows);
    for (size_t i = 0; i < job->spec->of.count; i++)
        if (pap_column_check_finite(job->table, job->inputs[i], NULL, err) != PAP_OK)
            return PAP_EINPUT;
    const pap_status status = pap_operation_find(job->spec->op)->apply(job, numbers, err);
    if (status != PAP_OK)
        return status;
    *out = (pap_column){.name = out->name, .numbers = numbers};
    for (size_t row = 0; row < job->table->rows; row++) {
        out->missing += isnan(numbers[row]) != 0;
        if (isinf(numbers[row]) || pap_is_undefined(numbers[row]))
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(job->table, job->inputs[0], row),
                               "%s is too large to build \"%s\" from. Mend the cell",
                               pap_table_cell(job->scratch, job->table, job->inputs[0], row),
                               out->name);
    }
    return PAP_OK;
}

static pap_status derive_column(const pap_plan *plan, size_t index, pap_arena *arena,
                                const pap_table *table, pap_column *out, const char **absences,
                                pap_error *err)
{
    const pap_derivation *spec = &plan->derive[index];
    pap_arena scratch = {0};
    const pap_column **inputs = PAP_NEW(&scratch, const pap_column *, spec->of.count);
    const char *treatment = pap_json_text(spec->json, "treatment");
    bool whole = !treatment || pap_table_column(table, treatment);
    for (size_t i = 0; whole && i < spec->of.count; i++) {
        inputs[i] = pap_table_column(table, spec->of.items[i]);
        whole = inputs[i] && inputs[i]->missing < table->rows;
        const pap_derivation *input = whole ? NULL : pap_plan_derivation(plan, spec->of.items[i]);
        absences[index] = input ? absences[input - plan->derive] : NULL;
    }
    pap_status status = PAP_OK;
    if (whole) {
        const pap_deriving job = {spec, table, inputs, reference_rows(table, spec, &scratch),
                                  &scratch};
        status = compute(&job, arena, out, err);
    }
    if (status == PAP_UNPROVEN)
        absences[index] = pap_arena_printf(arena, "%s", err->message);
    pap_arena_free(&scratch);
    return status == PAP_UNPROVEN ? PAP_OK : status;
}

pap_status pap_derive_columns(const pap_plan *plan, const json_t *uses, pap_arena *arena,
                              pap_table *table, const char **absences, pap_error *err)
{
    double *nothing = PAP_NEW(arena, double, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        nothing[row] = NAN;
    for (size_t i = 0; i < plan->derive_count; i++) {
        pap_column column = {plan->derive[i].name, nothing, .missing = table->rows};
        if ((!uses || pap_uses_of(uses, column.name)) &&
            derive_column(plan, i, arena, table, &column, absences, err) != PAP_OK)
            return PAP_EINPUT;
        pap_table_put(arena, table, &column);
    }
    return PAP_OK;
}

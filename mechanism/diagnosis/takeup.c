#include "mechanism/diagnosis/takeup.h"

#include <string.h>

#include "estimators/design/uses.h"

const char *pap_takeup_endogenous(const pap_hypothesis *hypothesis)
{
    const char *name = pap_json_text(hypothesis->model->options, "endogenous");
    return name && strcmp(name, hypothesis->treatment) != 0 ? name : NULL;
}

static void add_followers(pap_arena *arena, const pap_hypothesis *hypothesis, pap_takeup *takeup)
{
    const json_t *instruments = json_object_get(hypothesis->model->options, "instruments");
    pap_names_add(arena, &takeup->names, pap_takeup_endogenous(hypothesis));
    for (size_t i = 0; i < json_array_size(instruments); i++) {
        const char *name = json_string_value(json_array_get(instruments, i));
        if (isnan(takeup->share) && strcmp(name, hypothesis->treatment) != 0)
            pap_names_add(arena, &takeup->names, name);
    }
    for (size_t i = 0; pap_takeup_endogenous(hypothesis) && i < hypothesis->treated.count; i++) {
        const uint32_t code = pap_column_find(takeup->arms, hypothesis->treated.items[i]);
        if (code != PAP_NO_CODE)
            takeup->offered[code] = true;
    }
}

/* Whether the file has rows in every arm. */
static bool group_rows(pap_arena *arena, pap_takeup *takeup)
{
    const pap_column *pilot = pap_table_column(takeup->table, takeup->arms->name);
    if (!pilot || !pilot->codes)
        return pilot == takeup->arms;
    uint32_t *codes = PAP_NEW(arena, uint32_t, takeup->arms->level_count);
    uint32_t *rows = PAP_NEW(arena, uint32_t, takeup->table->rows);
    uint32_t *starts = PAP_NEW(arena, uint32_t, pilot->level_count + 2);
    for (size_t row = 0; row < takeup->table->rows; row++)
        if (pilot->codes[row] != PAP_NO_CODE)
            starts[pilot->codes[row] + 2]++;
    for (size_t code = 0; code < pilot->level_count; code++)
        starts[code + 2] += starts[code + 1];
    for (uint32_t row = 0; row < takeup->table->rows; row++)
        if (pilot->codes[row] != PAP_NO_CODE)
            rows[starts[pilot->codes[row] + 1]++] = row;
    for (size_t code = 0; code < takeup->arms->level_count; code++) {
        codes[code] = pap_column_find(pilot, takeup->arms->levels[code]);
        if (codes[code] == PAP_NO_CODE)
            return false;
    }
    takeup->pilot_code = codes;
    takeup->rows = rows;
    takeup->starts = starts;
    return true;
}

pap_status pap_takeup_build(pap_arena *arena, const pap_plan *plan, const char *dataset,
                            const pap_table *table, const pap_column *arms, double share,
                            pap_takeup *out, pap_error *err)
{
    *out = (pap_takeup){.arms = arms, .table = table, .share = arms->codes ? share : NAN};
    out->offered = PAP_NEW(arena, bool, arms->level_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *hypothesis = &plan->hypotheses[i];
        if (hypothesis->kind == PAP_HYPOTHESIS_EFFECT && pap_hypothesis_in(hypothesis, dataset) &&
            strcmp(hypothesis->treatment, arms->name) == 0)
            add_followers(arena, hypothesis, out);
    }
    const bool every_arm = out->names.count && isnan(out->share) && group_rows(arena, out);
    for (size_t i = 0; i < out->names.count; i++) {
        const char *name = out->names.items[i];
        const pap_column *column = pap_table_column(table, name);
        if (pap_plan_derivation(plan, name))
            return pap_fail(err, PAP_EINPUT,
                            "%s: \"%s\" is derived, so it cannot follow a fresh draw of \"%s\". "
                            "For the diagnosis, make it a column of the file",
                            plan->source, name, arms->name);
        if (isnan(out->share) && (!every_arm || !column || column->missing == table->rows))
            return pap_fail(err, PAP_EINPUT,
                            "%s does not show \"%s\" in every arm of \"%s\", so the first stage is "
                            "unknown. Give the share who would take up the offer, as in "
                            "--take-up 0.6",
                            table->source, name, arms->name);
    }
    return PAP_OK;
}

static pap_column draw_takers(pap_arena *arena, const pap_takeup *takeup, const uint32_t *donors,
                              pap_random *random)
{
    double *takes = PAP_NEW(arena, double, takeup->table->rows);
    for (size_t row = 0; row < takeup->table->rows; row++) {
        const uint32_t code = takeup->arms->codes[donors[row]];
        takes[row] = code != PAP_NO_CODE && takeup->offered[code] &&
                     pap_random_uniform(random) < takeup->share;
    }
    return (pap_column){.numbers = takes};
}

/* For each row, one of the file's from the arm that it has drawn. */
static const uint32_t *draw_alike(pap_arena *arena, const pap_takeup *takeup,
                                  const uint32_t *donors, pap_random *random)
{
    uint32_t *alike = PAP_NEW(arena, uint32_t, takeup->table->rows);
    for (size_t row = 0; row < takeup->table->rows; row++) {
        const uint32_t code = takeup->arms->codes[donors[row]];
        const uint32_t *start =
            code == PAP_NO_CODE ? NULL : takeup->starts + takeup->pilot_code[code];
        alike[row] = start ? takeup->rows[start[0] + pap_random_below(random, start[1] - start[0])]
                           : donors[row];
    }
    return alike;
}

void pap_takeup_draw(pap_arena *arena, const pap_takeup *takeup, const uint32_t *donors,
                     pap_random *random, pap_column *out)
{
    if (takeup->pilot_code)
        donors = draw_alike(arena, takeup, donors, random);
    for (size_t i = 0; i < takeup->names.count; i++) {
        const char *name = takeup->names.items[i];
        out[i] = isnan(takeup->share)
                     ? pap_column_gather(arena, pap_table_column(takeup->table, name), donors,
                                         takeup->table->rows)
                     : draw_takers(arena, takeup, donors, random);
        out[i].name = name;
    }
}

#include "estimators/mixed/conditional.h"

#include <assert.h>

#include "estimators/regression/vector.h"

static size_t lead_count(const pap_random_design *design)
{
    return design->factors->levels * design->factors->size;
}

size_t pap_effect_count(const pap_random_design *design)
{
    return lead_count(design) + design->crossed;
}

/* Visits each entry of Z that is not 0, to add Z'from to `to`, or else Z from. */
static inline void multiply(const pap_random_design *design, bool transposed, const double *from,
                            double *to)
{
    for (size_t c = 0; c < design->component_count; c++) {
        const pap_component *component = &design->components[c];
        const pap_effects_panel *first = &design->panels[component->first_panel];
        const pap_effects_panel *last = first + component->panels - 1;
        const size_t crossed = lead_count(design) + component->first_effect;
        for (size_t level = first->first; level < last->first + last->levels; level++)
            for (size_t f = 0; f < design->factor_count; f++) {
                const pap_random_factor *factor = &design->factors[f];
                for (size_t at = design->level_starts[level]; at < design->level_starts[level + 1];
                     at++) {
                    const size_t row = design->level_rows[at];
                    const size_t effect =
                        f ? crossed + factor->place[factor->level[row]] : level * factor->size;
                    for (size_t j = 0; j < factor->size; j++)
                        to[transposed ? effect + j : row] +=
                            factor->columns[j][row] * from[transposed ? row : effect + j];
                }
            }
    }
}

double *pap_effects_from_rows(pap_arena *arena, const pap_random_design *design, const double *rows)
{
    double *effects = PAP_NEW(arena, double, pap_effect_count(design));
    multiply(design, true, rows, effects);
    return effects;
}

void pap_effects_add_to_rows(const pap_random_design *design, const double *effects, double *rows)
{
    multiply(design, false, effects, rows);
}

/* With R = N₁C, the crossed part is b₂ = N₂ (v₂ − R'v₁), and the lead part N₁v₁ − R b₂. */
double *pap_effects_solve(pap_arena *arena, const pap_elimination *system, const double *effects)
{
    const pap_random_design *design = system->design;
    assert(!design->width);
    const size_t size = design->factors->size, leads = lead_count(design);
    double *left = pap_dense_of(arena, effects, 1, pap_effect_count(design)).values;
    double *out = PAP_NEW(arena, double, pap_effect_count(design));
    for (size_t i = 0; i < leads; i++)
        for (size_t j = 0; j < size; j++)
            out[i] += system->lead[i * size + j] * effects[i - i % size + j];
    for (size_t c = 0; c < design->component_count; c++) {
        const pap_component *component = &design->components[c];
        const size_t first = leads + component->first_effect;
        const size_t end = component->first_panel + component->panels;
        for (size_t p = component->first_panel; p < end; p++) {
            const pap_effects_panel *panel = &design->panels[p];
            for (size_t i = 0; i < panel->products.rows; i++)
                for (size_t j = 0; j < panel->crossed; j++)
                    left[first + panel->places[j]] -=
                        pap_dense_row(system->reduced[p], i)[j] * effects[panel->first * size + i];
        }
        for (size_t i = 0; i < component->crossed; i++)
            out[first + i] = pap_vectors()->dot(pap_dense_row(system->crossed[c], i), left + first,
                                                component->crossed);
        for (size_t p = component->first_panel; p < end; p++) {
            const pap_effects_panel *panel = &design->panels[p];
            for (size_t i = 0; i < panel->products.rows; i++)
                for (size_t j = 0; j < panel->crossed; j++)
                    out[panel->first * size + i] -=
                        pap_dense_row(system->reduced[p], i)[j] * out[first + panel->places[j]];
        }
    }
    return out;
}

/* The sum of a row's Z₂ times a line over its panel's crossed effects. */
static double along_row(const pap_random_design *design, size_t row, const double *line)
{
    double sum = 0;
    for (size_t f = 1; f < design->factor_count; f++)
        for (size_t j = 0; j < design->factors[f].size; j++)
            sum +=
                design->factors[f].columns[j][row] * line[design->factors[f].panel_place[row] + j];
    return sum;
}

/* A level's own block of N is N₁ + R N₂ R', and its block with the crossed effects is −R N₂. */
static void panel_variances(pap_arena *arena, const pap_elimination *system, size_t component,
                            size_t index, double *out)
{
    const pap_random_design *design = system->design;
    const pap_random_factor *lead = design->factors;
    const pap_effects_panel *panel = &design->panels[index];
    const size_t size = lead->size;
    const pap_dense r = system->reduced[index];
    const pap_dense n2 = pap_panel_gather(arena, panel, system->crossed[component]);
    const pap_dense r_n2 = pap_dense_times(arena, r, n2);
    assert(size);
    double *own = PAP_NEW(arena, double, size *size);
    for (size_t level = panel->first, top = 0; top < r.rows; level++, top += size) {
        for (size_t at = 0; at < size * size; at++)
            own[at] = system->lead[level * size * size + at] +
                      pap_vectors()->dot(pap_dense_row(r_n2, top + at / size),
                                         pap_dense_row(r, top + at % size), r.columns);
        for (size_t at = design->level_starts[level]; at < design->level_starts[level + 1]; at++) {
            const size_t row = design->level_rows[at];
            for (size_t i = 0; i < size; i++) {
                double sum = -2 * along_row(design, row, pap_dense_row(r_n2, top + i));
                for (size_t j = 0; j < size; j++)
                    sum += own[i * size + j] * lead->columns[j][row];
                out[row] += lead->columns[i][row] * sum;
            }
            for (const pap_random_factor *factor = lead + 1; factor < lead + design->factor_count;
                 factor++)
                for (size_t i = 0; i < factor->size; i++)
                    out[row] +=
                        factor->columns[i][row] *
                        along_row(design, row, pap_dense_row(n2, factor->panel_place[row] + i));
        }
    }
}

double *pap_effects_row_variances(pap_arena *arena, const pap_elimination *system)
{
    const pap_random_design *design = system->design;
    assert(!design->width);
    double *out = PAP_NEW(arena, double, design->rows);
    for (size_t c = 0; c < design->component_count; c++)
        for (size_t p = 0; p < design->components[c].panels; p++) {
            pap_arena scratch = {0};
            panel_variances(&scratch, system, c, design->components[c].first_panel + p, out);
            pap_arena_free(&scratch);
        }
    return out;
}

static double form_over(const pap_block_entry *entry, size_t size, size_t first, size_t end,
                        const double *u, const double *v)
{
    double sum = 0;
    for (size_t at = first; at < end; at += size)
        sum +=
            u[at + entry->row] * v[at + entry->column] + u[at + entry->column] * v[at + entry->row];
    return entry->row == entry->column ? sum / 2 : sum;
}

void pap_effects_add_forms(const pap_random_design *design, const double *u, const double *v,
                           double *out)
{
    for (size_t a = 0; a < design->entry_count; a++) {
        const pap_block_entry *entry = &design->entries[a];
        const size_t size = design->factors[entry->block].size;
        if (a < design->lead_entries)
            out[a] += form_over(entry, size, 0, lead_count(design), u, v);
        for (size_t c = 0; a >= design->lead_entries && c < design->component_count; c++) {
            const size_t first = lead_count(design) + design->components[c].first_effect;
            const size_t *starts = design->components[c].factor_starts + entry->block;
            out[a] += form_over(entry, size, first + starts[0], first + starts[1], u, v);
        }
    }
}

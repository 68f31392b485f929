/* The numbers that a design of random effects holds: its products with the data, and its roots. */
#include "estimators/mixed/design.h"

#include <string.h>

void pap_random_design_reserve(pap_arena *arena, pap_random_design *design, size_t width)
{
    const size_t size = design->factors->size;
    design->width = width;
    design->lead_squares = PAP_NEW(arena, double, design->factors->levels *size *size);
    for (pap_effects_panel *panel = design->panels; panel < design->panels + design->panel_count;
         panel++)
        panel->products = pap_dense_new(arena, panel->levels * size, panel->crossed + width);
    for (size_t c = 0; c < design->component_count; c++) {
        const size_t side = design->components[c].crossed + width;
        design->components[c].products = pap_dense_new(arena, side, side);
    }
}

/* Adds `scale` times a row of [Z₂ B] to `line`, which is a panel's or a component's. */
static void add_row(const pap_random_design *design, size_t row, const double *const *b,
                    double scale, bool in_panel, double *line, size_t crossed)
{
    for (size_t f = 1; f < design->factor_count; f++) {
        const pap_random_factor *factor = &design->factors[f];
        const size_t place =
            in_panel ? factor->panel_place[row] : factor->place[factor->level[row]];
        for (size_t j = 0; j < factor->size; j++)
            line[place + j] += scale * factor->columns[j][row];
    }
    for (size_t j = 0; j < design->width; j++)
        line[crossed + j] += scale * b[j][row];
}

static void clear(pap_dense matrix)
{
    memset(matrix.values, 0, matrix.rows * matrix.columns * sizeof(double));
}

static void sum_level(pap_random_design *design, const pap_component *component,
                      const pap_effects_panel *panel, size_t level, const double *weight,
                      const double *const *b)
{
    const pap_random_factor *lead = design->factors;
    double *squares = design->lead_squares + level * lead->size * lead->size;
    memset(squares, 0, lead->size * lead->size * sizeof *squares);
    for (size_t at = design->level_starts[level]; at < design->level_starts[level + 1]; at++) {
        const size_t row = design->level_rows[at];
        const double w = weight ? weight[row] : 1;
        for (size_t i = 0; i < lead->size; i++) {
            const double scale = w * lead->columns[i][row];
            for (size_t j = 0; j < lead->size; j++)
                squares[i * lead->size + j] += scale * lead->columns[j][row];
            add_row(design, row, b, scale, true,
                    pap_dense_row(panel->products, (level - panel->first) * lead->size + i),
                    panel->crossed);
        }
        for (const pap_random_factor *factor = lead + 1; factor < lead + design->factor_count;
             factor++)
            for (size_t i = 0; i < factor->size; i++)
                add_row(design, row, b, w * factor->columns[i][row], false,
                        pap_dense_row(component->products, factor->place[factor->level[row]] + i),
                        component->crossed);
    }
}

void pap_random_design_sum(pap_random_design *design, const double *weight, const double *const *b)
{
    for (size_t c = 0; c < design->component_count; c++) {
        const pap_component *component = &design->components[c];
        clear(component->products);
        for (size_t p = 0; p < component->panels; p++) {
            const pap_effects_panel *panel = &design->panels[component->first_panel + p];
            clear(panel->products);
            for (size_t level = panel->first; level < panel->first + panel->levels; level++)
                sum_level(design, component, panel, level, weight, b);
        }
    }
}

double *pap_random_design_start(pap_arena *arena, const pap_random_design *design)
{
    double *roots = PAP_NEW(arena, double, design->entry_count);
    for (size_t a = 0; a < design->entry_count; a++)
        roots[a] = design->entries[a].row == design->entries[a].column ? 0.5 : 0;
    return roots;
}

pap_dense pap_factor_root(pap_arena *arena, const pap_random_design *design, size_t factor,
                          const double *roots)
{
    const size_t size = design->factors[factor].size;
    const pap_dense root = pap_dense_new(arena, size, size);
    for (size_t a = 0; a < design->entry_count; a++)
        if (design->entries[a].block == factor)
            pap_dense_row(root, design->entries[a].row)[design->entries[a].column] = roots[a];
    return root;
}

pap_dense pap_entry_matrix(pap_arena *arena, const pap_random_design *design, size_t entry)
{
    const pap_block_entry *at = &design->entries[entry];
    const size_t size = design->factors[at->block].size;
    const pap_dense matrix = pap_dense_new(arena, size, size);
    pap_dense_row(matrix, at->row)[at->column] = pap_dense_row(matrix, at->column)[at->row] = 1;
    return matrix;
}

pap_dense pap_random_covariance(pap_arena *arena, const pap_random_design *design, size_t term,
                                const double *roots)
{
    const pap_term_place *place = &design->terms[term];
    const size_t size = place->whitener.rows;
    const pap_dense root =
        size ? pap_dense_part(arena, pap_factor_root(arena, design, place->factor, roots),
                              place->first, place->first, size, size)
             : pap_dense_new(arena, 0, 0);
    const pap_dense own = pap_dense_cross(arena, root, place->whitener);
    return pap_dense_cross(arena, own, own);
}

#include "estimators/mixed/design.h"

#include <string.h>

#include "estimators/numeric/gram.h"
#include "estimators/numeric/least_squares.h"
#include "estimators/numeric/ranking.h"
#include "estimators/regression/vector.h"

enum { PANEL_LEVELS = 128 };

static bool same_grouping(const pap_random_term *term, const uint32_t *level, size_t rows)
{
    return memcmp(term->level, level, rows * sizeof *level) == 0;
}

static size_t leading_term(const pap_random_term *terms, size_t count, size_t rows)
{
    size_t lead = 0, most = 0;
    for (size_t t = 0; t < count; t++) {
        size_t effects = 0;
        for (size_t u = 0; u < count; u++)
            if (same_grouping(&terms[u], terms[t].level, rows))
                effects += terms[u].count * terms[u].levels;
        if (effects > most) {
            most = effects;
            lead = t;
        }
    }
    return lead;
}

/* A full covariance is the same model for any basis of the term's columns, and an orthogonal one
 * gives its roots a common scale. */
static pap_dense add_columns(pap_arena *arena, const pap_random_term *term,
                             const double *root_weight, size_t rows, pap_random_factor *factor)
{
    const pap_vector_ops *vectors = pap_vectors();
    const pap_dense gram = pap_dense_new(arena, term->count, term->count);
    pap_gram(term->columns, term->count, rows, NULL, gram.values);
    pap_dense_scale(gram, root_weight ? vectors->dot(root_weight, root_weight, rows) /
                                            ((double)rows * (double)rows)
                                      : 1 / (double)rows);
    const pap_dense whitener = pap_dense_invert(arena, gram, PAP_COLLINEAR).whitener;
    for (size_t i = 0; i < whitener.rows; i++) {
        double *column = factor->columns[factor->size++] = PAP_NEW(arena, double, rows);
        for (size_t j = 0; j < term->count; j++)
            vectors->add_scaled(column, pap_dense_row(whitener, i)[j], term->columns[j], rows);
        if (root_weight)
            vectors->multiply(column, column, root_weight, rows);
    }
    return whitener;
}

/* Makes a factor of the terms that share the grouping of term `first`. */
static void add_factor(pap_arena *arena, const pap_random_term *terms, size_t count, size_t first,
                       const double *root_weight, pap_random_design *design)
{
    pap_random_factor *factor = &design->factors[design->factor_count];
    *factor =
        (pap_random_factor){.columns = PAP_NEW(arena, double *, count *PAP_MAX_EFFECTS_A_LEVEL),
                            .level = terms[first].level,
                            .levels = terms[first].levels};
    for (size_t t = 0; t < count; t++) {
        if (!same_grouping(&terms[t], factor->level, design->rows))
            continue;
        const size_t start = factor->size;
        design->terms[t] =
            (pap_term_place){design->factor_count, start,
                             add_columns(arena, &terms[t], root_weight, design->rows, factor)};
        for (size_t row = start; row < factor->size; row++)
            for (size_t column = start; column <= row; column++)
                design->entries[design->entry_count++] =
                    (pap_block_entry){design->factor_count, row, column};
    }
    design->factor_count += factor->size > 0;
}

static uint32_t root_of(uint32_t *parent, uint32_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

/* Each lead level's component: levels are connected if they meet the same crossed level. With no
 * crossed factor, all are taken as one. */
static uint32_t *find_components(pap_arena *arena, pap_random_design *design)
{
    const pap_random_factor *lead = design->factors;
    uint32_t *parent = PAP_NEW(arena, uint32_t, lead->levels);
    for (uint32_t l = 0; design->factor_count > 1 && l < lead->levels; l++)
        parent[l] = l;
    for (size_t f = 1; f < design->factor_count; f++) {
        const pap_random_factor *factor = &design->factors[f];
        uint32_t *met = PAP_NEW(arena, uint32_t, factor->levels);
        for (size_t i = 0; i < design->rows; i++)
            met[factor->level[i]] = lead->level[i];
        for (size_t i = 0; i < design->rows; i++) {
            const uint32_t a = root_of(parent, lead->level[i]);
            const uint32_t b = root_of(parent, met[factor->level[i]]);
            parent[a > b ? a : b] = a > b ? b : a;
        }
    }
    uint32_t *component = PAP_NEW(arena, uint32_t, lead->levels);
    for (uint32_t l = 0; l < lead->levels; l++)
        component[l] = parent[l] == l ? (uint32_t)design->component_count++ : component[parent[l]];
    return component;
}

static bool place_crossed(pap_arena *arena, pap_random_design *design, const uint32_t *of_lead)
{
    design->components = PAP_NEW(arena, pap_component, design->component_count);
    size_t *starts = PAP_NEW(arena, size_t, design->component_count * (design->factor_count + 1));
    for (size_t c = 0; c < design->component_count; c++)
        design->components[c].factor_starts = starts + c * (design->factor_count + 1);
    for (size_t f = 1; f < design->factor_count; f++) {
        pap_random_factor *factor = &design->factors[f];
        factor->place = PAP_NEW(arena, uint32_t, factor->levels);
        factor->panel_place = PAP_NEW(arena, uint32_t, design->rows);
        for (size_t i = 0; i < design->rows; i++)
            factor->place[factor->level[i]] = of_lead[design->factors->level[i]];
        for (size_t l = 0; l < factor->levels; l++) {
            pap_component *component = &design->components[factor->place[l]];
            factor->place[l] = (uint32_t)component->crossed;
            component->crossed += factor->size;
            component->factor_starts[f + 1] = component->crossed;
        }
    }
    for (size_t c = 0; c < design->component_count; c++) {
        design->components[c].first_effect = design->crossed;
        design->crossed += design->components[c].crossed;
        if (design->components[c].crossed > PAP_MAX_CROSSED_EFFECTS)
            return false;
    }
    return true;
}

/* The crossed effects that the growing panel has met. */
typedef struct {
    uint32_t places[PAP_MAX_CROSSED_EFFECTS];
    uint32_t position[PAP_MAX_CROSSED_EFFECTS]; /* in `places`, if it is there */
    size_t last_level[PAP_MAX_CROSSED_EFFECTS]; /* to meet it, from 1 */
    size_t count;
} meeting;

/* Adds a level's crossed effects to the panel's, and returns how many it has. */
static size_t meet(pap_random_design *design, size_t level, meeting *met)
{
    size_t own = 0;
    for (size_t at = design->level_starts[level]; at < design->level_starts[level + 1]; at++)
        for (size_t f = 1; f < design->factor_count; f++) {
            const pap_random_factor *factor = &design->factors[f];
            const uint32_t row = design->level_rows[at], place = factor->place[factor->level[row]];
            if (met->position[place] >= met->count || met->places[met->position[place]] != place) {
                met->position[place] = (uint32_t)met->count;
                for (uint32_t j = 0; j < factor->size; j++)
                    met->places[met->count++] = place + j;
            }
            own += met->last_level[place] == level + 1 ? 0 : factor->size;
            met->last_level[place] = level + 1;
            factor->panel_place[row] = met->position[place];
        }
    return own;
}

/* A panel grows while its levels meet, on average, about half of its crossed effects. */
static void make_panels(pap_arena *arena, pap_random_design *design, const size_t *component_starts)
{
    meeting *met = PAP_NEW(arena, meeting, 1);
    design->panels = PAP_NEW(arena, pap_effects_panel, design->factors->levels);
    for (size_t c = 0; c < design->component_count; c++) {
        design->components[c].first_panel = design->panel_count;
        for (size_t level = component_starts[c]; level < component_starts[c + 1];) {
            pap_effects_panel *panel = &design->panels[design->panel_count++];
            size_t filled = met->count = 0;
            for (panel->first = level;
                 level < component_starts[c + 1] && panel->levels < PANEL_LEVELS; level++) {
                filled += meet(design, level, met);
                if (met->count > 8 + 2 * filled / (panel->levels + 1))
                    break;
                panel->levels++;
                panel->crossed = met->count;
            }
            panel->places = memcpy(PAP_NEW(arena, uint32_t, panel->crossed), met->places,
                                   panel->crossed * sizeof *met->places);
            design->components[c].panels++;
        }
    }
}

pap_random_design *pap_random_design_of(pap_arena *arena, const pap_random_term *terms,
                                        size_t count, const double *root_weight, size_t rows)
{
    pap_random_design *design = PAP_NEW(arena, pap_random_design, 1);
    size_t entries = 0;
    for (size_t t = 0; t < count; t++) {
        if (terms[t].count > PAP_MAX_EFFECTS_A_LEVEL)
            return NULL;
        entries += terms[t].count * (terms[t].count + 1) / 2;
    }
    *design = (pap_random_design){.rows = rows,
                                  .factors = PAP_NEW(arena, pap_random_factor, count),
                                  .entries = PAP_NEW(arena, pap_block_entry, entries),
                                  .terms = PAP_NEW(arena, pap_term_place, count)};
    add_factor(arena, terms, count, leading_term(terms, count, rows), root_weight, design);
    for (size_t t = 0; t < count; t++)
        if (!design->terms[t].whitener.values)
            add_factor(arena, terms, count, t, root_weight, design);
    while (design->lead_entries < design->entry_count &&
           !design->entries[design->lead_entries].block)
        design->lead_entries++;
    if (!design->factor_count)
        return NULL;

    const pap_random_factor *lead = design->factors;
    const uint32_t *component = find_components(arena, design);
    if (!place_crossed(arena, design, component))
        return NULL;
    const pap_grouped_rows order =
        pap_rows_by_group(arena, component, design->component_count, NULL, lead->levels);
    uint32_t *rank = PAP_NEW(arena, uint32_t, lead->levels),
             *of_row = PAP_NEW(arena, uint32_t, rows);
    for (uint32_t l = 0; l < lead->levels; l++)
        rank[order.rows[l]] = l;
    for (size_t i = 0; i < rows; i++)
        of_row[i] = rank[lead->level[i]];
    const pap_grouped_rows by_level = pap_rows_by_group(arena, of_row, lead->levels, NULL, rows);
    design->level_rows = by_level.rows;
    design->level_starts = by_level.starts;
    make_panels(arena, design, order.starts);
    return design;
}

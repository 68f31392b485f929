/* The exact derivatives of a mixed model. With G_a the derivative of G, all come from
 * Ω = Z'V⁻¹Z and F = Z'V⁻¹B:
 *
 *     tr(V⁻¹V_a) = tr(G_a Ω)        B'V⁻¹V_a V⁻¹B = F'G_a F        M_ab = F'G_a Ω G_b F
 *
 * In the letters of elimination.h, let Ã = A − A N A, C̃ = C − A N C and J = I − N₂ S₂₂. Then
 * Ω₁₁ = Ã − C̃₂ N₂ C̃₂', Ω₁₂ = C̃₂ J and Ω₂₂ = S₂₂ J. The first two are dense and as long as the lead
 * effects, so they are never formed: each lead entry needs only [C̃₂ F₁]' G_a [C̃₂ F₁]. */
#include "estimators/mixed/elimination.h"

#include <string.h>

#include "estimators/regression/vector.h"

typedef struct {
    const pap_elimination *system;
    const pap_covariance_slopes *out;
    pap_dense *pairs;
    const pap_dense *derivatives; /* of a factor's covariance, in each entry */

    const pap_component *component;
    pap_dense n2, solved; /* N₂, and N₂ times S's columns for B */
    pap_dense *sums;      /* [C̃₂ F₁]' G_a [C̃₂ F₁], for each lead entry */
} slopes_job;

static pap_dense pair_at(const slopes_job *job, size_t a, size_t b)
{
    return job->pairs[a * (a + 1) / 2 + b];
}

/* The traces that lie within a level. Y is its block of C̃₂ N₂ C̃₂'. */
static void add_level_traces(const slopes_job *job, const double *a_tilde, double *y)
{
    const pap_random_design *design = job->system->design;
    const size_t size = design->factors->size;
    for (size_t a = 0; a < design->lead_entries; a++)
        job->out->traces[a] += pap_entry_trace(&design->entries[a], a_tilde, size) -
                               pap_entry_trace(&design->entries[a], y, size);
    for (size_t at = 0; at < size * size; at++)
        y[at] = a_tilde[at] - 2 * y[at];
    for (size_t a = 0; job->pairs && a < design->lead_entries; a++)
        for (size_t b = 0; b <= a; b++)
            pap_dense_row(job->out->pair_traces, a)[b] +=
                pap_entries_trace(&design->entries[a], a_tilde, &design->entries[b], y, size);
}

static void add_panel(pap_arena *arena, const slopes_job *job, size_t index)
{
    const pap_random_design *design = job->system->design;
    const pap_effects_panel *panel = &design->panels[index];
    const size_t size = design->factors->size, area = size * size, rows = panel->products.rows;
    const size_t crossed = panel->crossed, width = design->width;
    const double *squares = design->lead_squares + panel->first * area;

    const pap_dense a_tilde = pap_dense_of(arena, squares, rows, size);
    const pap_dense na =
        pap_by_blocks(arena, job->system->lead + panel->first * area, area, size, a_tilde);
    pap_dense_add(a_tilde, -1, pap_by_blocks(arena, squares, area, size, na));
    const pap_dense both = pap_by_blocks(arena, squares, area, size, job->system->reduced[index]);
    pap_dense_scale(both, -1);
    pap_dense_add(both, 1, panel->products);
    const pap_dense turned = {crossed, rows, pap_dense_transpose(arena, both).values};
    const pap_dense times_n2 =
        pap_dense_cross(arena, turned, pap_panel_gather(arena, panel, job->n2));
    double *y = PAP_NEW(arena, double, area);
    for (size_t first = 0; first < rows; first += size) {
        for (size_t at = 0; at < area; at++)
            y[at] = crossed ? pap_vectors()->dot(pap_dense_row(times_n2, first + at / size),
                                                 pap_dense_row(both, first + at % size), crossed)
                            : 0;
        add_level_traces(job, pap_dense_row(a_tilde, first), y);
    }
    if (!job->pairs)
        return;

    /* F₁ = C̃_B − C̃₂ N₂ S₂B takes the place of C̃_B. */
    const pap_dense solved = pap_dense_new(arena, crossed, width);
    for (size_t i = 0; i < crossed; i++)
        memcpy(pap_dense_row(solved, i), pap_dense_row(job->solved, panel->places[i]),
               width * sizeof(double));
    const pap_dense f1 = pap_dense_part(arena, both, 0, crossed, rows, width);
    pap_dense_add(f1, -1, pap_dense_cross(arena, turned, solved));
    for (size_t i = 0; i < rows; i++)
        memcpy(pap_dense_row(both, i) + crossed, pap_dense_row(f1, i), width * sizeof(double));
    pap_dense *moved = PAP_NEW(arena, pap_dense, design->lead_entries);
    for (size_t a = 0; a < design->lead_entries; a++) {
        const double *derivative = job->derivatives[a].values;
        pap_panel_scatter(
            panel, 1, pap_dense_cross(arena, both, pap_by_blocks(arena, derivative, 0, size, both)),
            job->sums[a]);
        moved[a] = pap_by_blocks(arena, derivative, 0, size, f1);
        const pap_dense weighted = pap_by_blocks(arena, a_tilde.values, area, size, moved[a]);
        for (size_t b = 0; b <= a; b++)
            pap_dense_add_cross(pair_at(job, a, b), weighted, moved[b]);
    }
}

/* G_a times rows that stand for the component's crossed effects. */
static pap_dense moved_by(pap_arena *arena, const slopes_job *job, size_t entry, pap_dense rows)
{
    const pap_dense out = pap_dense_new(arena, rows.rows, rows.columns);
    pap_add_factor_rows(job->component, job->system->design->entries[entry].block,
                        job->derivatives[entry], rows, out);
    return out;
}

/* The terms that pass through the crossed effects. For entries a and b, tr(G_a Ω G_b Ω) has the
 * inner product of two squares, and M_ab the product of two matrices as wide as B. */
static void add_crossed_pairs(pap_arena *arena, const slopes_job *job, pap_dense j, pap_dense omega,
                              pap_dense f2)
{
    const pap_random_design *design = job->system->design;
    const size_t crossed = j.rows, width = design->width, lead = design->lead_entries;
    pap_dense *square = PAP_NEW(arena, pap_dense, design->entry_count);
    pap_dense *wide = PAP_NEW(arena, pap_dense, design->entry_count);
    pap_dense *h_j = PAP_NEW(arena, pap_dense, lead);
    const pap_dense j_turned = pap_dense_transpose(arena, j);
    for (size_t a = 0; a < design->entry_count; a++) {
        pap_arena scratch = {0};
        double *pair_traces = pap_dense_row(job->out->pair_traces, a);
        pap_dense with_lead, with_crossed = {0}, j_moved = {0};
        if (a < lead) {
            const pap_dense h = pap_dense_part(&scratch, job->sums[a], 0, 0, crossed, crossed);
            square[a] = pap_dense_cross(arena, job->n2, h);
            h_j[a] = pap_dense_cross(arena, h, j);
            wide[a] = pap_dense_part(arena, job->sums[a], 0, crossed, crossed, width);
            with_lead = pap_dense_cross(&scratch, job->n2, wide[a]);
            pap_dense_scale(with_lead, -1);
            pap_dense_add(job->out->crosses[a], 1,
                          pap_dense_part(&scratch, job->sums[a], crossed, crossed, width, width));
        } else {
            square[a] = moved_by(arena, job, a, omega);
            j_moved = pap_dense_transpose(&scratch, moved_by(&scratch, job, a, j_turned));
            wide[a] = moved_by(arena, job, a, f2);
            with_lead = pap_dense_cross(&scratch, j_turned, wide[a]);
            with_crossed = pap_dense_cross(&scratch, omega, wide[a]);
            pap_dense_add_cross(job->out->crosses[a], f2, wide[a]);
        }
        const pap_dense turned = pap_dense_transpose(&scratch, square[a]);
        for (size_t b = 0; b <= a; b++) {
            pair_traces[b] += b < lead && a >= lead ? pap_dense_inner(j_moved, h_j[b])
                                                    : pap_dense_inner(turned, square[b]);
            pap_dense_add_cross(pair_at(job, a, b), b < lead ? with_lead : with_crossed, wide[b]);
        }
        pap_arena_free(&scratch);
    }
}

static void add_component(pap_arena *arena, slopes_job *job, size_t index)
{
    const pap_random_design *design = job->system->design;
    const pap_component *component = job->component = &design->components[index];
    const size_t crossed = component->crossed, width = design->width;
    const pap_dense s22 = pap_dense_part(arena, job->system->schur[index], 0, 0, crossed, crossed);
    const pap_dense s2b =
        pap_dense_part(arena, job->system->schur[index], 0, crossed, crossed, width);
    job->n2 = job->system->crossed[index];
    job->solved = pap_dense_cross(arena, job->n2, s2b);
    job->sums = PAP_NEW(arena, pap_dense, design->lead_entries);
    for (size_t a = 0; job->pairs && a < design->lead_entries; a++)
        job->sums[a] = pap_dense_new(arena, crossed + width, crossed + width);
    for (size_t p = 0; p < component->panels; p++) {
        pap_arena scratch = {0};
        add_panel(&scratch, job, component->first_panel + p);
        pap_arena_free(&scratch);
    }
    const pap_dense j = pap_dense_identity(arena, crossed);
    pap_dense_add(j, -1, pap_dense_cross(arena, job->n2, s22));
    const pap_dense omega = pap_dense_cross(arena, s22, j);
    for (size_t a = design->lead_entries; a < design->entry_count; a++) {
        const pap_block_entry *entry = &design->entries[a];
        for (size_t at = component->factor_starts[entry->block];
             at < component->factor_starts[entry->block + 1];
             at += design->factors[entry->block].size)
            job->out->traces[a] += pap_entry_trace(entry, pap_dense_row(omega, at) + at, crossed);
    }
    if (job->pairs)
        add_crossed_pairs(arena, job, j, omega, pap_dense_cross(arena, j, s2b));
}

void pap_elimination_slopes(const pap_elimination *system, const pap_covariance_slopes *out,
                            pap_dense *pairs)
{
    const pap_random_design *design = system->design;
    pap_arena arena = {0}, scratch = {0};
    pap_dense *derivatives = PAP_NEW(&arena, pap_dense, design->entry_count);
    for (size_t a = 0; a < design->entry_count; a++)
        derivatives[a] = pap_entry_matrix(&arena, design, a);
    slopes_job job = {system, out, pairs, .derivatives = derivatives};
    for (size_t c = 0; c < design->component_count; c++) {
        add_component(&scratch, &job, c);
        pap_arena_free(&scratch);
    }
    pap_arena_free(&arena);
}

#include "estimators/mixed/elimination.h"

#include <math.h>

#include "base/elementary.h"
#include "estimators/regression/vector.h"

static void add_by_blocks(const double *squares, size_t step, size_t size, pap_dense rows,
                          double *out)
{
    enum { WORTH_VECTORS = 16 };
    const pap_vector_ops *vectors = pap_vectors();
    for (size_t first = 0; first < rows.rows; first += size, squares += step)
        for (size_t i = 0; i < size; i++, out += rows.columns)
            for (size_t j = 0; j < size; j++) {
                const double scale = squares[i * size + j], *row = pap_dense_row(rows, first + j);
                if (scale != 0 && rows.columns >= WORTH_VECTORS)
                    vectors->add_scaled(out, scale, row, rows.columns);
                else
                    for (size_t k = 0; scale != 0 && k < rows.columns; k++)
                        out[k] += scale * row[k];
            }
}

pap_dense pap_by_blocks(pap_arena *arena, const double *squares, size_t step, size_t size,
                        pap_dense rows)
{
    const pap_dense out = pap_dense_new(arena, rows.rows, rows.columns);
    add_by_blocks(squares, step, size, rows, out.values);
    return out;
}

void pap_add_factor_rows(const pap_component *component, size_t factor, pap_dense square,
                         pap_dense rows, pap_dense out)
{
    const size_t first = component->factor_starts[factor];
    const pap_dense own = {component->factor_starts[factor + 1] - first, rows.columns,
                           pap_dense_row(rows, first)};
    add_by_blocks(square.values, 0, square.rows, own, pap_dense_row(out, first));
}

void pap_panel_scatter(const pap_effects_panel *panel, double scale, pap_dense part,
                       pap_dense whole)
{
    const size_t shift = whole.rows - part.rows;
    for (size_t i = 0; i < part.rows; i++) {
        const double *from = pap_dense_row(part, i);
        double *to = pap_dense_row(whole, i < panel->crossed ? panel->places[i] : i + shift);
        for (size_t j = 0; j < panel->crossed; j++)
            to[panel->places[j]] += scale * from[j];
        for (size_t j = panel->crossed; j < part.columns; j++)
            to[j + shift] += scale * from[j];
    }
}

pap_dense pap_panel_gather(pap_arena *arena, const pap_effects_panel *panel, pap_dense whole)
{
    const pap_dense part = pap_dense_new(arena, panel->crossed, panel->crossed);
    for (size_t i = 0; i < panel->crossed; i++)
        for (size_t j = 0; j < panel->crossed; j++)
            pap_dense_row(part, i)[j] = pap_dense_row(whole, panel->places[i])[panel->places[j]];
    return part;
}

/* N for one level, as R'R where R = L⁻¹Λ' and L L' = I + Λ'A Λ. Returns that determinant's root. */
static double eliminate_level(const double *squares, pap_dense root, double *work, double *out)
{
    const size_t size = root.rows;
    const double *lambda = root.values;
    double *a_lambda = work, *lower = work + size, *r = lower + size * size, determinant = 1;
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < size; k++) {
            a_lambda[k] = 0;
            for (size_t l = i; l < size; l++)
                a_lambda[k] += squares[k * size + l] * lambda[l * size + i];
            r[i * size + k] = lambda[k * size + i];
        }
        for (size_t j = 0; j <= i; j++) {
            double rest = i == j;
            for (size_t k = j; k < size; k++)
                rest += lambda[k * size + j] * a_lambda[k];
            for (size_t k = 0; k < j; k++)
                rest -= lower[i * size + k] * lower[j * size + k];
            lower[i * size + j] = j < i ? rest / lower[j * size + j] : sqrt(rest);
            for (size_t k = 0; k < size; k++)
                r[i * size + k] = j < i ? r[i * size + k] - lower[i * size + j] * r[j * size + k]
                                        : r[i * size + k] / lower[i * size + i];
        }
        determinant *= lower[i * size + i];
        for (size_t k = 0; k < size; k++)
            for (size_t l = 0; l < size; l++)
                out[k * size + l] += r[i * size + k] * r[i * size + l];
    }
    return determinant;
}

/* M X M' for a symmetric X, where M has one of `squares` on its diagonal for each crossed level. */
static pap_dense transformed(pap_arena *arena, const pap_random_design *design,
                             const pap_component *component, const pap_dense *squares, pap_dense x)
{
    for (int side = 0; side < 2; side++) {
        const pap_dense out = pap_dense_new(arena, x.rows, x.rows);
        for (size_t f = 1; f < design->factor_count; f++)
            pap_add_factor_rows(component, f, squares[f], x, out);
        x = side ? out : pap_dense_transpose(arena, out);
    }
    return x;
}

static bool eliminate_component(pap_arena *arena, size_t index, const pap_dense *roots,
                                const pap_dense *turned, pap_elimination *out)
{
    const pap_random_design *design = out->design;
    const pap_component *component = &design->components[index];
    const size_t size = design->factors->size, crossed = component->crossed, width = design->width;
    pap_arena scratch = {0};
    const pap_dense s =
        pap_dense_of(arena, component->products.values, crossed + width, crossed + width);
    for (size_t p = component->first_panel; p < component->first_panel + component->panels; p++) {
        const pap_effects_panel *panel = &design->panels[p];
        out->reduced[p] = pap_by_blocks(arena, out->lead + panel->first * size * size, size * size,
                                        size, panel->products);
        pap_panel_scatter(panel, -1, pap_dense_cross(&scratch, panel->products, out->reduced[p]),
                          s);
        pap_arena_free(&scratch);
    }
    out->schur[index] = (pap_dense){crossed, s.columns, s.values};
    const pap_dense inner = transformed(&scratch, design, component, turned,
                                        pap_dense_part(&scratch, s, 0, 0, crossed, crossed));
    for (size_t i = 0; i < crossed; i++)
        pap_dense_row(inner, i)[i]++;
    const pap_inversion inversion = pap_dense_invert(&scratch, inner, 1e-14);
    const pap_dense n2 = transformed(&scratch, design, component, roots, inversion.inverse);
    out->crossed[index] = pap_dense_of(arena, n2.values, crossed, crossed);
    out->log_determinant += inversion.log_determinant;
    const pap_dense with_b = pap_dense_part(&scratch, s, 0, crossed, crossed, width);
    pap_dense_add(out->explained, 1, pap_dense_form(&scratch, with_b, n2, with_b));
    pap_dense_add(out->explained, -1, pap_dense_part(&scratch, s, crossed, crossed, width, width));
    pap_arena_free(&scratch);
    return inversion.rank == crossed;
}

bool pap_eliminate(pap_arena *arena, const pap_random_design *design, const double *roots,
                   pap_elimination *out)
{
    const size_t size = design->factors->size, area = size * size;
    *out = (pap_elimination){.design = design,
                             .lead = PAP_NEW(arena, double, design->factors->levels *area),
                             .reduced = PAP_NEW(arena, pap_dense, design->panel_count),
                             .schur = PAP_NEW(arena, pap_dense, design->component_count),
                             .crossed = PAP_NEW(arena, pap_dense, design->component_count),
                             .explained = pap_dense_new(arena, design->width, design->width)};
    pap_dense *of_factor = PAP_NEW(arena, pap_dense, design->factor_count);
    pap_dense *turned = PAP_NEW(arena, pap_dense, design->factor_count);
    for (size_t f = 0; f < design->factor_count; f++) {
        of_factor[f] = pap_factor_root(arena, design, f, roots);
        turned[f] = pap_dense_transpose(arena, of_factor[f]);
    }
    double *work = PAP_NEW(arena, double, size + 2 * area);
    for (size_t l = 0; l < design->factors->levels; l++)
        out->log_determinant +=
            2 * pap_log(eliminate_level(design->lead_squares + l * area, of_factor[0], work,
                                        out->lead + l * area));
    for (size_t c = 0; c < design->component_count; c++)
        if (!eliminate_component(arena, c, of_factor, turned, out))
            return false;
    return isfinite(out->log_determinant);
}

#include "estimators/regression/overlap.h"

#include <string.h>

static size_t group_at(const uint32_t *codes, const uint32_t *rows, size_t i)
{
    const size_t row = rows ? rows[i] : i;
    return codes ? codes[row] : row;
}

void pap_sort_by_group(pap_arena *arena, const uint32_t *codes, const uint32_t *rows, size_t n,
                       size_t groups, uint32_t **order, uint32_t **starts)
{
    uint32_t *sorted = *order = PAP_NEW(arena, uint32_t, n);
    uint32_t *next = *starts = PAP_NEW(arena, uint32_t, groups + 2);
    for (size_t i = 0; i < n; i++)
        next[group_at(codes, rows, i) + 2]++;
    for (size_t g = 0; g < groups; g++)
        next[g + 2] += next[g + 1];
    for (uint32_t i = 0; i < n; i++)
        sorted[next[group_at(codes, rows, i) + 1]++] = i;
}

pap_overlap pap_overlap_start(pap_arena *arena, const pap_crossed *crossed)
{
    const pap_effect *first = &crossed->first;
    pap_overlap overlap = {.crossed = crossed,
                           .met = PAP_NEW(arena, uint32_t, crossed->columns),
                           .place = PAP_NEW(arena, uint32_t, crossed->columns),
                           .b = PAP_NEW(arena, double, crossed->columns *pap_effect_width(first))};
    pap_sort_by_group(arena, first->group ? first->group : PAP_NEW(arena, uint32_t, first->n), NULL,
                      first->n, first->groups, &overlap.order, &overlap.starts);
    return overlap;
}

void pap_overlap_move(pap_overlap *overlap, size_t group)
{
    const pap_crossed *crossed = overlap->crossed;
    const size_t width = pap_effect_width(&crossed->first);
    uint32_t columns[PAP_MAX_CROSSED_ENTRIES] = {0};
    double values[PAP_MAX_CROSSED_ENTRIES] = {0};
    memset(overlap->b, 0, overlap->count * width * sizeof *overlap->b);
    overlap->count = 0;
    overlap->rows = overlap->order + overlap->starts[group];
    overlap->n = overlap->starts[group + 1] - overlap->starts[group];
    const double scale = 1 / sqrt(crossed->first.mass[group]);
    for (size_t r = 0; r < overlap->n; r++) {
        const size_t i = overlap->rows[r];
        pap_crossed_row(crossed, i, columns, values);
        for (size_t e = 0; e < crossed->entries; e++) {
            uint32_t *place = &overlap->place[columns[e]];
            if (*place >= overlap->count || overlap->met[*place] != columns[e]) {
                *place = (uint32_t)overlap->count;
                overlap->met[overlap->count++] = columns[e];
            }
            double *b = overlap->b + *place * width;
            b[0] += values[e] * (crossed->first.root ? crossed->first.root[i] * scale : scale);
            for (size_t k = 1; k < width; k++)
                b[k] += values[e] * crossed->first.slopes[k - 1][i];
        }
    }
}

/* S = D'D - B'B. */
void pap_overlap_gram(const pap_crossed *crossed, double *gram)
{
    const size_t width = pap_effect_width(&crossed->first), size = crossed->columns;
    uint32_t columns[PAP_MAX_CROSSED_ENTRIES];
    double values[PAP_MAX_CROSSED_ENTRIES];
    for (size_t i = 0; i < crossed->first.n; i++) {
        pap_crossed_row(crossed, i, columns, values);
        for (size_t e = 0; e < crossed->entries; e++)
            for (size_t f = 0; f <= e; f++)
                gram[columns[e] * size + columns[f]] += values[e] * values[f];
    }
    pap_arena arena = {0};
    pap_overlap at = pap_overlap_start(&arena, crossed);
    for (size_t g = 0; g < crossed->first.groups; g++) {
        pap_overlap_move(&at, g);
        for (size_t k = 0; k < width; k++)
            for (size_t a = 0; a < at.count; a++)
                for (size_t b = 0; b <= a; b++) {
                    const size_t low = at.met[a] < at.met[b] ? at.met[a] : at.met[b];
                    gram[(at.met[a] + at.met[b] - low) * size + low] -=
                        at.b[a * width + k] * at.b[b * width + k];
                }
    }
    pap_arena_free(&arena);
}

/* With A the inverse of S, sets t = A B' in the columns that the group meets, and c = B t. */
static void weigh_group(const pap_overlap *at, double *t, double *c)
{
    const pap_crossed *crossed = at->crossed;
    const size_t width = pap_effect_width(&crossed->first);
    memset(c, 0, width * width * sizeof *c);
    for (size_t a = 0; a < at->count; a++) {
        const double *line = crossed->inverse + at->met[a] * crossed->columns;
        for (size_t k = 0; k < width; k++) {
            double sum = 0;
            for (size_t b = 0; b < at->count; b++)
                sum += line[at->met[b]] * at->b[b * width + k];
            t[a * width + k] = sum;
            for (size_t l = 0; l < width; l++)
                c[l * width + k] += at->b[a * width + l] * sum;
        }
    }
}

/* z A z' = d A d' - 2 d t q' + q c q'. */
static double row_leverage(const pap_overlap *at, const double *t, const double *c, size_t i)
{
    const pap_crossed *crossed = at->crossed;
    const size_t width = pap_effect_width(&crossed->first);
    uint32_t columns[PAP_MAX_CROSSED_ENTRIES] = {0};
    double values[PAP_MAX_CROSSED_ENTRIES] = {0}, sum = 0;
    pap_crossed_row(crossed, i, columns, values);
    for (size_t e = 0; e < crossed->entries; e++)
        for (size_t f = 0; f < crossed->entries; f++)
            sum += values[e] * values[f] *
                   crossed->inverse[columns[e] * crossed->columns + columns[f]];
    for (size_t k = 0; k < width; k++) {
        double factor = 0;
        for (size_t e = 0; e < crossed->entries; e++)
            factor -= 2 * values[e] * t[at->place[columns[e]] * width + k];
        for (size_t l = 0; l < width; l++)
            factor += c[k * width + l] * pap_effect_entry(&crossed->first, i, l);
        sum += factor * pap_effect_entry(&crossed->first, i, k);
    }
    return sum;
}

void pap_overlap_leverage(const pap_crossed *crossed, double *leverage)
{
    const size_t width = pap_effect_width(&crossed->first);
    pap_arena arena = {0};
    pap_overlap at = pap_overlap_start(&arena, crossed);
    double *t = PAP_NEW(&arena, double, (crossed->columns * width));
    double *c = PAP_NEW(&arena, double, (width * width));
    for (size_t g = 0; g < crossed->first.groups; g++) {
        pap_overlap_move(&at, g);
        weigh_group(&at, t, c);
        for (size_t r = 0; r < at.n; r++)
            leverage[at.rows[r]] += row_leverage(&at, t, c, at.rows[r]);
    }
    pap_arena_free(&arena);
}

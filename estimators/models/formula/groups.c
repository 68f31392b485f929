/* Categories and groups among the rows of a sample. */
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "estimators/models/formula/groups.h"
#include "estimators/regression/controls.h"
#include "estimators/regression/overlap.h"

typedef struct {
    double value;
    uint32_t code;
} ranked_level;

static int by_value(const void *a, const void *b)
{
    const ranked_level *x = a, *y = b;
    return x->value != y->value ? (x->value < y->value ? -1 : 1)
                                : (x->code > y->code) - (x->code < y->code);
}

static void sort_if_numbers(const char *const *labels, uint32_t *codes, size_t count)
{
    ranked_level *ranked = pap_alloc(count, sizeof *ranked);
    size_t read = 0;
    while (read < count && pap_label_number(labels[codes[read]], &ranked[read].value)) {
        ranked[read].code = codes[read];
        read++;
    }
    if (read == count) {
        pap_sort(ranked, count, sizeof *ranked, by_value);
        for (size_t k = 0; k < count; k++)
            codes[k] = ranked[k].code;
    }
    free(ranked);
}

bool pap_label_number(const char *label, double *out)
{
    pap_arena arena = {0};
    pap_error unused;
    const pap_node *node;
    const bool negative = label[0] == '-';
    const bool number =
        pap_expression_parse(&arena, label + negative, PAP_SYNTAX_R, &node, &unused) == PAP_OK &&
        node->kind == PAP_NODE_NUMBER;
    *out = !number ? NAN : negative ? -node->number : node->number;
    pap_arena_free(&arena);
    return number;
}

pap_values pap_values_of_codes(pap_arena *arena, pap_grouping from, const char *const *labels,
                               const uint32_t *rows, size_t n, bool sort)
{
    /* The last place is that of missing cells. */
    uint32_t *place = pap_alloc(2 * (from.count + 1), sizeof *place),
             *present = place + from.count + 1;
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        place[from.codes[rows[i]] < from.count ? from.codes[rows[i]] : from.count] = 1;
    for (uint32_t code = 0; code < from.count; code++)
        if (place[code])
            present[count++] = code;
    if (sort && count <= PAP_MAX_REGRESSORS)
        sort_if_numbers(labels, present, count);
    if (place[from.count])
        present[count++] = (uint32_t)from.count;
    bool same = pap_rows_lead(rows, n) && !place[from.count];
    for (uint32_t level = 0; level < count; level++) {
        place[present[level]] = level;
        same = same && present[level] == level;
    }
    pap_values values = {.levels = {from.codes, count}, .labels = labels};
    if (!same) {
        uint32_t *codes = PAP_NEW(arena, uint32_t, n);
        const char **own = labels ? PAP_NEW(arena, const char *, count) : NULL;
        for (size_t i = 0; i < n; i++)
            codes[i] = place[from.codes[rows[i]] < from.count ? from.codes[rows[i]] : from.count];
        for (size_t level = 0; own && level < count; level++)
            own[level] = present[level] < from.count ? labels[present[level]] : PAP_MISSING_LEVEL;
        values.levels.codes = codes;
        values.labels = own;
    }
    free(place);
    return values;
}

pap_values pap_values_category(pap_arena *arena, const pap_column *column, const uint32_t *rows,
                               size_t n)
{
    pap_values values = pap_values_of_codes(
        arena, (pap_grouping){column->codes, column->level_count}, column->levels, rows, n, true);
    values.name = column->name;
    values.column = column;
    return values;
}

size_t pap_values_find(const pap_values *category, const char *value)
{
    const pap_column *column = category->column;
    const uint32_t code = column && column->codes ? pap_column_find(column, value) : PAP_NO_CODE;
    const char *label = code == PAP_NO_CODE ? value : column->levels[code];
    size_t level = 0;
    while (level < category->levels.count && strcmp(category->labels[level], label) != 0)
        level++;
    return level;
}

pap_grouping pap_groups_cross(pap_arena *arena, pap_grouping a, pap_grouping b, size_t n)
{
    pap_arena scratch = {0};
    uint32_t *by_b, *by_a, *starts, *codes = PAP_NEW(arena, uint32_t, n);
    pap_sort_by_group(&scratch, b.codes, NULL, n, b.count, &by_b, &starts);
    pap_sort_by_group(&scratch, a.codes, by_b, n, a.count, &by_a, &starts);
    size_t count = 0;
    for (size_t k = 0, last = 0; k < n; k++) {
        const size_t i = by_b[by_a[k]];
        count += !k || a.codes[i] != a.codes[last] || b.codes[i] != b.codes[last];
        codes[i] = (uint32_t)count - 1;
        last = i;
    }
    pap_arena_free(&scratch);
    return (pap_grouping){codes, count};
}

bool pap_groups_nested(pap_grouping inner, pap_grouping outer, size_t n)
{
    if (inner.codes == outer.codes)
        return true;
    uint32_t *within = pap_alloc(inner.count, sizeof *within); /* plus one */
    size_t i = 0;
    for (; i < n; i++) {
        uint32_t *seen = &within[inner.codes[i]];
        if (*seen && *seen != outer.codes[i] + 1)
            break;
        *seen = outer.codes[i] + 1;
    }
    free(within);
    return i == n;
}

pap_grouping pap_model_sample_cells(pap_arena *arena, const pap_model_sample *sample,
                                    const pap_interaction *categories)
{
    if (!categories->count)
        return (pap_grouping){PAP_NEW(arena, uint32_t, sample->n), 1};
    pap_grouping cells = sample->values[categories->variables[0]].levels;
    for (size_t k = 1; k < categories->count; k++)
        cells = pap_groups_cross(arena, cells, sample->values[categories->variables[k]].levels,
                                 sample->n);
    return cells;
}

pap_clusterings pap_clusterings_of(pap_arena *arena, const pap_grouping *clusters, size_t ways,
                                   size_t n)
{
    pap_clusterings all = {{{NULL, n}}, ways == 2 ? 3 : 1};
    for (size_t way = 0; way < ways; way++)
        all.by[way] = (pap_clustering){clusters[way].codes, clusters[way].count};
    if (ways == 2) {
        const pap_grouping cells = pap_groups_cross(arena, clusters[0], clusters[1], n);
        all.by[2] = (pap_clustering){cells.codes, cells.count};
    }
    return all;
}

pap_layout pap_model_sample_layout(pap_arena *arena, const pap_model_sample *sample)
{
    pap_grouping clusters = {NULL, sample->n};
    for (size_t way = 0; way < sample->cluster_count; way++)
        if (sample->clusters[way].count <= clusters.count)
            clusters = sample->clusters[way];
    uint32_t *own = clusters.codes ? NULL : PAP_NEW(arena, uint32_t, sample->n);
    for (uint32_t i = 0; own && i < sample->n; i++)
        own[i] = i;
    return (pap_layout){.rows = sample->n,
                        .clusters = clusters.count,
                        .cluster = own ? own : clusters.codes,
                        .clustered = !own};
}

#include "estimators/design/layout.h"

#include <string.h>

static pap_status check_full(const pap_table *table, const pap_column *column, const char *what,
                             pap_arena *arena, pap_error *err)
{
    for (size_t row = 0; column && column->missing && row < table->rows; row++)
        if (column->codes[row] == PAP_NO_CODE)
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, column, row),
                               "%s is empty or missing. Give every unit its %s",
                               pap_table_cell(arena, table, column, row), what);
    return PAP_OK;
}

pap_status pap_layout_build(const pap_table *table, const char *id, const pap_design *design,
                            pap_arena *arena, pap_layout *out, pap_error *err)
{
    static const char *const no_label[] = {""};
    const pap_column *units = pap_table_column(table, id);
    const pap_column *block = design->block ? pap_table_column(table, design->block) : NULL;
    const pap_column *cluster = design->cluster ? pap_table_column(table, design->cluster) : units;
    if (check_full(table, block, "block", arena, err) != PAP_OK ||
        check_full(table, cluster, "cluster", arena, err) != PAP_OK)
        return PAP_EINPUT;

    *out = (pap_layout){.rows = table->rows,
                        .clusters = cluster->level_count,
                        .blocks = block ? block->level_count : 1,
                        .ids = units->levels,
                        .cluster_labels = cluster->levels,
                        .block_labels = block ? block->levels : no_label,
                        .cluster = cluster->codes,
                        .block = block ? block->codes : PAP_NEW(arena, uint32_t, table->rows),
                        .unit = units->codes,
                        .units = units->level_count,
                        .clustered = design->cluster != NULL};
    out->cluster_block = out->block;
    if (!block || (cluster == units && out->units == out->rows))
        return PAP_OK;

    uint32_t *cluster_block = PAP_NEW(arena, uint32_t, out->clusters);
    for (size_t row = table->rows; row-- > 0;)
        cluster_block[out->cluster[row]] = out->block[row];
    for (size_t row = 0; row < table->rows; row++)
        if (cluster_block[out->cluster[row]] != out->block[row])
            return pap_fail_at(
                err, PAP_EINPUT, pap_table_at(table, block, row),
                "%s: cluster \"%s\" is in block \"%s\" here and in \"%s\" elsewhere. A "
                "cluster lies in one block; if clusters are numbered within blocks, "
                "give each a name of its own",
                pap_table_cell(arena, table, block, row), out->cluster_labels[out->cluster[row]],
                block->levels[out->block[row]], block->levels[cluster_block[out->cluster[row]]]);
    out->cluster_block = cluster_block;
    return PAP_OK;
}

const uint32_t *pap_layout_rows_in(pap_arena *arena, const pap_layout *own, const pap_layout *other)
{
    uint32_t *of_unit = PAP_NEW(arena, uint32_t, own->units),
             *rows = PAP_NEW(arena, uint32_t, own->rows);
    for (size_t unit = 0, row = 0; unit < own->units; unit++) {
        while (row < other->rows && strcmp(other->ids[other->unit[row]], own->ids[unit]) < 0)
            row++;
        const bool found =
            row < other->rows && strcmp(other->ids[other->unit[row]], own->ids[unit]) == 0;
        of_unit[unit] = found ? (uint32_t)row : PAP_NO_ROW;
    }
    for (size_t row = 0; row < own->rows; row++)
        rows[row] = own->units ? of_unit[own->unit[row]] : PAP_NO_ROW;
    return rows;
}

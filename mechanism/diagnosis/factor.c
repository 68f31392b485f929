#include "mechanism/diagnosis/factor.h"

#include <math.h>

#include "data/csv_writer.h"
#include "data/read/read.h"
#include "estimators/design/assignment.h"

static void list_blocks(pap_arena *arena, pap_outcome_factor *factor)
{
    const double *everyone = PAP_NEW(arena, double, factor->units.rows);
    factor->blocks = pap_redraw_build(arena, &factor->units, everyone, NAN);
}

/* The labels go through a file's text, so that they mean what they would in the study's data. */
pap_status pap_factor_drawn(pap_arena *arena, const pap_layout *layout, const pap_design *design,
                            const char *name, unsigned want, pap_table **labels,
                            pap_outcome_factor *out, pap_error *err)
{
    if (pap_assignment_check(design, layout, "the file", err) != PAP_OK)
        return PAP_EINPUT;
    pap_csv_writer file = {0};
    pap_buffer_puts(&file.text, "place,arm\n");
    for (size_t arm = 0; arm < design->arm_count; arm++) {
        pap_csv_number(&file, (double)arm);
        pap_csv_text(&file, design->arms[arm].label);
        pap_csv_end_row(&file);
    }
    const pap_column_request column = {.name = "arm", .want = want | PAP_WANT_LABELS};
    const pap_table_request request = {.columns = &column, .column_count = 1};
    const pap_status status =
        pap_table_parse(file.text.data, file.text.size, "the plan's arms", &request, labels, err);
    pap_buffer_free(&file.text);
    if (status != PAP_OK)
        return status;
    (*labels)->columns->name = name;
    *out =
        (pap_outcome_factor){*design, PAP_NEW(arena, const pap_column *, 1), 1, .units = *layout};
    out->sources[0] = (*labels)->columns;
    list_blocks(arena, out);
    return PAP_OK;
}

static bool is_missing(const pap_column *column, size_t row)
{
    return column->codes ? column->codes[row] == PAP_NO_CODE : isnan(column->numbers[row]);
}

static bool differ(const pap_column *column, size_t row, size_t other)
{
    if (is_missing(column, row))
        return false;
    return column->codes ? column->codes[row] != column->codes[other]
                         : column->numbers[row] != column->numbers[other];
}

pap_outcome_factor pap_factor_shuffled(pap_arena *arena, const pap_layout *layout,
                                       const pap_column **columns, size_t count)
{
    pap_outcome_factor factor = {.sources = columns, .source_count = count, .units = *layout};
    uint32_t *stand_in = PAP_NEW(arena, uint32_t, layout->rows);
    for (uint32_t row = 0; row < layout->rows; row++)
        stand_in[layout->cluster[row]] = row;
    for (uint32_t row = 0; row < layout->rows; row++)
        if (!is_missing(columns[0], row))
            stand_in[layout->cluster[row]] = row;
    bool whole = true;
    for (size_t row = 0; row < layout->rows; row++)
        whole = whole && !differ(columns[0], row, stand_in[layout->cluster[row]]);
    if (!whole) {
        for (uint32_t row = 0; row < layout->rows; row++)
            stand_in[row] = row;
        factor.units.clusters = layout->rows;
        factor.units.cluster = stand_in;
        factor.units.cluster_block = layout->block;
    }
    factor.stand_in = stand_in;
    list_blocks(arena, &factor);
    return factor;
}

/* The donors that these `count` units share out among themselves. */
static void deal(const pap_outcome_factor *factor, const uint32_t *units, uint32_t count,
                 pap_random *random, uint32_t *donors)
{
    if (factor->stand_in) {
        for (size_t i = 0; i < count; i++)
            donors[i] = factor->stand_in[units[i]];
        return;
    }
    double shares[PAP_MAX_ARMS];
    uint32_t counts[PAP_MAX_ARMS];
    const uint32_t block = count ? factor->units.cluster_block[units[0]] : 0;
    pap_design_shares(&factor->design, factor->units.block_labels[block], shares);
    pap_arm_counts(shares, factor->design.arm_count, count, pap_random_uniform(random), counts);
    for (uint32_t arm = 0; arm < factor->design.arm_count; arm++)
        for (size_t i = 0; i < counts[arm]; i++)
            *donors++ = arm;
}

uint32_t *pap_factor_draw(pap_arena *arena, const pap_outcome_factor *factor, pap_random *random)
{
    const pap_layout *units = &factor->units;
    const uint32_t *members = factor->blocks.members;
    const bool alone = factor->design.type == PAP_BERNOULLI;
    uint32_t *donors = PAP_NEW(arena, uint32_t, units->rows + units->clusters);
    uint32_t *of_unit = donors + units->rows;
    for (size_t group = 0; group < (alone ? units->clusters : units->blocks); group++) {
        const size_t first = alone ? group : factor->blocks.starts[group];
        const uint32_t count = alone ? 1 : (uint32_t)(factor->blocks.starts[group + 1] - first);
        deal(factor, members + first, count, random, donors);
        for (uint32_t left = count; left; left--) {
            const uint32_t picked = left > 1 ? pap_random_below(random, left) : 0;
            of_unit[members[first + left - 1]] = donors[picked];
            donors[picked] = donors[left - 1];
        }
    }
    for (size_t row = 0; row < units->rows; row++)
        donors[row] = of_unit[units->cluster[row]];
    return donors;
}

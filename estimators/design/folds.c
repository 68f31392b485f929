#include "estimators/design/folds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data/units.h"
#include "estimators/design/order.h"

bool pap_folds_keep_blocks(const pap_plan *plan, const pap_layout *layout)
{
    const size_t count = plan->folds.count;
    return plan->folds.by_block ||
           (count && layout->blocks >= 2 * count && layout->clusters <= 4 * layout->blocks);
}

/* Deals the rows that are `inside`, or all for NULL. */
static void draw(const pap_plan *plan, const pap_layout *layout, const pap_digest *seed,
                 pap_pool *pool, const bool *inside, uint32_t *of_row)
{
    const bool blocks = pap_folds_keep_blocks(plan, layout);
    const pap_labelling labelling =
        blocks ? (pap_labelling){seed, "block", layout->block_labels, layout->blocks}
               : (pap_labelling){seed, "fold", layout->cluster_labels, layout->clusters};
    uint32_t *order =
        pap_draw_order(&labelling, blocks ? NULL : layout->cluster_block, layout->blocks, pool);
    uint32_t *fold = pap_alloc(labelling.count, sizeof *fold);
    const uint32_t *label = blocks ? layout->block : layout->cluster;
    for (size_t row = 0; inside && row < layout->rows; row++)
        fold[label[row]] = inside[row];
    for (size_t j = 0, dealt = 0; j < labelling.count; j++)
        if (!inside || fold[order[j]])
            fold[order[j]] = (uint32_t)(dealt++ % plan->folds.count);
    for (size_t row = 0; row < layout->rows; row++)
        of_row[row] = fold[label[row]];
    free(order);
    free(fold);
}

static pap_status leave_each_out(const pap_plan *plan, const pap_layout *layout, pap_folds *out,
                                 pap_error *err)
{
    const bool blocks = plan->folds.by_block;
    *out = blocks ? (pap_folds){layout->blocks, layout->block}
                  : (pap_folds){layout->clusters, layout->cluster};
    if (out->count > PAP_MAX_LEFT_OUT)
        return pap_fail(err, PAP_EINPUT,
                        "%s: folds.count \"all\" serves at most %d %s, and the data has %zu. Give "
                        "a number of folds, such as 10",
                        plan->source, PAP_MAX_LEFT_OUT,
                        blocks              ? "blocks"
                        : layout->clustered ? "clusters"
                                            : "units",
                        out->count);
    return PAP_OK;
}

/* Reads the fold file as the columns id and fold, and finds its highest fold. */
static pap_status read_file(const pap_plan *plan, pap_pool *pool, pap_table **out, size_t *count,
                            pap_error *err)
{
    static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                                 {"fold", PAP_WANT_NUMBERS, false}};
    const pap_table_request request = {columns, PAP_COUNT(columns), .id = "id", .pool = pool};
    const pap_plan_file *file = pap_plan_file_named(plan, plan->folds.file);
    const pap_status status = pap_units_parse(pap_buffer_text(&file->bytes), file->bytes.size,
                                              file->name, &request, out, err);
    if (status != PAP_OK)
        return status;
    pap_table *table = *out;
    const pap_column *fold = pap_table_column(table, "fold");
    bool varies = false;
    *count = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const double value = fold->numbers[row];
        if (!(value >= 1 && value <= PAP_MAX_FOLDS && value == floor(value)))
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, fold, row),
                               "%s: a fold must be a whole number from 1 to %d",
                               pap_table_cell(&table->arena, table, fold, row), PAP_MAX_FOLDS);
        *count = (size_t)value > *count ? (size_t)value : *count;
        varies = varies || value != fold->numbers[0];
    }
    if (!varies)
        return pap_fail(err, PAP_EINPUT, "%s has fewer than 2 folds. Spread its units over more",
                        file->name);
    return PAP_OK;
}

/* Both the file and the layout are sorted by id. The file may hold further units. */
static pap_status match_file(pap_table *table, const pap_layout *layout, uint32_t *of_row,
                             pap_error *err)
{
    const char *const *ids = pap_table_column(table, "id")->levels;
    const pap_column *fold = pap_table_column(table, "fold");
    uint32_t *of_cluster = PAP_NEW(&table->arena, uint32_t, layout->clusters);
    for (size_t row = 0, at = 0; row < layout->rows; row++) {
        while (at < table->rows && strcmp(ids[at], layout->ids[row]) < 0)
            at++;
        if (at == table->rows || strcmp(ids[at], layout->ids[row]) != 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s gives no fold to the id \"%s\". Every unit of the data needs one",
                            table->source, layout->ids[row]);
        uint32_t *shared = &of_cluster[layout->cluster[row]];
        if (*shared && *shared != fold->numbers[at])
            return pap_fail_at(err, PAP_EINPUT, pap_table_at(table, fold, at),
                               "%s: cluster \"%s\" is in fold %.0f here and in fold %u elsewhere. "
                               "Give all its units one fold",
                               pap_table_cell(&table->arena, table, fold, at),
                               layout->cluster_labels[layout->cluster[row]], fold->numbers[at],
                               *shared);
        *shared = (uint32_t)fold->numbers[at];
        of_row[row] = *shared - 1;
    }
    return PAP_OK;
}

pap_status pap_folds_build(const pap_plan *plan, const pap_layout *layout, const pap_digest *seed,
                           pap_pool *pool, pap_arena *arena, pap_folds *out, pap_error *err)
{
    if (!plan->folds.file && !plan->folds.count)
        return leave_each_out(plan, layout, out, err);
    uint32_t *of_row = PAP_NEW(arena, uint32_t, layout->rows);
    *out = (pap_folds){plan->folds.count, of_row};
    if (!plan->folds.file) {
        draw(plan, layout, seed, pool, NULL, of_row);
        return PAP_OK;
    }
    pap_table *table = NULL;
    pap_status status = read_file(plan, pool, &table, &out->count, err);
    if (status == PAP_OK)
        status = match_file(table, layout, of_row, err);
    pap_table_free(table);
    return status;
}

const pap_folds *pap_folds_of_part(const pap_plan *plan, const pap_layout *layout,
                                   const pap_digest *seed, const pap_folds *whole,
                                   const bool *inside, pap_arena *arena)
{
    if (plan->folds.file || !plan->folds.count)
        return whole;
    uint32_t *of_row = PAP_NEW(arena, uint32_t, layout->rows);
    draw(plan, layout, seed, NULL, inside, of_row);
    pap_folds *folds = PAP_NEW(arena, pap_folds, 1);
    *folds = (pap_folds){plan->folds.count, of_row};
    return folds;
}

pap_status pap_folds_check_file(const pap_plan *plan, pap_error *err)
{
    pap_table *table = NULL;
    size_t count;
    const pap_status status =
        plan->folds.file ? read_file(plan, NULL, &table, &count, err) : PAP_OK;
    pap_table_free(table);
    return status;
}

bool pap_folds_split_blocks(const pap_layout *layout, const pap_folds *folds)
{
    uint32_t *fold_of_block = pap_alloc(layout->blocks, sizeof *fold_of_block);
    bool split = false;
    for (size_t row = 0; row < layout->rows; row++)
        fold_of_block[layout->block[row]] = folds->of_row[row];
    for (size_t row = 0; row < layout->rows && !split; row++)
        split = fold_of_block[layout->block[row]] != folds->of_row[row];
    free(fold_of_block);
    return split;
}

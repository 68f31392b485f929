#include "estimators/crossfit/cells.h"

/* The clusters that a cell's smaller arm must be expected to hold, for it never to be empty. */
enum { AMPLE = 15 };

static double size_of(const pap_fold_cell *cell)
{
    return (double)cell->clusters[0] + cell->clusters[1];
}

static void count_clusters(pap_arena *arena, pap_fold_cells *out)
{
    const pap_layout *layout = out->layout;
    const size_t most = layout->blocks * out->folds->count;
    out->cells =
        PAP_NEW(arena, pap_fold_cell, (most < layout->clusters ? most : layout->clusters) + 1);
    out->cell_count = 1;
    out->of_cluster = PAP_NEW(arena, uint32_t, layout->clusters);
    out->arm = PAP_NEW(arena, unsigned char, layout->clusters);
    out->blocks = PAP_NEW(arena, pap_fold_cell, layout->blocks);
    for (size_t i = 0; i < out->kept.count; i++) {
        const uint32_t row = out->kept.rows[i], cluster = layout->cluster[row];
        const uint32_t block = layout->block[row], fold = out->folds->of_row[row];
        if (out->of_cluster[cluster])
            continue;
        uint32_t at = pap_cell_find(out, block, fold);
        if (!at) {
            at = (uint32_t)out->cell_count++;
            out->cells[at] = (pap_fold_cell){{0}, block, fold, out->blocks[block].next};
            out->blocks[block].next = at;
        }
        out->of_cluster[cluster] = at;
        out->arm[cluster] = out->d[row] != 0;
        out->cells[at].clusters[out->arm[cluster]]++;
        out->blocks[block].clusters[out->arm[cluster]]++;
    }
}

static bool allows_one_fold(const pap_fold_cells *cells)
{
    for (const pap_fold_cell *cell = cells->cells + 1; cell < cells->cells + cells->cell_count;
         cell++) {
        const pap_fold_cell *block = &cells->blocks[cell->block];
        const double smaller = fmin(block->clusters[0], block->clusters[1]);
        const bool ample = cell->clusters[0] && cell->clusters[1] &&
                           size_of(cell) * smaller >= AMPLE * size_of(block);
        if (!ample && size_of(cell) < size_of(block))
            return false;
    }
    return true;
}

static double *unevenness_of(pap_arena *arena, const pap_fold_cells *cells)
{
    const pap_layout *layout = cells->layout;
    double *sums = PAP_NEW(arena, double, layout->blocks);
    double *out = PAP_NEW(arena, double, layout->blocks);
    for (size_t c = 0; c < layout->clusters; c++) {
        sums[layout->cluster_block[c]] += cells->sizes[c];
        out[layout->cluster_block[c]] += (double)cells->sizes[c] * cells->sizes[c];
    }
    for (size_t b = 0; b < layout->blocks; b++)
        out[b] = out[b] > 0 ? 1 - sums[b] * sums[b] / (size_of(&cells->blocks[b]) * out[b]) : 0;
    return out;
}

static pap_sample subgroup_of(pap_arena *arena, const pap_sample *kept, const bool *inside)
{
    pap_sample summed = {.rows = PAP_NEW(arena, uint32_t, kept->count)};
    for (size_t i = 0; i < kept->count; i++)
        if (inside[kept->rows[i]])
            summed.rows[summed.count++] = kept->rows[i];
    return summed;
}

pap_status pap_cells_build(const pap_job *job, pap_arena *arena, pap_fold_cells *out,
                           pap_error *err)
{
    const pap_layout *layout = &job->frame->layout;
    const pap_view *view = job->view;
    const bool known_p = pap_json_flag(job->hypothesis->model->options, "known_p");
    *out = (pap_fold_cells){layout, job->folds, view->d, .known_p = known_p};
    out->kept =
        pap_sample_take(arena, layout, view, known_p ? PAP_SAMPLE_CONTRAST : PAP_SAMPLE_BOTH_ARMS);
    out->summed = view->inside ? subgroup_of(arena, &out->kept, view->inside) : out->kept;
    if (!out->summed.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s both arms among the rows with an outcome, so there is nothing to "
                        "compare. Check the columns \"%s\" and \"%s\"",
                        layout->blocks > 1 ? "no block has" : "the data does not have",
                        job->hypothesis->treatment, job->hypothesis->model->outcome);
    count_clusters(arena, out);
    out->sizes = PAP_NEW(arena, uint32_t, layout->clusters);
    for (size_t i = 0; i < out->summed.count; i++)
        out->sizes[layout->cluster[out->summed.rows[i]]]++;

    const double design_share = pap_plan_share(job->frame->plan, job->hypothesis);
    out->share = PAP_NEW(arena, double, layout->blocks);
    for (size_t b = 0; b < layout->blocks; b++)
        if (out->blocks[b].next)
            out->share[b] =
                known_p ? design_share : out->blocks[b].clusters[1] / size_of(&out->blocks[b]);
    out->two_fold = !known_p && !allows_one_fold(out);
    if (out->two_fold && job->folds->count < 3)
        return pap_fail(err, PAP_EINPUT,
                        "a fold holds too few of a block's units for the scheme one_fold, and "
                        "two_fold needs 3 folds or more. Raise folds.count");
    out->unevenness = out->two_fold && layout->blocks > 1 ? unevenness_of(arena, out) : NULL;
    return PAP_OK;
}

double pap_cells_chance(const pap_fold_cells *cells, uint32_t row)
{
    if (cells->known_p || cells->two_fold)
        return cells->share[cells->layout->block[row]];
    const pap_fold_cell *cell = &cells->cells[cells->of_cluster[cells->layout->cluster[row]]];
    return cell->clusters[1] / size_of(cell);
}

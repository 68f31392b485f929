#include "estimators/models/terms/across.h"

#include "data/expression/series.h"
#include "estimators/models/formula/groups.h"
#include "estimators/models/terms/term.h"

/* The models' parameters stand one after another, and so do their rows. */
typedef struct {
    const pap_model_fit *fits;
    size_t count;
    size_t *parameter, *row; /* where each model's begin, and the last one's end */
} stacked_fits;

static stacked_fits stack(pap_arena *arena, const pap_model_fit *fits, size_t count)
{
    const stacked_fits all = {fits, count, PAP_NEW(arena, size_t, count + 1),
                              PAP_NEW(arena, size_t, count + 1)};
    for (size_t m = 0; m < count; m++) {
        all.parameter[m + 1] = all.parameter[m] + pap_fit_parameters(&fits[m]);
        all.row[m + 1] = all.row[m] + fits[m].sample->n;
    }
    return all;
}

/* The models may be on different tables, so clusters are matched by their labels. */
static pap_grouping stack_clusters(pap_arena *arena, const stacked_fits *all, const char *name)
{
    pap_series *parts = PAP_NEW(arena, pap_series, all->count), joint = {0};
    for (size_t m = 0; m < all->count; m++) {
        const pap_column *column = pap_frame_column(all->fits[m].sample->frame, name);
        parts[m] = (pap_series){PAP_TYPE_TEXT, .levels = column->levels,
                                .level_count = column->level_count};
    }
    const double **places = pap_series_join_levels(arena, parts, all->count, &joint);
    uint32_t *codes = PAP_NEW(arena, uint32_t, all->row[all->count]);
    for (size_t m = 0; m < all->count; m++) {
        const pap_model_sample *sample = all->fits[m].sample;
        const uint32_t *own = pap_frame_column(sample->frame, name)->codes;
        for (size_t i = 0; i < sample->n; i++)
            codes[all->row[m] + i] = (uint32_t)places[m][own[sample->rows[i]]];
    }
    return (pap_grouping){codes, joint.level_count};
}

static size_t rows_in_any(const stacked_fits *all)
{
    size_t n = 0;
    for (size_t m = 0; m < all->count; m++) {
        const pap_model_sample *sample = all->fits[m].sample;
        for (size_t i = 0; i < sample->n; i++) {
            bool seen = false;
            for (size_t k = 0; !seen && k < m; k++)
                seen = all->fits[k].sample->frame == sample->frame &&
                       all->fits[k].sample->kept[sample->rows[i]];
            n += !seen;
        }
    }
    return n;
}

static void find_covariance(pap_arena *arena, const stacked_fits *all, pap_across *out)
{
    const pap_term_estimate *estimate = &out->estimate;
    const pap_model_sample *first = all->fits->sample;
    const size_t rows = all->row[all->count], parameters = all->parameter[all->count];
    double **influence = PAP_NEW(arena, double *, estimate->q);
    for (size_t s = 0; s < estimate->q; s++) {
        influence[s] = PAP_NEW(arena, double, rows);
        for (size_t m = 0; m < all->count; m++)
            pap_model_type_find(all->fits[m].job->model->type)
                ->influence(&all->fits[m], estimate->gradients + s * parameters + all->parameter[m],
                            influence[s] + all->row[m]);
    }
    out->influence = PAP_NEW(arena, const double *, all->count);
    for (size_t m = 0; m < all->count; m++)
        out->influence[m] = influence[0] + all->row[m];
    pap_names names = first->model->clusters;
    pap_grouping ways[2];
    if (!names.count)
        pap_names_add(arena, &names, first->frame->plan->id);
    for (size_t way = 0; way < names.count; way++)
        ways[way] = stack_clusters(arena, all, names.items[way]);
    const pap_clusterings clusters = pap_clusterings_of(arena, ways, names.count, rows);
    pap_sandwich_of_rows(influence, rows, estimate->q, &clusters, estimate->covariance);
}

pap_status pap_term_across(pap_arena *arena, const pap_model_fit *fits, const pap_model_term *term,
                           pap_across *out, pap_error *err)
{
    *out = (pap_across){0};
    for (size_t m = 0; m < term->model_count; m++)
        if (fits[m].cause) {
            out->estimate.cause = fits[m].cause;
            return PAP_OK;
        }
    const stacked_fits all = stack(arena, fits, term->model_count);
    const size_t parameters = all.parameter[all.count];
    pap_named *named = PAP_NEW(arena, pap_named, term->leaf_count);
    double *estimates = PAP_NEW(arena, double, parameters);
    for (size_t m = 0; m < all.count; m++) {
        for (size_t j = 0; j < fits[m].count; j++)
            estimates[all.parameter[m] + j] = fits[m].coefficients[j].estimate;
        for (size_t l = 0; l < term->leaf_count; l++) {
            if (term->leaves[l].model != term->models[m])
                continue;
            if (pap_fit_find(arena, &fits[m], &term->leaves[l], &named[l], err) != PAP_OK)
                return PAP_EINPUT;
            for (size_t k = 0; k < named[l].count; k++)
                named[l].positions[k] += all.parameter[m];
        }
    }
    out->estimate = pap_term_evaluate(arena, term, named, estimates, parameters);
    if (!out->estimate.cause && out->estimate.q > 1)
        pap_term_drop_redundant(arena, &out->estimate, parameters);
    if (!out->estimate.cause)
        find_covariance(arena, &all, out);
    out->parameters = parameters;
    out->n = rows_in_any(&all);
    return PAP_OK;
}

double pap_across_variance(pap_arena *arena, const pap_model_fit *fit, double *gradient)
{
    double variance;
    const stacked_fits alone = stack(arena, fit, 1);
    find_covariance(
        arena, &alone,
        &(pap_across){.estimate = {.q = 1, .gradients = gradient, .covariance = &variance}});
    return variance;
}

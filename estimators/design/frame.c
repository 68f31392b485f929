#include "estimators/design/frame.h"

#include <stdlib.h>
#include <string.h>

#include "data/expression/columns.h"
#include "estimators/design/derived.h"
#include "estimators/design/selector.h"
#include "estimators/design/uses.h"
#include "estimators/estimator.h"

const pap_column *pap_frame_column(const pap_frame *frame, const char *name)
{
    return pap_table_column(frame->columns, name);
}

const pap_frame *pap_frame_of(const pap_frame *frame, const char *table)
{
    for (size_t i = 0; i < frame->other_count; i++)
        if (pap_same_table(frame->others[i]->name, table))
            return frame->others[i];
    return frame;
}

pap_status pap_frame_evaluate(const pap_frame *frame, const pap_node *node, unsigned want,
                              pap_arena *arena, pap_column *out, pap_error *err)
{
    return pap_table_evaluate(frame->columns, node, want & PAP_USE_WANTS, arena, out, err);
}

pap_status pap_frame_check_finite(const pap_frame *frame, const pap_column *column,
                                  const bool *used, pap_error *err)
{
    return pap_column_check_finite(frame->table, column, used, err);
}

static bool has_values(const pap_frame *frame, const pap_column *column)
{
    return column && column->missing < frame->table->rows;
}

static pap_status derive_columns(pap_frame *frame, pap_error *err)
{
    const pap_plan *plan = frame->plan;
    frame->columns = frame->table;
    if (!plan->derive_count || frame->name)
        return PAP_OK;
    pap_table *columns = pap_table_share(&frame->arena, frame->table);
    frame->columns = columns;
    frame->absences = PAP_NEW(&frame->arena, const char *, plan->derive_count);
    json_t *uses = pap_dataset_uses(plan, frame->dataset);
    const pap_status status =
        pap_derive_columns(plan, uses, &frame->arena, columns, frame->absences, err);
    json_decref(uses);
    return status;
}

static pap_features features_of(pap_arena *arena, const pap_frame *frame, const pap_names *names)
{
    const pap_column **columns = PAP_NEW(arena, const pap_column *, names->count);
    for (size_t i = 0; i < names->count; i++)
        columns[i] = pap_frame_column(frame, names->items[i]);
    return pap_features_build(arena, columns, names->count, frame->table->rows,
                              &frame->plan->categorical);
}

static bool same_names(const pap_names *a, const pap_names *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && a->items != b->items && i < a->count; i++)
        same = strcmp(a->items[i], b->items[i]) == 0;
    return same;
}

static const pap_names *covariates_of(const pap_hypothesis *hypothesis)
{
    static const pap_names none = {0};
    return pap_method_find(hypothesis->model->type)->ignores_covariates
               ? &none
               : &hypothesis->model->covariates;
}

static bool same_member(const pap_hypothesis *a, const pap_hypothesis *b, const char *key)
{
    const json_t *first = json_object_get(a->json, key), *second = json_object_get(b->json, key);
    return first == second || json_equal(first, second);
}

/* Takes over what an earlier hypothesis has already worked out. */
static void share_earlier(const pap_frame *frame, size_t index, pap_view *view)
{
    const pap_plan *plan = frame->plan;
    const pap_hypothesis *own = &plan->hypotheses[index];
    for (size_t i = 0; i < index; i++) {
        const pap_hypothesis *other = &plan->hypotheses[i];
        const pap_view *seen = &frame->views[i];
        if (!seen->d)
            continue;
        if (!view->d && strcmp(own->treatment, other->treatment) == 0 &&
            same_member(own, other, "contrast") &&
            pap_hypothesis_takes_dose(plan, own) == pap_hypothesis_takes_dose(plan, other)) {
            view->d = seen->d;
            view->binary = seen->binary;
        }
        if (!view->inside && same_member(own, other, "where"))
            view->inside = seen->inside;
        if (!view->features && same_names(covariates_of(own), covariates_of(other)))
            view->features = seen->features;
    }
}

/* A unit with an outcome and no arm would drop out of a trial unseen. */
static pap_status check_assigned(pap_frame *frame, const pap_hypothesis *hypothesis,
                                 const pap_view *view, pap_error *err)
{
    const pap_column *column = pap_table_column(frame->table, hypothesis->treatment);
    if (!column->missing || !view->y || hypothesis->has_contrast ||
        frame->plan->design.type == PAP_OBSERVATIONAL)
        return PAP_OK;
    for (size_t row = 0; row < frame->table->rows; row++)
        if (isnan(view->d[row]) && !isnan(view->y[row]))
            return pap_fail_at(
                err, PAP_EINPUT, pap_table_at(frame->table, column, row),
                "%s is empty or missing. Fill in the unit's arm; or, if it was never assigned, "
                "leave it out by naming the arms in the hypothesis's \"contrast\"",
                pap_table_cell(&frame->arena, frame->table, column, row));
    return PAP_OK;
}

/* Sets the outcome, unless it or a derived covariate has no values. */
static void give_outcome(const pap_frame *frame, const pap_hypothesis *hypothesis, pap_view *view)
{
    const pap_model *model = hypothesis->model;
    const pap_column *outcome = pap_frame_column(frame, model->outcome);
    bool whole = has_values(frame, outcome);
    for (size_t i = 0; frame->absences && i < frame->plan->derive_count; i++) {
        const char *name = frame->plan->derive[i].name;
        if (!has_values(frame, pap_frame_column(frame, name)) &&
            (strcmp(name, model->outcome) == 0 || pap_names_has(covariates_of(hypothesis), name))) {
            whole = false;
            view->absence = frame->absences[i];
        }
    }
    view->y = whole ? outcome->numbers : NULL;
}

pap_status pap_view_complete(pap_frame *frame, const pap_hypothesis *hypothesis, pap_view *view,
                             pap_error *err)
{
    if ((!view->d && pap_select_contrast(frame, hypothesis, view, err) != PAP_OK) ||
        (!view->inside && pap_select_subgroup(frame, hypothesis, view, err) != PAP_OK))
        return PAP_EINPUT;
    if (!view->features) {
        pap_features *features = PAP_NEW(&frame->arena, pap_features, 1);
        *features = features_of(&frame->arena, frame, covariates_of(hypothesis));
        view->features = features;
    }
    give_outcome(frame, hypothesis, view);
    return check_assigned(frame, hypothesis, view, err);
}

static pap_status build_view(pap_frame *frame, size_t index, pap_error *err)
{
    const pap_hypothesis *hypothesis = &frame->plan->hypotheses[index];
    if (!pap_frame_column(frame, hypothesis->treatment)) /* a baseline, which is only previewed */
        return PAP_OK;
    share_earlier(frame, index, &frame->views[index]);
    return pap_view_complete(frame, hypothesis, &frame->views[index], err);
}

/* Derives the columns and builds the views, or frees the frame. */
static pap_status finish(pap_frame *frame, const pap_frame *base, pap_frame **out, pap_error *err)
{
    const pap_plan *plan = frame->plan;
    frame->views = PAP_NEW(&frame->arena, pap_view, plan->hypothesis_count);
    pap_status status = derive_columns(frame, err);
    for (size_t i = 0; status == PAP_OK && i < plan->hypothesis_count; i++) {
        if (base) {
            frame->views[i].features = base->views[i].features;
            frame->views[i].inside = base->views[i].inside;
        }
        if (plan->hypotheses[i].kind == PAP_HYPOTHESIS_EFFECT &&
            pap_same_table(plan->hypotheses[i].model->table, frame->name) &&
            pap_hypothesis_in(&plan->hypotheses[i], frame->dataset))
            status = build_view(frame, i, err);
    }
    if (status == PAP_OK)
        *out = frame;
    else
        pap_frame_free(frame);
    return status;
}

/* `start` has the plan, the table and their names. */
static pap_status build(pap_frame start, bool has_units, pap_frame **out, pap_error *err)
{
    const pap_plan *plan = start.plan;
    if (has_units && !start.table->rows)
        return pap_fail(err, PAP_EINPUT, "%s has no rows below its header", start.table->source);
    pap_frame *frame = pap_alloc(1, sizeof *frame);
    *frame = start;
    frame->layout.rows = frame->table->rows;
    if (has_units && pap_layout_build(frame->table, plan->id, &plan->design, &frame->arena,
                                      &frame->layout, err) != PAP_OK) {
        pap_frame_free(frame);
        return PAP_EINPUT;
    }
    uint32_t *places = PAP_NEW(&frame->arena, uint32_t, frame->layout.clusters);
    for (size_t i = 0; i < frame->layout.clusters; i++)
        places[i] = (uint32_t)i;
    frame->study_cluster = places;
    frame->study_clusters = frame->layout.clusters;
    return finish(frame, NULL, out, err);
}

pap_status pap_frame_build(const pap_plan *plan, const pap_table *table, const char *dataset,
                           pap_frame **out, pap_error *err)
{
    return build((pap_frame){.plan = plan, .table = table, .dataset = dataset}, true, out, err);
}

/* Numbers the clusters of all the frames together, in the order of their labels. */
static void share_clusters(pap_frame *first)
{
    const size_t count = first->other_count + 1;
    pap_series *parts = PAP_NEW(&first->arena, pap_series, count), joint = {0};
    for (size_t i = 0; i < count; i++) {
        const pap_layout *layout = &(i ? first->others[i - 1] : first)->layout;
        parts[i] = (pap_series){.levels = (const char **)layout->cluster_labels,
                                .level_count = layout->clusters};
    }
    const double **places = pap_series_join_levels(&first->arena, parts, count, &joint);
    for (size_t i = 0; i < count; i++) {
        pap_frame *frame = i ? first->others[i - 1] : first;
        for (size_t cluster = 0; cluster < frame->layout.clusters; cluster++)
            ((uint32_t *)frame->study_cluster)[cluster] = (uint32_t)places[i][cluster];
        frame->study_clusters = joint.level_count;
    }
}

static pap_status build_one(const pap_tables *tables, size_t index, pap_frame **out, pap_error *err)
{
    const pap_plan *plan = tables->plan;
    const pap_analysed_table *own = &tables->analysed[index];
    const char *name = plan->pipeline.tables[own->index].name;
    const pap_status status = build((pap_frame){.plan = plan,
                                                .table = own->table,
                                                .dataset = tables->dataset,
                                                .name = own->index == plan->table ? NULL : name,
                                                .tables = tables},
                                    own->has_units, out, err);
    return status == PAP_OK || !pap_plan_has_tables(plan)
               ? status
               : pap_fail_in(err, status, "table \"%s\": ", name);
}

pap_status pap_frame_build_all(const pap_tables *tables, pap_frame **out, pap_error *err)
{
    pap_frame *first = NULL;
    if (build_one(tables, 0, &first, err) != PAP_OK)
        return PAP_EINPUT;
    first->others = PAP_NEW(&first->arena, pap_frame *, tables->count);
    for (; first->other_count + 1 < tables->count; first->other_count++)
        if (build_one(tables, first->other_count + 1, &first->others[first->other_count], err) !=
            PAP_OK) {
            pap_frame_free(first);
            return PAP_EINPUT;
        }
    if (first->other_count)
        share_clusters(first);
    *out = first;
    return PAP_OK;
}

/* `rows` gives each row of `base` its row of `columns`, and is NULL if they are the same. */
static pap_status vary(const pap_frame *base, const pap_column *columns, size_t count,
                       const uint32_t *rows, pap_frame **out, pap_error *err)
{
    pap_frame *frame = pap_alloc(1, sizeof *frame);
    *frame = (pap_frame){.plan = base->plan,
                         .dataset = base->dataset,
                         .name = base->name,
                         .layout = base->layout,
                         .study_cluster = base->study_cluster,
                         .study_clusters = base->study_clusters,
                         .tables = base->tables};
    pap_table *table = pap_table_share(&frame->arena, base->table);
    for (size_t i = 0; i < count; i++) {
        const pap_column column =
            rows ? pap_column_gather(&frame->arena, &columns[i], rows, table->rows) : columns[i];
        pap_table_put(&frame->arena, table, &column);
    }
    frame->table = table;
    return finish(frame, base, out, err);
}

pap_status pap_frame_vary(const pap_frame *base, const pap_column *columns, size_t count,
                          pap_frame **out, pap_error *err)
{
    pap_frame *first = NULL;
    if (vary(base, columns, count, NULL, &first, err) != PAP_OK)
        return PAP_EINPUT;
    first->others = PAP_NEW(&first->arena, pap_frame *, base->other_count);
    for (; first->other_count < base->other_count; first->other_count++) {
        const pap_frame *other = base->others[first->other_count];
        if (vary(other, columns, count,
                 pap_layout_rows_in(&first->arena, &other->layout, &base->layout),
                 &first->others[first->other_count], err) != PAP_OK) {
            pap_frame_free(first);
            return PAP_EINPUT;
        }
    }
    *out = first;
    return PAP_OK;
}

void pap_frame_free(pap_frame *frame)
{
    if (!frame)
        return;
    for (size_t i = 0; i < frame->other_count; i++)
        pap_frame_free(frame->others[i]);
    pap_arena_free(&frame->arena);
    free(frame);
}

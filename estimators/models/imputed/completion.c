#include "estimators/models/imputed/completion.h"

#include <string.h>

#include "estimators/models/formula/groups.h"
#include "estimators/survival/risk_sets.h"

enum { ITERATIONS = 10, MOST_ARMS = 20 };

typedef struct pap_imputed_arm {
    const uint32_t *rows; /* of the table */
    pap_incomplete_data data;
} imputed_arm;

typedef struct {
    pap_arena *arena;
    const pap_frame *frame;
    const pap_model *model;
    pap_model_sample rows; /* those that can be completed, with no variables */
    pap_names names, categories;
    pap_column time, event;
    pap_grouping groups;
} preparation;

/* What says where a row belongs, and when its event came, is never made up. */
static bool is_fixed(const pap_formula *formula, size_t variable)
{
    bool fixed =
        formula->variables[variable].treatment ||
        (formula->event != PAP_NO_VARIABLE && (variable == 0 || variable == formula->event));
    for (size_t b = 0; b < formula->bracket_count; b++)
        fixed = fixed || pap_interaction_has(&formula->brackets[b].group, variable) ||
                (formula->brackets[b].unstructured &&
                 pap_term_list_has(&formula->brackets[b].terms, variable));
    return fixed;
}

static bool only_groups(const pap_formula *formula, size_t variable)
{
    bool groups = false;
    for (size_t b = 0; b < formula->bracket_count; b++)
        groups = groups || pap_interaction_has(&formula->brackets[b].group, variable);
    return groups && !pap_term_list_has(&formula->regressors, variable);
}

/* Lists the columns of the chain, and leaves out the rows that lack a fixed one. */
static pap_status list_columns(preparation *job, pap_error *err)
{
    const pap_formula *formula = job->model->formula;
    bool *keep = memset(PAP_NEW(job->arena, bool, job->rows.n), true, job->rows.n);
    for (size_t v = 0; v < formula->variable_count; v++) {
        const pap_variable *variable = &formula->variables[v];
        const bool follow_up = formula->event != PAP_NO_VARIABLE && (v == 0 || v == formula->event);
        pap_column column;
        if (!follow_up && !only_groups(formula, v))
            pap_node_names(job->arena, variable->node, &job->names);
        if (variable->factor && variable->node->kind == PAP_NODE_NAME)
            pap_names_add(job->arena, &job->categories, variable->node->text);
        if (!is_fixed(formula, v))
            continue;
        if (pap_frame_evaluate(job->frame, variable->node, variable->want, job->arena, &column,
                               err) != PAP_OK)
            return PAP_EINPUT;
        for (size_t i = 0; i < job->rows.n; i++)
            keep[i] = keep[i] && (column.numbers ? !isnan(column.numbers[job->rows.rows[i]])
                                                 : column.codes[job->rows.rows[i]] != PAP_NO_CODE);
        if (follow_up)
            *(v ? &job->event : &job->time) = column;
    }
    const json_t *auxiliary = json_object_get(job->model->options, "auxiliary");
    for (size_t k = 0; k < json_array_size(auxiliary); k++)
        pap_names_add(job->arena, &job->names, json_string_value(json_array_get(auxiliary, k)));
    job->rows = pap_model_sample_subset(job->arena, &job->rows, keep);
    return PAP_OK;
}

/* Rows belong together by the first bracket of random effects, or else by their cluster. */
static pap_status find_groups(preparation *job, pap_error *err)
{
    const pap_formula *formula = job->model->formula;
    if (job->rows.cluster_count)
        job->groups = job->rows.clusters[0];
    for (size_t k = 0; formula->bracket_count && k < formula->brackets->group.count; k++) {
        const pap_variable *variable = &formula->variables[formula->brackets->group.variables[k]];
        pap_column column;
        if (pap_frame_evaluate(job->frame, variable->node, variable->want, job->arena, &column,
                               err) != PAP_OK)
            return PAP_EINPUT;
        const pap_grouping levels =
            pap_values_category(job->arena, &column, job->rows.rows, job->rows.n).levels;
        job->groups = k ? pap_groups_cross(job->arena, job->groups, levels, job->rows.n) : levels;
    }
    return PAP_OK;
}

/* The drawn arms, if the model reads them and each group of rows is in one; otherwise one arm. */
static pap_grouping arms_of(const preparation *job)
{
    const pap_plan *plan = job->frame->plan;
    if (plan->design.type == PAP_OBSERVATIONAL || !plan->treatment ||
        !pap_names_has(&job->names, plan->treatment))
        return (pap_grouping){NULL, 1};
    const pap_grouping arms =
        pap_values_category(job->arena, pap_frame_column(job->frame, plan->treatment),
                            job->rows.rows, job->rows.n)
            .levels;
    return arms.count <= MOST_ARMS &&
                   (!job->groups.codes || pap_groups_nested(job->groups, arms, job->rows.n))
               ? arms
               : (pap_grouping){NULL, 1};
}

static pap_incomplete_column coded(const preparation *job, const pap_column *column,
                                   const uint32_t *rows, size_t n)
{
    double *values = PAP_NEW(job->arena, double, n);
    for (size_t i = 0; i < n; i++)
        values[i] = column->numbers                         ? column->numbers[rows[i]]
                    : column->codes[rows[i]] == PAP_NO_CODE ? NAN
                                                            : 0;
    if (column->numbers && !pap_names_has(&job->categories, column->name))
        return (pap_incomplete_column){values, 0};
    const pap_grouping levels = pap_values_category(job->arena, column, rows, n).levels;
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        if (!isnan(values[i])) {
            values[i] = levels.codes[i];
            count = levels.codes[i] < count ? count : levels.codes[i] + 1;
        }
    return (pap_incomplete_column){values, count};
}

/* A time to an event predicts by its event and Nelson and Aalen's cumulative hazard (White and
 * Royston 2009). */
static void add_follow_up(const preparation *job, const uint32_t *rows, size_t n,
                          pap_incomplete_column out[2])
{
    const double *time = coded(job, &job->time, rows, n).values;
    out[0] = coded(job, &job->event, rows, n);
    const pap_risk_sets sets =
        pap_risk_sets_of(job->arena, &(pap_follow_up){n, time, out[0].values, NULL, 1});
    double *hazard = PAP_NEW(job->arena, double, n), sum = 0;
    for (const size_t *start = sets.moment_starts; start < sets.moment_starts + sets.moments;
         start++) {
        for (size_t at = start[0]; at < start[1]; at++)
            sum += out[0].values[sets.rows[at]] / (double)(n - start[0]);
        for (size_t at = start[0]; at < start[1]; at++)
            hazard[sets.rows[at]] = sum;
    }
    out[1] = (pap_incomplete_column){hazard, 0};
}

static size_t count_missing(const double *values, size_t n)
{
    size_t missing = 0;
    for (size_t i = 0; i < n; i++)
        missing += isnan(values[i]) != 0;
    return missing;
}

/* `places` are the arm's rows among job->rows. */
static imputed_arm prepare_arm(const preparation *job, const uint32_t *places, size_t n,
                               pap_completion *out)
{
    pap_arena *arena = job->arena;
    uint32_t *rows = PAP_NEW(arena, uint32_t, n);
    for (size_t i = 0; i < n; i++)
        rows[i] = job->rows.rows[places[i]];
    pap_incomplete_column *columns = PAP_NEW(arena, pap_incomplete_column, out->column_count + 2);
    imputed_arm arm = {rows, {n, out->column_count, columns, .iterations = ITERATIONS}};
    size_t width = 0;
    for (size_t c = 0; c < out->column_count; c++) {
        columns[c] = coded(job, out->columns[c], rows, n);
        const size_t missing = count_missing(columns[c].values, n);
        out->missing += missing;
        width += columns[c].levels ? columns[c].levels - 1 : 1;
        if (missing == n)
            out->cause =
                pap_arena_printf(arena, "%s has no value%s, so none can be imputed",
                                 out->columns[c]->name, out->arm_count > 1 ? " in one arm" : "");
    }
    if (width > PAP_MAX_IMPUTING_WIDTH)
        out->cause =
            pap_arena_printf(arena, "its imputations have %zu predictors, and the limit is %d",
                             width, PAP_MAX_IMPUTING_WIDTH);
    if (job->event.numbers) {
        add_follow_up(job, rows, n, columns + out->column_count);
        arm.data.count += 2;
    }
    if (job->groups.codes) {
        const pap_grouping groups =
            pap_values_of_codes(arena, job->groups, NULL, places, n, false).levels;
        arm.data.group = groups.codes;
        arm.data.groups = groups.count;
    }
    return arm;
}

/* A category of very many levels can neither predict nor be predicted. */
static pap_status choose_columns(const preparation *job, pap_completion *out, pap_error *err)
{
    out->columns = PAP_NEW(job->arena, const pap_column *, job->names.count);
    for (size_t c = 0; c < job->names.count; c++) {
        const pap_column *column = pap_frame_column(job->frame, job->names.items[c]);
        if (pap_frame_check_finite(job->frame, column, job->rows.kept, err) != PAP_OK)
            return PAP_EINPUT;
        if (coded(job, column, job->rows.rows, job->rows.n).levels <= PAP_MAX_IMPUTED_LEVELS)
            out->columns[out->column_count++] = column;
    }
    return PAP_OK;
}

pap_status pap_completion_prepare(pap_arena *arena, const pap_frame *frame, const pap_model *model,
                                  pap_completion *out, pap_error *err)
{
    pap_model *bare = PAP_NEW(arena, pap_model, 1);
    *bare = *model;
    bare->formula = NULL;
    preparation job = {.arena = arena, .frame = frame, .model = model};
    *out = (pap_completion){.frame = frame};
    if (pap_model_sample_take(arena, frame, bare, &job.rows, err) != PAP_OK ||
        (job.rows.n && list_columns(&job, err) != PAP_OK))
        return PAP_EINPUT;
    if (!job.rows.n) {
        out->cause =
            job.rows.cause ? job.rows.cause : "every row lacks something that is never imputed";
        return PAP_OK;
    }
    if (find_groups(&job, err) != PAP_OK || choose_columns(&job, out, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_grouping arms = arms_of(&job);
    const pap_grouped_rows places =
        pap_rows_by_group(arena, arms.codes, arms.count, NULL, job.rows.n);
    out->arm_count = arms.count;
    out->arms = PAP_NEW(arena, imputed_arm, arms.count);
    for (size_t a = 0; a < arms.count; a++)
        out->arms[a] = prepare_arm(&job, places.rows + places.starts[a],
                                   places.starts[a + 1] - places.starts[a], out);
    return PAP_OK;
}

const pap_frame *pap_completion_draw(pap_arena *arena, const pap_completion *completion,
                                     pap_random *random)
{
    const size_t rows = completion->frame->layout.rows;
    uint32_t ***donors = PAP_NEW(arena, uint32_t **, completion->arm_count);
    for (size_t a = 0; a < completion->arm_count; a++)
        donors[a] = pap_impute_donors(arena, &completion->arms[a].data, random);
    pap_table *table = pap_table_share(arena, completion->frame->columns);
    uint32_t *from = PAP_NEW(arena, uint32_t, rows);
    for (size_t c = 0; c < completion->column_count; c++) {
        if (!completion->columns[c]->missing)
            continue;
        for (uint32_t row = 0; row < rows; row++)
            from[row] = row;
        for (size_t a = 0; a < completion->arm_count; a++) {
            const imputed_arm *arm = &completion->arms[a];
            for (size_t i = 0; i < arm->data.rows; i++)
                from[arm->rows[i]] = arm->rows[donors[a][c][i]];
        }
        const pap_column column = pap_column_gather(arena, completion->columns[c], from, rows);
        pap_table_put(arena, table, &column);
    }
    pap_frame *frame = PAP_NEW(arena, pap_frame, 1);
    *frame = *completion->frame;
    frame->columns = table;
    return frame;
}

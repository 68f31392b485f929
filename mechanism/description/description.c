#include "mechanism/description/description.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "estimators/design/uses.h"
#include "estimators/models/formula/formula.h"
#include "mechanism/plan/conditioning.h"

/* A treatment with more values than this is a dose, and has no arms. */
enum { MOST_ARMS = 8 };

static const char *level_at(pap_arena *arena, const pap_column *column, size_t row)
{
    if (column->codes)
        return column->codes[row] == PAP_NO_CODE ? NULL : column->levels[column->codes[row]];
    return isnan(column->numbers[row])
               ? NULL
               : pap_arena_printf(arena, "%s", pap_number_text(column->numbers[row]).text);
}

static const char *level_name(pap_arena *arena, const pap_column *column, const char *level)
{
    const char *label = pap_column_value_label(column, level);
    return pap_arena_printf(arena, "%s", label ? label : level);
}

/* The control of the first hypothesis, as the treatment's column spells it. */
static const char *control_level(const pap_plan *plan, const pap_column *treatment)
{
    const pap_names *control = &plan->hypotheses->control;
    if (!treatment->codes || !control->count)
        return "0";
    const uint32_t code = pap_column_find(treatment, control->items[0]);
    return code == PAP_NO_CODE ? NULL : treatment->levels[code];
}

/* Returns each row's arm, which is arm_count for a row that has none. */
static size_t *find_arms(pap_arena *arena, const pap_frame *frame, pap_description *out)
{
    const size_t rows = frame->layout.rows;
    const pap_column *treatment =
        frame->plan->treatment ? pap_frame_column(frame, frame->plan->treatment) : NULL;
    const char **values = PAP_NEW(arena, const char *, rows);
    pap_names seen = {0}, levels = {0};
    for (size_t row = 0; treatment && row < rows && seen.count <= MOST_ARMS; row++) {
        values[row] = level_at(arena, treatment, row);
        pap_names_add(arena, &seen, values[row]);
    }
    const bool armed = seen.count > 1 && seen.count <= MOST_ARMS;
    const char *control = armed ? control_level(frame->plan, treatment) : NULL;
    if (control && pap_names_has(&seen, control))
        pap_names_add(arena, &levels, control);
    for (size_t i = 0; armed && i < (treatment->codes ? treatment->level_count : seen.count); i++) {
        const char *level = treatment->codes ? treatment->levels[i] : seen.items[i];
        pap_names_add(arena, &levels, pap_names_has(&seen, level) ? level : NULL);
    }
    out->arm_count = armed ? levels.count : 1;
    out->levels = armed ? levels.items : NULL;
    out->names = PAP_NEW(arena, const char *, out->arm_count);
    out->units = PAP_NEW(arena, size_t, out->arm_count + 1);
    for (size_t a = 0; a < out->arm_count; a++)
        out->names[a] = armed ? level_name(arena, treatment, levels.items[a]) : "All";
    size_t *arm = PAP_NEW(arena, size_t, rows);
    for (size_t row = 0; row < rows; row++) {
        arm[row] = !armed ? 0 : values[row] ? pap_names_find(&levels, values[row]) : levels.count;
        out->units[arm[row]]++;
    }
    return arm;
}

/* With `level`, whether the row is at that level of the column; NaN where missing. */
static double value_at(const pap_column *column, uint32_t level, size_t row)
{
    if (level == PAP_NO_CODE)
        return column->numbers[row];
    return column->codes[row] == PAP_NO_CODE ? NAN : (double)(column->codes[row] == level);
}

static void add_row(pap_arena *arena, const pap_column *column, uint32_t level, const size_t *arm,
                    size_t rows, pap_description *out)
{
    pap_baseline_row *added = &out->baseline[out->baseline_count++];
    pap_arm_moments *arms = PAP_NEW(arena, pap_arm_moments, out->arm_count + 1);
    *added = (pap_baseline_row){
        .column = column->name,
        .level = level == PAP_NO_CODE ? NULL : level_name(arena, column, column->levels[level]),
        .binary = true,
        .arms = arms,
        .standardized = NAN};
    /* Welford's updates; `sd` holds the sum of squares meanwhile. */
    for (size_t row = 0; row < rows; row++) {
        const double value = value_at(column, level, row);
        pap_arm_moments *own = &arms[arm[row]];
        if (isnan(value)) {
            added->missing++;
            continue;
        }
        const double step = value - own->mean;
        own->mean += step / (double)++own->count;
        own->sd += step * (value - own->mean);
        added->binary &= value == 0 || value == 1;
    }
    for (size_t a = 0; a < out->arm_count; a++) {
        arms[a].mean = arms[a].count ? arms[a].mean : NAN;
        arms[a].sd = arms[a].count > 1 ? sqrt(arms[a].sd / (double)(arms[a].count - 1)) : NAN;
        const double gap =
            (arms[a].mean - arms->mean) / sqrt((arms[a].sd * arms[a].sd + arms->sd * arms->sd) / 2);
        if (a && isfinite(gap) && !(fabs(gap) <= fabs(added->standardized)))
            added->standardized = gap;
    }
}

/* The plan's covariates, then those of each estimator, and then the models' controls. */
static pap_names covariates_of(pap_arena *arena, const pap_plan *plan)
{
    pap_names names = {0};
    for (size_t h = 0; h <= plan->hypothesis_count; h++) {
        const pap_names *own = h ? &plan->hypotheses[h - 1].model->covariates : &plan->covariates;
        for (size_t i = 0; i < own->count && (!h || own->items != plan->covariates.items); i++)
            pap_names_add(arena, &names, own->items[i]);
    }
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        const pap_names controls = h->kind == PAP_HYPOTHESIS_TERM
                                       ? pap_conditioning_of(arena, plan, h).covariates
                                       : (pap_names){0};
        for (size_t i = 0; i < controls.count; i++)
            if (!pap_column_is_of_design(plan, controls.items[i]))
                pap_names_add(arena, &names, controls.items[i]);
    }
    return names;
}

static void describe_baseline(pap_arena *arena, const pap_frame *frame, const size_t *arm,
                              pap_description *out)
{
    const pap_names names = covariates_of(arena, frame->plan);
    out->baseline = PAP_NEW(arena, pap_baseline_row,
                            (size_t)PAP_MAX_DESCRIBED_COLUMNS * PAP_MAX_DESCRIBED_LEVELS);
    for (size_t i = 0; i < names.count; i++) {
        const pap_column *column = pap_frame_column(frame, names.items[i]);
        if (!column)
            continue;
        const bool category =
            column->codes &&
            (!column->numbers || pap_names_has(&frame->plan->categorical, column->name));
        if (i >= PAP_MAX_DESCRIBED_COLUMNS ||
            (category && column->level_count > PAP_MAX_DESCRIBED_LEVELS))
            pap_names_add(arena, &out->undescribed, column->name);
        else if (!category)
            add_row(arena, column, PAP_NO_CODE, arm, frame->layout.rows, out);
        else
            for (uint32_t level = 0; level < column->level_count; level++)
                add_row(arena, column, level, arm, frame->layout.rows, out);
    }
}

/* NULL unless it is a column of numbers in the frame's own table. */
static const double *outcome_of(const pap_frame *frame, size_t index)
{
    const pap_hypothesis *h = &frame->plan->hypotheses[index];
    if (h->kind != PAP_HYPOTHESIS_TERM)
        return frame->views[index].y;
    const pap_node *node = h->model->formula ? h->model->formula->variables[0].node : NULL;
    const char *name = !node ? h->model->outcome : node->kind == PAP_NODE_NAME ? node->text : NULL;
    const pap_column *column = name && pap_frame_of(frame, h->model->table) == frame &&
                                       pap_hypothesis_in(h, frame->dataset)
                                   ? pap_frame_column(frame, name)
                                   : NULL;
    return column ? column->numbers : NULL;
}

const pap_description *pap_describe_sample(pap_arena *arena, const pap_frame *frame)
{
    pap_description *out = PAP_NEW(arena, pap_description, 1);
    const size_t *arm = find_arms(arena, frame, out);
    out->dataset = frame->dataset;
    describe_baseline(arena, frame, arm, out);
    out->lacking = PAP_NEW(arena, size_t *, frame->plan->hypothesis_count);
    for (size_t h = 0; h < frame->plan->hypothesis_count; h++) {
        const double *outcome = outcome_of(frame, h);
        out->lacking[h] = outcome ? PAP_NEW(arena, size_t, out->arm_count + 1) : NULL;
        for (size_t row = 0; outcome && row < frame->layout.rows; row++)
            out->lacking[h][arm[row]] += isnan(outcome[row]) != 0;
    }
    return out;
}

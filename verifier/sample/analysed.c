#include "verifier/sample/analysed.h"

#include <string.h>

#include "estimators/design/selector.h"
#include "estimators/design/uses.h"
#include "mechanism/plan/conditioning.h"
#include "verifier/sample/analysed_term.h"

static bool is_missing(const pap_column *column, size_t row)
{
    return column->numbers ? isnan(column->numbers[row]) : column->codes[row] == PAP_NO_CODE;
}

static const pap_column *filled_column(const pap_frame *frame, const char *name)
{
    const pap_column *column = pap_frame_column(frame, name);
    return column && (column->numbers || column->codes) ? column : NULL;
}

static void require(const pap_frame *frame, const pap_names *names, bool *used)
{
    for (size_t i = 0; i < names->count; i++) {
        const pap_column *column = filled_column(frame, names->items[i]);
        for (size_t row = 0; column && column->missing && row < frame->layout.rows; row++)
            used[row] = used[row] && !is_missing(column, row);
    }
}

/* Clears `meant` in the rows whose values put them outside the subgroup. A missing one does not. */
static void narrow(pap_arena *arena, const pap_frame *frame, const pap_model *model, bool *meant)
{
    const size_t rows = frame->layout.rows;
    pap_column holds;
    pap_error refused; /* the analysis says so */
    if (model->filter && pap_frame_evaluate(frame, model->filter, PAP_WANT_NUMBERS, arena, &holds,
                                            &refused) == PAP_OK)
        for (size_t row = 0; row < rows; row++)
            meant[row] = meant[row] && holds.numbers[row] != 0;
    for (const pap_condition *c = model->where; c < model->where + model->where_count; c++) {
        const pap_column *column = filled_column(frame, c->column);
        const bool *equal =
            column && c->equals.count ? pap_select_values(arena, column, rows, &c->equals) : NULL;
        for (size_t row = 0; column && row < rows; row++)
            meant[row] = meant[row] &&
                         (is_missing(column, row) || (equal ? equal[row]
                                                            : column->numbers[row] >= c->min &&
                                                                  column->numbers[row] <= c->max));
    }
}

static const pap_features *categories_of(pap_arena *arena, const pap_frame *frame,
                                         const pap_names *names)
{
    const pap_column **columns = PAP_NEW(arena, const pap_column *, names->count);
    pap_names labelled = {0};
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        columns[count] = filled_column(frame, names->items[i]);
        if (columns[count] && columns[count++]->codes)
            pap_names_add(arena, &labelled, names->items[i]);
    }
    pap_features *features = PAP_NEW(arena, pap_features, 1);
    *features = pap_features_build(arena, columns, count, frame->layout.rows, &labelled);
    return features;
}

static const double *numbers_of(const pap_frame *frame, const pap_names *names)
{
    const pap_column *column = names->count ? filled_column(frame, names->items[0]) : NULL;
    return column ? column->numbers : NULL;
}

static pap_analysed of_estimator(pap_arena *arena, const pap_frame *frame, const pap_hypothesis *h,
                                 const pap_view *view)
{
    const size_t rows = frame->layout.rows;
    const pap_conditioning on = pap_conditioning_of(arena, frame->plan, h);
    const double *weights = numbers_of(frame, &on.weights);
    bool *meant = PAP_NEW(arena, bool, rows), *used = PAP_NEW(arena, bool, rows);
    for (size_t row = 0; row < rows; row++)
        meant[row] = !isnan(view->d[row]);
    narrow(arena, frame, h->model, meant);
    for (size_t row = 0; row < rows; row++)
        used[row] = meant[row] && (!view->inside || view->inside[row]) &&
                    !(view->y && isnan(view->y[row])) && (!weights || weights[row] > 0);
    require(frame, &on.take_up, used);
    require(frame, &on.instruments, used);
    return (pap_analysed){.frame = frame,
                          .hypothesis = h,
                          .scale = !pap_estimator_is_in_logs(h->model->options)
                                       ? PAP_SCALE_DIFFERENCE
                                   : h->null == 0 && !h->equivalence ? PAP_SCALE_SAME_SIGN
                                                                     : PAP_SCALE_OTHER,
                          .d = view->d,
                          .binary = view->binary,
                          .y = view->y,
                          .inside = view->inside,
                          .meant = meant,
                          .used = used,
                          .weights = weights,
                          .take_up = numbers_of(frame, &on.take_up),
                          .covariates = view->features,
                          .effects = categories_of(arena, frame, &on.fixed_effects)};
}

size_t pap_analysed_of(pap_arena *arena, const pap_frame *frame, size_t hypothesis,
                       pap_analysed **out)
{
    const pap_hypothesis *h = &frame->plan->hypotheses[hypothesis];
    if (!pap_hypothesis_reads_data(h) || !pap_hypothesis_in(h, frame->dataset))
        return 0;
    if (h->kind == PAP_HYPOTHESIS_TERM)
        return pap_analysed_of_term(arena, frame, h, out);
    const pap_frame *own = pap_frame_of(frame, h->model->table);
    if (!own || !own->views[hypothesis].d)
        return 0;
    *out = PAP_NEW(arena, pap_analysed, 1);
    **out = of_estimator(arena, own, h, &own->views[hypothesis]);
    return 1;
}

double pap_share_lost(const pap_frame *frame, size_t hypothesis)
{
    pap_arena arena = {0};
    pap_analysed *all;
    double most = 0;
    for (size_t k = pap_analysed_of(&arena, frame, hypothesis, &all); k-- > 0;) {
        double meant = 0, used = 0;
        for (size_t row = 0; row < all[k].frame->layout.rows; row++) {
            meant += all[k].meant[row];
            used += all[k].used[row];
        }
        most = meant > 0 ? fmax(most, 1 - used / meant) : most;
    }
    pap_arena_free(&arena);
    return most;
}

#include "report/results/figures.h"

#include <math.h>

#include "estimators/varying/policy_tree.h"
#include "report/results/finding.h"

/* The positions of the findings that one plot shows. */
typedef struct {
    size_t *positions, count;
} plotted;

static plotted choose(pap_arena *arena, const pap_result *result, bool ratios)
{
    plotted rows = {.positions = PAP_NEW(arena, size_t, result->plan->hypothesis_count)};
    bool bounded = false;
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        const pap_finding *f = &result->findings[i];
        if (!isfinite(f->estimate) || pap_finding_is_ratio(result, i) != ratios)
            continue;
        rows.positions[rows.count++] = i;
        bounded |= isfinite(f->ci[0]) || isfinite(f->ci[1]);
    }
    rows.count = bounded ? rows.count : 0;
    return rows;
}

/* Outcomes come in different units, so a plot whose errors differ widely shows each estimate in
 * standard errors. */
static bool scales_differ(const pap_result *result, const plotted *rows)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double spread = pap_finding_scale(result, rows->positions[i]);
        if (spread > 0 && isfinite(spread)) {
            least = fmin(least, spread);
            most = fmax(most, spread);
        }
    }
    return most > 20 * least;
}

static void add_forest(const pap_result *result, bool ratios, pap_document *document)
{
    static const double nulls[] = {0, 1};
    pap_arena *arena = &document->arena;
    const plotted rows = choose(arena, result, ratios);
    if (!rows.count)
        return;
    const bool scaled = !ratios && scales_differ(result, &rows);
    double *low = PAP_NEW(arena, double, 3 * rows.count), *high = low + rows.count,
           *point = high + rows.count;
    const char **ids = PAP_NEW(arena, const char *, 2 * rows.count), **notes = ids + rows.count;
    for (size_t row = 0; row < rows.count; row++) {
        const pap_finding *f = &result->findings[rows.positions[row]];
        const pap_finding_text text = pap_finding_texts(arena, result, rows.positions[row]);
        const double unit = scaled ? pap_finding_scale(result, rows.positions[row]) : 1;
        low[row] = !*text.low ? NAN : isnan(f->ci[0]) ? -INFINITY : f->ci[0] / unit;
        high[row] = !*text.high ? NAN : isnan(f->ci[1]) ? INFINITY : f->ci[1] / unit;
        point[row] = f->estimate / unit;
        ids[row] = pap_arena_printf(arena, "%s", result->plan->hypotheses[rows.positions[row]].id);
        notes[row] = pap_arena_printf(arena, "%s %s", text.estimate, text.interval);
    }
    pap_plot_series *series = PAP_NEW(arena, pap_plot_series, 2);
    series[0] = (pap_plot_series){
        .mark = PAP_MARK_VERTICALS, .count = 1, .x = &nulls[ratios], .guide = true};
    series[1] = (pap_plot_series){
        .mark = PAP_MARK_INTERVALS, .count = rows.count, .x = low, .x_end = high, .value = point};
    const pap_plot plot = {.title = pap_arena_printf(
                               arena, "%s with %ss", ratios ? "Ratios" : "Estimates",
                               pap_interval_words(arena, result->plan, rows.positions, rows.count)),
                           .x = {.label = ratios   ? "Ratio, on a log scale"
                                          : scaled ? "Effect, in standard errors"
                                                   : "Effect",
                                 .log = ratios},
                           .series = series,
                           .count = 2,
                           .rows = ids,
                           .notes = notes,
                           .row_count = rows.count};
    pap_document_plot(document, &plot);
}

void pap_result_forests(const pap_result *result, pap_document *document)
{
    add_forest(result, false, document);
    add_forest(result, true, document);
}

/* A finding's details under this key, unless an earlier one has the same. */
static const json_t *first_of_kind(const pap_result *result, size_t index, const char *key)
{
    const json_t *json = json_object_get(result->findings[index].details, key);
    for (size_t earlier = 0; json && earlier < index; earlier++)
        if (json_equal(json, json_object_get(result->findings[earlier].details, key)))
            return NULL;
    return json;
}

/* A logged result is anyone's text, so the depth is bounded here. */
static const pap_flow_question *question_of(pap_arena *arena, const json_t *node, size_t depth)
{
    pap_flow_question *question = PAP_NEW(arena, pap_flow_question, 1);
    if (depth && pap_json_text(node, "column"))
        *question =
            (pap_flow_question){{pap_policy_question(arena, node), false},
                                question_of(arena, json_object_get(node, "then"), depth - 1),
                                question_of(arena, json_object_get(node, "else"), depth - 1)};
    else
        question->box.text = pap_arena_printf(
            arena, "%s\nn = %zu", pap_json_flag(node, "treat") ? "Treat" : "Do not treat",
            pap_json_count(node, "n"));
    return question;
}

void pap_result_plots(const pap_result *result, pap_document *document)
{
    pap_arena *arena = &document->arena;
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        const pap_plot *plot = pap_plot_from_json(arena, first_of_kind(result, i, "plot"));
        const json_t *tree = first_of_kind(result, i, "tree");
        if (plot)
            pap_document_plot(document, plot);
        if (tree)
            pap_document_flowchart(document, &(pap_flowchart){.title = pap_arena_printf(
                                                                  arena, "Whom to treat (%s)",
                                                                  result->plan->hypotheses[i].id),
                                                              .tree = question_of(arena, tree, 2)});
    }
}

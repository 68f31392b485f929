#include "report/results/results.h"

#include <math.h>

#include "report/digits.h"
#include "report/html/plot.h"
#include "report/markup.h"
#include "report/plan/words.h"
#include "report/results/details.h"
#include "report/terminal/print.h"

static const char *interval(pap_arena *arena, const pap_finding *finding)
{
    if (isnan(finding->ci[0]) || isnan(finding->ci[1]))
        return "";
    return pap_arena_printf(arena, "[%s, %s]", pap_digits(finding->ci[0], finding->se).text,
                            pap_digits(finding->ci[1], finding->se).text);
}

static const char *percent(pap_arena *arena, double share)
{
    return isnan(share) ? "" : pap_arena_printf(arena, "%.0f%%", round(100 * share) + 0.0);
}

pap_grid pap_findings_grid(const pap_result *result)
{
    pap_grid grid = {.align = "lrrrrrrrrl"};
    pap_grid_cells(&grid, "hypothesis", "estimate", "se", "95% interval", "p", "n", "missing", "r2",
                   "gain", "guarantee", NULL);
    for (size_t i = 0; i < result->plan->hypothesis_count; i++) {
        const pap_finding *f = &result->findings[i];
        const bool reported = f->status == PAP_REPORTED;
        const size_t missing = pap_json_count(f->details, "missing");
        pap_grid_cells(
            &grid, result->plan->hypotheses[i].id,
            reported ? pap_digits(f->estimate, f->se).text : pap_finding_statuses[f->status],
            pap_digits(f->se, f->se).text, interval(&grid.arena, f), pap_digits_p(f->p).text,
            reported ? pap_arena_printf(&grid.arena, "%zu", f->n) : "",
            missing ? pap_arena_printf(&grid.arena, "%zu", missing) : "",
            percent(&grid.arena, pap_json_double(f->details, "r2")),
            percent(&grid.arena, pap_json_double(f->details, "gain")),
            reported ? pap_guarantees[f->promise.guarantee] : "", NULL);
    }
    return grid;
}

pap_grid pap_decisions_grid(const pap_result *result)
{
    const pap_plan *plan = result->plan;
    pap_grid grid = {.align = "llrlrl"};
    pap_grid_cells(&grid, "test", "rule", "level", "null", "adjusted p", "decision", NULL);
    for (size_t t = 0; t < plan->test_count; t++) {
        const pap_test *test = &plan->tests[t];
        const pap_decision *decision = &result->decisions[t];
        bool separate = json_object_get(decision->details, "winner");
        for (size_t i = 0; i < test->count; i++)
            separate = separate || decision->rejected[i] || !isnan(decision->adjusted_p[i]);
        for (size_t i = 0; i < (separate ? test->count : 1); i++)
            pap_grid_cells(
                &grid, i ? "" : test->id, i ? "" : test->rule,
                i ? "" : pap_number_text(test->alpha).text,
                separate || test->count == 1 ? plan->hypotheses[test->of[i]].id : "(joint)",
                pap_digits_p(decision->adjusted_p[i]).text,
                (separate ? decision->rejected[i] : decision->reject) ? "rejected" : "not rejected",
                NULL);
    }
    return grid;
}

static pap_names notes_on(pap_arena *arena, const pap_result *result)
{
    const pap_plan *plan = result->plan;
    const pap_promise **promises = PAP_NEW(arena, const pap_promise *, plan->hypothesis_count);
    bool learnt = false;
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        if (result->findings[i].status == PAP_REPORTED)
            promises[i] = &result->findings[i].promise;
        learnt = learnt || !isnan(pap_json_double(result->findings[i].details, "r2"));
    }
    pap_names notes = pap_promises_words(arena, plan, promises);
    if (learnt)
        pap_names_add(arena, &notes,
                      "r2 is the share of variance predicted out of fold; gain is the fall in the "
                      "estimate's variance from adjusting.");
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        pap_details_notes(arena, plan->hypotheses[i].id, result->findings[i].details, &notes);
    for (size_t i = 0; i < plan->test_count; i++)
        pap_details_notes(arena, plan->tests[i].id, result->decisions[i].details, &notes);
    return notes;
}

void pap_result_print(const pap_result *result)
{
    pap_arena arena = {0};
    pap_grid findings = pap_findings_grid(result), decisions = pap_decisions_grid(result);
    pap_grid_print(&findings);
    pap_print("\n");
    pap_grid_print(&decisions);
    if (result->plan->test_count)
        pap_print("\n");
    const pap_names notes = notes_on(&arena, result);
    for (size_t i = 0; i < notes.count; i++)
        pap_print_folded("- ", "%s", notes.items[i]);
    pap_arena_free(&arena);
}

/* Outcomes come in different units, so a plot whose errors differ widely shows each estimate in
 * standard errors. */
static bool scales_differ(const pap_result *result)
{
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < result->plan->hypothesis_count; i++)
        if (result->findings[i].se > 0) {
            least = fmin(least, result->findings[i].se);
            most = fmax(most, result->findings[i].se);
        }
    return most > 20 * least;
}

/* Nothing if no hypothesis has an interval. */
static void forest_html(const pap_result *result, pap_html *html)
{
    static const double zero = 0;
    const size_t count = result->plan->hypothesis_count;
    const bool scaled = scales_differ(result);
    pap_arena arena = {0};
    double *low = PAP_NEW(&arena, double, count), *high = PAP_NEW(&arena, double, count);
    double *point = PAP_NEW(&arena, double, count);
    const char **ids = PAP_NEW(&arena, const char *, count),
               **notes = PAP_NEW(&arena, const char *, count);
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        const pap_finding *f = &result->findings[i];
        const double unit = scaled ? f->se : 1;
        if (!isfinite(f->ci[0] / unit) || !isfinite(f->ci[1] / unit))
            continue;
        low[rows] = f->ci[0] / unit;
        high[rows] = f->ci[1] / unit;
        point[rows] = f->estimate / unit;
        ids[rows] = result->plan->hypotheses[i].id;
        notes[rows++] = pap_arena_printf(&arena, "%s %s", pap_digits(f->estimate, f->se).text,
                                         interval(&arena, f));
    }
    const pap_series series[] = {
        {.mark = PAP_MARK_VERTICALS, .count = 1, .x = &zero, .guide = true},
        {.mark = PAP_MARK_INTERVALS, .count = rows, .x = low, .x_end = high, .value = point}};
    const pap_plot plot = {
        .title = "Estimates with 95% intervals",
        .x = {.label = scaled ? "Effect, in standard errors" : "Effect", .zero = true},
        .series = series,
        .count = PAP_COUNT(series),
        .rows = ids,
        .notes = notes,
        .row_count = rows};
    if (rows)
        pap_plot_inline(html, &plot);
    pap_arena_free(&arena);
}

void pap_result_html(const pap_result *result, pap_html *html)
{
    pap_arena arena = {0};
    pap_grid findings = pap_findings_grid(result);
    pap_grid_html(&findings, html);
    forest_html(result, html);
    if (result->plan->test_count) {
        pap_grid decisions = pap_decisions_grid(result);
        pap_grid_html(&decisions, html);
    }
    const pap_names notes = notes_on(&arena, result);
    pap_html_open(html, "ul", "muted");
    for (size_t i = 0; i < notes.count; i++)
        pap_html_element(html, "li", NULL, "%s", notes.items[i]);
    pap_html_close(html);
    pap_arena_free(&arena);
}

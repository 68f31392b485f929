#include "report/plan/diagnosis.h"

#include "report/digits.h"

/* A terminal gets the curves of so many hypotheses; a page gets all. */
enum { PRINTED_CURVES = 3 };

static const pap_plan *plan_of(const pap_diagnosis *diagnosis)
{
    return diagnosis->pilot->frame->plan;
}

static const char *with_error(pap_arena *arena, const char *value, const char *error)
{
    return *error ? pap_arena_printf(arena, "%s (%s)", value, error)
                  : pap_arena_printf(arena, "%s", value);
}

static void add_amount(pap_grid *grid, pap_figure figure, double scale)
{
    pap_grid_cell(grid, "%s",
                  with_error(&grid->arena, pap_digits(figure.value, scale).text,
                             pap_digits(isnan(figure.value) ? NAN : figure.error, scale).text));
}

static void add_share(pap_grid *grid, pap_figure figure)
{
    if (isnan(figure.value))
        pap_grid_cell(grid, "%s", "");
    else
        pap_grid_cell(grid, "%.1f%% (%.1f)", 100 * figure.value, 100 * figure.error);
}

static pap_grid accuracy_grid(const pap_diagnosis *diagnosis)
{
    pap_grid grid = {.align = "lrrrr"};
    pap_grid_cells(&grid, "hypothesis", "bias", "sd of estimate", "mean se", "95% coverage", NULL);
    for (size_t i = 0; i < plan_of(diagnosis)->hypothesis_count; i++) {
        const pap_characteristics *found = &diagnosis->hypotheses[i];
        if (found->status != PAP_REPORTED || !found->is_estimated)
            continue;
        pap_grid_cell(&grid, "%s%s", plan_of(diagnosis)->hypotheses[i].id,
                      found->is_ratio ? ", in logs" : "");
        add_amount(&grid, found->bias, found->deviation.value);
        add_amount(&grid, found->deviation, found->deviation.value);
        add_amount(&grid, found->se, found->deviation.value);
        add_share(&grid, found->coverage);
    }
    return grid;
}

static pap_grid power_grid(const pap_diagnosis *diagnosis)
{
    pap_grid grid = {.align = "lrrrr"};
    pap_grid_cells(&grid, "hypothesis", "effect", "size", "power", "detectable effect", NULL);
    for (size_t i = 0; i < plan_of(diagnosis)->hypothesis_count; i++) {
        const pap_characteristics *found = &diagnosis->hypotheses[i];
        pap_grid_cells(&grid, plan_of(diagnosis)->hypotheses[i].id,
                       found->status == PAP_REPORTED
                           ? pap_arena_printf(&grid.arena, "%s%s", found->is_ratio ? "ratio " : "",
                                              pap_digits(found->effect, found->effect).text)
                           : pap_finding_statuses[found->status],
                       NULL);
        add_share(&grid, found->size);
        add_share(&grid, found->power);
        add_amount(&grid, found->mde, found->mde.value);
    }
    return grid;
}

/* A rule that tests its hypotheses one by one gets a line for each. */
static pap_grid tests_grid(const pap_diagnosis *diagnosis)
{
    const pap_plan *plan = plan_of(diagnosis);
    pap_grid grid = {.align = "llrlrr"};
    pap_grid_cells(&grid, "test", "rule", "level", "rejects", "size", "power", NULL);
    for (size_t t = 0; t < plan->test_count; t++) {
        const pap_test *test = &plan->tests[t];
        const pap_test_rates *rates = &diagnosis->tests[t];
        bool separate = false;
        for (size_t i = 0; test->count > 1 && i < test->count; i++)
            separate = separate || rates->powers[i].value > 0;
        pap_grid_cells(&grid, test->id, test->rule, pap_number_text(test->alpha).text,
                       test->count == 1 ? plan->hypotheses[test->of[0]].id
                       : separate       ? "(any)"
                                        : "(joint)",
                       NULL);
        add_share(&grid, rates->size);
        add_share(&grid, rates->power);
        for (size_t i = 0; separate && i < test->count; i++) {
            pap_grid_cells(&grid, "", "", "", plan->hypotheses[test->of[i]].id, "", NULL);
            add_share(&grid, rates->powers[i]);
        }
    }
    return grid;
}

static bool has_curve(const pap_characteristics *found)
{
    return found->mde.value > 0;
}

static pap_plot curve_of(pap_arena *arena, const pap_diagnosis *diagnosis, size_t index)
{
    static const double wanted = PAP_WANTED_POWER;
    const pap_characteristics *found = &diagnosis->hypotheses[index];
    const pap_hypothesis *hypothesis = &plan_of(diagnosis)->hypotheses[index];
    pap_plot_series *series = PAP_NEW(arena, pap_plot_series, 2);
    series[0] = (pap_plot_series){
        .mark = PAP_MARK_LINE, .count = PAP_CURVE_POINTS, .x = found->effects, .y = found->powers};
    series[1] =
        (pap_plot_series){.mark = PAP_MARK_HORIZONTALS, .count = 1, .y = &wanted, .guide = true};
    return (pap_plot){.title = pap_arena_printf(arena, "Power for %s", hypothesis->id),
                      .x = {.label = found->is_ratio     ? "Ratio, on a log scale"
                                     : found->looks_down ? "Fall in the outcome"
                                                         : "Rise in the outcome",
                            .log = found->is_ratio},
                      .y = {.label = "Power", .max = 1},
                      .series = series,
                      .count = 2};
}

static const char *lead(pap_arena *arena, const pap_diagnosis *diagnosis)
{
    const pap_table *table = diagnosis->pilot->frame->table;
    return pap_arena_printf(arena,
                            "%zu fresh assignments of the %zu rows of %s. Simulation errors are in "
                            "brackets.",
                            diagnosis->draws, table->rows, table->source);
}

static const char LEGEND[] =
    "Size is how often there is a rejection with no effect, and power with the effect. A "
    "hypothesis is tested alone at 0.05, and its detectable effect has 80% power.";

static void add_section(const char *heading, pap_grid grid, pap_document *document)
{
    pap_document_add(document, PAP_SECTION, "%s", heading);
    pap_document_table(document, grid);
}

pap_document pap_diagnosis_document(const pap_diagnosis *diagnosis, bool every_curve)
{
    const pap_plan *plan = plan_of(diagnosis);
    pap_document document = {0};
    document.title = pap_document_add(&document, PAP_TITLE, "Diagnosis: %s", plan->title)->text;
    pap_document_add(&document, PAP_PARAGRAPH, "%s", lead(&document.arena, diagnosis));
    add_section("Power", power_grid(diagnosis), &document);
    add_section("Accuracy", accuracy_grid(diagnosis), &document);
    if (plan->test_count)
        add_section("Tests", tests_grid(diagnosis), &document);
    for (size_t t = 0; t < plan->test_count; t++)
        if (!isnan(diagnosis->tests[t].expected_information))
            pap_document_add(&document, PAP_PARAGRAPH,
                             "Under %s, a look's power is the chance of stopping there. With the "
                             "effect, the trial ends at %.0f%% of its information on average.",
                             plan->tests[t].id, 100 * diagnosis->tests[t].expected_information);
    size_t curves = 0;
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        if (!has_curve(&diagnosis->hypotheses[i]) || (++curves > PRINTED_CURVES && !every_curve))
            continue;
        const pap_plot plot = curve_of(&document.arena, diagnosis, i);
        pap_document_plot(&document, &plot);
    }
    pap_document_add(&document, PAP_ITEM, "%s", LEGEND);
    if (curves > PRINTED_CURVES && !every_curve)
        pap_document_add(&document, PAP_ITEM, "--html FILE shows all %zu power curves.", curves);
    pap_document_items(&document, &diagnosis->notes, PAP_SHADE_PLAIN);
    return document;
}

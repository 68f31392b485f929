#include <math.h>

#include "api/selection.h"
#include "report/digits.h"
#include "report/selection/corrections.h"
#include "report/selection/plots.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

enum { MOST_SHOWN = 10, FEW_STUDIES = 30, FEW_IN_CELL = 5 };

/* What a reader must know before trusting the fit. */
static json_t *notes_on(pap_arena *arena, const pap_literature *literature,
                        const pap_publication *fit, const pap_corrections *all)
{
    json_t *notes = json_array();
    for (size_t cell = 0; cell <= fit->screen.count; cell++) {
        const char *name = pap_screen_cell_name(arena, &fit->screen, cell);
        if (!fit->counts[cell])
            json_array_append_new(
                notes, json_sprintf("The cell %s is empty, so its probability is taken as 0, with "
                                    "no standard error. If results there can be published, remove "
                                    "a cutoff.",
                                    name));
        else if (fit->counts[cell] < FEW_IN_CELL)
            json_array_append_new(notes,
                                  json_sprintf("The cell %s holds only %zu of the estimates, "
                                               "so the probabilities are rough.",
                                               name, fit->counts[cell]));
    }
    if (fit->sd.value == 0)
        json_array_append_new(notes, json_string("The best fit has no spread of true effects."));
    if (literature->student && isinf(fit->df.value))
        json_array_append_new(notes,
                              json_string("The best fit has normal tails, so it has no df."));
    if (literature->cluster_count < FEW_STUDIES)
        json_array_append_new(notes, json_sprintf("With %zu studies, the standard errors may be "
                                                  "too small.",
                                                  literature->cluster_count));
    if (all->failures)
        json_array_append_new(
            notes, pap_json_string(pap_arena_printf(arena, "%zu could not be corrected. %s.",
                                                    all->failures, all->first_failure.message)));
    return notes;
}

static json_t *as_json(const pap_literature *literature, const pap_publication *fit,
                       const pap_corrections *all, json_t *notes)
{
    const size_t cells = fit->screen.count + 1;
    json_t *counts = json_array();
    for (size_t cell = 0; cell < cells; cell++)
        json_array_append_new(counts, json_integer((json_int_t)fit->counts[cell]));
    json_t *json = json_pack(
        "{ss sI sI sf so sf so so so sf}", "model", literature->student ? "t" : "normal", "n",
        (json_int_t)literature->count, "clusters", (json_int_t)literature->cluster_count, "mean",
        fit->mean.value, "mean_se", pap_json_number(fit->mean.se), "sd", fit->sd.value, "sd_se",
        pap_json_number(fit->sd.se), "df", pap_json_number(fit->df.value), "df_se",
        pap_json_number(fit->df.se), "log_likelihood", fit->log_likelihood);
    json_object_update_new(json, pap_screen_json(&fit->screen, all->level));
    json_object_update_new(json,
                           json_pack("{so so sO so}", "probabilities_se",
                                     pap_json_numbers(fit->probability_se, cells), "counts", counts,
                                     "notes", notes, "studies", pap_corrections_json(all)));
    return json;
}

static void add_fitted(pap_grid *grid, const char *name, pap_fitted fitted)
{
    pap_grid_cells(grid, name, pap_digits(fitted.value, fitted.se).text,
                   pap_digits(fitted.se, fitted.se).text, NULL);
}

static void print(pap_call *call, const pap_literature *literature, const pap_publication *fit,
                  const pap_corrections *all, const json_t *notes)
{
    if (literature->clusters)
        pap_print("%zu estimates, with errors clustered in %zu studies.", literature->count,
                  literature->cluster_count);
    else
        pap_print("%zu estimates, taken as independent.", literature->count);
    pap_print(" Log likelihood %.2f.\n\n", fit->log_likelihood);
    pap_grid grid = {.align = "lrr"};
    pap_grid_cells(&grid, "True effects, before selection", "Estimate", "SE", NULL);
    add_fitted(&grid, "Mean", fit->mean);
    add_fitted(&grid, isfinite(fit->df.value) ? "Scale" : "Standard deviation", fit->sd);
    if (isfinite(fit->df.value))
        add_fitted(&grid, "Degrees of freedom", fit->df);
    pap_grid_print(&grid);
    pap_print("\n");
    grid.align = "lrrr";
    pap_grid_cells(&grid, "Cell", "Relative chance of publication", "SE", "Count", NULL);
    for (size_t cell = 0; cell <= fit->screen.count; cell++) {
        add_fitted(&grid, pap_screen_cell_name(&call->arena, &fit->screen, cell),
                   (pap_fitted){fit->screen.probabilities[cell], fit->probability_se[cell]});
        pap_grid_cell(&grid, "%zu", fit->counts[cell]);
    }
    pap_grid_print(&grid);
    pap_print("\n");
    pap_corrections_print(all, MOST_SHOWN);
    pap_print("\nThe corrections take the fitted rule as known.\n");
    for (size_t i = 0; i < json_array_size(notes); i++)
        pap_print_folded("Note: ", "%s", json_string_value(json_array_get(notes, i)));
    pap_print_next("%s", pap_call_has(call, "plot")
                             ? "see if the plots show a jump at the cutoffs"
                             : "add --plot funnel.svg, and look for a jump at the cutoffs");
}

static pap_status answer(pap_call *call, const pap_selection_request *request, pap_error *err)
{
    pap_screen screen;
    pap_estimates set;
    pap_status status = pap_screen_read(request, &screen, err);
    if (status == PAP_OK)
        status = pap_estimates_read(request, PAP_READ_CLUSTERS, &set, err);
    if (status != PAP_OK)
        return status;
    const pap_literature literature = {set.count,
                                       set.estimates,
                                       set.se,
                                       set.clusters,
                                       set.clusters ? set.cluster_count : set.count,
                                       screen,
                                       pap_json_is(request->json, "model", "t"),
                                       call->pool};
    pap_publication fit;
    status = pap_publication_fit(&literature, &fit, err);
    if (status == PAP_OK && pap_call_has(call, "plot"))
        status = pap_literature_plot(pap_call_text(call, "plot"), &set, &fit, err);
    if (status != PAP_OK)
        return status;
    pap_corrections all = {&set, &fit.screen, .level = pap_json_double(request->json, "level")};
    pap_corrections_make(request, &all);
    status = pap_corrections_write(pap_call_text(call, "output"), &all, err);
    json_t *notes = notes_on(&call->arena, &literature, &fit, &all);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, as_json(&literature, &fit, &all, notes));
    else if (status == PAP_OK)
        print(call, &literature, &fit, &all, notes);
    json_decref(notes);
    return status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    return pap_selection_request_serve(call, answer, err);
}

static const pap_flag flags[] = {
    {"model", "NAME", .help = "the tails of the literature: normal (default) or t"},
    {"cluster", "NAME", .help = "the column that names each estimate's study (default: study)"},
    PAP_FLAGS_OF_SCREENS,
    {"plot", "FILE", .help = "draw a funnel plot and a histogram of z, as .svg or .html"},
    {"estimates", "LIST", .help = "the estimates, in place of INPUT"},
    {"se", "LIST", .help = "their standard errors"},
    PAP_FLAGS_OF_COLUMNS,
    {0}};

static const pap_option input[] = {PAP_KEYS_OF_TABLE,
                                   {"cluster", PAP_OPTION_TEXT, .help = "its studies"},
                                   PAP_KEYS_OF_LISTS,
                                   {"model", PAP_OPTION_CHOICE, .help = "normal or t",
                                    .fallback = "\"normal\"",
                                    .choices = PAP_CHOICES("normal", "t")},
                                   PAP_KEYS_OF_SCREENS,
                                   {0}};

const pap_command pap_command_publication = {
    .name = "publication",
    .operands = "[INPUT]",
    .summary = "Estimate a literature's publication bias, and correct each study",
    .about = "Fits the distribution of true effects together with the chance that each range of z "
             "is published (Andrews and Kasy), assuming that true effects are unrelated to "
             "standard errors. INPUT is a JSON file, or a table with the columns estimate and se.",
    .example = "pap publication studies.csv --plot funnel.svg -o corrected.csv\n"
               "pap publication studies.dta --cutoffs -1.96,0,1.96 --signed --model t",
    .audience = PAP_FOR_SELECTION,
    .flags = flags,
    .input = input,
    .run = run};

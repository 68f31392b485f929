#include "report/digits.h"
#include "report/paper/paper.h"
#include "report/plan/plan_page.h"
#include "report/plan/settings.h"
#include "report/results/figures.h"
#include "report/results/results.h"
#include "report/study/record.h"

static void add_descriptions(const json_t *described, pap_document *document)
{
    pap_grid grid = {
        .align = "lr", .caption = "Summary statistics that the plan asks for", .journal = true};
    const char *id;
    json_t *value;
    pap_grid_cells(&grid, "", "Value", NULL);
    json_object_foreach ((json_t *)described, id, value)
        pap_grid_cells(&grid, pap_key_words(&grid.arena, id),
                       json_is_number(value)
                           ? pap_typeset(&grid.arena, pap_described_words(&grid.arena, value))
                           : "none",
                       NULL);
    pap_document_table(document, grid);
}

static void add_results(const pap_populated *study, pap_document *document)
{
    pap_arena *arena = &document->arena;
    const pap_result *result = study->result;
    const pap_plan *plan = result->plan;
    const pap_standing *standings =
        pap_standings_at(arena, plan,
                         pap_positions_of(arena, study->history, plan,
                                          study->logged->version->number, study->logged));
    bool *tested = PAP_NEW(arena, bool, plan->hypothesis_count);
    pap_document_add(document, PAP_SECTION, "Results");
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        pap_journal_tables(result, test, test->of, test->count, standings, document);
        for (size_t i = 0; i < test->count; i++)
            tested[test->of[i]] = true;
    }
    size_t *others = PAP_NEW(arena, size_t, plan->hypothesis_count), count = 0;
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (!tested[i])
            others[count++] = i;
    pap_journal_tables(result, NULL, others, count, standings, document);
    if (json_object_size(json_object_get(study->logged->json, "described")))
        add_descriptions(json_object_get(study->logged->json, "described"), document);
    pap_result_plots(result, document);
    const pap_names notes = pap_result_notes(arena, result);
    pap_document_add(document, PAP_SUBSECTION, "What the estimates rest on");
    pap_document_items(document, &notes, PAP_SHADE_PLAIN);
}

pap_document pap_populated_document(const pap_populated *study)
{
    const pap_plan *plan = study->result->plan;
    const json_t *authors = json_object_get(json_object_get(plan->json, "about"), "authors");
    pap_document document = {.title = plan->title};
    pap_arena *arena = &document.arena;
    const char *changed = pap_record_changed(arena, study->history);
    pap_document_add(&document, PAP_TITLE, "%s", plan->title);
    pap_names names = {0};
    for (size_t i = 0; i < json_array_size(authors); i++)
        pap_names_add(arena, &names, json_string_value(json_array_get(authors, i)));
    pap_document_add(&document, PAP_PARAGRAPH,
                     "%s%sThe pre-analysis plan, populated with its logged result.",
                     pap_names_join(arena, &names), names.count ? "\n" : "");
    if (changed)
        pap_document_add(&document, PAP_BANNER, "%s See the last section.", changed)->shade =
            PAP_SHADE_WARY;
    pap_record_facts(study->history, study->logged->version, &document);
    pap_plan_digest_fact(plan, &document);
    pap_populated_sample(study, &document);
    add_results(study, &document);

    const pap_names departures = pap_record_departures(arena, study->history);
    pap_document_add(&document, PAP_SECTION, "Departures from the plan");
    pap_document_items(&document, &departures, PAP_SHADE_PLAIN);
    if (!departures.count)
        pap_document_add(&document, PAP_PARAGRAPH,
                         "None. The plan was never amended, and the data were never changed.");
    return document;
}

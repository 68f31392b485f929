#include "report/plan/plan_page.h"

#include <string.h>

#include "mechanism/analysis/analysis.h"
#include "mechanism/rules/rules.h"
#include "report/plan/settings.h"
#include "report/plan/words.h"
#include "report/results/standing.h"
#include "report/study/record.h"

static pap_grid hypotheses_grid(const pap_plan *plan, const pap_position *positions)
{
    enum { LONGEST = 60 };
    pap_grid grid = {.align = "lllllll"};
    const bool departs = pap_any_departs(plan, positions);
    pap_grid_cells(&grid, "hypothesis", "role", "dataset", "effect on", "test", "estimator",
                   "standing", NULL);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        const char *estimand = pap_estimand_words(&grid.arena, plan, h);
        const bool prose = h->kind == PAP_HYPOTHESIS_MANUAL && strlen(estimand) > LONGEST;
        pap_grid_cells(&grid, h->id, pap_roles[!h->primary], h->dataset ? h->dataset : "",
                       prose ? "(as the plan describes)" : estimand,
                       pap_alternative_words(&grid.arena, h), pap_method_words(&grid.arena, h),
                       NULL);
        if (departs)
            pap_position_cell(&grid, &positions[i]);
        pap_grid_end_row(&grid);
    }
    return grid;
}

void pap_plan_summarise(const pap_plan *plan, const pap_position *positions, pap_document *document)
{
    pap_arena *arena = &document->arena;
    pap_document_add(document, PAP_PARAGRAPH, "%s %s", pap_design_words(arena, plan),
                     pap_folds_words(arena, plan));
    pap_document_table(document, hypotheses_grid(plan, positions));
    for (size_t i = 0; i < plan->test_count; i++)
        pap_document_fact(document, pap_arena_printf(arena, "Test %s", plan->tests[i].id), "%s",
                          pap_test_describe(arena, plan, &plan->tests[i]));
}

/* The digest of a file's bytes; or, if they are not at hand, the one that the plan pins. */
static const char *file_digest(pap_arena *arena, const pap_plan *plan, const pap_plan_file *file)
{
    const char *pinned = pap_json_text(json_object_get(plan->json, "pinned"), file->name);
    if (!file->bytes.data && pinned)
        return pinned;
    const pap_digest digest = pap_sha256(pap_buffer_text(&file->bytes), file->bytes.size);
    return pap_arena_printf(arena, "%s", pap_digest_hex(&digest).text);
}

void pap_plan_digest_fact(const pap_plan *plan, pap_document *document)
{
    json_t *json = json_copy(plan->json), *pinned = json_object();
    for (const pap_plan_file *file = plan->files; file < plan->files + plan->file_count; file++)
        json_object_set_new(pinned, file->name,
                            json_string(file_digest(&document->arena, plan, file)));
    json_object_del(json, "pinned");
    if (plan->file_count)
        json_object_set(json, "pinned", pinned);
    pap_buffer text = {0};
    pap_json_write(json, PAP_JSON_SORTED, &text);
    const pap_digest digest = pap_sha256(text.data, text.size);
    pap_document_fact(document, "Plan's SHA-256", "%s", pap_digest_hex(&digest).text)->code = true;
    pap_buffer_free(&text);
    json_decref(pinned);
    json_decref(json);
}

/* These are prose, and need no words about them. */
void pap_plan_about(const pap_plan *plan, pap_document *document)
{
    const json_t *about = json_object_get(plan->json, "about");
    const pap_option *option = pap_plan_options;
    while (strcmp(option->name, "about") != 0)
        option++;
    if (json_object_size(about))
        pap_document_add(document, PAP_SECTION, "About");
    for (option = option->fields; option->name; option++)
        if (json_object_get(about, option->name))
            pap_document_fact(
                document, pap_key_words(&document->arena, option->name), "%s",
                pap_exact_words(&document->arena, json_object_get(about, option->name)));
}

static void add_item(pap_settings *settings, const char *key, const json_t *item, size_t index)
{
    pap_document *document = settings->document;
    pap_arena *arena = &document->arena;
    const char *naming = pap_json_text(item, "id") ? "id" : "name";
    const char *name = pap_json_text(item, naming);
    name = name ? name : pap_arena_printf(arena, "%zu", index + 1);
    pap_document_add(document, PAP_SUBSECTION, "%s", name);
    if (pap_json_text(item, "description"))
        pap_document_add(document, PAP_PARAGRAPH, "%s", pap_json_text(item, "description"));
    const pap_test *test = strcmp(key, "tests") == 0 ? pap_plan_test(settings->plan, name) : NULL;
    if (test)
        pap_document_add(document, PAP_PARAGRAPH, "%s",
                         pap_test_describe(arena, settings->plan, test));
    pap_settings_add_members(settings, key, item, name, PAP_CHOICES(naming, "description"));
    const pap_hypothesis *h =
        strcmp(key, "hypotheses") == 0 ? pap_plan_hypothesis(settings->plan, name) : NULL;
    if (h) {
        const pap_promise promise = pap_hypothesis_promise(settings->plan, h);
        pap_document_add(document, PAP_PARAGRAPH, "Its guarantee is %s. %s",
                         pap_guarantees[promise.guarantee], pap_promise_text(arena, &promise))
            ->shade = PAP_SHADE_MUTED;
    }
}

static void add_section(pap_settings *settings, const char *key, const json_t *value)
{
    pap_document *document = settings->document;
    pap_document_add(document, PAP_SECTION, "%s",
                     strcmp(key, "derive") == 0     ? "Derived columns"
                     : strcmp(key, "describe") == 0 ? "Descriptions"
                                                    : pap_key_words(&document->arena, key));
    if (json_is_object(value))
        pap_settings_add_members(settings, key, value, NULL, NULL);
    for (size_t i = 0; i < json_array_size(value); i++)
        add_item(settings, key, json_array_get(value, i), i);
}

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys;
}

void pap_plan_sections(const pap_plan *plan, bool anonymous, pap_document *document)
{
    pap_arena *arena = &document->arena;
    pap_settings settings = pap_settings_open(document, plan, anonymous);
    const pap_names keys = pap_settings_keys(&settings);
    pap_names rest = {0};
    for (size_t i = 0; i < keys.count; i++) {
        const char *key = keys.items[i];
        const json_t *value = json_object_get(plan->json, key);
        if (is_among(key, PAP_CHOICES("title", "about", "pinned")) ||
            (anonymous && is_among(key, PAP_CHOICES("$schema", "people", "documents", "related"))))
            continue;
        if (json_object_size(value) || json_is_object(json_array_get(value, 0)))
            add_section(&settings, key, value);
        else
            pap_names_add(arena, &rest, key);
    }
    pap_document_add(document, PAP_SECTION, "Other settings");
    for (size_t i = 0; i < rest.count; i++)
        pap_settings_add(&settings, rest.items[i]);
    if (plan->file_count && !anonymous)
        pap_document_add(document, PAP_SECTION, "Files committed with the plan");
    for (size_t i = 0; !anonymous && i < plan->file_count; i++)
        pap_document_fact(document, plan->files[i].name, "SHA-256 %s",
                          file_digest(arena, plan, &plan->files[i]))
            ->code = true;
    pap_settings_close(&settings);
}

static void add_faults(const pap_check *checks, size_t count, pap_document *document)
{
    for (const pap_check *check = checks; check < checks + count; check++) {
        if (check->grade < PAP_CHECK_UNPROVEN)
            continue;
        pap_element *banner =
            pap_document_add(document, PAP_BANNER, "%.*s", (int)check->ends[PAP_CHECK_UNPROVEN] - 1,
                             check->detail.data);
        banner->shade = PAP_SHADE_BAD;
        banner->lead = strcmp(check->id, "size") == 0
                           ? "This plan cannot be registered: a test does not hold its level."
                           : pap_arena_printf(&document->arena,
                                              "This plan does not pass the %s check.", check->id);
    }
}

pap_document pap_plan_document(const pap_plan *plan, const pap_history *history,
                               const pap_check *checks, size_t check_count)
{
    pap_document document = {.title = plan->title};
    pap_document_add(&document, PAP_TITLE, "%s", plan->title);
    pap_document_add(&document, PAP_PARAGRAPH,
                     "A pre-analysis plan, with every default written in.")
        ->shade = PAP_SHADE_MUTED;
    add_faults(checks, check_count, &document);
    const char *changed = history ? pap_record_changed(&document.arena, history) : NULL;
    if (changed)
        pap_document_add(&document, PAP_BANNER, "%s", changed)->shade = PAP_SHADE_WARY;
    if (history)
        pap_record_facts(history, pap_history_latest(history), &document);
    else
        pap_document_fact(
            &document, "Study",
            "This page was made from the plan's file, and does not show that it is "
            "registered. Once it is, pap show STUDY --html FILE adds the study's id and date.");
    pap_plan_digest_fact(plan, &document);
    pap_plan_about(plan, &document);
    pap_document_add(&document, PAP_SECTION, "In brief");
    pap_plan_summarise(
        plan,
        history ? pap_positions_of(&document.arena, history, plan, history->version_count, NULL)
                : NULL,
        &document);
    pap_plan_sections(plan, false, &document);
    return document;
}

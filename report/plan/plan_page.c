#include "report/plan/plan_page.h"

#include <ctype.h>
#include <string.h>

#include "estimators/estimator.h"
#include "mechanism/analysis/analysis.h"
#include "mechanism/rules/rules.h"
#include "report/plan/words.h"

static const char *const directions[] = {
    [PAP_TWO_SIDED] = "two-sided", [PAP_GREATER] = "above 0", [PAP_LESS] = "below 0"};

pap_grid pap_hypotheses_grid(const pap_plan *plan)
{
    enum { LONGEST = 60 };
    pap_grid grid = {.align = "llllll"};
    pap_grid_cells(&grid, "hypothesis", "role", "dataset", "effect on", "test", "estimator", NULL);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_hypothesis *h = &plan->hypotheses[i];
        const char *estimand = pap_estimand_words(&grid.arena, plan, h);
        const bool prose = h->kind == PAP_HYPOTHESIS_MANUAL && strlen(estimand) > LONGEST;
        pap_grid_cells(&grid, h->id, pap_roles[!h->primary], h->dataset ? h->dataset : "",
                       prose ? "(as the plan describes)" : estimand, directions[h->alternative],
                       pap_method_words(&grid.arena, h), NULL);
    }
    return grid;
}

static void open_section(pap_html *html, const char *heading)
{
    pap_html_element(html, "h2", NULL, "%s", heading);
    pap_html_open(html, "dl", NULL);
}

static void add_list(pap_arena *arena, const char *term, const pap_names *names, pap_html *html)
{
    if (names->count)
        pap_html_fact(html, term, "%s", pap_names_join(arena, names));
}

static void add_about(pap_arena *arena, const pap_plan *plan, pap_html *html)
{
    json_t *about = json_object_get(plan->json, "about"), *value;
    const char *key;
    if (!json_object_size(about) && !plan->custodian && !plan->authors.count &&
        !plan->analysts.count)
        return;
    open_section(html, "About");
    json_object_foreach (about, key, value) {
        char *term = pap_arena_printf(arena, "%c%s", toupper(*key), key + 1);
        term[strcspn(term, "_")] = strchr(term, '_') ? ' ' : '\0';
        pap_html_element(html, "dt", NULL, "%s", term);
        pap_html_element(html, "dd", "prose", "%s", pap_value_words(arena, value, SIZE_MAX));
    }
    add_list(arena, "Co-authors' keys", &plan->authors, html);
    if (plan->custodian)
        pap_html_fact(html, "Custodian's key", "%s", plan->custodian);
    add_list(arena, "Analysts' keys", &plan->analysts, html);
    pap_html_close(html);
}

static void add_design(pap_arena *arena, const pap_plan *plan, pap_html *html)
{
    open_section(html, "Design and data");
    pap_html_fact(html, "Design", "%s", pap_design_words(arena, plan));
    pap_html_fact(html, "Units", "Named by \"%s\".", plan->id);
    add_list(arena, "Datasets", &plan->datasets, html);
    add_list(arena, "Covariates", &plan->covariates, html);
    add_list(arena, "Read as categories", &plan->categorical, html);
    add_list(arena, "Codes for missing", &plan->missing, html);
    pap_html_fact(html, "Folds", "%s", pap_folds_words(arena, plan));
    pap_html_close(html);
    if (!plan->derive_count)
        return;
    open_section(html, "Derived columns");
    for (size_t i = 0; i < plan->derive_count; i++)
        pap_html_fact(html, plan->derive[i].name, "%s",
                      pap_derivation_words(arena, &plan->derive[i]));
    pap_html_close(html);
}

static void add_hypothesis(pap_arena *arena, const pap_plan *plan, const pap_hypothesis *h,
                           pap_html *html)
{
    const pap_method *method = pap_method_find(h->model->type);
    const pap_promise promise = pap_hypothesis_promise(plan, h);
    pap_html_element(html, "h3", NULL, "%s", h->id);
    if (pap_json_text(h->json, "description"))
        pap_html_element(html, "p", "prose", "%s", pap_json_text(h->json, "description"));
    pap_html_open(html, "dl", NULL);
    pap_html_fact(html, "Effect on", "%s", pap_estimand_words(arena, plan, h));
    pap_html_fact(html, "Role", "%s; tested %s", pap_roles[!h->primary],
                  directions[h->alternative]);
    if (h->dataset)
        pap_html_fact(html, "Dataset", "%s", h->dataset);
    if (json_object_get(h->json, "covariates"))
        pap_html_fact(html, "Covariates", "%s",
                      pap_value_words(arena, json_object_get(h->json, "covariates"), SIZE_MAX));
    if (method)
        pap_html_fact(html, "Estimator", "%s: %s", method->name, method->help);
    json_t *options = json_copy(h->model->options);
    json_object_del(options, "method");
    json_object_del(options, "text");
    if (json_object_size(options))
        pap_html_fact(html, "Options", "%s", pap_value_words(arena, options, SIZE_MAX));
    json_decref(options);
    pap_html_fact(html, "Guarantee", "%s. %s", pap_guarantees[promise.guarantee],
                  pap_promise_text(arena, &promise));
    pap_html_close(html);
}

static void add_files(const pap_plan *plan, pap_html *html)
{
    open_section(html, "Files committed with the plan");
    for (const pap_plan_file *file = plan->files; file < plan->files + plan->file_count; file++) {
        const pap_digest digest = pap_sha256(pap_buffer_text(&file->bytes), file->bytes.size);
        pap_html_element(html, "dt", NULL, "%s", file->name);
        if (file->bytes.size)
            pap_html_element(html, "dd", "digest", "SHA-256 %s", pap_digest_hex(&digest).text);
        else
            pap_html_element(html, "dd", "muted", "not shown here");
    }
    pap_html_close(html);
}

void pap_plan_html(const pap_plan *plan, bool anonymous, pap_html *html)
{
    pap_arena arena = {0};
    if (!anonymous)
        add_about(&arena, plan, html);
    add_design(&arena, plan, html);
    pap_html_element(html, "h2", NULL, "Hypotheses");
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        add_hypothesis(&arena, plan, &plan->hypotheses[i], html);
    if (plan->test_count) {
        open_section(html, "Tests");
        for (size_t i = 0; i < plan->test_count; i++)
            pap_html_fact(html, plan->tests[i].id, "%s",
                          pap_test_describe(&arena, plan, &plan->tests[i]));
        pap_html_close(html);
    }
    if (plan->file_count && !anonymous)
        add_files(plan, html);
    pap_arena_free(&arena);
}

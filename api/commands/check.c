#include "api/outputs.h"
#include "mechanism/analysis/analysis.h"
#include "mechanism/analysis/least_p.h"
#include "mechanism/plan/dataset.h"
#include "mechanism/plan/resolver.h"
#include "mechanism/rules/rules.h"
#include "report/document/formats.h"
#include "report/plan/plan_page.h"
#include "report/plan/words.h"
#include "report/study/preview.h"
#include "report/study/tables.h"
#include "report/terminal/checks.h"
#include "report/terminal/print.h"
#include "study/plan/plan_files.h"
#include "study/run/rehearsal.h"
#include "verifier/policy.h"

enum { UNBIASED, SIZE, POLICY, CHECKS };

static void check_promises(pap_arena *arena, const pap_plan *plan, const pap_descent *descents,
                           pap_check *check)
{
    pap_grade grade = PAP_CHECK_PASS;
    pap_promise *promises = PAP_NEW(arena, pap_promise, plan->hypothesis_count);
    const pap_promise **all = PAP_NEW(arena, const pap_promise *, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        promises[i] = pap_promise_after(plan, descents, &plan->hypotheses[i]);
        all[i] = &promises[i];
        if (promises[i].guarantee != PAP_EXACT)
            grade = PAP_CHECK_NOTE;
    }
    const pap_names sentences = pap_promises_words(arena, plan, all);
    for (size_t i = 0; i < sentences.count; i++)
        pap_check_say(check, grade, "%s", sentences.items[i]);
    pap_names later = {0};
    for (size_t i = 0; descents && i < plan->hypothesis_count; i++)
        for (size_t k = 0; k < descents[i].not_baseline.count; k++)
            pap_names_add(arena, &later, descents[i].not_baseline.items[k]);
    for (size_t i = 0; descents && i < plan->hypothesis_count; i++) {
        const char *id = plan->hypotheses[i].id;
        if (descents[i].steered.count)
            pap_check_say(check, PAP_CHECK_NOTE,
                          "A finding on %s will be unproven, as this reads both the treatment and "
                          "the outcome: %.500s. Use one rule for every arm.",
                          id, pap_names_join(arena, &descents[i].steered));
        if (descents[i].by_arm.count)
            pap_check_say(
                check, PAP_CHECK_NOTE,
                "A finding on %s will be unproven, as its outcome is computed from each "
                "unit's own treatment: %.500s. Use one rule for every arm; where each arm "
                "has a column of its own, join them with coalesce.",
                id, pap_names_join(arena, &descents[i].by_arm));
    }
    if (later.count)
        pap_check_say(check, grade, "Not known to be baseline: %.1500s.",
                      pap_names_join(arena, &later));
}

static pap_status write_page(const char *path, const pap_plan *plan, const pap_check *checks,
                             size_t count, pap_error *err)
{
    pap_document page = pap_plan_document(plan, NULL, checks, count);
    const pap_status status = pap_page_write(&page, path, err);
    pap_document_free(&page);
    return status;
}

static void print_plan(const pap_plan *plan)
{
    pap_document summary = {0};
    pap_document_add(&summary, PAP_TITLE, "%s", plan->title);
    pap_plan_summarise(plan, NULL, &summary);
    pap_document_print(&summary);
    pap_print("\n");
    pap_document_free(&summary);
}

static pap_status report(pap_call *call, const pap_plan *plan, const pap_frame *frame,
                         json_t *tables, const json_t *policy, pap_error *err)
{
    pap_check checks[CHECKS] = {{.id = "unbiased"}, {.id = "size"}, {.id = "policy"}};
    const size_t count = policy ? CHECKS : POLICY;
    check_promises(&call->arena, plan, frame ? pap_frame_descents(frame) : plan->descents,
                   &checks[UNBIASED]);
    pap_tests_prove(plan, NULL, &checks[SIZE]);
    const pap_names least_p = frame ? pap_least_p_notes(&call->arena, frame) : (pap_names){0};
    for (size_t i = 0; i < least_p.count; i++)
        pap_check_say(&checks[SIZE], PAP_CHECK_NOTE, "%s", least_p.items[i]);
    if (policy)
        pap_policy_check_plan(policy, plan, &checks[POLICY]);
    const pap_status status = pap_checks_status(checks, count);
    const char *page = pap_call_text(call, "html");
    const pap_status written = page ? write_page(page, plan, checks, count, err) : PAP_OK;
    if (written == PAP_OK && call->json) {
        pap_call_answer(call, json_pack("{so sO so* sO*}", "checks", pap_checks_json(checks, count),
                                        "plan", plan->json, "data",
                                        frame ? pap_preview_json(frame) : NULL, "tables", tables));
    } else if (written == PAP_OK) {
        print_plan(plan);
        if (tables)
            pap_tables_preview_print(tables);
        if (frame) {
            pap_preview_print(frame);
            pap_print("\n");
        }
        pap_checks_print(checks, count);
        pap_print_next(status == PAP_OK ? "pap commit %s" : "mend %s, and check it again",
                       plan->source);
    }
    for (size_t i = 0; i < count; i++)
        pap_buffer_free(&checks[i].detail);
    return written == PAP_OK ? status : written;
}

/* Only data show a formula's levels, and what its columns hold. */
static pap_status try_models(const pap_call *call, const pap_frame *frame, pap_error *err)
{
    const pap_plan *plan = frame->plan;
    bool typed = false;
    for (size_t m = 0; m < plan->model_count; m++)
        typed = typed || plan->models[m].kind == PAP_MODEL_TYPED;
    return typed ? pap_rehearse(&(pap_analysis){.frame = frame, .services.pool = call->pool}, err)
                 : PAP_OK;
}

/* Takes the steps that the files allow, and builds the frame if they are all there. */
static pap_status try_data(pap_call *call, const pap_plan *plan, const pap_names *files,
                           pap_dataset *data, json_t **tables, pap_error *err)
{
    pap_steps whole = {0};
    pap_status status = pap_saving_check(call, plan, err);
    if (status == PAP_OK)
        status =
            pap_dataset_open(plan, pap_call_text(call, "dataset"), files, call->pool, data, err);
    if (status == PAP_OK && pap_plan_has_tables(plan) &&
        (status = pap_tables_run_whole(data->tables, &whole, err)) == PAP_OK)
        *tables = pap_tables_preview_json(&whole);
    pap_steps_free(&whole);
    if (status == PAP_OK && data->whole)
        status = pap_dataset_build(data, err);
    if (status == PAP_OK && data->frame)
        status = try_models(call, data->frame, err);
    if (status != PAP_OK && *tables && !call->json)
        pap_tables_preview_print(*tables);
    if (status == PAP_OK && data->frame)
        (void)pap_preview_warn(data->frame, false);
    return status == PAP_OK ? pap_saving_write(call, data->tables, data->frame, err) : status;
}

static pap_status run(pap_call *call, pap_error *err)
{
    const pap_names files = pap_call_texts(call, "data");
    pap_plan *plan = NULL;
    pap_dataset data = {0};
    json_t *policy = NULL, *tables = NULL;
    pap_status status = pap_call_check_page(call, err);
    if (status == PAP_OK && pap_call_has(call, "dataset") && !files.count)
        status = pap_fail(err, PAP_EINPUT, "--dataset names the file of --data. Give both");
    if (status == PAP_OK && pap_call_has(call, "save") && !files.count)
        status = pap_fail(err, PAP_EINPUT, "--save writes a table built from --data. Give both");
    if (status == PAP_OK)
        status = pap_plan_load(call->operands.items[0], &plan, err);
    if (status == PAP_OK)
        status = pap_plan_check_people(plan, err);
    if (status == PAP_OK)
        pap_preview_warn_of_formulas(plan);
    if (status == PAP_OK && pap_call_has(call, "policy"))
        status = pap_policy_read(pap_call_text(call, "policy"), &policy, err);
    if (status == PAP_OK && files.count)
        status = try_data(call, plan, &files, &data, &tables, err);
    if (status == PAP_OK)
        status = report(call, plan, data.frame, tables, policy, err);
    json_decref(tables);
    json_decref(policy);
    pap_dataset_free(&data);
    pap_plan_free(plan);
    return status;
}

static const pap_flag flags[] = {
    {"data", "[SOURCE=]FILE", .repeats = true,
     .help = "show what the plan makes of the files so far, and no estimate"},
    PAP_FLAG_SAVE,
    {"dataset", "NAME", .help = "which of the plan's datasets the file is (default: all of them)"},
    {"policy", "FILE", .help = "hold the plan to a journal's policy"},
    {"html", "FILE", .help = "write the plan as a document, to attach to a registration"},
    {0}};

const pap_command pap_command_check = {
    .name = "check",
    .operands = "PLAN",
    .summary = "Validate a plan, and say what it guarantees",
    .about = "Exits 1 if a test breaks its level or rewards leaving a result out; `pap commit` "
             "refuses such a plan too.",
    .example = "pap check plan.json --data baseline.dta --html plan.html",
    .audience = PAP_FOR_PLANNING,
    .flags = flags,
    .input = pap_plan_options,
    .run = run};

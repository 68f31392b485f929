#include <stdlib.h>
#include <string.h>

#include "api/outputs.h"
#include "base/platform/system.h"
#include "mechanism/diagnosis/effects/term_effect.h"
#include "mechanism/plan/resolver.h"
#include "report/document/formats.h"
#include "report/plan/diagnosis.h"
#include "report/terminal/print.h"

enum { DEFAULT_DRAWS = 1000, LEAST_DRAWS = 2 };

static const double LARGEST_EFFECT = 1e100, FIRST_BRIEFING_SECONDS = 0.5;

static pap_status find_hypothesis(pap_call *call, const pap_plan *plan, const char *id, size_t *out,
                                  pap_error *err)
{
    const pap_hypothesis *hypothesis = pap_plan_hypothesis(plan, id);
    if (hypothesis && pap_hypothesis_reads_data(hypothesis)) {
        *out = (size_t)(hypothesis - plan->hypotheses);
        return PAP_OK;
    }
    pap_names ids = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (pap_hypothesis_reads_data(&plan->hypotheses[i]))
            pap_names_add(&call->arena, &ids, plan->hypotheses[i].id);
    return pap_fail(err, PAP_EINPUT, "--effect: %s has no hypothesis \"%s\" with an outcome. %s",
                    plan->source, id, pap_names_advice(&call->arena, &ids, id));
}

/* Each --effect is ID=X, or X for the hypotheses that no other names. `effects` has a place for
 * each hypothesis, and a last one for that X. */
static pap_status read_effects(pap_call *call, const pap_plan *plan, double *effects,
                               pap_error *err)
{
    const size_t count = plan->hypothesis_count;
    const pap_names given = pap_call_texts(call, "effect");
    for (size_t i = 0; i <= count; i++)
        effects[i] = NAN;
    for (size_t i = 0; i < given.count; i++) {
        const char *text = given.items[i], *equals = strrchr(text, '=');
        const char *number = equals ? equals + 1 : text;
        char *end;
        const double value = strtod(number, &end);
        if (end == number || *end || !(fabs(value) <= LARGEST_EFFECT))
            return pap_fail(err, PAP_EINPUT,
                            "--effect must be a number in the outcome's units, such as 0.5, or "
                            "HYPOTHESIS=0.5, not \"%s\"",
                            text);
        const char *id =
            equals ? pap_arena_printf(&call->arena, "%.*s", (int)(equals - text), text) : NULL;
        size_t place = count;
        if (id && find_hypothesis(call, plan, id, &place, err) != PAP_OK)
            return PAP_EINPUT;
        if (!isnan(effects[place]))
            return pap_fail(err, PAP_EINPUT, "--effect is given twice for %s. Keep one",
                            id ? id : "all hypotheses");
        effects[place] = value;
    }
    for (size_t i = 0; i < count; i++) {
        effects[i] = isnan(effects[i]) ? effects[count] : effects[i];
        if (!pap_effect_is_ratio(&plan->hypotheses[i]))
            continue;
        if (effects[i] <= 0)
            return pap_fail(err, PAP_EINPUT,
                            "the effect on %s is a ratio, so it must be above 0. Give one such as "
                            "--effect %s=0.7",
                            plan->hypotheses[i].id, plan->hypotheses[i].id);
        effects[i] = log(effects[i]);
    }
    return PAP_OK;
}

typedef struct {
    const pap_plan *plan;
    double due; /* on the steady clock */
} briefing;

/* A quick diagnosis says nothing; a slow one gives its first powers at once, and then seldom. */
static void brief(void *context, size_t draws, const pap_figure *powers)
{
    enum { MOST_NAMED = 4, PAUSE_SECONDS = 10 };
    briefing *state = context;
    if (pap_steady_seconds() < state->due)
        return;
    state->due = pap_steady_seconds() + PAUSE_SECONDS;
    pap_arena arena = {0};
    pap_names parts = {0};
    for (size_t i = 0; i < state->plan->hypothesis_count && parts.count < MOST_NAMED; i++)
        if (!isnan(powers[i].value))
            pap_names_add(&arena, &parts,
                          pap_arena_printf(&arena, "%s %.0f%%", state->plan->hypotheses[i].id,
                                           100 * powers[i].value));
    pap_progress_clear();
    pap_warn("Power so far, in %zu draws: %s\n", draws, pap_names_join(&arena, &parts));
    pap_arena_free(&arena);
}

static pap_status report(pap_call *call, const pap_diagnosis *diagnosis, pap_error *err)
{
    if (pap_call_has(call, "html")) {
        pap_document page = pap_diagnosis_document(diagnosis, true);
        const pap_status status = pap_page_write(&page, pap_call_text(call, "html"), err);
        pap_document_free(&page);
        if (status != PAP_OK)
            return status;
    }
    if (call->json) {
        pap_call_answer(call, pap_diagnosis_json(diagnosis));
    } else {
        pap_document summary = pap_diagnosis_document(diagnosis, false);
        pap_document_print(&summary);
        pap_document_free(&summary);
        pap_print_next("if the power is enough, pap commit %s", call->operands.items[0]);
    }
    return PAP_OK;
}

static pap_status run(pap_call *call, pap_error *err)
{
    const char *seed = pap_call_has(call, "seed") ? pap_call_text(call, "seed") : "0";
    pap_simulation simulation = {.draws = DEFAULT_DRAWS,
                                 .seed = pap_sha256(seed, strlen(seed)),
                                 .services = pap_call_services(call)};
    double take_up = NAN;
    pap_plan *plan = NULL;
    if (pap_call_check_page(call, err) != PAP_OK ||
        pap_call_count(call, "draws", LEAST_DRAWS, PAP_MAX_DRAWS, &simulation.draws, err) !=
            PAP_OK ||
        pap_call_number(call, "take-up", 0.001, 1, &take_up, err) != PAP_OK)
        return PAP_EINPUT;
    pap_status status = pap_plan_load(call->operands.items[0], &plan, err);
    if (status != PAP_OK)
        return status;

    double *effects = PAP_NEW(&call->arena, double, plan->hypothesis_count + 1);
    const pap_names files = pap_call_texts(call, "data");
    pap_pilot pilot = {0};
    pap_diagnosis diagnosis = {0};
    simulation.effects = effects;
    simulation.pilot = &pilot;
    simulation.may_stop = !pap_call_has(call, "draws");
    simulation.interim = call->json ? NULL : brief;
    simulation.context = &(briefing){plan, pap_steady_seconds() + FIRST_BRIEFING_SECONDS};
    status = read_effects(call, plan, effects, err);
    if (status == PAP_OK)
        status = pap_pilot_read(plan, pap_call_text(call, "dataset"), &files, take_up, call->pool,
                                &pilot, err);
    if (status == PAP_OK)
        status = pap_diagnose(&simulation, &diagnosis, err);
    if (status == PAP_OK)
        status = report(call, &diagnosis, err);
    pap_diagnosis_free(&diagnosis);
    pap_pilot_free(&pilot);
    pap_plan_free(plan);
    return status;
}

static const pap_flag flags[] = {
    {"data", "[NAME=]FILE", "pilot or baseline data, for each source; it needs no treatment column",
     .required = true, .repeats = true},
    {"effect", "[ID=]X",
     "the effect, in the outcome's units or as a ratio, for all hypotheses or one (default: 0.2 "
     "standard "
     "deviations)",
     .repeats = true},
    {.name = "draws",
     .value = "N",
     .help = "how many assignments to draw (default: 1000, or 500 with learners)"},
    {.name = "html",
     .value = "FILE",
     .help = "write the diagnosis as a page, with every power curve"},
    {.name = "seed", .value = "TEXT", .help = "fixes the folds and the draws (default: 0)"},
    {.name = "dataset", .value = "NAME", .help = "diagnose only this dataset's hypotheses"},
    {.name = "take-up",
     .value = "SHARE",
     .help = "for iv: the share of the treated who take up the offer"},
    PAP_FLAG_ALLOW_EXEC,
    {0}};

const pap_command pap_command_diagnose = {
    .name = "diagnose",
    .operands = "PLAN",
    .summary = "Simulate a plan's bias, size and power on pilot data",
    .about =
        "Assigns treatment afresh many times, by the plan's design, and runs the plan's whole "
        "analysis on each: once with no effect, and once with the effect added to the treated. "
        "Nothing is logged.",
    .example = "pap diagnose plan.json --data baseline.csv --effect 0.25 --html power.html",
    .audience = PAP_FOR_PLANNING,
    .flags = flags,
    .run = run,
};

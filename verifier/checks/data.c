/* Each file's content is logged, and the result has a file for each of its datasets. */
#include "verifier/verification.h"

#include "mechanism/plan/conditioning.h"
#include "study/files/manifest.h"

enum { MOST_BUILT = 12 };

static const pap_data *role_of(const pap_attempt *chosen, size_t file)
{
    for (size_t k = 0; chosen && k < chosen->logged->rests_on_count; k++)
        for (size_t s = 0; s < chosen->logged->version->plan->source_count; s++)
            if (chosen->covers[k].tables[s] && chosen->covers[k].files[s] == file)
                return chosen->logged->rests_on[k];
    return NULL;
}

static void judge_file(const pap_verification *verification, size_t file, pap_check *check)
{
    const pap_source *source = &verification->sources[file];
    const pap_data *used = role_of(verification->chosen, file);
    const pap_data *content = used ? used : source->content;
    if (content && source->role)
        pap_check_say(check, PAP_CHECK_PASS, "%s is the source \"%s\" of %s: %zu rows.",
                      source->name, source->role, pap_data_words(verification, content),
                      source->rows);
    else if (content)
        pap_check_say(check, PAP_CHECK_PASS, "%s has the content of %s: %zu rows.", source->name,
                      pap_data_words(verification, content), source->rows);
    else if (source->difference)
        pap_check_say(check, PAP_CHECK_FAIL, "%s is not data that the study logged: %s.",
                      source->name, source->difference);
    else
        pap_check_say(check, PAP_CHECK_UNPROVEN, "The study has logged no data to compare %s with.",
                      source->name);
}

/* Sorts the outcomes of a plan with tables by whether a step built them. */
static void name_built(pap_verification *verification, size_t index, pap_names *ready_made,
                       pap_names *sentences)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_plan *plan = verification->verdict->plan;
    pap_arena *arena = verification->arena;
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++) {
        if (!chosen->inputs[k] || chosen->logged->rests_on[k] !=
                                      pap_verification_data(verification, &plan->hypotheses[index]))
            continue;
        const pap_descent *descent = &pap_frame_descents(chosen->inputs[k]->frame)[index];
        for (size_t i = 0; i < descent->ready_made.count; i++)
            pap_names_add(arena, ready_made,
                          pap_arena_printf(arena, "%s", descent->ready_made.items[i]));
        if (descent->built.count)
            pap_names_add(arena, sentences,
                          pap_arena_printf(arena, "%s from %s",
                                           pap_some_words(arena, &descent->built),
                                           descent->raw.count ? pap_some_words(arena, &descent->raw)
                                                              : "a count of rows"));
    }
}

static void name_ready_made(pap_verification *verification, pap_check *check)
{
    const pap_result *result = verification->verdict->result;
    const pap_plan *plan = result->plan;
    pap_arena *arena = verification->arena;
    pap_names outcomes = {0}, selecting = {0}, built = {0};
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        if (result->findings[i].status != PAP_REPORTED)
            continue;
        const pap_conditioning on = pap_conditioning_of(arena, plan, &plan->hypotheses[i]);
        if (pap_plan_has_tables(plan))
            name_built(verification, i, &outcomes, &built);
        else
            pap_outcome_sources(arena, plan, &plan->hypotheses[i], &outcomes);
        pap_conditioning_sources(arena, plan, &on.subgroup, &selecting);
        pap_conditioning_sources(arena, plan, &on.weights, &selecting);
    }
    for (size_t i = 0; i < built.count && i < MOST_BUILT; i++)
        pap_check_say(check, PAP_CHECK_PASS, "The plan builds %s.", built.items[i]);
    if (built.count > MOST_BUILT)
        pap_check_say(check, PAP_CHECK_PASS, "It builds %zu more outcomes.",
                      built.count - MOST_BUILT);
    pap_names given = {0};
    for (size_t i = 0; i < selecting.count; i++)
        if (!pap_pipeline_makes(&plan->pipeline, selecting.items[i]))
            pap_names_add(arena, &given, selecting.items[i]);
    pap_say_of(verification, check, PAP_CHECK_PASS, NULL,
               "These outcome columns came ready-made, and how they were built is not checked",
               outcomes);
    pap_say_of(verification, check, PAP_CHECK_PASS, NULL,
               "These columns, which choose a subgroup or weight the units, came ready-made too",
               given);
}

/* As when the midline's file is run again as the endline. */
static void name_repeated(const pap_verification *verification, const pap_data *a,
                          const pap_data *b, pap_check *check)
{
    const pap_plan *plan = verification->verdict->plan;
    pap_names of_a = {0}, of_b = {0}, same = {0};
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++) {
        const pap_data *data = pap_verification_data(verification, h);
        if (data == a || data == b)
            pap_outcome_sources(verification->arena, plan, h, data == a ? &of_a : &of_b);
    }
    for (size_t i = 0; i < of_a.count; i++) {
        const pap_names one = {.items = &of_a.items[i], .count = 1};
        if (pap_names_has(&of_b, *one.items) && pap_manifest_column(a->manifest, *one.items) &&
            !pap_manifest_changes(verification->arena, a->manifest, b->manifest, &one).count)
            pap_names_add(verification->arena, &same, *one.items);
    }
    if (same.count)
        pap_check_say(
            check, PAP_CHECK_NOTE,
            "These have the very same values in %s and in %s, so are not a second measurement: %s.",
            pap_data_words(verification, a), pap_data_words(verification, b),
            pap_some_words(verification->arena, &same));
}

void pap_check_data(pap_verification *verification, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    const size_t files = verification->request->data.count;
    if (!files) {
        pap_check_say(check, PAP_CHECK_UNPROVEN, "No data was given. Add --data FILE.");
        return;
    }
    for (size_t i = 0; i < files; i++)
        judge_file(verification, i, check);
    if (!chosen || check->grade == PAP_CHECK_FAIL)
        return;
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++)
        if (!chosen->readings[k] && pap_plan_has_tables(chosen->logged->version->plan))
            pap_check_say(check, PAP_CHECK_UNPROVEN,
                          "The result also needs these sources of %s: %s. Add --data SOURCE=FILE.",
                          pap_data_words(verification, chosen->logged->rests_on[k]),
                          pap_some_words(verification->arena, &chosen->covers[k].lacking));
        else if (!chosen->readings[k])
            pap_check_say(check, PAP_CHECK_UNPROVEN,
                          "The result also needs %s, and no file given is it. Add --data FILE.",
                          pap_data_words(verification, chosen->logged->rests_on[k]));
    for (size_t k = 1; k < chosen->logged->rests_on_count; k++)
        for (size_t before = 0; before < k; before++)
            name_repeated(verification, chosen->logged->rests_on[before],
                          chosen->logged->rests_on[k], check);
    name_ready_made(verification, check);
}

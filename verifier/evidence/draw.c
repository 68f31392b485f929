/* `randomized` says that the data could not have shaped a finding. The draw shows that outcomes
 * came after the plan; the rest of this file, that nothing else in the estimate did. */
#include "verifier/evidence/evidence.h"

#include <string.h>

#include "mechanism/plan/conditioning.h"
#include "study/draw/source_pins.h"
#include "study/plan/changes.h"

typedef enum {
    NOTHING,
    AMENDED,
    REMOVED,
    NOT_DRAWN,
    ONLY_CLUSTERS,
    NO_PIN,
    SUBGROUP,
    INSTRUMENT,
    CONTROLS,
    LACKS
} lack;

static const char *const lack_words[LACKS] = {
    [AMENDED] = "it was added or changed after the draw, or one of its tests was",
    [REMOVED] = "a hypothesis or test was removed after the draw",
    [NOT_DRAWN] = "its treatment is not one that the registry drew before any data",
    [ONLY_CLUSTERS] = "the roster lists only clusters, so units could have been chosen after the "
                      "draw",
    [NO_PIN] = "the roster pins no column that varies and is in the data, so ids could have been "
               "given out after the draw",
    [SUBGROUP] = "its subgroup was not pinned before the draw",
    [INSTRUMENT] = "its instrument is not the drawn treatment",
    [CONTROLS] = "the finding does not hold without columns that were not pinned before the draw"};

/* One dataset of the chosen result. */
typedef struct {
    pap_pins pins;
    bool drawn, compared;
    pap_names unpinned; /* controls of its claimed findings */
} dataset;

typedef struct {
    pap_verification *verification;
    const bool *sealed, *since_draw;
    bool removed;
    dataset *datasets;
    lack *lacks;
    pap_names columns[LACKS]; /* behind each lack */
} judgement;

static bool has_drawn_treatment(const pap_plan *plan, const pap_hypothesis *h)
{
    for (size_t i = 0; i < h->part_count; i++)
        if (!has_drawn_treatment(plan, &plan->hypotheses[h->parts[i].hypothesis]))
            return false;
    return !pap_hypothesis_reads_data(h) || pap_design_of(&plan->design, h->treatment);
}

static bool lost_something(const pap_verification *verification)
{
    const pap_plan *drawn = verification->history->rosters->version->plan;
    const pap_plan *plan = verification->verdict->plan;
    for (size_t i = 0; i < drawn->test_count; i++)
        if (!pap_plan_test(plan, drawn->tests[i].id))
            return true;
    return pap_hypotheses_removed(verification->arena, drawn, plan).count;
}

/* The dataset of the hypothesis or, while that is pending, the latest. */
static size_t step_of(const pap_verification *verification, const pap_hypothesis *h)
{
    const pap_logged_result *logged = verification->chosen->logged;
    size_t step = 0;
    while (step + 1 < logged->rests_on_count &&
           logged->rests_on[step] != pap_verification_data(verification, h))
        step++;
    return step;
}

static dataset examine(const pap_verification *verification, size_t step)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_history *history = verification->history;
    const pap_cover *reading = chosen->readings[step];
    dataset found = {.compared = chosen->inputs[step]};
    found.drawn = found.compared && chosen->inputs[step]->drawn && history->data[0].roster_count;
    if (found.drawn)
        found.pins = pap_pins_of_sources(verification->arena, history->rosters,
                                         chosen->logged->rests_on[step]->roster_count,
                                         chosen->inputs[step]->tables, reading->paths);
    return found;
}

static bool any_varies(const judgement *j, size_t step, const pap_names *names)
{
    const size_t count = j->verification->chosen->logged->rests_on[step]->roster_count;
    for (size_t i = 0; i < names->count; i++)
        if (pap_pin_varies(j->verification->history->rosters, count, names->items[i]))
            return true;
    return false;
}

/* Adds the file's columns behind these that the rosters did not pin; gives whether there are any.
 */
static bool add_unpinned(const judgement *j, const pap_pins *pins, const pap_names *columns,
                         pap_names *out)
{
    const pap_plan *plan = j->verification->verdict->plan;
    const char *cluster = plan->design.cluster;
    pap_names sources = {0};
    bool any = false;
    pap_conditioning_sources(j->verification->arena, plan, columns, &sources);
    for (size_t i = 0; i < sources.count; i++)
        if (!(pins && (pap_names_has(&pins->fixed, sources.items[i]) ||
                       (cluster && strcmp(sources.items[i], cluster) == 0)))) {
            pap_names_add(j->verification->arena, out, sources.items[i]);
            any = true;
        }
    return any;
}

static lack lack_of(judgement *j, size_t index)
{
    const pap_verification *verification = j->verification;
    const pap_plan *plan = verification->verdict->plan;
    const pap_hypothesis *h = &plan->hypotheses[index];
    const size_t step = step_of(verification, h);
    dataset *own = &j->datasets[step];
    if (!own->drawn || !has_drawn_treatment(plan, h))
        return NOT_DRAWN;
    if (!j->since_draw[index])
        return AMENDED;
    if (j->removed)
        return REMOVED;
    for (size_t i = 0; !j->sealed[index] && i < verification->history->roster_count; i++)
        if (verification->history->rosters[i].of_clusters)
            return ONLY_CLUSTERS;
    /* A custodian's release holds only the plan's columns, and the seal has checked the others. */
    if (!any_varies(j, step, &own->pins.kept) &&
        !(j->sealed[index] && any_varies(j, step, &own->pins.absent)))
        return NO_PIN;
    const pap_conditioning controls = pap_conditioning_of(verification->arena, plan, h);
    if (pap_verification_data(verification, h) &&
        add_unpinned(j, &own->pins, &controls.subgroup, &j->columns[SUBGROUP]))
        return SUBGROUP;
    if (pap_verification_data(verification, h) &&
        pap_pins_add_loose_keeps(verification->arena, &own->pins,
                                 verification->chosen->inputs[step]->tables, h,
                                 &j->columns[SUBGROUP]))
        return SUBGROUP;
    if (add_unpinned(j, NULL, &controls.instruments, &j->columns[INSTRUMENT]))
        return INSTRUMENT;
    if (j->sealed[index] || !pap_is_claimed(verification->verdict, index))
        return NOTHING;
    const pap_names *const kinds[] = {&controls.covariates, &controls.weights,
                                      &controls.fixed_effects};
    bool unpinned = false;
    for (size_t i = 0; i < PAP_COUNT(kinds); i++)
        unpinned = add_unpinned(j, &own->pins, kinds[i], &own->unpinned) || unpinned;
    return unpinned ? CONTROLS : NOTHING;
}

/* Unpinned controls cost nothing if the finding stands without them. */
static void excuse_controls(judgement *j, size_t step)
{
    pap_verification *verification = j->verification;
    const pap_verdict *verdict = verification->verdict;
    const pap_names *unpinned = &j->datasets[step].unpinned;
    pap_result *without = pap_result_unadjusted(verification, step, unpinned);
    for (size_t i = 0; i < verdict->plan->hypothesis_count; i++) {
        if (j->lacks[i] != CONTROLS || step_of(verification, &verdict->plan->hypotheses[i]) != step)
            continue;
        if (without && pap_finding_survives(verdict, i, without))
            j->lacks[i] = NOTHING;
        for (size_t k = 0; j->lacks[i] == CONTROLS && k < unpinned->count; k++)
            pap_names_add(verification->arena, &j->columns[CONTROLS], unpinned->items[k]);
    }
    pap_result_free(without);
}

static void note(const judgement *j, const char *what, const pap_names *names)
{
    pap_verdict *verdict = j->verification->verdict;
    pap_names_add(&verdict->arena, &verdict->evidence_notes,
                  pap_arena_printf(&verdict->arena, "%s%s%s.", what, names->count ? ": " : "",
                                   pap_some_words(&verdict->arena, names)));
}

static void explain(const judgement *j)
{
    const pap_verification *verification = j->verification;
    const pap_verdict *verdict = verification->verdict;
    for (lack sort = AMENDED; sort < LACKS; sort++) {
        pap_names ids = {0};
        for (size_t i = 0; i < verdict->plan->hypothesis_count; i++)
            if (j->lacks[i] == sort && verdict->standings[i] != PAP_EXPLORATORY &&
                j->datasets[step_of(verification, &verdict->plan->hypotheses[i])].compared)
                pap_names_add(verification->arena, &ids, verdict->plan->hypotheses[i].id);
        if (ids.count)
            note(j,
                 pap_arena_printf(verification->arena,
                                  "The registry's draw does not vouch for %s, as %s",
                                  pap_some_words(verification->arena, &ids), lack_words[sort]),
                 &j->columns[sort]);
    }
    const bool lacking = verdict->evidence_notes.count;
    for (size_t k = 0; k < verification->chosen->logged->rests_on_count; k++) {
        const pap_pins *pins = &j->datasets[k].pins;
        if (pins->altered.count)
            note(j, "The data given has other values than the roster pinned, in", &pins->altered);
        if (lacking && pins->kept.count)
            note(j, "The roster pinned, and the data keeps", &pins->kept);
        if (lacking && pins->absent.count)
            note(j, "The roster pinned, and the data given lacks", &pins->absent);
    }
}

const bool *pap_judge_draw(pap_verification *verification, const bool *sealed)
{
    pap_arena *arena = verification->arena;
    const size_t count = verification->verdict->plan->hypothesis_count;
    const size_t steps = verification->chosen->logged->rests_on_count;
    bool *drawn = PAP_NEW(arena, bool, count);
    if (!verification->history->roster_count)
        return drawn;
    judgement j = {.verification = verification,
                   .sealed = sealed,
                   .since_draw =
                       pap_standing_since(verification, verification->history->rosters->entry),
                   .removed = lost_something(verification),
                   .datasets = PAP_NEW(arena, dataset, steps),
                   .lacks = PAP_NEW(arena, lack, count)};
    for (size_t k = 0; k < steps; k++)
        j.datasets[k] = examine(verification, k);
    for (size_t i = 0; i < count; i++)
        j.lacks[i] = lack_of(&j, i);
    for (size_t k = 0; k < steps; k++)
        if (j.datasets[k].unpinned.count)
            excuse_controls(&j, k);
    explain(&j);
    for (size_t i = 0; i < count; i++)
        drawn[i] = j.lacks[i] == NOTHING;
    return drawn;
}

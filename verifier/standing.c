/* Whether each hypothesis is as it stood when its data was first logged. */
#include "verifier/verification.h"

#include "study/files/manifest.h"
#include "study/plan/changes.h"
#include "verifier/claims/comparison.h"

typedef enum { ACCEPTS, REJECTS_JOINTLY, REJECTS_IT } stance;

/* What the chosen plan's hypotheses are compared with: one of these for each version. */
typedef struct {
    const pap_change *changes;
    pap_result *result; /* the chosen findings under that version, with its tests decided */
} baseline;

typedef struct {
    pap_verification *verification;
    baseline *baselines;
    pap_names added, altered, retested, decided_alike;
} judgement;

static bool has_dataset(const pap_plan *plan, const char *dataset)
{
    return dataset ? pap_names_has(&plan->datasets, dataset) : !plan->datasets.count;
}

/* Whether an entry of another dataset already held the hypothesis's outcome. */
static bool holds_outcome(const pap_verification *verification, const pap_hypothesis *h,
                          const pap_data *own, const pap_data *other)
{
    if (pap_json_is(other->manifest, "sha256", pap_json_text(own->manifest, "sha256")))
        return true;
    pap_names sources = {0};
    pap_outcome_sources(verification->arena, verification->verdict->plan, h, &sources);
    return sources.count && pap_manifest_column(own->manifest, sources.items[0]) &&
           !pap_manifest_changes(verification->arena, other->manifest, own->manifest, &sources)
                .count;
}

static const pap_change *changes_since(judgement *j, const pap_version *version)
{
    baseline *base = &j->baselines[version->number - 1];
    if (!base->changes)
        base->changes = pap_hypothesis_changes(j->verification->arena, version->plan,
                                               j->verification->verdict->plan);
    return base->changes;
}

/* The version, of those in force when the hypothesis's data was first logged under any name, from
 * which it differs most. NULL if no such data precedes the chosen version. */
static const pap_version *version_at_data(judgement *j, size_t index)
{
    const pap_verification *verification = j->verification;
    const pap_history *history = verification->history;
    const pap_hypothesis *h = &verification->verdict->plan->hypotheses[index];
    const pap_data *own = pap_verification_data(verification, h);
    const pap_version *worst = NULL;
    for (const pap_data *data = history->data; data < history->data + history->data_count; data++) {
        if (data->version->number >= verification->verdict->logged->version->number)
            break;
        const bool counts = pap_same_dataset(data->dataset, h->dataset)
                                ? data->number == 1
                                : own && holds_outcome(verification, h, own, data);
        if (counts &&
            (!worst || changes_since(j, data->version)[index] > changes_since(j, worst)[index]))
            worst = data->version;
    }
    return worst;
}

/* The earlier version's result for the same data, if the files given reproduce it. */
static const pap_result *replayed_under(pap_verification *verification, const pap_version *version)
{
    for (size_t i = 0; i < verification->history->result_count; i++) {
        pap_attempt *attempt = &verification->attempts[i];
        bool same_data = attempt->logged->version == version && pap_attempt_is_whole(attempt);
        for (size_t k = 0; same_data && k < version->plan->hypothesis_count; k++) {
            const pap_data *data =
                pap_verification_data(verification, &version->plan->hypotheses[k]);
            same_data = data && data->entry->index < attempt->logged->entry->index;
        }
        if (same_data && pap_attempt_replay(verification, attempt))
            return attempt->replayed;
    }
    return NULL;
}

/* The original tests, decided on the chosen findings. A hypothesis that has changed or gone since
 * keeps its own finding if that can be replayed, and is otherwise at its worst case. */
static const pap_result *under_original_tests(judgement *j, const pap_version *version)
{
    baseline *base = &j->baselines[version->number - 1];
    if (base->result)
        return base->result;
    const pap_verdict *verdict = j->verification->verdict;
    json_t *json = pap_result_json(verdict->result);
    pap_result *result = base->result = pap_result_from_json(version->plan, json);
    json_decref(json);
    bool *hidden = PAP_NEW(j->verification->arena, bool, version->plan->hypothesis_count);
    for (size_t i = 0; i < version->plan->hypothesis_count; i++) {
        const pap_hypothesis *h =
            pap_plan_hypothesis(verdict->plan, version->plan->hypotheses[i].id);
        if (h && base->changes[h - verdict->plan->hypotheses] < PAP_CHANGED_IN_ITSELF)
            continue;
        const pap_result *original = replayed_under(j->verification, version);
        hidden[i] = !original;
        if (original)
            pap_finding_copy(&original->findings[i], &result->findings[i]);
    }
    pap_result_decide_all(result, hidden);
    return result;
}

/* What one test says of a hypothesis, or the most that any does if `only` is NULL. */
static stance stance_on(const pap_result *result, const pap_test *only, const char *id)
{
    const pap_plan *plan = result->plan;
    const size_t index = (size_t)(pap_plan_hypothesis(plan, id) - plan->hypotheses);
    stance most = ACCEPTS;
    for (size_t t = 0; t < plan->test_count; t++) {
        const pap_test *test = &plan->tests[t];
        const size_t place = pap_test_place(test, index);
        if ((only && test != only) || place == test->count)
            continue;
        const bool joint = pap_decision_is_joint(test, &result->decisions[t]);
        if (result->decisions[t].rejected[place] || (joint && test->count == 1))
            return REJECTS_IT;
        most = joint ? REJECTS_JOINTLY : most;
    }
    return most;
}

/* Whether each test of `result` says of the hypothesis what its namesake in `other` does or,
 * without one, what `other`'s tests do together. */
static bool decides_alike(const pap_result *result, const pap_result *other, const char *id)
{
    const pap_plan *plan = result->plan;
    const size_t index = (size_t)(pap_plan_hypothesis(plan, id) - plan->hypotheses);
    const size_t there = (size_t)(pap_plan_hypothesis(other->plan, id) - other->plan->hypotheses);
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++) {
        const pap_test *twin = pap_plan_test(other->plan, test->id);
        if (twin && pap_test_place(twin, there) == twin->count)
            twin = NULL;
        if (pap_test_place(test, index) < test->count &&
            stance_on(result, test, id) != stance_on(other, twin, id))
            return false;
    }
    return true;
}

static pap_standing standing_of(judgement *j, size_t index)
{
    const pap_verdict *verdict = j->verification->verdict;
    const pap_hypothesis *h = &verdict->plan->hypotheses[index];
    pap_arena *arena = j->verification->arena;
    const pap_version *version = version_at_data(j, index);
    const pap_change change = version ? changes_since(j, version)[index] : PAP_UNCHANGED;
    const pap_plan *at_first_data = j->verification->history->data[0].version->plan;
    /* A hypothesis that pap does not run needs no dataset. */
    const bool new_data = h->dataset || !verdict->plan->datasets.count
                              ? !has_dataset(at_first_data, h->dataset)
                              : !pap_plan_hypothesis(at_first_data, h->id);
    if (change == PAP_ADDED || new_data) {
        pap_names_add(arena, &j->added, h->id);
        return PAP_EXPLORATORY;
    }
    if (change == PAP_UNCHANGED)
        return PAP_CONFIRMATORY;
    if (change == PAP_CHANGED_IN_ITSELF) {
        pap_names_add(arena, &j->altered, h->id);
        return PAP_DEVIATED;
    }
    const pap_result *original = under_original_tests(j, version);
    const bool alike = decides_alike(verdict->result, original, h->id) &&
                       decides_alike(original, verdict->result, h->id);
    pap_names_add(arena, alike ? &j->decided_alike : &j->retested, h->id);
    return PAP_DEVIATED;
}

static void say(const judgement *j, const pap_names *ids, pap_grade grade, const char *what,
                pap_check *order)
{
    if (ids->count)
        pap_check_say(order, grade, "%s: %s.", what, pap_some_words(j->verification->arena, ids));
}

void pap_judge_standings(pap_verification *verification, pap_check *order)
{
    const size_t versions = verification->history->version_count;
    judgement j = {.verification = verification,
                   .baselines = PAP_NEW(verification->arena, baseline, versions)};
    for (size_t i = 0; i < verification->verdict->plan->hypothesis_count; i++)
        verification->verdict->standings[i] = standing_of(&j, i);
    say(&j, &j.altered, PAP_CHECK_UNPROVEN, "Deviated, amended after the data was logged", order);
    say(&j, &j.retested, PAP_CHECK_UNPROVEN,
        "Deviated, with a test amended after the data that decides otherwise than the original",
        order);
    say(&j, &j.decided_alike, PAP_CHECK_NOTE,
        "Deviated, with a test amended after the data, though the original decides the same",
        order);
    say(&j, &j.added, PAP_CHECK_NOTE, "Exploratory, added or given a dataset after data was logged",
        order);
    for (size_t i = 0; i < versions; i++)
        pap_result_free(j.baselines[i].result);
}

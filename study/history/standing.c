#include "study/history/standing.h"

#include "mechanism/analysis/analysis.h"
#include "mechanism/analysis/conclusion.h"
#include "mechanism/plan/columns.h"
#include "study/files/manifest.h"
#include "study/plan/changes.h"

const char *const pap_standings[] = {"confirmatory", "corrected",   "follow_up",
                                     "deviated",     "exploratory", NULL};
const char *const pap_standing_words[] = {"as planned", "as planned, on corrected data",
                                          "follow-up, planned after earlier data",
                                          "changed after its data", "exploratory"};

typedef struct {
    pap_arena *arena;
    const pap_history *history;
    const pap_plan *plan;
    const pap_logged_result *result;
    const pap_data *end;        /* of the data entries that precede the plan */
    const pap_change **changes; /* from each earlier version to the plan, once asked for */
    const bool *follow_ups;     /* once they are known: their joining a test is then no change */
} placing;

static pap_change change_since(placing *job, const pap_data *data, size_t index)
{
    const pap_change **changes = &job->changes[data->version->number - 1];
    if (!data->version->plan)
        return PAP_UNCHANGED;
    if (!*changes)
        *changes = pap_hypothesis_changes_apart(job->arena, data->version->plan, job->plan,
                                                job->follow_ups);
    return (*changes)[index];
}

/* The data that the hypothesis is estimated from; NULL while there is none. */
static const pap_data *data_of(const placing *job, const pap_hypothesis *h)
{
    if (job->result)
        return pap_result_data(job->result, h->dataset);
    const pap_entry *latest = pap_study_latest_data(job->history->study, h->dataset);
    return latest ? pap_history_data(job->history, &latest->id) : NULL;
}

/* Whether a file with this manifest was, byte for byte, one of those behind `whole`. */
static bool has_file(const json_t *whole, const json_t *part)
{
    const char *hash = pap_json_text(part, "sha256");
    json_t *sources = json_object_get(whole, "sources");
    for (void *at = json_object_iter(sources); at; at = json_object_iter_next(sources, at))
        if (pap_json_is(json_object_iter_value(at), "sha256", hash))
            return true;
    return pap_json_is(whole, "sha256", hash);
}

/* Whether an entry of another dataset already held the hypothesis's outcome. */
static bool holds_outcome(const placing *job, const pap_hypothesis *h, const pap_data *other)
{
    const pap_data *own = data_of(job, h);
    if (!own || !own->manifest || !other->manifest)
        return false;
    if (has_file(other->manifest, own->manifest))
        return true;
    pap_names sources = {0};
    pap_outcome_sources(job->arena, job->plan, h, &sources);
    bool any = false, same_files = true;
    for (size_t i = 0; i < sources.count; i++)
        if (pap_manifest_column(own->manifest, sources.items[i])) {
            any = true;
            same_files =
                same_files &&
                has_file(other->manifest, pap_manifest_holder(own->manifest, sources.items[i]));
        }
    return any &&
           (same_files ||
            !pap_manifest_changes(job->arena, other->manifest, own->manifest, &sources).count);
}

/* Whether the entry first showed the hypothesis's data, under whichever dataset's name. One that
 * pap does not run may name no dataset, and could then rest on any. */
static bool is_own(const placing *job, const pap_hypothesis *h, const pap_data *data)
{
    if (!h->dataset && job->plan->datasets.count)
        return data == job->history->data;
    return pap_same_dataset(data->dataset, h->dataset) ? data->number == 1
                                                       : holds_outcome(job, h, data);
}

static bool names_dataset(const pap_plan *plan, const char *dataset)
{
    return dataset ? pap_names_has(&plan->datasets, dataset) : !plan->datasets.count;
}

static pap_position position_of(placing *job, size_t index)
{
    const pap_hypothesis *h = &job->plan->hypotheses[index];
    const pap_data *first = job->history->data, *own = NULL;
    pap_change since_own = PAP_UNCHANGED, since_other = PAP_UNCHANGED;
    bool renamed = false;
    for (const pap_data *data = first; data < job->end; data++) {
        const pap_change change = change_since(job, data, index);
        if (is_own(job, h, data)) {
            own = own ? own : data;
            since_own = change > since_own ? change : since_own;
            renamed = renamed || (data->version->plan && change >= PAP_CHANGED_IN_ITSELF &&
                                  h->kind != PAP_HYPOTHESIS_MANUAL &&
                                  !names_dataset(data->version->plan, h->dataset));
        } else if (!own && change > since_other) {
            since_other = change;
        }
    }
    const bool follow_up = since_other >= PAP_CHANGED_IN_ITSELF;
    pap_position out = {.bound_from = follow_up ? own : first < job->end ? first : NULL};
    if (since_own == PAP_ADDED || renamed)
        out.standing = PAP_EXPLORATORY;
    else if (since_own == PAP_CHANGED_IN_ITSELF)
        out.standing = PAP_DEVIATED;
    else if (follow_up)
        out.standing = PAP_FOLLOW_UP;
    else if (since_own == PAP_CHANGED_IN_TESTS)
        out = (pap_position){PAP_DEVIATED, true, out.bound_from};
    return out;
}

pap_position *pap_positions_of(pap_arena *arena, const pap_history *history, const pap_plan *plan,
                               size_t number, const pap_logged_result *result)
{
    placing job = {.arena = arena,
                   .history = history,
                   .plan = plan,
                   .result = result,
                   .end = history->data,
                   .changes = PAP_NEW(arena, const pap_change *, history->version_count)};
    while (job.end < history->data + history->data_count && job.end->version->number < number)
        job.end++;
    pap_position *positions = PAP_NEW(arena, pap_position, plan->hypothesis_count);
    bool *follow_ups = PAP_NEW(arena, bool, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        positions[i] = position_of(&job, i);
        follow_ups[i] = positions[i].standing == PAP_FOLLOW_UP;
    }
    job.follow_ups = follow_ups;
    job.changes = PAP_NEW(arena, const pap_change *, history->version_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        if (positions[i].only_in_tests)
            positions[i] = position_of(&job, i);
    return positions;
}

pap_standing *pap_standings_at(pap_arena *arena, const pap_plan *plan,
                               const pap_position *positions)
{
    pap_standing *standings = PAP_NEW(arena, pap_standing, plan->hypothesis_count);
    for (size_t i = 0; i < plan->hypothesis_count; i++)
        standings[i] = positions[i].standing;
    return standings;
}

bool pap_test_leans_on(pap_arena *arena, const pap_result *result, const pap_test *test,
                       const pap_standing *standings, pap_standing worst)
{
    bool *hidden = PAP_NEW(arena, bool, result->plan->hypothesis_count), any = false;
    for (size_t i = 0; i < test->count; i++) {
        hidden[test->of[i]] = standings[test->of[i]] == worst;
        any = any || hidden[test->of[i]];
    }
    if (!any || !result->decisions[test - result->plan->tests].reject)
        return false;
    pap_decision without = pap_decision_new(arena, test);
    pap_result_decide(result, test, hidden, &without);
    pap_decisions_free(&without, 1);
    return !without.reject;
}

pap_milestone pap_milestone_before(const pap_history *history, const pap_entry *entry)
{
    if (history->release_count && history->releases[0].entry->index < entry->index)
        return PAP_AFTER_RELEASE;
    if (history->data_count && history->data[0].entry->index < entry->index)
        return PAP_AFTER_DATA;
    if (history->roster_count && history->rosters[0].entry->index < entry->index)
        return PAP_AFTER_DRAW;
    return PAP_AFTER_NOTHING;
}

pap_names pap_standings_lowered(pap_arena *arena, const pap_history *history,
                                const pap_version *version)
{
    const pap_plan *plan = version->plan, *earlier = version[-1].plan;
    const pap_position *now = pap_positions_of(arena, history, plan, version->number, NULL);
    const pap_position *then = pap_positions_of(arena, history, earlier, version->number - 1, NULL);
    pap_names phrases = {0};
    for (pap_standing standing = PAP_FOLLOW_UP; standing <= PAP_EXPLORATORY; standing++) {
        pap_names ids = {0};
        for (size_t i = 0; i < plan->hypothesis_count; i++) {
            const pap_hypothesis *old = pap_plan_hypothesis(earlier, plan->hypotheses[i].id);
            if (now[i].standing == standing &&
                !(old && then[old - earlier->hypotheses].standing == standing))
                pap_names_add(arena, &ids, plan->hypotheses[i].id);
        }
        if (ids.count)
            pap_names_add(arena, &phrases,
                          pap_arena_printf(arena, "%s: %s", pap_standing_words[standing],
                                           pap_names_join(arena, &ids)));
    }
    return phrases;
}

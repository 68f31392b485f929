/* What may follow what: the transitions of the study state machine. */
#include <inttypes.h>
#include <string.h>

#include "registry/study/people.h"

#define refuse(err, ...) pap_fail(err, PAP_EINPUT, __VA_ARGS__)

typedef pap_status (*rule)(const pap_study *study, const pap_statement *next, pap_error *err);

static pap_status check_alive(const pap_study *study, const pap_public_key *key, pap_error *err)
{
    const pap_entry *end = pap_key_end(study, key);
    if (!end)
        return PAP_OK;
    if (end->statement.kind == PAP_KIND_REVOKE)
        return refuse(err, "the key %s was revoked on %.10s, and can do nothing more",
                      pap_public_key_text(key).text, end->time.text);
    return refuse(err, "the key %s was replaced on %.10s. Use its successor, %s",
                  pap_public_key_text(key).text, end->time.text,
                  pap_public_key_text(pap_study_current_key(study, key)).text);
}

static pap_status rotation(const pap_study *study, const pap_statement *next, pap_error *err)
{
    if (pap_public_key_equal(&next->key, &next->recipient) ||
        pap_key_end(study, &next->recipient) || pap_person_of(study, &next->recipient).count > 1)
        return refuse(err,
                      "the successor must be a new key, which no rotation or revocation names");
    if (pap_person_of(study, &next->key).count > PAP_MAX_ROTATIONS)
        return refuse(err, "a key may be rotated %d times, and this one has been",
                      PAP_MAX_ROTATIONS);
    return PAP_OK;
}

static pap_status amendment(const pap_study *study, const pap_statement *next, pap_error *err)
{
    const pap_file_ref *plan = pap_statement_file(next, PAP_HOLDS_PLAN);
    if (pap_digest_equal(&plan->hash, &pap_entry_plan(study->plan)->hash))
        return refuse(err, "this plan is the one in force, so there is nothing to amend");
    if (plan->salted != study->embargoed)
        return refuse(err, study->embargoed
                               ? "the study is under embargo, so its amendments are private too"
                               : "the plan is public, so its amendments are public too");
    size_t versions = 0;
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_statement *earlier = &study->entries.items[i]->statement;
        versions += pap_kind_is_version(earlier->kind);
        if (earlier->fold && next->folds != study->plan->statement.folds)
            return refuse(err, "folds are out with the analysts, so their number cannot change");
    }
    if (versions >= PAP_MAX_VERSIONS)
        return refuse(err, "a plan may have %d versions, and this one has", PAP_MAX_VERSIONS);
    return PAP_OK;
}

/* Whether an earlier entry names the file, in the same way. */
static bool is_logged(const pap_study *study, const pap_file_ref *file)
{
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_statement *earlier = &study->entries.items[i]->statement;
        for (const pap_file_ref *other = earlier->files;
             other && other < earlier->files + earlier->file_count; other++)
            if (other->holds == file->holds && other->salted == file->salted &&
                pap_digest_equal(&other->hash, &file->hash))
                return true;
    }
    return false;
}

static pap_status roster(const pap_study *study, const pap_statement *next, pap_error *err)
{
    if (is_logged(study, next->files))
        return refuse(err, "this roster is logged already, and is drawn only once");
    if (pap_study_latest(study, PAP_KIND_DATA) && !pap_study_latest(study, PAP_KIND_ROSTER))
        return refuse(err, "the study has data, so it is too late to draw its treatment");
    return PAP_OK;
}

static pap_status check_dataset(const pap_study *study, const char *dataset, pap_error *err)
{
    const pap_names *named = &study->plan->statement.datasets;
    if (dataset ? pap_names_has(named, dataset) : named->count == 0)
        return PAP_OK;
    if (named->count == 0)
        return refuse(err, "the plan in force names no datasets, so it has none called %s",
                      dataset);
    pap_arena arena = {0};
    pap_error_set(err, "the data must be one of the plan's datasets: %s. Name it with --dataset",
                  pap_names_join(&arena, named));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

static pap_status data(const pap_study *study, const pap_statement *next, pap_error *err)
{
    if (next->sealed && !(pap_study_capacities(study, &next->key) & PAP_AS_CUSTODIAN))
        return refuse(err, "only the custodian that the plan names may seal data. An author logs "
                           "them with `pap run`");
    if (!next->reason && pap_study_first_data(study, next->dataset))
        return refuse(err, "other data are logged already. Say with --reason why these differ");
    return check_dataset(study, next->dataset, err);
}

/* Finds the data entry that a statement is about, and checks its fold. */
static pap_status find_data(const pap_study *study, const pap_statement *next,
                            const pap_entry **out, pap_error *err)
{
    *out = pap_study_entry(study, &next->data);
    if (!*out || (*out)->statement.kind != PAP_KIND_DATA)
        return refuse(err, "these data are not logged. The custodian logs them with `pap seal`, "
                           "and an author with `pap run`");
    if (next->fold > study->plan->statement.folds)
        return refuse(err, "there is no fold %zu: the plan has %zu to give out", next->fold,
                      study->plan->statement.folds);
    return check_dataset(study, (*out)->statement.dataset, err);
}

static pap_status result(const pap_study *study, const pap_statement *next, pap_error *err)
{
    const pap_entry *on;
    const pap_status status = find_data(study, next, &on, err);
    if (status == PAP_OK && pap_study_result(study, study->plan, on))
        return refuse(err, "these data have their result under this version of the plan");
    return status;
}

/* Whether the release shows outcomes or treatments of a dataset's fold. Each dataset is dealt into
 * folds afresh, unless a roster or a file fixes them. */
static bool exposes(const pap_study *study, const pap_statement *release, const char *dataset,
                    size_t fold)
{
    return release->fold != fold ||
           !(pap_entry_is_data(pap_study_entry(study, &release->data), dataset) ||
             pap_study_latest(study, PAP_KIND_ROSTER) ||
             pap_statement_file(&study->plan->statement, PAP_HOLDS_FOLDS));
}

static pap_status check_recipient(const pap_study *study, const pap_statement *next, pap_error *err)
{
    const unsigned fit = PAP_AS_ANALYST | (next->fold ? 0 : PAP_AS_AUTHOR | PAP_AS_INVITED);
    if (!(pap_study_capacities(study, &next->recipient) & fit))
        return refuse(err, "%s is not %s of this study. An author may name them with `pap amend`",
                      pap_public_key_text(&next->recipient).text,
                      next->fold ? "an analyst" : "an author or analyst");
    return check_alive(study, &next->recipient, err);
}

static pap_status release(const pap_study *study, const pap_statement *next, pap_error *err)
{
    const pap_entry *on;
    pap_status status = find_data(study, next, &on, err);
    if (status == PAP_OK)
        status = check_recipient(study, next, err);
    const pap_person recipient = pap_person_of(study, &next->recipient);
    for (size_t i = 0; i < study->entries.count && status == PAP_OK; i++) {
        const pap_statement *earlier = &study->entries.items[i]->statement;
        if (earlier->kind != PAP_KIND_RELEASE || !earlier->fold ||
            !pap_person_has(&recipient, &earlier->recipient))
            continue;
        const char *dataset = pap_study_entry(study, &earlier->data)->statement.dataset;
        if (exposes(study, next, dataset, earlier->fold) &&
            !pap_study_predictions(study, dataset, earlier->fold))
            status = refuse(err,
                            "this would show the outcomes of fold %zu to the analyst who is to "
                            "predict it. They must `pap predict` it first",
                            earlier->fold);
    }
    return status;
}

static pap_status predictions(const pap_study *study, const pap_statement *next, pap_error *err)
{
    const pap_entry *on;
    const pap_status status = find_data(study, next, &on, err);
    if (status != PAP_OK)
        return status;
    const char *dataset = on->statement.dataset;
    const pap_person analyst = pap_person_of(study, &next->key);
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_entry *entry = study->entries.items[i];
        const pap_statement *earlier = &entry->statement;
        const bool held = earlier->kind == PAP_KIND_DATA || earlier->kind == PAP_KIND_RESULT ||
                          earlier->kind == PAP_KIND_RELEASE;
        if ((held && pap_person_has(&analyst, &earlier->key)) ||
            (earlier->kind == PAP_KIND_RELEASE && pap_person_has(&analyst, &earlier->recipient) &&
             exposes(study, earlier, dataset, next->fold)))
            return refuse(err,
                          "this key has had the outcomes of fold %zu, by entry %" PRIu64
                          ". Only an analyst who has not may predict it",
                          next->fold, entry->index);
    }
    if (pap_study_predictions(study, dataset, next->fold))
        return refuse(err, "fold %zu has its predictions, and each fold is predicted once",
                      next->fold);
    return PAP_OK;
}

static pap_status publish(const pap_study *study, const pap_statement *next, pap_error *err)
{
    for (size_t i = 0; i < next->file_count; i++) {
        const pap_file_ref *file = &next->files[i];
        if (!is_logged(study, file) || pap_study_is_public(study, &file->hash))
            return refuse(err, "the file %.8s is not a private %s of this study",
                          pap_digest_hex(&file->hash).text, pap_holdings[file->holds]);
    }
    return PAP_OK;
}

#define AUTHOR PAP_AS_AUTHOR, "an author"
#define HOLDER PAP_AS_AUTHOR | PAP_AS_CUSTODIAN, "an author or the custodian"

/* Anyone may commit a plan, and end their own key. */
static const struct {
    unsigned capacities;
    const char *who, *deed;
    rule check;
} steps[] = {
    [PAP_KIND_AMENDMENT] = {AUTHOR, "amend the plan", amendment},
    [PAP_KIND_ROSTER] = {HOLDER, "log a roster", roster},
    [PAP_KIND_DATA] = {HOLDER, "log data", data},
    [PAP_KIND_RESULT] = {HOLDER, "log a result", result},
    [PAP_KIND_RELEASE] = {PAP_AS_CUSTODIAN, "the custodian", "release data", release},
    [PAP_KIND_PREDICTIONS] = {PAP_AS_ANALYST, "an analyst", "log predictions", predictions},
    [PAP_KIND_PUBLISH] = {AUTHOR, "publish", publish},
    [PAP_KIND_WITHDRAWAL] = {AUTHOR, "withdraw the study", NULL},
    [PAP_KIND_COSIGN] = {PAP_AS_INVITED, "a named author who has not yet signed", "cosign", NULL},
    [PAP_KIND_ROTATE] = {.check = rotation},
    [PAP_KIND_REVOKE] = {0}};

static pap_status refuse_signer(const pap_study *study, const pap_public_key *key, pap_kind kind,
                                pap_error *err)
{
    const unsigned has = pap_study_capacities(study, key);
    if (has & PAP_AS_INVITED && steps[kind].capacities & PAP_AS_AUTHOR)
        return refuse(err, "a co-author may %s only after `pap cosign %.8s`", steps[kind].deed,
                      pap_digest_hex(&study->id).text);
    pap_arena arena = {0};
    pap_error_set(err, "only %s may %s, and the key %s is %s. %s", steps[kind].who,
                  steps[kind].deed, pap_public_key_text(key).text,
                  has & PAP_AS_AUTHOR      ? "that of an author who has signed"
                  : has & PAP_AS_CUSTODIAN ? "the custodian's"
                  : has & PAP_AS_ANALYST   ? "an analyst's"
                  : has                    ? "a co-author's"
                                           : "not among this study's people",
                  pap_study_next(&arena, study));
    pap_arena_free(&arena);
    return PAP_EINPUT;
}

pap_status pap_study_lets(const pap_study *study, const pap_public_key *key, pap_kind kind,
                          pap_error *err)
{
    const pap_status status = check_alive(study, key, err);
    if (status != PAP_OK || pap_kind_is_of_key(kind))
        return status;
    if (kind == PAP_KIND_PLAN)
        return study->plan ? refuse(err, "a study has one first plan; the rest are amendments")
                           : PAP_OK;
    if (!study->plan)
        return refuse(err, "there is no such study: one starts with `pap commit`");
    if (study->withdrawal && kind != PAP_KIND_PUBLISH)
        return refuse(
            err, "the study was withdrawn on %.10s, and nobody may add to it, but to publish it",
            study->withdrawal->time.text);
    if (!(pap_study_capacities(study, key) & steps[kind].capacities))
        return refuse_signer(study, key, kind, err);
    if (study->entries.count >= PAP_MAX_STUDY_ENTRIES)
        return refuse(err, "a study may have %d entries, and this one has", PAP_MAX_STUDY_ENTRIES);
    return PAP_OK;
}

static bool follows(const pap_study *study, const pap_statement *next)
{
    const pap_entry *last = study->entries.items[study->entries.count - 1];
    return pap_digest_equal(&next->study, &study->id) &&
           pap_digest_equal(&next->previous, &last->id);
}

pap_status pap_study_allows(const pap_study *study, const pap_statement *statement, pap_error *err)
{
    const pap_kind kind = statement->kind;
    const pap_status status = pap_study_lets(study, &statement->key, kind, err);
    if (status != PAP_OK)
        return status;
    if (steps[kind].capacities && !follows(study, statement))
        return refuse(err, "the statement does not follow the study's last entry. If someone has "
                           "just added one, repeat the command");
    return steps[kind].check ? steps[kind].check(study, statement, err) : PAP_OK;
}

pap_status pap_study_add(pap_study *study, pap_entry *entry, pap_error *err)
{
    const pap_kind kind = entry->statement.kind;
    const pap_status status = pap_study_allows(study, &entry->statement, err);
    if (status != PAP_OK)
        return status;
    if (pap_kind_is_of_key(kind)) {
        pap_entries_add(&study->key_entries, entry);
        return PAP_OK;
    }
    pap_entries_add(&study->entries, entry);
    if (kind == PAP_KIND_PLAN) {
        study->id = entry->id;
        study->plan = entry;
    }
    entry->capacities = pap_study_capacities(study, &entry->statement.key);
    if (kind == PAP_KIND_AMENDMENT)
        study->plan = entry;
    if (kind == PAP_KIND_WITHDRAWAL)
        study->withdrawal = entry;
    if (pap_kind_is_version(kind) || kind == PAP_KIND_PUBLISH)
        study->embargoed = !pap_study_is_public(study, &pap_entry_plan(study->plan)->hash);
    return PAP_OK;
}

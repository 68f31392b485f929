#include "study/plan/commit.h"

#include <string.h>

#include "mechanism/rules/rules.h"
#include "study/analyst/predictions.h"
#include "study/draw/roster.h"
#include "study/plan/changes.h"
#include "study/plan/plan_files.h"

pap_status pap_plan_check_fit(const pap_plan *plan, pap_error *err)
{
    pap_check size = {.id = "size"};
    pap_status status = pap_plan_check_people(plan, err);
    if (status == PAP_OK)
        pap_tests_prove(plan, NULL, &size);
    if (size.grade == PAP_CHECK_FAIL)
        status = pap_fail(err, PAP_REFUTED, "%s was not logged. %.*s", plan->source,
                          (int)strcspn(size.detail.data, "\n"), size.detail.data);
    pap_buffer_free(&size.detail);
    return status;
}

/* A date that has passed is a mistake, unless this is the very study that promised it. */
static pap_status check_until(pap_client *client, const pap_secret_key *key,
                              pap_statement statement, pap_error *err)
{
    if (strncmp(statement.until, pap_time_now().text, strlen(statement.until)) >= 0)
        return PAP_OK;
    statement.origin = pap_client_key(client)->name;
    statement.key = key->public_key;
    pap_buffer text = {0};
    pap_statement_write(&statement, &text);
    const pap_digest id = pap_sha256(text.data, text.size);
    pap_buffer_free(&text);
    pap_record record = {0};
    const pap_status status = pap_client_study(client, pap_digest_hex(&id).text, &record, err);
    pap_record_free(&record);
    return status == PAP_EINPUT
               ? pap_fail(err, PAP_EINPUT, "--until %s has passed. Give a later day",
                          statement.until)
               : status;
}

pap_status pap_commit(pap_client *client, const pap_secret_key *key, pap_plan *plan,
                      pap_privacy privacy, const pap_entry **out, pap_error *err)
{
    pap_draft draft = {.statement = {.kind = PAP_KIND_PLAN, .until = privacy.until}};
    pap_status status = pap_plan_draft(plan, key, privacy.embargo, &draft, err);
    if (status == PAP_OK && privacy.until)
        status = check_until(client, key, draft.statement, err);
    if (status == PAP_OK)
        status = pap_client_append(client, key, NULL, &draft, out, err);
    pap_draft_free(&draft);
    return status;
}

static pap_status find_amendment(pap_workspace *workspace, pap_plan *plan, const char *reason,
                                 pap_step *out, pap_error *err)
{
    pap_status status = PAP_OK;
    for (size_t i = workspace->history->version_count;
         status == PAP_OK && !out->entry && --i > 0;) {
        const pap_version *version = &workspace->history->versions[i];
        const pap_statement *logged = &version->entry->statement;
        if (strcmp(logged->reason, reason) != 0)
            continue;
        pap_draft draft = {0};
        status = pap_plan_draft(plan, workspace->key,
                                pap_statement_file(logged, PAP_HOLDS_PLAN)->salted, &draft, err);
        if (status == PAP_OK)
            status = pap_workspace_recognise(workspace, version->entry, &draft, PAP_HOLDS_PLAN, out,
                                             err);
        pap_draft_free(&draft);
    }
    return status;
}

static pap_status check_amendment(pap_workspace *workspace, const pap_plan *plan, pap_error *err)
{
    const pap_history *history = workspace->history;
    pap_status status = pap_workspace_lets(workspace, PAP_KIND_AMENDMENT, err);
    if (status == PAP_OK)
        status = pap_workspace_require(workspace, PAP_HOLDING(PAP_HOLDS_PLAN), err);
    for (size_t i = 0; status == PAP_OK && i < history->roster_count; i++)
        status = pap_plan_check_draw(plan, &history->rosters[i], err);
    if (status == PAP_OK)
        status = pap_plan_check_releases(history, plan, err);
    if (status == PAP_OK &&
        !pap_plan_changes(&workspace->arena, pap_history_latest(history)->plan, plan).count)
        return pap_fail(err, PAP_EINPUT, "%s is the plan in force, so there is nothing to amend",
                        plan->source);
    return status;
}

pap_status pap_amend(pap_workspace *workspace, pap_plan *plan, const char *reason, pap_step *out,
                     pap_error *err)
{
    *out = (pap_step){0};
    pap_status status = find_amendment(workspace, plan, reason, out, err);
    if (status != PAP_OK || out->entry)
        return status;
    pap_draft draft = {.statement = {.kind = PAP_KIND_AMENDMENT, .reason = reason}};
    status = pap_plan_draft(plan, workspace->key, workspace->record.study.embargoed, &draft, err);
    if (status == PAP_OK)
        status = check_amendment(workspace, plan, err);
    if (status == PAP_OK)
        status = pap_workspace_log(workspace, &draft, out, err);
    pap_draft_free(&draft);
    return status;
}

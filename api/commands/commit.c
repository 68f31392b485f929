#include "study/plan/commit.h"
#include "api/study.h"
#include "mechanism/plan/resolver.h"
#include "report/terminal/print.h"

static void print_receipt(const pap_session *session, const pap_plan *plan, const pap_entry *entry)
{
    const pap_hex study = pap_digest_hex(&entry->id);
    const bool embargo = pap_statement_file(&entry->statement, PAP_HOLDS_PLAN)->salted;
    pap_print_toned(PAP_TONE_BOLD, plan->title);
    pap_print("\nStudy     %s\nRegistry  %s\n\n", study.text, pap_client_location(session->client));
    pap_step_print((pap_step){entry, false}, "the plan");
    if (embargo)
        pap_print_folded("", "It stays private until `pap publish`. Keep this file and your key: "
                             "the registry holds only a hash.");
    if (!pap_session_registry_named(session))
        pap_print_folded("", "This registry is your own, so its times are only your word. For "
                             "evidence, use --registry with one that someone else runs.");
    if (plan->authors.count)
        pap_print_folded("", "Each co-author signs with `pap cosign %.8s`.", study.text);
    if (plan->custodian)
        pap_print_next("the custodian runs pap seal %.8s DATA", study.text);
    else if (plan->design.arm_count && plan->design.type != PAP_OBSERVATIONAL)
        pap_print_next(
            "pap assign %.8s ROSTER -o FILE to have treatment drawn, or pap run %.8s DATA",
            study.text, study.text);
    else
        pap_print_next("pap run %.8s DATA, once the data are in", study.text);
}

static pap_status run(pap_call *call, pap_error *err)
{
    const pap_privacy privacy = {pap_call_has(call, "embargo"), pap_call_text(call, "until")};
    if (privacy.until && !privacy.embargo)
        return pap_fail(err, PAP_EINPUT, "--until ends an embargo. Add --embargo");
    if (privacy.until && !pap_is_date(privacy.until))
        return pap_fail(err, PAP_EINPUT, "--until needs a day as YYYY-MM-DD, not \"%s\"",
                        privacy.until);
    pap_session session = {.call = call, .creates = true};
    pap_plan *plan = NULL;
    const pap_entry *entry = NULL;
    pap_status status = pap_plan_load(call->operands.items[0], &plan, err);
    if (status == PAP_OK)
        status = pap_plan_check_fit(plan, err);
    if (status == PAP_OK)
        status = pap_session_key(&session, err);
    if (status == PAP_OK)
        status = pap_session_client(&session, err);
    if (status == PAP_OK)
        status = pap_commit(session.client, session.key, plan, privacy, &entry, err);
    if (status == PAP_OK && call->json)
        pap_call_answer(call, pap_step_json(entry));
    else if (status == PAP_OK)
        print_receipt(&session, plan, entry);
    pap_session_close(&session);
    pap_plan_free(plan);
    return status;
}

static const pap_flag flags[] = {
    {"embargo", .help = "log only a hash, and keep the plan private until `pap publish`"},
    {"until", "DATE", .help = "promise in public to end the embargo by this day, as YYYY-MM-DD"},
    {0}};

const pap_command pap_command_commit = {
    .name = "commit",
    .operands = "PLAN",
    .summary = "Sign a plan and log it, which starts a study",
    .about = "The plan is logged with every default written in, and with its documents. An entry "
             "cannot be taken back. The same plan and key give the same study again.",
    .example = "pap commit plan.json\n"
               "pap commit plan.json --embargo --until 2040-06-30",
    .audience = PAP_FOR_STUDIES,
    .flags = flags,
    .run = run};

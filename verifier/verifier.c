#include "verifier/verification.h"

#include <stdlib.h>

#include "verifier/paper/typed.h"

const char *const pap_check_titles[PAP_VERIFY_CHECKS] = {
    [PAP_RECORD_TRUST] = "The registry",
    [PAP_RECORD_LOG] = "The log",
    [PAP_RECORD_SIGNATURES] = "The signatures",
    [PAP_RECORD_COMPLETE] = "The whole record",
    [PAP_VERIFY_ORDER] = "The order of events",
    [PAP_VERIFY_DATA] = "The data",
    [PAP_VERIFY_ASSIGNMENT] = "The sample and its assignment",
    [PAP_VERIFY_REPLAY] = "The replay",
    [PAP_VERIFY_UNBIASED] = "Bias",
    [PAP_VERIFY_SIZE] = "The chance of a false finding",
    [PAP_VERIFY_CLAIMS] = "The paper's numbers",
    [PAP_VERIFY_POLICY] = "The journal's policy"};

static const struct {
    const char *id;
    void (*run)(pap_verification *verification, pap_check *check);
} rows[PAP_VERIFY_CHECKS] = {[PAP_VERIFY_ORDER] = {"order", pap_check_order},
                             [PAP_VERIFY_DATA] = {"data", pap_check_data},
                             [PAP_VERIFY_ASSIGNMENT] = {"assignment", pap_check_assignment},
                             [PAP_VERIFY_REPLAY] = {"replay", pap_check_replay},
                             [PAP_VERIFY_UNBIASED] = {"unbiased", pap_check_unbiased},
                             [PAP_VERIFY_SIZE] = {"size", pap_check_size},
                             [PAP_VERIFY_CLAIMS] = {"claims", pap_check_claims},
                             [PAP_VERIFY_POLICY] = {"policy", pap_check_policy}};

/* Runs the record's own checks, and gives the verdict its history if they leave one to read. */
static pap_status open_record(const pap_verify_request *request, pap_verdict *verdict,
                              pap_error *err)
{
    pap_record *record = request->record;
    pap_check *log = &verdict->checks[PAP_RECORD_LOG];
    if (!pap_record_check(record, request->trust, verdict->checks))
        return PAP_OK;
    verdict->vouched = record->trust == PAP_TRUST_VOUCHED;
    if (request->registry) {
        const pap_status status = pap_client_check_current(
            request->registry, record, &verdict->checks[PAP_RECORD_COMPLETE], err);
        if (status != PAP_OK)
            return status;
    }
    const pap_names lacking = pap_record_lacks(&verdict->arena, record);
    if (lacking.count) {
        pap_check_say(log, PAP_CHECK_FAIL,
                      "The record lacks %s. Whoever ran the study holds it, and can export a whole "
                      "bundle.",
                      pap_some_words(&verdict->arena, &lacking));
        return PAP_OK;
    }
    pap_error fault;
    const pap_status status = pap_history_read(record, &verdict->history, &fault);
    if (status == PAP_ESYSTEM)
        return pap_fail(err, status, "%s", fault.message);
    if (status != PAP_OK)
        pap_check_say(log, PAP_CHECK_FAIL, "A logged file is not what its entry says: %s.",
                      fault.message);
    return PAP_OK;
}

/* An object from each column's name to its label in the data files. */
static json_t *column_labels(const pap_verification *verification)
{
    json_t *labels = json_object();
    for (const pap_reading *reading = verification->readings; reading; reading = reading->next)
        for (size_t i = 0; reading->table && i < reading->table->column_count; i++) {
            const pap_column *column = &reading->table->columns[i];
            if (column->label)
                json_object_set_new(labels, column->name, pap_json_string(column->label));
        }
    return labels;
}

/* From here on, the paper's results are claims like any other. */
static pap_status read_paper(pap_verification *verification, pap_verify_request *request)
{
    pap_matching *matching = PAP_NEW(verification->arena, pap_matching, 1);
    json_t *labels = column_labels(verification);
    const pap_status status =
        pap_paper_match_study(verification->arena, request->paper, verification->history, labels,
                              matching, verification->err);
    json_decref(labels);
    if (status != PAP_OK)
        return status;
    verification->verdict->paper = matching;
    verification->typed = request->claims;
    request->claims = pap_claims_with_paper(verification->arena, request->claims, matching);
    return PAP_OK;
}

static void choose_result(pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    pap_attempt *chosen = verification->chosen = pap_attempt_choose(verification);
    verdict->logged = chosen->logged;
    verdict->version = chosen->logged->version;
    verdict->plan = verdict->version->plan;
    (void)pap_attempt_replay(verification, chosen);
    verdict->replayed = chosen->replayed;
    verdict->result = chosen->replayed ? chosen->replayed : chosen->as_logged;
    const size_t count = verdict->plan->hypothesis_count;
    verification->positions =
        pap_positions_of(verification->arena, verification->history, verdict->plan,
                         verdict->version->number, verdict->logged);
    verdict->standings =
        pap_standings_at(verification->arena, verdict->plan, verification->positions);
    verification->shares_lost = PAP_NEW(verification->arena, double, count);
    const pap_claims *claims = verification->request->claims;
    verification->report = pap_report_open(verification->arena, claims, verdict->result);
    verdict->conclusions = verification->report.conclusions;
    pap_findings_gather(claims, &verification->report, verdict);
    pap_judge_evidence(verification);
}

/* The verdict keeps the result that it shows. */
static void close_verification(pap_verification *verification)
{
    if (verification->chosen)
        pap_report_close(&verification->report);
    for (size_t i = 0; i < verification->history->result_count; i++) {
        pap_attempt *attempt = &verification->attempts[i];
        if (attempt->as_logged == verification->verdict->result)
            attempt->as_logged = NULL;
        for (size_t k = 0; k < attempt->logged->rests_on_count; k++)
            if (attempt->steps[k] == verification->verdict->result)
                attempt->steps[k] = NULL;
        pap_attempt_free(attempt);
    }
    pap_sources_free(verification);
}

static pap_status run_checks(pap_verification *verification, pap_verify_request *request)
{
    pap_verdict *verdict = verification->verdict;
    const pap_history *history = verification->history = verdict->history;
    pap_arena *arena = verification->arena;
    verification->attempts = PAP_NEW(arena, pap_attempt, history->result_count);
    for (size_t i = 0; i < history->result_count; i++) {
        const pap_logged_result *logged = &history->results[i];
        verification->attempts[i] =
            (pap_attempt){.logged = logged,
                          .as_logged = pap_result_from_json(logged->version->plan, logged->json),
                          .readings = PAP_NEW(arena, const pap_cover *, logged->rests_on_count),
                          .inputs = PAP_NEW(arena, pap_inputs *, logged->rests_on_count),
                          .steps = PAP_NEW(arena, pap_result *, logged->rests_on_count)};
    }
    verdict->version = pap_history_latest(history);
    verdict->plan = verdict->version->plan;
    verification->status = pap_sources_read(verification);
    if (verification->status == PAP_OK && history->result_count && request->paper)
        verification->status = read_paper(verification, request);
    if (verification->status == PAP_OK && history->result_count)
        choose_result(verification);
    pap_check_complete(verification, &verdict->checks[PAP_RECORD_COMPLETE]);
    for (size_t i = PAP_RECORD_CHECKS; verification->status == PAP_OK && i < verdict->check_count;
         i++)
        if (verification->chosen || i == PAP_VERIFY_DATA || i == PAP_VERIFY_SIZE)
            rows[i].run(verification, &verdict->checks[i]);
    close_verification(verification);
    return verification->status;
}

static void conclude(pap_verification *verification)
{
    pap_verdict *verdict = verification->verdict;
    /* A check passes only by saying so. */
    for (size_t i = PAP_RECORD_CHECKS; i < verdict->check_count; i++)
        if (!verdict->checks[i].detail.size)
            pap_check_say(&verdict->checks[i], PAP_CHECK_UNPROVEN, PAP_NOT_CHECKED ", since %s.",
                          verdict->history ? "no result is logged yet"
                                           : "the record does not hold");
    verdict->status = pap_checks_status(verdict->checks, verdict->check_count);
    pap_reasons_gather(verification);
    if (verification->request->anonymous)
        pap_verdict_blind(verification);
    pap_headline_write(verification);
}

pap_status pap_verify(const pap_verify_request *given, pap_verdict **out, pap_error *err)
{
    if (given->data.count > PAP_MAX_DATA_FILES)
        return pap_fail(err, PAP_EINPUT, "%zu data files are given, and the limit is %d",
                        given->data.count, PAP_MAX_DATA_FILES);
    pap_verify_request request = *given;
    pap_verdict *verdict = pap_alloc(1, sizeof *verdict);
    pap_verification verification = {
        .request = &request, .verdict = verdict, .arena = &verdict->arena, .err = err};
    verdict->check_count = request.policy ? PAP_VERIFY_CHECKS : PAP_VERIFY_POLICY;
    for (size_t i = PAP_RECORD_CHECKS; i < PAP_VERIFY_CHECKS; i++)
        verdict->checks[i].id = rows[i].id;
    pap_status status = open_record(&request, verdict, err);
    if (status == PAP_OK && verdict->history) {
        if (request.claims)
            request.claims =
                pap_claims_respelled(&verdict->arena, request.claims, verdict->history);
        status = run_checks(&verification, &request);
    }
    if (status != PAP_OK) {
        pap_verdict_free(verdict);
        return status;
    }
    conclude(&verification);
    *out = verdict;
    return PAP_OK;
}

void pap_verdict_free(pap_verdict *verdict)
{
    if (!verdict)
        return;
    for (size_t i = 0; i < PAP_VERIFY_CHECKS; i++)
        pap_buffer_free(&verdict->checks[i].detail);
    pap_result_free(verdict->result);
    pap_history_free(verdict->history);
    pap_arena_free(&verdict->arena);
    free(verdict);
}

/* How the checks name a study's parts. */
#include "verifier/verification.h"

#include <math.h>
#include <string.h>

const char *pap_result_words(const pap_verification *verification, const pap_logged_result *result)
{
    const pap_history *history = verification->history;
    if (history->result_count == 1)
        return "the logged result";
    return pap_arena_printf(verification->arena, "result %zu of %zu",
                            (size_t)(result - history->results) + 1, history->result_count);
}

const char *pap_data_words(const pap_verification *verification, const pap_data *data)
{
    const char *name =
        data->dataset ? pap_arena_printf(verification->arena, "the dataset \"%s\"", data->dataset)
                      : "the logged data";
    const bool only = data->number == 1 && pap_study_latest_data(verification->history->study,
                                                                 data->dataset) == data->entry;
    return only ? name
                : pap_arena_printf(verification->arena, "version %zu of %s", data->number, name);
}

const char *pap_reason_words(const pap_verification *verification, const pap_entry *entry)
{
    if (!entry->statement.reason || verification->request->anonymous)
        return "";
    return pap_arena_printf(verification->arena, " (reason given: \"%s\")",
                            entry->statement.reason);
}

/* A script may say anything, and its command may hold a path. */
const char *pap_failure_words(const pap_verification *verification, const pap_plan *plan,
                              const pap_error *failure)
{
    const pap_verify_request *request = verification->request;
    return request->anonymous && request->services.run_script && pap_plan_runs_script(plan)
               ? "it stopped, and what its script said is withheld for blind review"
               : failure->message;
}

char *pap_one_line(char *text)
{
    for (char *at = text; (at = strchr(at, '\n'));)
        *at = ' ';
    return text;
}

const char *pap_some_words(pap_arena *arena, const pap_names *names)
{
    enum { MOST = 20 };
    if (names->count <= MOST)
        return pap_names_join(arena, names);
    const pap_names first = {.items = names->items, .count = MOST};
    return pap_arena_printf(arena, "%s and %zu more", pap_names_join(arena, &first),
                            names->count - MOST);
}

const char *pap_finding_words(pap_arena *arena, const pap_finding *finding)
{
    if (finding->status != PAP_REPORTED)
        return pap_finding_statuses[finding->status];
    if (isnan(finding->estimate))
        return pap_arena_printf(arena, "a statistic of %.4g (p %.2g)",
                                pap_json_double(finding->details, "statistic"), finding->p);
    if (isnan(finding->p))
        return pap_arena_printf(arena, "%.5g", finding->estimate);
    return pap_arena_printf(arena, "%.5g (se %.3g, p %.2g)", finding->estimate, finding->se,
                            finding->p);
}

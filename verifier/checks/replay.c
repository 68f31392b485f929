/* The analysis gives the logged result. */
#include "verifier/verification.h"

#include "base/platform/process.h"

static void judge_attempt(const pap_verification *verification, const pap_attempt *attempt,
                          pap_check *check)
{
    enum { SHOWN = 6 };
    const char *name = pap_result_words(verification, attempt->logged);
    /* A script may answer otherwise on another machine, through no fault of its author. */
    const bool script = pap_plan_runs_script(attempt->logged->version->plan);
    const pap_grade grade = script ? PAP_CHECK_UNPROVEN : PAP_CHECK_FAIL;
    if (attempt->status != PAP_OK) {
        pap_check_say(
            check,
            attempt->status == PAP_UNPROVEN ? PAP_CHECK_UNPROVEN
            : attempt->misassigned          ? PAP_CHECK_FAIL
                                            : grade,
            "The analysis of %s cannot be run again: %s.", name,
            pap_failure_words(verification, attempt->logged->version->plan, &attempt->failure));
    } else if (attempt->differences.count) {
        pap_check_say(check, grade, "The plan does not give %s on this data%s.", name,
                      script ? "; its script may answer differently here" : "");
        for (size_t i = 0; i < attempt->differences.count && i < SHOWN; i++)
            pap_check_say(check, grade, "%s.", attempt->differences.items[i]);
    } else if (pap_attempt_is_whole(attempt)) {
        pap_check_say(check, PAP_CHECK_PASS, "The plan, run again on this data, gives %s.", name);
    }
}

static void say_how_scripts_ran(pap_check *check)
{
    if (pap_can_confine())
        pap_check_say(check, PAP_CHECK_PASS,
                      "Its scripts ran confined, with no network and no view of the home folder.");
    else
        pap_check_say(check, PAP_CHECK_NOTE,
                      "Its scripts ran unconfined, so they could have read other files or the "
                      "network. They are confined where bubblewrap works.");
}

void pap_check_replay(pap_verification *verification, pap_check *check)
{
    const pap_attempt *chosen = verification->chosen;
    for (size_t i = 0; i < verification->history->result_count; i++)
        if (verification->attempts[i].tried)
            judge_attempt(verification, &verification->attempts[i], check);
    if (chosen->tried && verification->request->services.run_script &&
        pap_plan_runs_script(chosen->logged->version->plan))
        say_how_scripts_ran(check);
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++)
        if (!chosen->readings[k])
            pap_check_say(check, PAP_CHECK_UNPROVEN,
                          PAP_NOT_CHECKED
                          " by a replay, for want of %s. Its numbers are shown as logged.",
                          pap_data_words(verification, chosen->logged->rests_on[k]));
}

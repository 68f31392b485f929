/* Random sequences of commands by several keys. What is refused changes nothing, and what is
 * accepted passes `audit` and `verify`. */
#include <string.h>

#include "base/random.h"
#include "tests/support/people.h"
#include "tests/support/registry.h"

static const char *const names[] = {"ann", "bo", "kim", "a1", "a2", "eve"};
enum { AUTHOR, COAUTHOR, CUSTODIAN, FIRST, SECOND, STRANGER, PEOPLE };

/* $S is the study. Each step is mostly tried by the person that it is for. */
static const struct {
    int who;
    const char *command;
} steps[] = {{COAUTHOR, "cosign $S"},
             {AUTHOR, "amend $S other.json --reason a"},
             {AUTHOR, "assign $S roster.csv -o draw.csv"},
             {CUSTODIAN, "seal $S data.csv"},
             {CUSTODIAN, "release $S data.csv --fold 1 --to a1/key.pub -o sealed1"},
             {FIRST, "open sealed1 -o open1.csv"},
             {FIRST, "predict $S data.csv --fold 1 -o fold1"},
             {CUSTODIAN, "release $S data.csv --fold 2 --to a2/key.pub -o sealed2"},
             {SECOND, "open sealed2 -o open2.csv"},
             {SECOND, "predict $S data.csv --fold 2 -o fold2"},
             {CUSTODIAN, "run $S data.csv"},
             {CUSTODIAN, "release $S data.csv --to bo/key.pub -o sealed"},
             {COAUTHOR, "amend $S plan.json --reason b"},
             {AUTHOR, "run $S data.csv"},
             {COAUTHOR, "key rotate --no-password"},
             {COAUTHOR, "run $S mended.csv --reason c"},
             {AUTHOR, "publish $S"},
             {AUTHOR, "withdraw $S --reason d"}};

static uint64_t log_size(void)
{
    pap_error err;
    pap_client *client = open_client("log.db");
    pap_buffer note = {0};
    pap_checkpoint tree;
    assert_ok(pap_client_checkpoint(client, &note, &tree, &err), &err);
    pap_buffer_free(&note);
    pap_client_free(client);
    return tree.size;
}

static void write_data(void)
{
    write_units("data.csv", 160, shell("test -e draw.csv").status ? NULL : "draw.csv");
    shell("sed 9d data.csv >mended.csv");
}

static const char *start(bool embargo, bool by_analysts)
{
    const char *keys[PEOPLE];
    enter_registry(NULL);
    for (size_t i = COAUTHOR; i < PEOPLE; i++)
        keys[i] = new_person(names[i]);
    static const char plan[] =
        "'folds': {'count': 2}, 'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': "
        "{'learner': '%s'}}],"
        "'people': {'authors': ['%s'], 'custodian': '%s', 'analysts': ['%s', '%s']}";
    write_study_plan("plan.json", plan, "ols", keys[1], keys[2], keys[3], keys[4]);
    write_study_plan("other.json", plan, by_analysts ? "analysts" : "mean", keys[1], keys[2],
                     keys[3], keys[4]);
    write_roster("roster.csv", 160);
    write_data();
    const char *study = commit_study(embargo ? "--embargo" : "");
    answer(0, ANN "export %s --colleague -o files.json", study);
    return study;
}

/* Returns whether it logged anything. The private files then go to whoever acts next. */
static bool take_step(const char *study, const char *who, const char *command)
{
    const uint64_t before = log_size();
    const bool attaches = strstr(command, "$S") && !strstr(command, "withdraw");
    const outcome done = shell("S=%s; " AS("%s") "%s %s", study, who, command,
                               attaches ? "--attach files.json" : "");
    const bool logged = log_size() > before;
    if (done.status != PAP_OK && (done.status != PAP_EINPUT || logged))
        fail_msg("%s: %s: exit %d: %s", who, command, done.status, done.err);
    if (logged && strcmp(who, "eve") == 0 && strstr(command, "$S"))
        fail_msg("a stranger could %s", command);
    if (logged)
        answer(0, AS("%s") "export %s --colleague --attach files.json -o next.json", who, study);
    if (logged)
        shell("mv next.json files.json");
    if (logged && strstr(command, "assign"))
        write_data();
    return logged;
}

/* Returns whether a result was replayed. Amendments and corrections may leave it unproven. */
static bool check_record(const char *study)
{
    assert_int_equal(logged_entries(), log_size());
    answer(0, AS("editor") "export %s --attach files.json -o bundle.json", study);
    const outcome done = shell(AS("editor") "verify bundle.json --json --data data.csv");
    const json_t *verdict = keep(json_loads(done.out, 0, NULL));
    static const char *const sound[] = {"trust", "log", "signatures", "complete"};
    for (size_t i = 0; i < PAP_COUNT(sound); i++)
        if (!strstr(text_at(verdict, "headline"), "withdrawn") || strcmp(sound[i], "complete") != 0)
            assert_contains("pass note", check_of(verdict, sound[i]));
    if (done.status == PAP_REFUTED && strcmp(check_of(verdict, "data"), "fail") != 0)
        fail_msg("%s", done.out);
    return strcmp(check_of(verdict, "replay"), "pass") == 0;
}

static void whatever_is_logged_is_audited_and_verified(void **state)
{
    (void)state;
    const pap_digest seed = pap_sha256("sequences", 9);
    size_t logged = 0, replayed = 0, refused_or_repeated = 0;
    for (uint64_t round = 0; round < 6; round++) {
        pap_random random;
        pap_random_start(&random, &seed, round);
        const char *study = start(round & 1, round & 2);
        /* Mostly forwards, so that a sequence reaches the later steps. */
        for (size_t next = 0; next < PAP_COUNT(steps);) {
            const uint32_t choice = pap_random_below(&random, 10);
            const size_t step =
                choice < 3 ? pap_random_below(&random, PAP_COUNT(steps) - 1) : next++;
            const size_t who = pap_random_below(&random, choice < 3 ? 2 : 8)
                                   ? (size_t)steps[step].who
                                   : pap_random_below(&random, PEOPLE);
            if (take_step(study, names[who], steps[step].command))
                logged++;
            else
                refused_or_repeated++;
        }
        replayed += check_record(study);
    }
    assert_true(replayed >= 3 && logged > 40 && refused_or_repeated > 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_is_logged_is_audited_and_verified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The command line's grammar, and what it prints for programs. */
#include "tests/support/support.h"

static void flags_may_be_spelt_in_the_usual_ways(void **state)
{
    (void)state;
    static const char *const lines[] = {"schema -o s", "schema -os", "schema --output=s",
                                        "--threads 1 schema --output s",
                                        "--threads=1 schema -o s --"};
    for (size_t i = 0; i < PAP_COUNT(lines); i++)
        assert_int_equal(shell("pap %s && rm s", lines[i]).status, 0);
    assert_int_equal(shell("pap schema -o 'caf\xe9' && test -s 'caf\xe9'").status, 0);
    refused("cannot open -x", "pap check -- -x");
    assert_contains(shell("pap help key rotate").out, "Usage: pap key rotate");
    assert_contains(shell("pap run -yh").out, "Usage: pap run");
    assert_contains(shell("pap").out, "Usage: pap COMMAND");
    assert_contains(shell("pap schema").out, "{\"$schema\":");
}

static void a_slip_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"verfy", "Did you mean \"verify\"?"},
        {"verify --dat x",
         "pap verify: --dat is not a flag of this command. Did you mean \"--data"},
        {"verify -data x", "-data is not a flag"},
        {"verify --data", "--data needs a value"},
        {"verify --data --json", "--data needs a value"},
        {"verify --json=yes", "--json takes no value"},
        {"verify --claims a --claims b", "--claims is given twice"},
        {"schema --threads 0", "--threads must be from 1 to 1024"},
        {"schema --threads two", "--threads must be a number"},
        {"--threads 2", "name a command"},
        {"check", "something is missing. Type: pap check PLAN"},
        {"check \"$(printf 'a\\033b')\"", "a\\x1bb"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++)
        refused(cases[i][1], "pap %s", cases[i][0]);
}

static void only_the_whole_reply_tells_of_bad_input(void **state)
{
    (void)state;
    assert_string_equal(shell("pap check absent --json").out, "");
    const json_t *reply = keep(json_loads(shell("pap check absent --reply").out, 0, NULL));
    assert_int_equal(number_at(reply, "status"), 2);
    assert_string_equal(text_at(reply, "failure.file"), "absent");
    reply = keep(json_loads(shell("pap schema --reply").out, 0, NULL));
    assert_true(json_equal(json_at(reply, "result"), answer(0, "pap schema")));
    assert_int_equal(shell("pap schema >/dev/full").status, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(flags_may_be_spelt_in_the_usual_ways),
                                       scratch_test(a_slip_is_named),
                                       scratch_test(only_the_whole_reply_tells_of_bad_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

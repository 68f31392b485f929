/* The manual's commands run, and what is generated from the tables covers them. */
#include "tests/support/support.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "api/command.h"
#include "base/file.h"

static void the_tutorial_runs(void **state)
{
    (void)state;
    const outcome done = shell("mkdir bin && ln -s \"$PAP_BIN\" bin/pap && PATH=$PWD/bin:$PATH sh "
                               "'%s' '%s'",
                               source_path("tests/docs/tutorial.sh"), source_path("docs"));
    assert_string_equal(done.status ? done.err : "", "");
    assert_contains(done.out, "Verified.");
    assert_contains(done.out, "Refuted.");
    assert_contains(done.out, "exit 1");
    assert_contains(read_text("report.html"), "Effects of training");
}

static void the_demo_runs(void **state)
{
    (void)state;
    const outcome done = shell("PAP=$PAP_BIN sh '%s'", source_path("docs/examples/demo.sh"));
    assert_int_equal(done.status, 0);
    assert_contains(done.out, "Verified.");
    assert_true(strstr(done.out, "Verified.") < strstr(done.out, "Refuted."));
}

static void every_command_has_help_a_manual_entry_and_completion(void **state)
{
    (void)state;
    const char *manual = shell("pap manual").out;
    write_text("completion.bash", shell("pap completion bash").out);
    for (const pap_command *const *row = pap_commands; *row; row++) {
        const char *name = (*row)->name;
        assert_contains(shell("pap %s --help", name).out, (*row)->summary);
        assert_contains((*row)->example, pap_arena_printf(&test_arena, "pap %s", name));
        assert_contains(manual, pap_arena_printf(&test_arena, ".SS \\&pap %s", name));
        const char *offer = "bash -c '. ./completion.bash; COMP_WORDS=(pap %s); "
                            "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pap; echo ${COMPREPLY[@]}'";
        assert_contains(shell(offer, name).out, strchr(name, ' ') ? strchr(name, ' ') + 1 : name);
        if ((*row)->flags && (*row)->flags->name)
            assert_contains(shell(offer, pap_arena_printf(&test_arena, "%s x --", name)).out,
                            (*row)->flags->name);
    }
}

static void every_link_leads_to_a_file(void **state)
{
    (void)state;
    glob_t pages;
    assert_int_equal(glob(source_path("{.,docs,docs/examples/*}/*.md"), GLOB_BRACE, NULL, &pages),
                     0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        for (const char *link = read_text(pages.gl_pathv[i]); (link = strstr(link, "]("));) {
            link += 2;
            const char *target =
                pap_arena_printf(&test_arena, "%.*s", (int)strcspn(link, "#)"), link);
            if (*target && !strchr(target, ':') &&
                access(pap_path_beside(&test_arena, pages.gl_pathv[i], target), F_OK) != 0)
                fail_msg("%s links to %s", pages.gl_pathv[i], target);
        }
    globfree(&pages);
}

static void the_schema_accepts_the_examples_and_refuses_mistakes(void **state)
{
    (void)state;
    answer(0, "pap schema -o schema.json");
    const char *validate = "PYTHONWARNINGS=ignore jsonschema -i '%s' schema.json";
    glob_t plans;
    assert_int_equal(glob(source_path("docs/examples/*/plan.json"), 0, NULL, &plans), 0);
    for (size_t i = 0; i < plans.gl_pathc; i++) {
        assert_string_equal(shell(validate, plans.gl_pathv[i]).err, "");
        write_json("full.json", json_at(answer(0, "pap check '%s'", plans.gl_pathv[i]), "plan"));
        assert_string_equal(shell(validate, "full.json").err, "");
    }
    globfree(&plans);
    const char *slips[] = {"{'learner': 'lasoo'}", "{'method': 'ols', 'learner': 'lasso'}",
                           "{'learner': {'type': 'forest', 'trees': 0}}"};
    for (size_t i = 0; i < PAP_COUNT(slips); i++) {
        write_json(
            "slip.json",
            json_of("{'pap': 1, 'title': 't', 'data': {'id': 'i', 'treatment': 'd'}, 'design': "
                    "{'type': 'complete'}, 'hypotheses': [{'id': 'y', 'outcome': 'y', "
                    "'estimator': %s}]}",
                    slips[i]));
        assert_int_equal(shell(validate, "slip.json").status, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_tutorial_runs), scratch_test(the_demo_runs),
        scratch_test(every_command_has_help_a_manual_entry_and_completion),
        scratch_test(every_link_leads_to_a_file),
        scratch_test(the_schema_accepts_the_examples_and_refuses_mistakes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every piece of a plan in the manual is accepted, and every command line is one that pap has. */
#include "tests/support/support.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>

#include "api/command.h"

typedef bool block_check(const char *page, const char *text);

/* Calls `check` on each block of a language, and counts those that it took up. */
static size_t check_blocks(const char *pages, const char *language, block_check *check)
{
    glob_t found;
    assert_int_equal(glob(source_path(pages), GLOB_BRACE, NULL, &found), 0);
    const char *fence = pap_arena_printf(&test_arena, "```%s\n", language);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        for (const char *at = read_text(found.gl_pathv[i]); (at = strstr(at, fence));) {
            at += strlen(fence);
            count += check(found.gl_pathv[i], pap_arena_printf(&test_arena, "%.*s",
                                                               (int)(strstr(at, "```") - at), at));
        }
    globfree(&found);
    return count;
}

static json_t *plan_around(json_t *piece)
{
    json_t *plan =
        json_of("{'pap': 1, 'title': 't', 'design': {'type': 'complete'}, 'data': {'id': 'id', "
                "'treatment': 'd', 'covariates': ['x']}, 'hypotheses': [{'for': {'y': ['earnings', "
                "'hours', "
                "'health', 'mood', 'low', 'high', 'low_pain', 'high_pain']}, 'id': '{y}', "
                "'outcome': '{y}', "
                "'alternative': 'greater'}]}");
    if (json_object_get(piece, "rule")) {
        json_object_set_new(piece, "id", json_string("test"));
        json_object_set_new(plan, "tests", json_pack("[O]", piece));
    } else if (json_object_get(piece, "outcome")) {
        json_object_set_new(plan, "hypotheses", json_pack("[O]", piece));
    } else if (json_object_get(piece, "method")) {
        json_object_set(json_at(plan, "hypotheses.0"), "estimator", piece);
    } else {
        json_object_update(plan, piece);
    }
    return plan;
}

/* JSON is YAML too. A piece may be a plan's keys, with no braces around them. */
static bool check_plan(const char *page, const char *text)
{
    write_text("piece.yaml", *text == '"' ? pap_arena_printf(&test_arena, "{%s}", text) : text);
    answer(0, "rm -f piece.json && pap convert piece.yaml piece.json");
    json_t *piece = read_json("piece.json");
    const bool is_policy = json_object_get(piece, "trust");
    if (is_policy)
        json_object_del(piece, "trust"); /* its key is cut short */
    write_json("policy.json", piece);
    write_json("plan.json", plan_around(is_policy ? json_of("{}") : piece));
    const outcome done = shell("pap check plan.json %s", is_policy ? "--policy policy.json" : "");
    const bool shows_a_fault = is_policy || json_object_get(piece, "partial");
    if (done.status == PAP_EINPUT || (done.status && !shows_a_fault))
        fail_msg("%s: %s%s%s", page, text, done.out, done.err);
    return true;
}

static void every_piece_of_a_plan_is_accepted(void **state)
{
    (void)state;
    assert_int_equal(shell("cp '%s'/* .", source_path("docs/examples/script")).status, 0);
    assert_true(check_blocks("docs/*.md", "yaml", check_plan) > 5);
    assert_true(check_blocks("docs/{crossfit,data-files,editor,estimators,learners,observational,"
                             "scripts,tests}.md",
                             "json", check_plan) > 12);
}

static void check_line(const char *page, char *line)
{
    const char *first = strtok(line, " "), *second = strtok(NULL, " ");
    const pap_command *command;
    pap_error err;
    if (!second || pap_command_find(pap_arena_printf(&test_arena, "%s %s", first, second), &command,
                                    &err) != PAP_OK)
        assert_ok(pap_command_find(first, &command, &err), &err);
    const pap_flag *flag;
    for (const char *word = second; word; word = strtok(NULL, " "))
        if (word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1])) &&
            pap_flag_find(command, word, &flag, &err) != PAP_OK)
            fail_msg("%s: %s", page, err.message);
}

static bool check_commands(const char *page, const char *text)
{
    for (const char *line = text; *line; line = strchr(line, '\n') + 1)
        if (strncmp(line, "pap ", 4) == 0)
            check_line(page, pap_arena_printf(&test_arena, "%.*s", (int)strcspn(line + 4, "#|>\n"),
                                              line + 4));
    return strstr(text, "pap ");
}

static void every_command_and_flag_exists(void **state)
{
    (void)state;
    assert_true(check_blocks("{.,docs,docs/examples/*}/*.md", "sh", check_commands) > 25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(every_piece_of_a_plan_is_accepted),
                                       scratch_test(every_command_and_flag_exists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

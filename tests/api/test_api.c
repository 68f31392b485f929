/* The library's interface, called as a page's worker would: with no disk and no terminal. */
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/pap.h"

enum { MOST_FILES = 16 };

/* A front end that keeps the files under "mem/", and notes all that it is told. */
typedef struct {
    const char *paths[MOST_FILES];
    const char *contents[MOST_FILES];
    size_t sizes[MOST_FILES], count;
    const char *text, *question, *password;
    bool agrees;
    size_t done, total, passwords;
} page;

static bool owns(void *context, const char *path)
{
    (void)context;
    return strncmp(path, "mem/", 4) == 0;
}

static size_t place_of(const page *self, const char *path)
{
    size_t i = 0;
    while (i < self->count && strcmp(self->paths[i], path) != 0)
        i++;
    return i;
}

static bool read_file(void *context, const char *path, const void **bytes, size_t *size)
{
    const page *self = context;
    const size_t i = place_of(self, path);
    *bytes = self->contents[i];
    *size = self->sizes[i];
    return i < self->count;
}

static bool write_file(void *context, const char *path, const void *bytes, size_t size)
{
    page *self = context;
    const size_t i = place_of(self, path);
    if (i + 1 == MOST_FILES || strstr(path, "refused"))
        return false;
    self->count += i == self->count;
    self->paths[i] = pap_arena_printf(&test_arena, "%s", path);
    self->contents[i] = memcpy(PAP_NEW(&test_arena, char, size + 1), bytes, size);
    self->sizes[i] = size;
    return true;
}

static void note_text(void *context, pap_text_style style, const char *text)
{
    page *self = context;
    self->text = pap_arena_printf(&test_arena, style == PAP_TEXT_BOLD ? "%s*%s*" : "%s%s",
                                  self->text ? self->text : "", text);
}

static void note_progress(void *context, size_t done, size_t total)
{
    page *self = context;
    if (total) {
        self->done = done;
        self->total = total;
    }
}

static bool confirm(void *context, const char *question)
{
    page *self = context;
    self->question = pap_arena_printf(&test_arena, "%s", question);
    return self->agrees;
}

static bool give_password(void *context, const char *prompt, char *out, size_t capacity)
{
    page *self = context;
    (void)prompt;
    snprintf(out, capacity, "%s%zu", self->password, self->passwords++);
    return true;
}

/* `members` are the request's beside its version, with ' for ". */
static json_t *ask(page *self, int status, const char *members)
{
    const pap_host host = {self,
                           note_text,
                           note_progress,
                           confirm,
                           self->password ? give_password : NULL,
                           .retypes_password = true,
                           .owns = owns,
                           .read = read_file,
                           .write = write_file};
    char *request = json_dumps(json_of("{'api': 1, %s}", members), 0);
    char *text = pap_api_call(request, &host);
    json_t *reply = keep(json_loads(text, 0, NULL));
    if (number_at(reply, "status") != status)
        fail_msg("%s: %s", request, text);
    pap_api_free(text);
    free(request);
    return reply;
}

static void lend(page *self, const char *path, const char *text)
{
    assert_true(write_file(self, path, text, strlen(text)));
}

#define PLAN(estimator)                                                                            \
    "{\"pap\": 1, \"title\": \"t\", \"design\": {\"type\": \"complete\"},"                         \
    " \"data\": {\"id\": \"id\", \"treatment\": \"d\"},"                                           \
    " \"hypotheses\": [{\"id\": \"y\", \"outcome\": \"y\", \"estimator\": " estimator "}]}"
#define BY_DIFFERENCE PLAN("{\"method\": \"difference\"}")
#define ROWS "id,d,y\n1,0,1\n2,0,2\n3,0,6\n4,1,4\n5,1,8\n6,1,9\n"
#define ESTIMATE "'command': 'estimate', 'arguments': ['mem/plan', 'mem/data']"

static page page_with_study(void)
{
    page self = {0};
    lend(&self, "mem/plan", BY_DIFFERENCE);
    lend(&self, "mem/data", ROWS);
    return self;
}

static void a_study_is_estimated_in_memory(void **state)
{
    (void)state;
    page self = page_with_study();
    for (int again = 0; again < 2; again++) {
        const json_t *reply =
            ask(&self, 0, ESTIMATE ", 'options': {'table': ['mem/out.csv'], 'threads': 1}");
        assert_near(number_at(reply, "result.hypotheses.0.estimate"), 4, 1e-12);
        assert_null(json_at(reply, "failure"));
    }
    assert_contains(self.contents[place_of(&self, "mem/out.csv")], "\ny,reported,4,");
    assert_string_equal(shell("ls").out, "");
    assert_null(self.text);

    lend(&self, "mem/rows.csv", ROWS);
    const json_t *reply = ask(&self, 2, ESTIMATE ", 'options': {'table': 'mem/rows.csv'}");
    assert_string_equal(text_at(reply, "failure.code"), "would_replace");
    reply = ask(&self, 4, ESTIMATE ", 'options': {'table': 'mem/refused.csv'}");
    assert_string_equal(text_at(reply, "failure.file"), "mem/refused.csv");
}

static void text_and_questions_go_to_the_host(void **state)
{
    (void)state;
    page self = page_with_study();
    setenv("PAP_HOME", "home", 1);
    ask(&self, 0, "'command': 'keygen', 'options': {'no-password': true, 'output': null}");
    const char *study =
        text_at(ask(&self, 0, "'command': 'commit', 'arguments': ['mem/plan']"), "result.study");
    const char *run = pap_arena_printf(
        &test_arena, "'command': 'run', 'arguments': ['%s', 'mem/data'], 'answer': 'text'", study);
    assert_string_equal(text_at(ask(&self, 2, run), "failure.error"),
                        "stopped, with nothing logged");
    assert_contains(self.question, "Log these?");
    self.agrees = true;
    assert_null(json_at(ask(&self, 0, run), "result"));
    assert_contains(self.text, "*Next:*");

    ask(&self, 0,
        pap_arena_printf(&test_arena,
                         "'command': 'export', 'arguments': ['%s'], 'options': {'output': 'mem/b'}",
                         study));
    lend(&self, "mem/papers", "bundle,data\nb,data\nb,absent\n");
    const json_t *batch = ask(&self, 2, "'command': 'verify', 'options': {'batch': 'mem/papers'}");
    assert_string_equal(text_at(batch, "result.verdicts.1.verdict"), "bad_input");
    assert_true(self.done == 2 && self.total == 2);
    assert_int_equal(number_at(ask(&self, 0, "'command': 'audit'"), "result.entries"), 3);
}

static void a_new_password_is_asked_for_twice(void **state)
{
    (void)state;
    page self = {0};
    const char *keygen = "'command': 'keygen', 'options': {'output': 'mem/key'}";
    assert_contains(text_at(ask(&self, 2, keygen), "failure.error"), "no password was given");
    self.password = "typed unevenly";
    assert_contains(text_at(ask(&self, 2, keygen), "failure.error"), "passwords differ");
    assert_true(self.passwords == 2 && self.count == 0);
}

static void a_failure_has_fields(void **state)
{
    (void)state;
    page self = page_with_study();
    lend(&self, "mem/data", "id,d,y\n1,0,1\n2,0,two\n3,1,4\n4,1,3\n");
    const json_t *failure = json_at(ask(&self, 2, ESTIMATE), "failure");
    assert_string_equal(text_at(failure, "file"), "mem/data");
    assert_int_equal(number_at(failure, "row"), 3);
    assert_string_equal(text_at(failure, "column"), "y");

    lend(&self, "mem/plan", PLAN("{\"method\": \"ols\", \"se\": \"robust. Ish\"}"));
    failure = json_at(ask(&self, 2, ESTIMATE), "failure");
    assert_string_equal(text_at(failure, "file"), "mem/plan");
    assert_string_equal(text_at(failure, "path"), "hypotheses[0].estimator.se");
    assert_null(strstr(text_at(failure, "hint"), "Ish"));

    failure = json_at(ask(&self, 2, "'command': 'check', 'arguments': ['mem/none']"), "failure");
    assert_true(json_equal(
        failure,
        json_of("{'error': 'cannot open mem/none: No such file or directory. Check the "
                "path', 'code': 'bad_path', 'file': 'mem/none', 'hint': 'Check the path'}")));
}

static void a_front_end_has_its_own_words(void **state)
{
    (void)state;
    page self = page_with_study();
    setenv("PAP_HOME", "home", 1);
    const json_t *reply = ask(&self, 2,
                              "'command': 'commit', 'arguments': ['mem/plan'], 'wording': {'pap': "
                              "'?', 'pap keygen': 'pap_keygen()', '--key': 'key =', '--ke': '?'}");
    assert_string_equal(text_at(reply, "failure.hint"),
                        "Make one with `pap_keygen()`, or name yours with key =");
}

static void a_malformed_request_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'api': 2, 'command': 'schema'", "takes requests with \"api\": 1"},
        {"'comand': 'schema'", "Did you mean \"command\"?"},
        {"'command': 7", "\"command\" must be text"},
        {"'command': 'schema', 'answer': 'xml'", "must be \"json\" or \"text\""},
        {"'options': {}", "name a command"},
        {"'command': 'key'", "say which: key revoke, key rotate"},
        {"'command': 'check', 'arguments': [[]]", "\"arguments\" must be texts"},
        {"'command': 'check', 'arguments': ['a', 'b']", "\"b\" is one argument too many"},
        {"'command': 'export', 'arguments': ['a']", "--output FILE is missing"},
        {"'command': 'verify', 'options': {'sign': 'yes'}", "--sign takes no value"},
        {"'command': 'verify', 'options': {'html': true}", "--html needs a value"},
        {"'command': 'verify', 'options': {'html': ['a', 'b']}", "--html is given twice"},
        {"'command': 'schema', 'options': {'threads': 1.5}", "must be a whole number, not 1.5"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++)
        assert_contains(text_at(ask(&(page){0}, 2, cases[i][0]), "failure.error"), cases[i][1]);

    char *reply = pap_api_call("{", NULL);
    assert_contains(reply, "\"code\":\"not_json\"");
    pap_api_free(reply);
}

static void every_command_is_described_and_has_help(void **state)
{
    (void)state;
    char *text = pap_api_describe();
    const json_t *commands = json_at(keep(json_loads(text, 0, NULL)), "commands");
    pap_api_free(text);
    assert_true(json_array_size(commands) > 30);
    for (size_t i = 0; i < json_array_size(commands); i++) {
        const json_t *command = json_array_get(commands, i), *options = json_at(command, "options");
        page self = {0};
        ask(&self, 0,
            pap_arena_printf(&test_arena, "'command': '%s', 'options': {'help': true}",
                             text_at(command, "name")));
        for (size_t k = 0; k < json_array_size(options); k++)
            assert_contains(
                self.text,
                pap_arena_printf(&test_arena, "--%s", text_at(json_array_get(options, k), "name")));
    }
}

static json_t *nth_example(const char *page, int n)
{
    while (n--)
        page = strstr(page, "```json\n") + 8;
    return keep(json_loads(page, JSON_DISABLE_EOF_CHECK, NULL));
}

static void the_manuals_request_gives_its_reply(void **state)
{
    (void)state;
    const char *manual = read_text(source_path("docs/api.md"));
    const json_t *want = nth_example(manual, 1);
    assert_true(json_equal(keep(pap_api_call_json(nth_example(manual, 2), NULL)), want));
    assert_true(
        json_equal(keep(json_loads(shell("pap check absent.json --reply").out, 0, NULL)), want));
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_study_is_estimated_in_memory),
                                       scratch_test(text_and_questions_go_to_the_host),
                                       scratch_test(a_new_password_is_asked_for_twice),
                                       scratch_test(a_failure_has_fields),
                                       scratch_test(the_manuals_request_gives_its_reply),
                                       scratch_test(a_front_end_has_its_own_words),
                                       scratch_test(a_malformed_request_is_refused),
                                       scratch_test(every_command_is_described_and_has_help)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

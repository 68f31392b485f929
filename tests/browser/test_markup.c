/* Every kind of page in Chromium, with markup and long words wherever users give text. */
#include <signal.h>
#include <string.h>

#include "tests/support/browser.h"
#include "tests/support/people.h"
#include "tests/support/registry.h"

#define MARKUP "<img src=x onerror=alert(1)></title><script>alert(2)</script>"
#define LONG_WORD                                                                                  \
    "Donaudampfschifffahrtselektrizitaetenhauptbetriebswerkbauunterbeamtengesellschaft"

static served server;
static const char *study;

static int set_up(void **state)
{
    enter_registry(state);
    write_study_plan("plan.json", "'title': 'Cash & care %s', 'about': {'authors': ['%s']}", MARKUP,
                     LONG_WORD);
    write_study_plan("next.json",
                     "'title': 'Cash & care %s', 'about': {'authors': ['%s'], 'notes': '%s'},"
                     " 'hypotheses': [{'id': 'y', 'outcome': 'y', 'estimator': {'method': 'lin'}},"
                     "                {'id': 'z', 'outcome': 'z', 'estimator': {'method': 'ols'}}]",
                     MARKUP, LONG_WORD, MARKUP);
    write_units("data.csv", 96, NULL);
    write_text("studies.csv", "name,estimate,se\n" MARKUP ",2.1,1\n" LONG_WORD ",0.3,0.5\nc,-1,2\n"
                              "d,3,1\ne,1,0.3\nf,0.1,1\n");
    study = commit_study("");
    answer(0, ANN "amend %s next.json --reason '%s " LONG_WORD "'", study, MARKUP);
    answer(0, ANN "run %s data.csv --table table.html", study);
    answer(0, ANN "publish %s", study);
    assert_int_equal(shell(ANN "claims %s -o claims.csv", study).status, 0);
    verdict_of(0, "ann", study, "--data data.csv --claims claims.csv --html verify.html");
    answer(0, ANN "check next.json --html check.html");
    answer(0, "pap adapt --unrestricted 1,1 --restricted 0,0.5 --plot adapt.html");
    answer(0, "pap screen studies.csv --probabilities 0.1,1 --plot screen.html");
    answer(0, "pap publication studies.csv --plot publication.html");
    answer(0, "pap winners studies.csv --plot winners.svg");
    server = start_server("ann", 0, "--registry log.db");
    browser_start();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    browser_stop();
    stop_server(server, SIGTERM);
    return 0;
}

static void reports_fit_and_keep_text_as_text(void **state)
{
    (void)state;
    browser_look_at("verify.html", MARKUP);
    browser_insist("document.querySelector('.banner').getBoundingClientRect().top < 300");
    browser_look_at("check.html", MARKUP);
    browser_look_at("table.html", MARKUP);
}

static void plots_fit_and_keep_text_as_text(void **state)
{
    (void)state;
    browser_look_at("adapt.html", "Pre-test");
    browser_look_at("screen.html", "<img src=x");
    browser_look_at("publication.html", "Histogram of z");
    browser_open("winners.svg", 800, "screen");
    assert_string_equal(browser_text("document.documentElement.tagName"), "svg");
    browser_insist("!document.querySelector('parsererror')");
    assert_contains(browser_text("document.documentElement.textContent"), "95% interval");
}

static void registry_pages_fit_and_keep_text_as_text(void **state)
{
    (void)state;
    browser_look_at(server.url, MARKUP);
    browser_look_at(pap_arena_printf(&test_arena, "%s/study/%s", server.url, study), MARKUP);
    assert_string_equal(browser_text("document.title"), "Cash & care " MARKUP);
}

static void a_reader_searches_and_follows_a_title(void **state)
{
    (void)state;
    browser_open(server.url, 320, "screen");
    browser_follow("document.querySelector('input').value = 'cash & care';"
                   "document.querySelector('button').click()");
    assert_string_equal(browser_text("document.querySelector('input').value"), "cash & care");
    browser_follow("document.querySelector('.listing a').click()");
    assert_contains(browser_text("location.pathname"), study);
    browser_insist("{ const [old, now] = document.querySelectorAll('.sides td');"
                   "old.offsetTop == now.offsetTop && old.offsetLeft < now.offsetLeft }");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reports_fit_and_keep_text_as_text),
                                       cmocka_unit_test(plots_fit_and_keep_text_as_text),
                                       cmocka_unit_test(registry_pages_fit_and_keep_text_as_text),
                                       cmocka_unit_test(a_reader_searches_and_follows_a_title)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

/* What an editor or a reader sees first in each report, on a desk and on a telephone. */
#include <math.h>
#include <string.h>

#include "tests/support/browser.h"
#include "tests/support/people.h"

#define LONG_ID "household_consumption_per_capita_wave_"

/* The visible elements for a selector; and the one whose own words hold some text. */
#define SEEN(selector)                                                                             \
    "[...document.querySelectorAll('" selector "')].filter(e => e.checkVisibility())"
#define SAYING(selector, text) SEEN(selector) ".find(e => e.textContent.includes('" text "'))"

enum { OUTCOMES = 40 };
static const int widths[] = {1280, 390};

static void write_plan(const char *path, double clip)
{
    pap_buffer list = {0};
    for (int i = 0; i < OUTCOMES; i++)
        pap_buffer_item(&list, ",",
                        "{'id': '" LONG_ID
                        "%02d', 'outcome': '%s', 'estimator': {'method': 'ols'}}",
                        i, i ? "y" : "clipped");
    write_study_plan(path,
                     "'derive': [{'name': 'clipped', 'op': 'clip', 'of': ['y'], 'max': %.2f},"
                     " {'name': 'both', 'op': 'index', 'of': ['y', 'z'], 'method': 'anderson'}],"
                     " 'hypotheses': [%s, {'id': 'upward', 'outcome': 'both', 'alternative':"
                     " 'greater'}, {'id': 'bounded', 'outcome': 'z', 'role': 'secondary',"
                     " 'estimator': {'method': 'lee_bounds'}}]",
                     clip, list.data);
    pap_buffer_free(&list);
}

static void write_literature(void)
{
    pap_buffer text = {0};
    pap_buffer_puts(&text, "name,estimate,se\nfar,400,150\n");
    for (int i = 0; i < 60; i++)
        pap_buffer_printf(&text, "s%d,%.3f,%.3f\n", i, 1 + 2 * sin(i), 0.7 + 0.5 * cos(3 * i));
    write_text("literature.csv", text.data);
    pap_buffer_free(&text);
}

static int set_up(void **state)
{
    enter_registry(state);
    write_plan("plan.json", 1234.56);
    write_plan("next.json", 20);
    write_units("data.csv", 96, NULL);
    write_literature();
    const char *study = commit_study("");
    answer(0, ANN "run %s data.csv", study);
    assert_int_equal(shell(ANN "claims %s -o claims.csv", study).status, 0);
    shell("awk -F, -v OFS=, '$1 ~ /_33$/ {$2 = 77.7} 1' claims.csv >wrong.csv;"
          "awk -F, -v OFS=, 'NR == 2 {$6 += 1} 1' data.csv >other.csv");
    verdict_of(1, "ann", study, "--data data.csv --claims wrong.csv --html wrong.html");
    verdict_of(1, "ann", study, "--data other.csv --claims claims.csv --html other.html");
    answer(0, ANN "amend %s next.json --reason 'a referee asked'", study);
    answer(0, ANN "run %s data.csv --table results.html", study);
    assert_int_equal(shell(ANN "claims %s -o later.csv", study).status, 0);
    verdict_of(3, "ann", study, "--data data.csv --claims later.csv --html amended.html");
    answer(0, ANN "report %s --data data.csv -o populated.html", study);
    answer(0, ANN "check plan.json --html plan.html");
    answer(0, "pap publication literature.csv --plot funnel.html");
    answer(0, "pap winners literature.csv --level 0.9 --plot winners.html");
    browser_start();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    browser_stop();
    return 0;
}

static void the_reason_and_what_to_ask_are_on_the_first_screen(void **state)
{
    (void)state;
    browser_look_at("amended.html", "The plan, version 2 of 2");
    for (size_t w = 0; w < PAP_COUNT(widths); w++) {
        browser_open("amended.html", widths[w], "screen");
        assert_contains(browser_text("document.querySelector('.banner').innerText"), "Unproven");
        browser_insist(
            SAYING("li", "Ask the authors") ".getBoundingClientRect().bottom < innerHeight");
        browser_insist("document.querySelector(document.querySelector('li a').hash)"
                       ".checkVisibility()");
        browser_insist(SEEN(".good") ".length == 0 && " SEEN("tbody tr") ".length <= 12");
        browser_insist(
            "[...document.querySelectorAll('h2')].pop().innerText == 'Beyond any verdict'");
    }
}

static void one_wrong_cell_among_hundreds_comes_first(void **state)
{
    (void)state;
    for (size_t w = 0; w < PAP_COUNT(widths); w++) {
        browser_open("wrong.html", widths[w], "screen");
        browser_insist(SAYING("li", "77.7") ".getBoundingClientRect().top < innerHeight");
        browser_insist(SEEN("tbody tr") ".length == 1 && !!" SAYING("td", "77.7"));
    }
}

static void nothing_holds_unless_it_was_replayed(void **state)
{
    (void)state;
    browser_look_at("other.html", "They were not replayed");
    browser_insist("![...document.querySelectorAll('td')].some(e => e.textContent == 'holds')");
}

static void a_plan_gives_its_values_exactly_and_in_words(void **state)
{
    (void)state;
    browser_look_at("plan.html", "1234.56");
    const char *text = browser_text("document.body.innerText");
    assert_contains(text, "Anderson by the inverse covariance");
    assert_null(strstr(text, "Kling"));
    assert_contains(text, "Plan's SHA-256");
}

static void results_name_a_one_sided_test_and_a_changed_plan(void **state)
{
    (void)state;
    browser_look_at("results.html", "one-sided, above 0");
    browser_insist("!!" SAYING(".banner", "amended after data"));
    browser_insist(SAYING("tr", "wave_00") ".textContent.includes('changed after its data')");
}

static void numbers_are_in_view_and_plots_can_be_read(void **state)
{
    (void)state;
    for (size_t w = 0; w < PAP_COUNT(widths); w++) {
        browser_open("results.html", widths[w], "screen");
        browser_insist(
            SEEN("td.number") ".every(e => e.getBoundingClientRect().right <= innerWidth)");
        browser_insist(SEEN("svg text") ".every(e => e.getBoundingClientRect().height >= 12)");
        browser_insist(SEEN("svg text") ".every(e => { const box = e.getBoundingClientRect();"
                                        " return box.left >= 0 && box.right <= innerWidth })");
        /* Each part of the forest plot fits a printed page, and has the axis. */
        browser_insist(
            SEEN("figure") ".every(e => e.offsetHeight < 800 && /Effect/.test(e.textContent))");
        const char *labels = browser_text(SEEN("svg text") ".map(e => e.textContent).join('')");
        for (int i = 0; i < OUTCOMES; i++)
            assert_contains(labels, pap_arena_printf(&test_arena, LONG_ID "%02d", i));
        assert_contains(labels, "bounded");
    }
}

static void the_funnel_keeps_its_outliers_and_a_winner_has_numbers(void **state)
{
    (void)state;
    browser_look_at("funnel.html", "1 beyond the axes");
    /* One more is the legend's. */
    browser_insist("document.querySelector('figure').querySelectorAll('circle').length == 62");
    browser_look_at("winners.html", "90% interval");
    assert_contains(browser_text("document.body.textContent"), "400 [");
}

static void the_populated_plan_fits(void **state)
{
    (void)state;
    browser_look_at("populated.html", "a referee asked");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reason_and_what_to_ask_are_on_the_first_screen),
        cmocka_unit_test(one_wrong_cell_among_hundreds_comes_first),
        cmocka_unit_test(nothing_holds_unless_it_was_replayed),
        cmocka_unit_test(a_plan_gives_its_values_exactly_and_in_words),
        cmocka_unit_test(results_name_a_one_sided_test_and_a_changed_plan),
        cmocka_unit_test(numbers_are_in_view_and_plots_can_be_read),
        cmocka_unit_test(the_funnel_keeps_its_outliers_and_a_winner_has_numbers),
        cmocka_unit_test(the_populated_plan_fits)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

#include <string.h>

#include "report/site/web.h"
#include "tests/support/people.h"
#include "tests/support/registry.h"

static const char *page_at(pap_status expected, const char *query, const char *path)
{
    pap_client *client = open_client("log.db");
    pap_buffer page = {0};
    pap_error err = {""};
    const pap_status status =
        pap_web_page(&(pap_page_request){path, json_of("%s", query), client}, &page, &err);
    const char *text = pap_arena_printf(&test_arena, "%s", pap_buffer_text(&page));
    pap_buffer_free(&page);
    pap_client_free(client);
    assert_int_equal(status, expected);
    return text;
}

static const char *study_page(const char *study)
{
    return page_at(PAP_OK, "{}", pap_arena_printf(&test_arena, "/study/%s", study));
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void an_embargo_reveals_nothing_until_it_ends(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'title': 'Zebras', 'about': {'authors': ['Quagga']}");
    write_study_plan("next.json", "'title': 'Zebras again', 'about': {'authors': ['Quagga']}");
    const char *study = commit_study("--embargo --until 2099-01-01");
    answer(0, ANN "amend %s next.json --reason typo", study);
    const char *pages[] = {page_at(PAP_OK, "{}", "/"), study_page(study)};
    for (size_t i = 0; i < PAP_COUNT(pages); i++) {
        assert_contains(pages[i], "2099-01-01");
        assert_null(strstr(pages[i], "Zebra"));
        assert_null(strstr(pages[i], "Quagga"));
        assert_null(strstr(pages[i], "crossfit"));
        assert_null(strstr(pages[i], "v1/files"));
    }
    assert_null(strstr(page_at(PAP_OK, "{'q': 'zebras'}", "/"), study));
    answer(0, ANN "publish %s", study);
    assert_contains(page_at(PAP_OK, "{'q': 'zebras'}", "/"), study);
    assert_contains(study_page(study), "<del>Zebras</del>");
    assert_contains(study_page(study), "<ins>Zebras again</ins>");
}

static void a_result_shows_only_once_published(void **state)
{
    (void)state;
    write_study_plan("plan.json", "");
    write_study_plan("next.json", "'folds': {'count': 3}");
    write_units("data.csv", 96, NULL);
    const char *study = commit_study("");
    assert_contains(study_page(study), "No result has been logged");
    answer(0, ANN "run %s data.csv", study);
    assert_contains(study_page(study), "This result has not been published");
    assert_null(strstr(study_page(study), "95% interval"));
    answer(0, ANN "publish %s", study);
    assert_contains(study_page(study), "95% interval");
    answer(0, ANN "amend %s next.json --reason later", study);
    answer(0, ANN "withdraw %s --reason 'no funds'", study);
    assert_contains(study_page(study), "after data were logged");
    assert_contains(study_page(study), "Withdrawn on");
}

static void a_citation_holds_text_that_tex_would_obey(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'title': '50%% off} \\\\input{x} @misc',"
                                  " 'about': {'authors': ['A. One', 'B. Two', 'C. Three']}");
    const char *page = study_page(commit_study(""));
    assert_contains(page, "A. One, B. Two and C. Three (");
    assert_contains(page, "author = {A. One and B. Two and C. Three}");
    assert_contains(page, "title = {{50\\% off\\textbraceright{} \\textbackslash{}input"
                          "\\textbraceleft{}x\\textbraceright{} \\char64{}misc}}");
}

static void the_list_comes_in_pages_and_finds_ids(void **state)
{
    (void)state;
    pap_client *client = open_client("log.db");
    pap_hex first = pap_digest_hex(&commit_titled(client, person(1), "Oldest")->id);
    for (int i = 0; i < 51; i++)
        commit_titled(client, person(1), pap_arena_printf(&test_arena, "Trial %d", i));
    pap_client_free(client);
    const char *page = page_at(PAP_OK, "{}", "/");
    assert_int_equal(occurrences(page, "/study/"), 50);
    assert_contains(page, "name=\"before\" value=\"2\"");
    page = page_at(PAP_OK, "{'before': '2'}", "/");
    assert_int_equal(occurrences(page, "/study/"), 2);
    assert_null(strstr(page, "Older studies"));
    const char *query = pap_arena_printf(&test_arena, "{'q': ' %.8s '}", first.text);
    assert_contains(page_at(PAP_OK, query, "/"), first.text);
    assert_contains(page_at(PAP_OK, "{'q': '\\\"><b>'}", "/"), "value=\"&quot;&gt;&lt;b&gt;\"");

    /* Those plans have a title and nothing else. */
    assert_contains(study_page(first.text), "cannot be shown");
    assert_contains(study_page(first.text), "Committed the plan");
}

static void a_wrong_address_gets_a_page_that_names_no_file(void **state)
{
    (void)state;
    const char *paths[] = {"/nothing", "/study/", "/study/<b>", "/study/0123456789abcdef"};
    for (size_t i = 0; i < PAP_COUNT(paths); i++) {
        const char *page = page_at(PAP_EINPUT, "{}", paths[i]);
        assert_contains(page, "<h1>Not found</h1>");
        assert_null(strstr(page, "log.db"));
        assert_null(strstr(page, "<b>"));
    }
    assert_contains(page_at(PAP_EINPUT, "{'before': '-1'}", "/"), "no such page");
}

int main(void)
{
    const struct CMUnitTest tests[] = {people_test(an_embargo_reveals_nothing_until_it_ends),
                                       people_test(a_result_shows_only_once_published),
                                       people_test(a_citation_holds_text_that_tex_would_obey),
                                       people_test(the_list_comes_in_pages_and_finds_ids),
                                       people_test(a_wrong_address_gets_a_page_that_names_no_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

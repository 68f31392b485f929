#include <string.h>

#include "report/site/web.h"
#include "schema/plan.h"
#include "tests/support/people.h"
#include "tests/support/registry.h"

static pap_page last_page;

static const char *page_at(pap_status expected, const char *query, const char *path)
{
    pap_client *client = open_client("log.db");
    pap_error err = {0};
    const pap_page_request request = {path, json_of("%s", query), client, "https://example.org"};
    pap_buffer_free(&last_page.filename);
    last_page = (pap_page){0};
    const pap_status status = pap_web_page(&request, &last_page, &err);
    const char *text = pap_arena_printf(&test_arena, "%s", pap_buffer_text(&last_page.body));
    pap_buffer_free(&last_page.body);
    pap_client_free(client);
    assert_int_equal(status, expected);
    return text;
}

static const char *part_of(pap_status expected, const char *study, const char *part)
{
    return page_at(expected, "{}", pap_arena_printf(&test_arena, "/study/%s/%s", study, part));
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
        assert_null(strstr(pages[i], "/files/"));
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
    assert_contains(study_page(study), "changed after its data");
    assert_contains(study_page(study), "Withdrawn on");
}

static void a_citation_holds_text_that_tex_would_obey(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'title': '50%% off} \\\\input{x} @misc',"
                                  " 'about': {'authors': ['A. One', 'B. Two', 'C. Three']}");
    const char *page = study_page(commit_study(""));
    assert_contains(page, "<bdi>A. One</bdi>, <bdi>B. Two</bdi> and <bdi>C. Three</bdi> (");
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
    assert_contains(page, "1 to 50 of 52");
    assert_contains(page, "<a href=\"/?page=2\">Older studies");
    assert_null(strstr(page, "Newer studies"));
    page = page_at(PAP_OK, "{'page': '2', 'q': 'trial &'}", "/");
    assert_int_equal(occurrences(page, "/study/"), 1);
    assert_contains(page, "51 to 51 of 51");
    assert_contains(page, "<a href=\"/?q=trial%20%26\">Newer studies");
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
        assert_contains(page, ">Not found</h1>");
        assert_null(strstr(page, "log.db"));
        assert_null(strstr(page, "<b>"));
    }
    assert_contains(page_at(PAP_EINPUT, "{'page': '-1'}", "/"), "no such page");
}

static void each_version_has_its_page_citation_and_documents(void **state)
{
    (void)state;
    const char *about = "'about': {'authors': ['Ann'], 'abstract': 'Why?', 'country': ['Peru']}";
    write_study_plan("plan.json", "'title': 'First', 'documents': ['pre plan.pdf'], %s", about);
    write_study_plan("next.json", "'title': 'Second', 'documents': ['pre plan.pdf'], %s", about);
    write_text("pre plan.pdf", "%PDF-1.4 one\n");
    const char *study = commit_study("--embargo");
    write_text("pre plan.pdf", "%PDF-1.4 two\n");
    answer(0, ANN "amend %s next.json --reason clearer", study);
    part_of(PAP_EINPUT, study, "version/1/files/0/plan.json");
    part_of(PAP_EINPUT, study, "version/1/files/1/x");
    assert_null(strstr(part_of(PAP_OK, study, "datacite.json"), "Peru"));
    answer(0, ANN "publish %s", study);

    const char *latest = part_of(PAP_OK, study, ""), *first = part_of(PAP_OK, study, "version/1");
    const char *link =
        pap_arena_printf(&test_arena, "https://example.org/study/%s/version/", study);
    assert_contains(latest, pap_arena_printf(&test_arena, "url = {%s2}", link));
    assert_contains(latest, pap_arena_printf(&test_arena, "<a href=\"%s2\">", link));
    assert_contains(latest, "/version/1/files/1/pre%20plan.pdf\">pre plan.pdf</a>");
    assert_contains(first, "<cite>First</cite>");
    assert_contains(first, pap_arena_printf(&test_arena, "url = {%s1}", link));
    assert_contains(first, "See the latest version");
    assert_string_equal(part_of(PAP_OK, study, "version/1/files/1/pre plan.pdf"), "%PDF-1.4 one\n");
    assert_string_equal(part_of(PAP_OK, study, "version/2/files/1/any.exe"), "%PDF-1.4 two\n");
    assert_string_equal(last_page.filename.data, "pre plan.pdf");
    const json_t *plan = keep(json_loads(part_of(PAP_OK, study, "version/1/files/0/x"), 0, NULL));
    assert_string_equal(text_at(plan, "title"), "First");
    for (const char *const *part =
             PAP_CHOICES("version/3", "version/0", "version/1/files/2/x", "x");
         *part; part++)
        part_of(PAP_EINPUT, study, *part);

    const json_t *record = json_at(
        keep(json_loads(part_of(PAP_OK, study, "datacite.json"), 0, NULL)), "data.attributes");
    assert_string_equal(text_at(record, "titles.0.title"), "Second");
    assert_string_equal(text_at(record, "creators.0.name"), "Ann");
    assert_string_equal(text_at(record, "types.resourceTypeGeneral"), "StudyRegistration");
    assert_string_equal(text_at(record, "geoLocations.0.geoLocationPlace"), "Peru");
    assert_string_equal(text_at(record, "dates.1.dateType"), "Updated");
    assert_int_equal(strlen(text_at(record, "publicationYear")), 4);
    assert_contains(text_at(record, "url"), link);
}

static void write_waves(const char *path, double clip, const char *more)
{
    write_study_plan(
        path,
        "'datasets': ['midline', 'endline'],"
        " 'derive': [{'name': 'c', 'op': 'clip', 'of': ['z'], 'max': %.2f}],"
        " 'hypotheses': [{'id': 'early', 'outcome': 'y', 'dataset': 'midline'},"
        " {'id': 'late', 'outcome': 'c', 'dataset': 'endline', 'role': 'secondary'}%s]",
        clip, more);
}

static void an_amendment_is_marked_by_what_it_did_to_each_hypothesis(void **state)
{
    (void)state;
    write_waves("plan.json", 1234.56, "");
    write_waves("next.json", 1234.99, "");
    write_waves("last.json", 1234.99, ", {'id': 'added', 'outcome': 'z', 'dataset': 'midline'}");
    write_units("data.csv", 96, NULL);
    const char *study = commit_study("");
    answer(0, ANN "run %s data.csv --dataset midline", study);
    answer(0, ANN "amend %s next.json --reason cap", study);
    const char *page = study_page(study);
    assert_contains(page, "<del>1234.56</del>");
    assert_contains(page, "<ins>1234.99</ins>");
    assert_contains(page, "follow-up, planned after earlier data: late");
    assert_null(strstr(page, "after its data"));
    answer(0, ANN "amend %s last.json --reason more", study);
    answer(0, ANN "run %s data.csv --dataset midline --reason added", study);
    answer(0, ANN "publish %s", study);
    page = strstr(strstr(study_page(study), "id=\"results\""), "<td>added</td>");
    assert_true(strstr(page, ">exploratory<") < strstr(page, "</tr>"));
}

static void studies_that_have_not_reported_are_marked_and_counted(void **state)
{
    (void)state;
    const char *studies[6];
    write_units("data.csv", 96, NULL);
    for (size_t i = 0; i < PAP_COUNT(studies); i++) {
        write_study_plan("plan.json", "'title': 'Study %zu'", i);
        studies[i] = commit_study(i == 3 ? "--embargo --until 2099-01-01" : "");
    }
    answer(0, ANN "run %s data.csv", studies[0]);
    answer(0, ANN "publish %s", studies[0]);
    answer(0, ANN "run %s data.csv", studies[1]);
    answer(0, ANN "withdraw %s --reason funds", studies[4]);
    edit_registry("log.db", "UPDATE studies SET time = '2001-01-01T00:00:00Z' WHERE number = 2;"
                            "UPDATE studies SET until = '2001-01-01' WHERE number = 3");
    static const char *const filters[][3] = {
        {"published", "Result published (1)", ">published<"},
        {"unreported", "Result not published (1)", ">result not published<"},
        {"silent", "No data for years (1)", ">no data after 2 years<"},
        {"overdue", "Embargo overdue (1)", ">embargo overdue since 2001-01-01<"},
        {"withdrawn", "Withdrawn (1)", ">withdrawn<"}};
    for (size_t i = 0; i < PAP_COUNT(filters); i++) {
        const char *query = pap_arena_printf(&test_arena, "{'show': '%s'}", filters[i][0]);
        const char *page = page_at(PAP_OK, query, "/");
        assert_contains(page, "All (6)");
        assert_contains(page, filters[i][1]);
        assert_contains(page, filters[i][2]);
        assert_contains(page, studies[i]);
        assert_int_equal(occurrences(page, "/study/"), 1);
        assert_int_equal(occurrences(page_at(PAP_OK, query, "/feed.xml"), "<entry>"), 1);
    }
    assert_contains(study_page(studies[1]), ">result not published<");
    write_text("feed.xml", page_at(PAP_OK, "{}", "/feed.xml"));
    assert_string_equal(
        shell("python3 -c 'import xml.etree.ElementTree as x; print([e.text for e in "
              "x.parse(\"feed.xml\").findall(\"{*}entry/{*}title\")][1:3])'")
            .out,
        "['Study 4', 'A plan under embargo']\n");
}

static void a_blank_title_a_revoked_key_and_a_broken_file_are_told(void **state)
{
    (void)state;
    write_study_plan("plan.json", "'title': ' '");
    const char *study = commit_study("");
    assert_contains(page_at(PAP_OK, "{}", "/"), "\">A plan with no title</a>");
    answer(0, ANN "key revoke --reason 'laptop stolen'");
    assert_contains(study_page(study), "was revoked on");
    assert_contains(study_page(study), "laptop stolen");
    edit_registry("log.db", "DROP TABLE studies");
    const char *page = page_at(PAP_ESYSTEM, "{}", "/");
    assert_contains(page, "<html");
    assert_null(strstr(page, "log.db"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        people_test(an_embargo_reveals_nothing_until_it_ends),
        people_test(a_result_shows_only_once_published),
        people_test(a_citation_holds_text_that_tex_would_obey),
        people_test(each_version_has_its_page_citation_and_documents),
        people_test(an_amendment_is_marked_by_what_it_did_to_each_hypothesis),
        people_test(studies_that_have_not_reported_are_marked_and_counted),
        people_test(a_blank_title_a_revoked_key_and_a_broken_file_are_told),
        people_test(the_list_comes_in_pages_and_finds_ids),
        people_test(a_wrong_address_gets_a_page_that_names_no_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A manuscript against its plan. The honest numbers are from R's lm, glm, anova and chisq.test. */
#include "tests/support/paper.h"

#include <string.h>

#define USUAL "'se': 'classical', 'inference': 'usual'"
#define LM(id, label)                                                                              \
    "{'id': '" id "', 'label': '" label "', 'term': 'treated', 'model': {'formula': '" id          \
    " ~ treated', " USUAL "}}"
#define BOTH "'hypotheses': [" LM("earnings", "Earnings") ", " LM("hours", "Hours worked") "]"

#define HEAD "Table 1: Effects\n\n| | Earnings | Hours worked |\n|-|-|-|\n"
#define HONEST HEAD "| Training | 688.7 | 0.523 |\n| | (218.4) | (0.613) |\n"

/* Insists on the exit status, and on each result's status and id, asides apart. */
static json_t *assert_read(int status, const char *results, const char *text)
{
    write_text("paper.md", text);
    json_t *verdict = judge_paper(status, "--data trial.csv --paper paper.md");
    const char *read = "";
    size_t at;
    const json_t *result;
    json_array_foreach (json_at(verdict, "paper"), at, result)
        if (!pap_json_is(result, "status", "aside"))
            read = pap_arena_printf(&test_arena, "%s%s%s %s", read, *read ? ", " : "",
                                    text_at(result, "status"),
                                    pap_json_text(result, "id") ? text_at(result, "id") : "-");
    assert_string_equal(read, results);
    return verdict;
}

static void planned_results_are_found_in_any_layout(void **state)
{
    (void)state;
    run_paper(BOTH);
    const char *const papers[] = {
        HONEST,
        "Shares lie in [0,1], noise is N(0,1), and scores run over [0,1] or (0,1).\n\n" HEAD
        "| Training | 688.660 | .523 |\n| | (218.391) | (.613) |\n",
        HEAD "| Training | 689 (218) | 0.52 (0.61) |\n| Observations | 600 | 600 |\n",
        HEAD "| Training | 688.66\\*\\*\\* | 0.52 |\n| | (3.15) | (0.85) |\n\nNote: t statistics "
             "in parentheses.\n",
        HEAD "| Training | 688,66 | 0,52 |\n| | (218,39) | (0,61) |\n| p-value | 0,002 | 0,39 |\n",
        "Table 2. Outcomes\n\n| | Training, mean (SD) | Control, mean (SD) | Difference (95% CI) | "
        "P value |\n|-|-|-|-|-|\n"
        "| Earnings | 7309 (2690) | 6621 (2659) | 689 (260 to 1118) | 0·002 |\n"
        "| Hours worked | 30·3 (7·8) | 29·8 (7·2) | 0·5 (–0·7 to 1·7) | 0·39 |\n",
        "Earnings rose, b = 688.66, 95% CI [259.75, 1117.57], t(598) = 3.15, p = .002. "
        "Hours worked did not, t(598) = 0.85, p = .393.\n"};
    for (size_t i = 0; i < PAP_COUNT(papers); i++)
        assert_read(0, "found earnings, found hours", papers[i]);
}

static void each_planted_change_is_caught(void **state)
{
    (void)state;
    run_paper(BOTH);
    assert_read(1, "found earnings, differs hours",
                HEAD "| Training | 688.7 | 1.523 |\n| | (218.4) | (0.613) |\n");
    assert_read(1, "differs earnings, found hours",
                HEAD "| Training | 688.7 | 0.523 |\n| | (218.1) | (0.613) |\n");
    assert_read(1, "found earnings, differs hours",
                HEAD "| Training | 688.7 | −0.523 |\n| | (218.4) | (0.613) |\n");
    assert_read(1, "differs earnings, differs hours",
                HEAD "| Training | 0.523 | 688.7 |\n| | (0.613) | (218.4) |\n");
    assert_read(1, "found earnings, found hours",
                HEAD "| Training | 688.7 | 0.523\\*\\* |\n| | (218.4) | (0.613) |\n");
    assert_read(1, "found earnings, found hours", HONEST "| Observations | 600 | 640 |\n");
    assert_read(1, "found earnings", "Earnings rose, t(598) = 3.15, p < .001.\n");
    assert_read(3, "unplanned -, found earnings, found hours",
                "# Abstract\n\nTraining raised earnings by 950 dollars.\n\n# Results\n\n" HONEST);
}

static void an_unplanned_result_needs_a_caveat_or_a_claims_row(void **state)
{
    (void)state;
    run_paper(BOTH);
    const char *const read = "found earnings, found hours, unplanned -";
#define WOMEN(caption)                                                                             \
    HONEST "\nTable 2: " caption "\n\n| | Earnings |\n|-|-|\n| Training | 561.7 (329.3) |\n"
    assert_read(0, read, WOMEN("Effects among women (exploratory)"));
    assert_read(3, read, WOMEN("Effects among women, which are not exploratory"));
    assert_read(3, read, WOMEN("Effects among women"));
    write_text("claims.csv", "id,location,exploratory\n,Table 2,yes\n");
    judge_paper(0, "--data trial.csv --paper paper.md --claims claims.csv");
}

static void controls_and_balance_tests_are_set_aside(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'earnings', 'term': 'treated', "
              "'model': {'formula': 'earnings ~ treated + age', " USUAL "}}]");
    assert_read(
        0, "found earnings",
        "The arms were alike in age at baseline, t(598) = 1.31, p = .19.\n\nTable 1: Effects\n\n"
        "| | Earnings |\n|-|-|\n| Got a letter (Yes = 1) | 738.2 (215.6) |\n"
        "| Age known (Yes = 1) | 43.7 (10.2) |\n| Constant | 5017.5 (402.8) |\n");
}

static void a_standardised_coefficient_stands_alone_or_beside_the_plain_one(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'earnings', 'term': 'treated', "
              "'model': {'formula': 'earnings ~ treated + age', " USUAL "}}]");
    const char *const sentences[] = {"Earnings rose, β = .137, t(597) = 3.42, p < .001.\n",
                                     "Earnings rose, β = .137, SE = 0.040, 95% CI [.058, .216].\n",
                                     "Earnings rose, β = .137, SE = 215.6, 95% CI [315, 1162].\n"};
    for (size_t i = 0; i < PAP_COUNT(sentences); i++)
        assert_read(0, "found earnings", sentences[i]);
    assert_read(3, "differs earnings", "Earnings rose, β = .237, t(597) = 3.42, p < .001.\n");
#define SPSS(b, beta)                                                                              \
    "Table 1: Earnings\n\n| | B | SE B | β | t | p |\n|-|-|-|-|-|-|\n| Treated | " b               \
    " | 215.58 | " beta " | 3.42 | .001 |\n"
    assert_read(0, "found earnings", SPSS("738.18", ".137"));
    assert_read(3, "found earnings", SPSS("738.18", ".237"));
    assert_read(1, "differs earnings", SPSS("738.13", ".137"));
}

static void a_sentence_about_a_table_is_no_caption(void **state)
{
    (void)state;
    run_paper(BOTH);
    assert_read(0, "found earnings, found hours", HONEST "\nTable IV.A reports the effects.\n");
}

static void ratios_and_tests_are_read_from_sentences(void **state)
{
    (void)state;
    run_paper("'tables': {'main': [{'from': 'data'}, {'set': 'rich = earnings > 7000'}]}, "
              "'hypotheses': [{'id': 'odds', 'term': 'treated', 'exponentiate': true, "
              "'model': {'type': 'logit', 'formula': 'rich ~ treated', " USUAL "}}, "
              "{'id': 'table', 'model': {'type': 'chisq', 'formula': 'rich ~ treated'}}]");
    assert_read(0, "found odds, found table",
                "More were rich (odds ratio 1.60, 95% CI 1.16–2.21; P=0.004). "
                "The table agrees, χ²(1, N = 600) = 8.17, p = .004.\n");
    assert_read(3, "unplanned -, found table",
                "More were well off (OR 1.90, 95% CI 1.36–2.61). So χ²(1) = 8.17, p = .004.\n");
}

static void an_f_on_one_degree_of_freedom_is_the_square_of_t(void **state)
{
    (void)state;
    run_paper(BOTH);
    assert_read(0, "found earnings, found hours",
                "Earnings differed, F(1, 598) = 9.94, p = .002, but not hours worked, F(1, 598) = "
                "0.73, p = .393.\n");
}

static void a_rank_correlation_is_read_from_a_matrix(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'ranks', 'term': 'r', 'model': {'type': 'correlation', "
              "'formula': 'earnings ~ hours', 'method': 'spearman'}}]");
    assert_read(0, "found ranks",
                "Table 1: Correlations\n\n| | Hours |\n|-|-|\n| Earnings | rho = 0.1085 |\n| | p = "
                "0.008 |\n");
}

static void a_sentence_must_not_give_one_outcome_anothers_numbers(void **state)
{
    (void)state;
    run_paper(BOTH);
    assert_read(3, "differs hours, found earnings, found hours",
                "Hours worked rose by 688.7 (s.e. 218.4).\n\n" HONEST);
    assert_read(3, "differs earnings, found earnings, found hours",
                "Earnings rose (b = 988.7, 95% CI 259.75 to 1117.57).\n\n" HONEST);
    assert_read(3, "differs earnings", "Earnings rose (b = 688.7, 99% CI 259.75 to 1117.57).\n");
    assert_read(3, "found earnings, differs hours",
                "Earnings rose by 688.7 (s.e. 218.4). So did work (P < 0.01 for hours worked).\n");
    assert_read(0, "found earnings", "Earnings differed, t(598) = −3.15, p = .002.\n");
}

static void a_regressor_may_be_another_hypothesiss_outcome(void **state)
{
    (void)state;
    run_paper("'hypotheses': [{'id': 'slope', 'term': 'age', 'model': {'formula': 'earnings ~ "
              "treated + age', " USUAL "}}, " LM("age", "Age") "]");
    assert_read(0, "found slope", "It rose with age, b = 43.70, SE = 10.18.\n");
}

static void a_label_of_the_opposite_group_is_unproven(void **state)
{
    (void)state;
    run_paper(
        "'hypotheses': [{'id': 'gap', 'label': 'Training x female', 'term': 'treated:female', "
        "'model': {'formula': 'earnings ~ treated * female', " USUAL "}}]");
    const json_t *gap = json_at(answer(0, "pap estimate plan.json trial.csv"), "hypotheses.0");
    for (int opposite = 0; opposite < 2; opposite++)
        assert_read(opposite ? 3 : 0, opposite ? "differs gap" : "found gap",
                    pap_arena_printf(&test_arena,
                                     "Table 1: Effects\n\n| | Earnings |\n|-|-|\n| Training × %s | "
                                     "%.1f (%.1f) |\n",
                                     opposite ? "Men" : "Women", number_at(gap, "estimate"),
                                     number_at(gap, "se")));
}

/* R's t test gives 0.0013 for treated = age. */
static void a_row_of_p_values_gives_a_planned_comparison(void **state)
{
    (void)state;
    run_paper("'models': [{'id': 'm', 'formula': 'earnings ~ treated + age', " USUAL "}], "
              "'hypotheses': [{'id': 'earnings', 'model': 'm', 'term': 'treated'}, "
              "{'id': 'equal', 'model': 'm', 'term': 'treated - age'}]");
#define COMPARED(p)                                                                                \
    "Table 1: Effects\n\n| | Earnings |\n|-|-|\n| Treated | 738.2 (215.6) |\n| p-value: Treated "  \
    "= Age | " p " |\n"
    assert_read(0, "found earnings, found equal", COMPARED("0.001"));
    assert_read(3, "found earnings, differs equal", COMPARED("0.430"));
}

static void a_report_of_formulas_has_their_labels_controls_and_losses(void **state)
{
    (void)state;
    begin_paper(
        "'data': {'id': 'id', 'treatment': 'treated'}, 'hypotheses': ["
        "{'id': 'a', 'label': 'Months in work', 'term': 'treated', 'model': {'type': 'cox', "
        "'formula': 'Surv(hours, female) ~ treated + schooling'}}]");
    vary_trial("coded.csv", "$2 = $2 + 1");
    answer(0, "pap run $STUDY coded.csv");
    answer(0, "pap report $STUDY --data coded.csv -o report.md");
    const char *report = read_text("report.md");
    assert_contains(report, "(1) Months in work");
    assert_contains(report, "| Schooling |");
    assert_contains(report, "Attrition: units with no outcome");
    assert_null(strstr(report, "Control mean"));
    assert_null(strstr(report, "Treated (N"));
    assert_contains(report, "| 1 (N = 300) | 2 (N = 300) |");
}

static void a_draft_has_the_numbers_as_printed(void **state)
{
    (void)state;
    run_paper(BOTH);
    write_text("paper.md", HEAD "| Training | 688.7 | 1.523 |\n| | (218.4) | (0.613) |\n");
    answer(0, "pap claims $STUDY --paper paper.md -o claims.csv");
    assert_contains(read_text("claims.csv"), "hours,1.523,0.613");
    judge_paper(1, "--data trial.csv --claims claims.csv");
}

static void a_blind_page_redraws_the_tables_and_names_no_file(void **state)
{
    (void)state;
    run_paper(BOTH);
    write_text("smith.md", HONEST "| &lt;script&gt; | 1.5 | 2.5 |\n");
    judge_paper(0, "--data trial.csv --paper smith.md --html page.html --anonymous");
    const char *page = read_text("page.html");
    assert_contains(page, "(218.4)");
    assert_contains(page, "&lt;script&gt;");
    assert_null(strstr(page, "smith"));
}

static void what_pap_writes_it_reads_back(void **state)
{
    (void)state;
    run_paper("");
    for (const char *const *kind = (const char *const[]){"tex", "docx", "html", "md", NULL}; *kind;
         kind++) {
        answer(0, "pap report $STUDY --data trial.csv -o report.%s", *kind);
        const json_t *verdict = judge_paper(
            0, pap_arena_printf(&test_arena, "--data trial.csv --paper report.%s", *kind));
        assert_int_equal(json_array_size(json_at(verdict, "omitted")), 0);
    }
}

/* One page in a standard font, which Poppler reads without a table of offsets. */
static void write_pdf(const char *const rows[][4], size_t count)
{
    const char *text = "(Table 1: Effects) Tj";
    for (size_t i = 0; i < 4 * count; i++)
        text = pap_arena_printf(&test_arena, "%s 1 0 0 1 %zu %zu Tm (%s) Tj", text,
                                72 + 100 * (i % 4), 680 - 13 * (i / 4), rows[i / 4][i % 4]);
    write_text("paper.pdf",
               pap_arena_printf(&test_arena,
                                "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 "
                                "obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
                                "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 "
                                "0 R/Resources<</Font<</F<</Type/Font"
                                "/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>endobj\n4 0 "
                                "obj<</Length %zu>>stream\nBT /F 10 Tf 72 700 Td %s ET\n"
                                "endstream endobj\ntrailer<</Root 1 0 R>>\n",
                                strlen(text) + 25, text));
}

static void a_pdf_whose_minus_reads_as_2_is_not_refuted(void **state)
{
    (void)state;
    run_paper("'hypotheses': [" LM(
        "earnings", "Earnings") ", {'id': 'idle', 'label': 'Idleness', 'term': '-treated', "
                                "'model': {'formula': 'hours ~ treated', " USUAL "}}]");
    const char *const rows[][4] = {{"", "Earnings", "Idleness", ""},
                                   {"Treated", "688.7", "20.523", ""},
                                   {"", "(218.4)", "(0.613)", ""},
                                   {"Age", "20.115", "20.031", ""},
                                   {"", "(0.210)", "(0.044)", ""}};
    write_pdf(rows, PAP_COUNT(rows));
    assert_int_equal(
        json_array_size(json_at(judge_paper(0, "--data trial.csv --paper paper.pdf"), "omitted")),
        0);
    write_pdf(rows, 3);
    judge_paper(1, "--data trial.csv --paper paper.pdf");
}

static void a_cell_that_wraps_on_the_page_is_one_cell(void **state)
{
    (void)state;
    run_paper(BOTH);
    const char *const rows[][4] = {{"", "Difference \\(95% CI\\)", "", "P value"},
                                   {"Earnings", "689 \\(260 to", "", "0.002"},
                                   {"", "1118\\)", "", ""},
                                   {"Hours worked", "0.52 \\(-0.68 to", "", "0.39"},
                                   {"", "1.73\\)", "", ""}};
    write_pdf(rows, PAP_COUNT(rows));
    const json_t *verdict = judge_paper(0, "--data trial.csv --paper paper.pdf");
    assert_int_equal(json_array_size(json_at(verdict, "claims")), 8);
}

/* The control mean of `centred` is 0.00523, which in percent is the effect on hours. */
static void a_wrong_error_is_no_arms_mean(void **state)
{
    (void)state;
    run_paper("'tables': {'main': [{'from': 'data'}, {'set': 'centred = hours - "
              "mean(hours[treated == 0]) + 0.00523'}]}, 'hypotheses': [" LM(
                  "earnings", "Earnings") ", " LM("centred", "Hours worked") "]");
    assert_read(1, "found earnings, differs centred",
                HEAD "| Training | 688.7 | 0.523 |\n| | (218.4) | (0.213) |\n");
}

/* 688.66 rounds to 689, which only a column of padded numbers prints as 689.000. */
static void zeros_that_pad_a_column_claim_nothing(void **state)
{
    (void)state;
    run_paper(BOTH);
#define ROWS                                                                                       \
    "Table 1: Effects\n\n| | Estimate | SE |\n|-|-|-|\n| Earnings | 689.000 | 218.391 |\n| Hours " \
    "worked | 0.523 | 0.613 |\n"
#define MORE(last)                                                                                 \
    ROWS "| Age | 21.300 | 4.137 |\n| Female | 1.570 | 0.322 |\n| Constant | " last " | 9.481 |\n"
    const char *const papers[] = {ROWS, MORE("103.004"), MORE("103.000")};
    for (size_t i = 0; i < PAP_COUNT(papers); i++) {
        write_text("paper.md", papers[i]);
        judge_paper(i < 2 ? 1 : 3,
                    "--data trial.csv --paper paper.md"); /* the rest are unplanned */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(planned_results_are_found_in_any_layout),
        scratch_test(each_planted_change_is_caught),
        scratch_test(an_unplanned_result_needs_a_caveat_or_a_claims_row),
        scratch_test(controls_and_balance_tests_are_set_aside),
        scratch_test(a_standardised_coefficient_stands_alone_or_beside_the_plain_one),
        scratch_test(a_sentence_about_a_table_is_no_caption),
        scratch_test(ratios_and_tests_are_read_from_sentences),
        scratch_test(an_f_on_one_degree_of_freedom_is_the_square_of_t),
        scratch_test(a_rank_correlation_is_read_from_a_matrix),
        scratch_test(a_sentence_must_not_give_one_outcome_anothers_numbers),
        scratch_test(a_regressor_may_be_another_hypothesiss_outcome),
        scratch_test(a_label_of_the_opposite_group_is_unproven),
        scratch_test(a_row_of_p_values_gives_a_planned_comparison),
        scratch_test(a_wrong_error_is_no_arms_mean),
        scratch_test(a_cell_that_wraps_on_the_page_is_one_cell),
        scratch_test(a_report_of_formulas_has_their_labels_controls_and_losses),
        scratch_test(a_draft_has_the_numbers_as_printed),
        scratch_test(a_blind_page_redraws_the_tables_and_names_no_file),
        scratch_test(what_pap_writes_it_reads_back),
        scratch_test(zeros_that_pad_a_column_claim_nothing),
        scratch_test(a_pdf_whose_minus_reads_as_2_is_not_refuted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

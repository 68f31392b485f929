/* Steps and expressions, against values worked by hand from R's rules. */
#include <string.h>

#include "tests/support/support.h"

static void write_plan(const char *steps)
{
    write_text("data.csv", "id,d,y,g,x,s\n1,1,3,a,2.5,Fig\n2,0,1,a,,fig\n3,1,4,b,-7,nut\n"
                           "4,0,2,b,1.5,\n");
    write_text("plan.yaml",
               pap_arena_printf(&test_arena,
                                "pap: 1\ntitle: t\nsources: {data: {}}\ntables:\n"
                                "  main: [{from: data}]\n  out: [{from: data}, %s]\n"
                                "data: {table: main, id: id, treatment: d}\n"
                                "design: {type: complete}\n"
                                "hypotheses: [{id: y, outcome: y, estimator: {method: ols}}]\n",
                                steps));
}

/* The cells of a column of the table "out", between bars. */
static const char *column_of(const char *steps, const char *name)
{
    write_plan(steps);
    answer(0, "rm -f out.csv; pap check plan.yaml --data data.csv --save out=out.csv");
    return shell("awk -F, 'NR == 1 {for (i = 1; i <= NF; i++) if ($i == \"%s\") at = i; next}"
                 "{printf \"%%s|\", $at}' out.csv",
                 name)
        .out;
}

static void expressions_mean_what_they_do_in_r(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"`_n` * 10", "10|20|30|40|"},
        {"round(x)", "2||-7|2|"},
        {"x %% 2", "0.5||1|1.5|"},
        {"-2^2 + x %/% 2", "-3||-8|-4|"},
        {"x > 0 | TRUE", "1|1|1|1|"},
        {"x %in% c(-7, 2.5)", "1|0|1|0|"},
        {"case_when(x > 2 ~ 1, x < 0 ~ 2, .default = 3)", "1|3|2|3|"},
        {"rowMeans(cbind(x, y), na.rm = TRUE)", "2.75|1|-1.5|1.75|"},
        {"y - mean(y[d == 0])", "1.5|-0.5|2.5|0.5|"},
        {"quantile(y, 0.25)", "1.75|1.75|1.75|1.75|"},
        {"tolower(s) == 'fig'", "1|1|0||"},
        {"as.Date('2 Feb 1970', '%d %b %Y')", "32|32|32|32|"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++)
        assert_string_equal(
            column_of(pap_arena_printf(&test_arena, "{set: [\"v = %s\"]}", cases[i][0]), "v"),
            cases[i][1]);
}

static void steps_mean_what_dplyrs_verbs_do(void **state)
{
    (void)state;
    assert_string_equal(column_of("{keep: x > 0}", "id"), "1|4|");
    assert_string_equal(column_of("{set: [v = lag(y)], by: [g], order: [id]}", "v"), "|3||4|");
    assert_string_equal(column_of("{collapse: [v = sum(y)], by: [g]}", "v"), "4|6|");
    assert_string_equal(column_of("{append: data}", "id"), "1|1|2|2|3|3|4|4|");
    assert_string_equal(column_of("{join: data, by: [id], columns: [y], prefix: b_}", "b_y"),
                        "3|1|4|2|");
    assert_string_equal(column_of("{wider: d, values: [y], by: [g]}", "y_1"), "3|4|");
    assert_string_equal(column_of("{longer: [y, x], names_to: n, values_to: v},"
                                  "{collapse: ['v = sum(v, na.rm = TRUE)'], by: [id]}",
                                  "v"),
                        "5.5|1|-3|3.5|");
}

static void the_manuals_translations_run(void **state)
{
    (void)state;
    const char *page = read_text(source_path("docs/tables.md"));
    assert_contains(page, read_text(source_path("docs/examples/two-files/plan.yaml")));
    const char *line = strstr(page, "| `gen ");
    for (; *line == '|'; line = strchr(line, '\n') + 1) {
        const char *end = strchr(line, '\n') - strlen("` |"), *start = end;
        while (start[-1] != '`')
            start--;
        write_plan(pap_arena_printf(&test_arena, *start == '{' ? "%.*s" : "{%.*s}",
                                    (int)(end - start), start));
        write_text("other.csv", "id,z\n1,2\n");
        shell("sed -i 's/{data: {}}/{data: {}, other: {}}/; s/^  main: .*/&\\n  o: [{from: "
              "other}]/' plan.yaml");
        answer(0, "pap estimate plan.yaml data=data.csv other=other.csv");
    }
}

static void errors_teach(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"{keep: 'inlist(x, 1, 2)'}", "%in% c(1, 2, 3)"},
                                           {"{keep: 'missing(x)'}", "is.na(x)"},
                                           {"{keep: x == .}", "is.na"},
                                           {"{set: ['v = cond(x, 1, 2)']}", "ifelse"},
                                           {"{set: [v = sqr(x)]}", "sqrt"},
                                           {"{set: [v = sqr(x)]}", "^"},
                                           {"{set: [v = as.numeric(s)]}", "line 2"},
                                           {"{set: [v = s + 1]}", "step 2"},
                                           {"{set: [v = tolower(d)]}", "yes and no"},
                                           {"{join: data, by: [g], columns: [y], prefix: b}", "g"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        write_plan(cases[i][0]);
        refused(cases[i][1], "pap estimate plan.yaml data.csv");
    }
}

static void text_that_reaches_an_analysis_has_one_spelling(void **state)
{
    (void)state;
    write_plan("{keep: y > 0}");
    shell("sed -i 's/treatment: d/&, covariates: [s]/' plan.yaml");
    refused("letter case", "pap estimate plan.yaml data.csv");
}

static void input_past_a_limit_is_refused(void **state)
{
    (void)state;
    pap_buffer text = {0};
    for (int i = 0; i < 300; i++)
        pap_buffer_puts(&text, "(");
    write_plan(pap_arena_printf(&test_arena, "{keep: '%sx'}", text.data));
    refused("200", "pap check plan.yaml");
    pap_buffer_truncate(&text, 0);
    for (int i = 0; i < 6; i++)
        pap_buffer_printf(&text, "k%d: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], ", i);
    write_plan(pap_arena_printf(&test_arena, "{for: {%s}, keep: 'x > {k0}{k1}{k2}{k3}{k4}{k5}'}",
                                text.data));
    refused("10000", "pap check plan.yaml");
    pap_buffer_truncate(&text, 0);
    pap_buffer_puts(&text, "a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        pap_buffer_printf(&text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    write_text("plan.yaml", text.data);
    refused("1000000", "pap check plan.yaml");
    pap_buffer_free(&text);
}

static void a_new_plan_in_yaml_is_the_one_in_json(void **state)
{
    (void)state;
    write_text("data.csv", "id,arm,age: years,score\n1,no,30,1.5\n2,yes #1,41,2\n3,no,35,0.2\n"
                           "4,yes #1,52,4\n");
    answer(0, "pap new plan.yaml --from data.csv");
    answer(0, "pap new plan.json --from data.csv");
    assert_contains(read_text("plan.yaml"), "\n# ");
    assert_true(json_equal(json_at(answer(0, "pap check plan.yaml"), "plan"),
                           json_at(answer(0, "pap check plan.json"), "plan")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(expressions_mean_what_they_do_in_r),
                                       scratch_test(steps_mean_what_dplyrs_verbs_do),
                                       scratch_test(the_manuals_translations_run),
                                       scratch_test(errors_teach),
                                       scratch_test(text_that_reaches_an_analysis_has_one_spelling),
                                       scratch_test(input_past_a_limit_is_refused),
                                       scratch_test(a_new_plan_in_yaml_is_the_one_in_json)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

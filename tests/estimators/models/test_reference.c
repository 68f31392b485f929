/* Linear models, and each row of docs/stata-and-r.md, against what reference.R computes. */
#include <math.h>
#include <string.h>

#include "tests/support/support.h"

#define HERE "tests/estimators/models/"

static const char *const plan_start =
    "pap: 1\ntitle: t\ndata: {id: id, treatment: d, covariates: [age]}\ndesign: {type: complete}\n"
    "models:\n"
    "  - {id: m, formula: y ~ d * female + arm, se: classical}\n"
    "  - {id: a, formula: y ~ d + age, cluster: district}\n"
    "  - {id: b, formula: y2 ~ d, cluster: district}\n";

static json_t *estimate(const char *rest)
{
    write_text("plan.yaml", pap_arena_printf(&test_arena, "%s%s\n", plan_start, rest));
    return answer(0, "pap estimate plan.yaml '%s'", source_path(HERE "trial.csv"));
}

/* With the usual p and interval, which other software gives. */
static json_t *finding_of(const char *hypothesis)
{
    json_t *found =
        json_at(estimate(pap_arena_printf(&test_arena, "hypotheses: [{id: h, %s}]", hypothesis)),
                "hypotheses.0");
    assert_string_equal(text_at(found, "status"), "reported");
    json_object_update(found, json_object_get(found, "usual"));
    return found;
}

static bool agrees(const json_t *got, const json_t *want)
{
    if (json_is_number(want))
        return fabs(json_number_value(got) / json_number_value(want) - 1) < 1e-6;
    return agrees(json_array_get(got, 0), json_array_get(want, 0)) &&
           agrees(json_array_get(got, 1), json_array_get(want, 1));
}

static size_t misses(const char *what, const json_t *found, json_t *wanted)
{
    const char *key;
    json_t *want;
    size_t count = 0;
    json_object_foreach (wanted, key, want)
        if (!agrees(json_at(found, key), want)) {
            print_error("%s: %s is %.12g, not %.12g\n", what, key,
                        json_number_value(json_at(found, key)), json_number_value(want));
            count++;
        }
    return count;
}

static void findings_match_the_reference(void **state)
{
    (void)state;
    json_t *want, *cases = json_at(read_json(source_path(HERE "reference.json")), "cases");
    const char *hypothesis;
    size_t wrong = 0;
    assert_true(json_object_size(cases) > 50);
    json_object_foreach (cases, hypothesis, want)
        wrong += misses(hypothesis, finding_of(hypothesis), want);
    assert_int_equal(wrong, 0);
}

/* The code in one cell of a Markdown row, counted from 0; or "". */
static const char *code_in(const char *row, size_t cell)
{
    char *code = PAP_NEW(&test_arena, char, strcspn(row, "\n") + 1), *end = code;
    bool inside = false;
    for (size_t at = 0; *++row != '\n';)
        if (*row == '`')
            inside = !inside;
        else if (!inside)
            at += *row == '|';
        else if (at == cell && *row != '\\')
            *end++ = *row;
    return code;
}

static size_t model_misses(const char *model, json_t *terms)
{
    const char *term;
    json_t *want;
    size_t wrong = 0;
    if (!terms)
        finding_of(pap_arena_printf(&test_arena, "model: {%s}, term: d", model));
    json_object_foreach (terms, term, want) {
        const char *h = pap_arena_printf(&test_arena, "model: {%s}, term: '%s'", model, term);
        wrong += misses(h, finding_of(h), want);
    }
    return wrong;
}

static size_t hypothesis_misses(const char *hypothesis, json_t *want)
{
    return misses(hypothesis, finding_of(hypothesis), want);
}

static size_t estimator_misses(const char *estimator, json_t *want)
{
    return hypothesis_misses(pap_arena_printf(&test_arena, "outcome: y, %s", estimator), want);
}

static size_t test_misses(const char *test, json_t *want)
{
    const json_t *result = estimate(
        pap_arena_printf(&test_arena,
                         "hypotheses: [{for: {v: [y, y2, took, age]}, id: '{v}', term: d,\n"
                         "  model: {formula: '{v} ~ d', se: classical, inference: usual}}]\n"
                         "tests: [{id: t, of: ['*'], %s}]",
                         test));
    return misses(test, json_at(result, "tests.0.adjusted_p"), want);
}

/* A row with no R must still run. */
static void each_translation_gives_what_r_gives(void **state)
{
    (void)state;
    static const struct {
        const char *heading;
        size_t (*misses)(const char *plan, json_t *want);
    } sections[] = {{"Regressions", model_misses},
                    {"After the fit", hypothesis_misses},
                    {"Estimators", estimator_misses},
                    {"Multiple tests", test_misses}};
    const json_t *reference = read_json(source_path(HERE "reference.json"));
    const char *page = read_text(source_path("docs/stata-and-r.md"));
    size_t wrong = 0;
    for (size_t s = 0; s < PAP_COUNT(sections); s++) {
        const json_t *commands = json_object_get(reference, sections[s].heading);
        const char *start =
            strstr(page, pap_arena_printf(&test_arena, "## %s", sections[s].heading));
        size_t compared = 0;
        for (const char *row = strchr(strstr(start, "|---"), '\n') + 1; *row == '|';
             row = strchr(row, '\n') + 1) {
            const char *command = code_in(row, 1);
            json_t *want = json_object_get(commands, command);
            if (*command && !want)
                fail_msg("run reference.R again, for %s", command);
            wrong += sections[s].misses(code_in(row, 2), want);
            compared += want != NULL;
        }
        assert_int_equal(compared, json_object_size(commands));
    }
    assert_int_equal(wrong, 0);
}

static void the_example_in_the_manual_runs(void **state)
{
    (void)state;
    const outcome done =
        shell("awk '/^```/ && inside {exit} inside; /^```yaml/ {inside = 1}' '%s' >plan.yaml && "
              "pap estimate plan.yaml '%s'",
              source_path("docs/models.md"), source_path("docs/examples/training/trial.csv"));
    assert_int_equal(done.status, 0);
    assert_contains(done.out, "anyone");
    assert_contains(done.out, "share_female");
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(findings_match_the_reference),
                                       scratch_test(each_translation_gives_what_r_gives),
                                       scratch_test(the_example_in_the_manual_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

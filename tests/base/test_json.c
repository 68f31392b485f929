/* The bytes of JSON, which are hashed, and the fields of errors. */
#include "tests/support/support.h"

#include <string.h>

static const char *written(const json_t *value, pap_json_style style)
{
    pap_buffer text = {0};
    pap_json_write(value, style, &text);
    return pap_arena_adopt(&test_arena, text.data);
}

/* The expected texts are those of Jansson 2.14. */
static void json_is_written_as_logs_hold_it(void **state)
{
    (void)state;
    assert_string_equal(
        written(json_of("[1e15, 9e15, 1e14, 1e-5, 0.0001, -0.0, 1e100, 5, 5.0, 0.05]"),
                PAP_JSON_COMPACT),
        "[1e15,9e15,100000000000000.0,1e-5,0.0001,-0.0,1e100,5,5.0,0.05]");
    assert_string_equal(written(json_of("[1e15, 0.05, 0.30000000000000004]"), PAP_JSON_COMPACT),
                        "[1000000000000000.0,0.050000000000000003,0.30000000000000004]");
    const json_t *nested = json_of("{'b': [true, {}], 'ab': [], 'a': null}");
    assert_string_equal(written(nested, PAP_JSON_SORTED), "{\"a\":null,\"ab\":[],\"b\":[true,{}]}");
    assert_string_equal(written(nested, PAP_JSON_INDENTED),
                        "{\n  \"b\": [\n    true,\n    {}\n  ],\n  \"ab\": [],\n  \"a\": null\n}");
    assert_string_equal(written(keep(json_string("\"\\/\b\f\n\r\t\x1f\x7fé")), PAP_JSON_COMPACT),
                        "\"\\\"\\\\/\\b\\f\\n\\r\\t\\u001F\x7fé\"");
}

static void any_double_is_read_back(void **state)
{
    (void)state;
    for (uint64_t i = 0, bits = 1; i < 5000; i++) {
        double value;
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        memcpy(&value, &bits, sizeof value);
        const json_t *list = keep(json_pack("[o]", pap_json_number(value)));
        assert_true(json_equal(list, keep(json_loads(written(list, PAP_JSON_COMPACT), 0, NULL))));
    }
}

static void a_huge_integer_is_called_too_large(void **state)
{
    (void)state;
    static const char text[] = "{\n\"seed\": 9223372036854775808}";
    pap_error err;
    json_t *value;
    assert_int_equal(pap_json_parse(text, strlen(text), "plan.json", &value, &err), PAP_EINPUT);
    assert_contains(err.message + err.hint, "The number is too large");
    assert_int_equal(err.row, 2);
}

static void an_error_keeps_its_hint_and_its_first_fields(void **state)
{
    (void)state;
    pap_error err;
    assert_int_equal(pap_fail_at(&err, PAP_EINPUT, PAP_AT(.column = "age", .row = 7),
                                 "\"%s\" is no number. Mend %s", "Dr. No", "it"),
                     PAP_EINPUT);
    pap_error_prefix(&err, "%s: ", "a.csv");
    pap_error_append(&err, ". Or list it as missing");
    pap_error_locate(&err, PAP_AT(.file = "a.csv", .column = "other", .row = 1));
    assert_string_equal(err.message,
                        "a.csv: \"Dr. No\" is no number. Mend it. Or list it as missing");
    assert_string_equal(err.message + err.hint, "Mend it. Or list it as missing");
    assert_true(err.row == 7 && strcmp(err.column, "age") == 0 && strcmp(err.file, "a.csv") == 0);

    pap_error_set(&err, "%s", "No hint. None at all");
    assert_true(!err.hint && !err.row && !*err.file);
    pap_error_append(&err, ". Now one");
    assert_string_equal(err.message + err.hint, "Now one");
    pap_error_prefix(&err, "%3000s", "");
    assert_true(!err.hint && strlen(err.message) == sizeof err.message - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_is_written_as_logs_hold_it),
        cmocka_unit_test(any_double_is_read_back),
        cmocka_unit_test(a_huge_integer_is_called_too_large),
        cmocka_unit_test(an_error_keeps_its_hint_and_its_first_fields)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

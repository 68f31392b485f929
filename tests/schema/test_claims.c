#include "tests/support/support.h"

#include <math.h>
#include <string.h>

#include "schema/claims.h"

static pap_claims *claims_of(const char *text)
{
    pap_claims *claims;
    pap_error err;
    assert_ok(pap_claims_parse(text, strlen(text), "c.csv", &claims, &err), &err);
    return claims;
}

static void a_number_holds_for_what_rounds_to_it(void **state)
{
    (void)state;
    const struct {
        const char *printed;
        double holds, fails;
    } cases[] = {{"1,794", 1794.34, 1794.6},
                 {"0.125", 0.1255, 0.12551},
                 {"0.13", 0.125, 0.1249},
                 {"0.12", 0.125, 0.1251},
                 {"1.00", 1.005, 1.006},
                 {"0.10", 0.104, 0.11},
                 {"−0.5", -0.52, 0.5},
                 {"– 0.5", -0.52, 0.5},
                 {"-0.00", 0.004, 0.006},
                 {"[0.021]", 0.0214, -0.021},
                 {"[-.3,", -0.26, 0.3},
                 {"0.034**", 0.0336, 0.0346},
                 {"$-$0.5$^{***}$", -0.5, 0.5},
                 {"−$1,794.3", -1794.34, -1794.4},
                 {"3.4%", 0.0344, 3.4},
                 {"3.4 pp", 0.0344, 0.035},
                 {"0,5", 0.54, 5},
                 {"0·52", 0.52, 52},
                 {"1 794", 1794, 1},
                 {"1.2e-5", 1.24e-5, 1.26e-5},
                 {"1.2 × 10⁻⁵", 1.24e-5, 1.2},
                 {"<0.001", 0.0009, 0.0011},
                 {"< .001", -0.0009, -50},
                 {"p≥0.99", 1, 0.98},
                 {"0", 0.4, NAN},
                 {">1", 2, INFINITY}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_claims *claims =
            claims_of(pap_arena_printf(&test_arena, "id\testimate\ny\t%s\n", cases[i].printed));
        const pap_printed *number = &claims->rows[0].numbers[PAP_CLAIM_ESTIMATE];
        assert_string_equal(number->text, cases[i].printed);
        if (!pap_printed_holds(number, cases[i].holds) || pap_printed_holds(number, cases[i].fails))
            fail_msg("%s is misread", cases[i].printed);
        pap_claims_free(claims);
    }
}

static void a_row_is_read_whole(void **state)
{
    (void)state;
    pap_claims *claims = claims_of("Table 2\nID,Estimate,SE,p,N,scale,reject,exploratory,location\n"
                                   "y,3.4***,-1.2,0.004*,\"1,200\",100,Yes,,Table 2\n"
                                   "y,1e3,,,,,no,yes,\nz,—,,,,,,,\n");
    const pap_claim *row = claims->rows;
    assert_int_equal(claims->count, 3);
    assert_true(pap_printed_holds(&row->numbers[PAP_CLAIM_SE], 0.012));
    assert_true(pap_printed_holds(&row->numbers[PAP_CLAIM_P], 0.004));
    assert_true(pap_printed_holds(&row->numbers[PAP_CLAIM_N], 1200));
    assert_close(pap_printed_slack(&row->numbers[PAP_CLAIM_ESTIMATE]), 0.0005, 1e-12);
    assert_string_equal(row->numbers[PAP_CLAIM_SE].cell, "c.csv, line 3, column \"se\"");
    assert_string_equal(row->location, "Table 2");
    assert_true(row->stars == 3 && row->reject == PAP_CLAIM_YES && !row->exploratory);
    assert_close(pap_printed_slack(&row[1].numbers[PAP_CLAIM_ESTIMATE]), 500, 1e-12);
    assert_true(row[1].reject == PAP_CLAIM_NO && row[1].exploratory && !row[1].empty);
    assert_true(row[2].empty);
    pap_claims_free(claims);
}

static void a_cell_may_hold_its_error_or_interval(void **state)
{
    (void)state;
    pap_claims *claims = claims_of("id\testimate\tp\tci\n"
                                   "a\t0.99** (0.25)\tns\t\n"
                                   "b\t\\num{-1.5} [\\num{-2.5}, \\num{-0.5}]\t\t\n"
                                   "c\t1.20 (0.30) [0.61; 1.79]\t\t\n"
                                   "d\t−1.9\t\t(−2.7–−1.1)\n");
    const double expected[][4] = {{0.99, 0.25, NAN, NAN},
                                  {-1.5, NAN, -2.5, -0.5},
                                  {1.2, 0.3, 0.61, 1.79},
                                  {-1.9, NAN, -2.7, -1.1}};
    const pap_claim_field fields[] = {PAP_CLAIM_ESTIMATE, PAP_CLAIM_SE, PAP_CLAIM_CI_LOW,
                                      PAP_CLAIM_CI_HIGH};
    for (size_t row = 0; row < PAP_COUNT(expected); row++)
        for (size_t i = 0; i < PAP_COUNT(fields); i++) {
            const pap_printed *number = &claims->rows[row].numbers[fields[i]];
            assert_true(number->text ? number->value == expected[row][i] : isnan(expected[row][i]));
        }
    assert_int_equal(claims->rows[0].stars, 2);
    assert_true(pap_printed_holds(&claims->rows[0].numbers[PAP_CLAIM_P], 0.051));
    assert_false(pap_printed_holds(&claims->rows[0].numbers[PAP_CLAIM_P], 0.049));
    pap_claims_free(claims);
}

static void a_row_with_no_id_accounts_for_a_table(void **state)
{
    (void)state;
    pap_claims *claims = claims_of("id,location,other,estimate\n,Table 3,yes,\ny,Table 2,,1\n");
    assert_int_equal(claims->count, 1);
    assert_int_equal(claims->excused.count, 1);
    assert_string_equal(claims->excused.items[0], "Table 3");
    pap_claims_free(claims);
}

static void decimal_commas_hold_for_the_whole_table(void **state)
{
    (void)state;
    pap_claims *claims = claims_of("id;estimate;se;ci_high;n\ny;1,794;(0,52);2.815;1.200\n");
    const pap_printed *numbers = claims->rows->numbers;
    assert_true(numbers[PAP_CLAIM_ESTIMATE].value == 1.794);
    assert_true(numbers[PAP_CLAIM_CI_HIGH].value == 2815 && numbers[PAP_CLAIM_N].value == 1200);
    pap_claims_free(claims);
}

static void what_would_go_unchecked_is_refused(void **state)
{
    (void)state;
    const char *cases[][2] = {{"id,estimates\ny,1\n", "Did you mean \"estimate\""},
                              {"id,p,P\ny,1,2\n", "two columns"},
                              {"id,estimate\n", "has 0 claims"},
                              {"id,estimate\ny,1\n,(0.5)\n", "line 3, column \"id\" is empty"},
                              {"id,estimate,se\ny,0.5 (0.1),0.2\n", "another cell"},
                              {"id,estimate\ny,0.5²\n", "not a number as printed"},
                              {"id,p\ny,<>0.5\n", "not a number as printed"},
                              {"id,estimate\ny,(419)\n", "brackets may mean a negative"},
                              {"id,se\ny,ns\n", "not a number as printed"},
                              {"id,reject\ny,maybe\n", "neither yes nor no"},
                              {"id,estimate,scale\ny,0,0\n", "no scale"},
                              {"id,estimate,scale\ny,1,-1\n", "no scale"},
                              {"id;estimate;se;p\ny;1,794;0.5;0,02\n", "ambiguous"}};
    for (size_t i = 0; i < PAP_COUNT(cases); i++) {
        pap_claims *claims;
        pap_error err;
        assert_int_equal(pap_claims_parse(cases[i][0], strlen(cases[i][0]), "c.csv", &claims, &err),
                         PAP_EINPUT);
        assert_contains(err.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_number_holds_for_what_rounds_to_it),
                                       cmocka_unit_test(a_row_is_read_whole),
                                       cmocka_unit_test(a_cell_may_hold_its_error_or_interval),
                                       cmocka_unit_test(a_row_with_no_id_accounts_for_a_table),
                                       cmocka_unit_test(decimal_commas_hold_for_the_whole_table),
                                       cmocka_unit_test(what_would_go_unchecked_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

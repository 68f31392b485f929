/* Where its assumptions hold, each estimator's 95% interval covers the effect about that often. */
#include <gsl/gsl_cdf.h>

#include "base/random.h"
#include "data/units.h"
#include "mechanism/analysis/analysis.h"
#include "mechanism/plan/columns.h"
#include "mechanism/plan/resolver.h"
#include "tests/support/support.h"

enum { DRAWS = 1000, ROWS = 320, VILLAGE = 8, NORMALS = 20 };
enum {
    D,
    TOOK,
    CHOSE,
    DOSE,
    ITT,
    LATE,
    SEEN,
    RESPONSE,
    GAIN,
    X1,
    Z1 = X1 + 12,
    COLUMNS = X1 + NORMALS
};

static const char *const names[COLUMNS] = {
    "d",   "took", "chose", "dose", "itt", "late", "seen", "response", "gain", "x1",
    "x2",  "x3",   "x4",    "x5",   "x6",  "x7",   "x8",   "x9",       "x10",  "x11",
    "x12", "z1",   "z2",    "z3",   "z4",  "z5",   "z6",   "z7",       "z8"};

#define COVARIATES "['x1','x2','x3','x4','x5','x6','x7','x8','x9','x10','x11','x12']"
#define INSTRUMENTS "'instruments': ['z1','z2','z3','z4','z5','z6','z7','z8']"

static double normal(pap_random *random)
{
    return gsl_cdf_ugaussian_Pinv(pap_random_uniform(random));
}

/* Every effect is 1. `shock` is the village's, and `hidden` drives take-up, dose and outcome. */
static void draw_row(pap_random *random, bool treated, double shock, double *row)
{
    for (int j = X1; j < COLUMNS; j++)
        row[j] = normal(random);
    const double *x = row + X1, hidden = normal(random);
    const double base = x[0] + 0.7 * x[1] + shock + normal(random) * (x[2] > 0 ? 1.3 : 0.6);
    row[D] = treated;
    row[TOOK] = 2 * row[D] + hidden > 1;
    row[ITT] = row[D] * (1 + 0.5 * normal(random)) + base;
    row[LATE] = row[TOOK] + base + hidden;
    row[SEEN] = treated || base < 1.5 ? row[D] + base : NAN; /* the lower bound is the effect */
    row[DOSE] = x[0] + x[3] + row[Z1] + 0.8 * row[Z1 + 1] + hidden + shock * normal(random);
    row[RESPONSE] = row[DOSE] + base;
    row[CHOSE] = 0.4 * x[0] + 0.3 * x[3] + row[Z1 + 7] > 0;
    row[GAIN] = row[CHOSE] + base;
}

typedef struct {
    const char *design, *treatment, *hypotheses;
    bool confounded; /* the response depends on what is hidden */
    bool weak;       /* the instruments barely move the dose */
} scenario;

/* To three decimals, or empty. With printf this would be most of the test's time. */
static void add_cell(pap_buffer *csv, double value)
{
    char *cell = pap_buffer_grow(csv, isnan(value) ? 1 : 8);
    cell[0] = ',';
    if (isnan(value))
        return;
    cell[1] = value < 0 ? '-' : '+';
    cell[4] = '.';
    long digits = lround(1000 * fabs(value));
    for (int at = 7; at > 1; at -= at == 5 ? 2 : 1, digits /= 10)
        cell[at] = (char)('0' + digits % 10);
}

static void draw_table(const scenario *world, bool clustered, pap_random *random, pap_buffer *csv)
{
    pap_buffer_puts(csv, "id,village,site,w");
    for (int j = 0; j < COLUMNS; j++)
        pap_buffer_printf(csv, ",%s", names[j]);
    double shock = 0, row[COLUMNS];
    for (int i = 0; i < ROWS; i++) {
        const int unit = clustered ? i / VILLAGE : i;
        if (clustered && i % VILLAGE == 0)
            shock = 0.7 * normal(random);
        draw_row(random, unit % 2, shock, row);
        const double hidden = world->confounded ? normal(random) : 0;
        const double shift = hidden - (world->weak ? 0.95 * (row[Z1] + 0.8 * row[Z1 + 1]) : 0);
        row[DOSE] += shift;
        row[RESPONSE] += shift + hidden;
        pap_buffer_printf(csv, "\n%d,%d,%d,%d,%d", i, i / VILLAGE, i / 80, 1 + i % 3, unit % 2);
        for (int j = TOOK; j < COLUMNS; j++)
            add_cell(csv, row[j]);
    }
}

static void tally(const pap_plan *plan, const pap_buffer *csv, double *covered)
{
    pap_arena arena = {0};
    const pap_table_request request = pap_plan_request(&arena, plan, NULL, NULL);
    pap_table *table;
    pap_frame *frame;
    pap_result *result;
    pap_error err;
    assert_ok(pap_units_parse(csv->data, csv->size, "draw.csv", &request, &table, &err), &err);
    assert_ok(pap_frame_build(plan, table, NULL, &frame, &err), &err);
    assert_ok(pap_analyse(&(pap_analysis){.frame = frame}, &result, &err), &err);
    for (size_t h = 0; h < plan->hypothesis_count; h++)
        covered[h] += result->findings[h].ci[0] <= 1 && 1 <= result->findings[h].ci[1];
    pap_result_free(result);
    pap_frame_free(frame);
    pap_table_free(table);
    pap_arena_free(&arena);
}

/* The simulation's own error is 0.7 points. The sup-score set is conservative. */
static void check_coverage(const scenario *world)
{
    pap_plan *plan;
    pap_error err;
    assert_ok(
        pap_plan_resolve(json_of("{'pap': 1, 'title': 't', 'design': {%s}, 'data': {'id': 'id',"
                                 "'treatment': '%s', 'covariates': " COVARIATES "},"
                                 "'hypotheses': [%s]}",
                                 world->design, world->treatment, world->hypotheses),
                         "plan", &plan, &err),
        &err);
    const pap_digest key = pap_seed_key(&(pap_digest){{0}}, "coverage", world->design);
    double *covered = PAP_NEW(&test_arena, double, plan->hypothesis_count);
    for (int draw = 0; draw < DRAWS; draw++) {
        pap_random random;
        pap_buffer csv = {0};
        pap_random_start(&random, &key, draw);
        draw_table(world, plan->design.cluster, &random, &csv);
        tally(plan, &csv, covered);
        pap_buffer_free(&csv);
    }
    for (size_t h = 0; h < plan->hypothesis_count; h++)
        print_message("  %-22s %.1f%%\n", plan->hypotheses[h].id, 100 * covered[h] / DRAWS);
    for (size_t h = 0; h < plan->hypothesis_count; h++) {
        assert_in_range(covered[h], 0.925 * DRAWS, world->weak ? DRAWS : 0.975 * DRAWS);
    }
    pap_plan_free(plan);
}

#define WITH(id, outcome, method, options)                                                         \
    "{'id': '" id "', 'outcome': '" outcome "', 'estimator': {'method': '" method "'" options "}}"

static const char trial[] = WITH("difference", "itt", "difference", "") "," //
    WITH("ols", "itt", "ols", "") ","                                       //
    WITH("weighted", "itt", "ols", ", 'weights': 'w'") ","                  //
    WITH("lin", "itt", "lin", "") ","                                       //
    WITH("iv", "late", "iv", ", 'endogenous': 'took'") ","                  //
    WITH("lee_bounds", "seen", "lee_bounds", "");

static const char controls[] = WITH("double_selection", "response", "double_selection", "") "," //
    WITH("cv", "response", "double_selection", ", 'penalty': 'cv'") ","                         //
    WITH("partialling_out", "response", "partialling_out", "") ","                              //
    WITH("sqrt", "response", "partialling_out", ", 'penalty': 'sqrt'");

static const char instruments[] = WITH("both", "response", "lasso_iv", "," INSTRUMENTS) "," //
    WITH("controls", "response", "lasso_iv", ", 'instruments': 'z1'") ","                   //
    WITH("instruments", "response", "lasso_iv", ", 'select_controls': false," INSTRUMENTS);

static const char weighting[] = WITH("dml", "gain", "dml", ", 'learner': 'lasso'") "," //
    WITH("aipw", "gain", "aipw", ", 'learner': 'ols'") ","                             //
    WITH("att", "gain", "aipw", ", 'learner': 'ols', 'estimand': 'att'") ","           //
    WITH("tmle", "gain", "tmle", ", 'learner': 'ols'") ","                             //
    WITH("residual_balancing", "gain", "residual_balancing", "");

static void regressions_cover_in_a_trial(void **state)
{
    (void)state;
    check_coverage(&(scenario){"'type': 'complete'", "d", trial});
}

static void regressions_cover_with_blocks_and_clusters(void **state)
{
    (void)state;
    check_coverage(
        &(scenario){"'type': 'complete', 'block': 'site', 'cluster': 'village'", "d", trial});
}

static void selected_controls_cover(void **state)
{
    (void)state;
    check_coverage(&(scenario){"'type': 'observational'", "dose", controls});
    check_coverage(&(scenario){"'type': 'observational', 'cluster': 'village'", "dose", controls});
}

static void propensities_and_weights_cover(void **state)
{
    (void)state;
    check_coverage(&(scenario){"'type': 'observational'", "chose", weighting});
    check_coverage(
        &(scenario){"'type': 'observational', 'cluster': 'village'", "chose", weighting});
    check_coverage(&(scenario){
        "'type': 'observational'", "dose",
        WITH("dml", "response", "dml", ", 'learner': 'lasso', 'instruments': ['z1', 'z2']"),
        .confounded = true});
}

static void selected_instruments_cover(void **state)
{
    (void)state;
    check_coverage(&(scenario){"'type': 'observational'", "dose", instruments, .confounded = true});
}

static void the_sup_score_set_covers_with_weak_instruments(void **state)
{
    (void)state;
    check_coverage(&(scenario){
        "'type': 'observational'", "dose",
        WITH("sup_score", "response", "lasso_iv", ", 'inference': 'sup_score'," INSTRUMENTS),
        .confounded = true, .weak = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regressions_cover_in_a_trial),
        cmocka_unit_test(regressions_cover_with_blocks_and_clusters),
        cmocka_unit_test(selected_controls_cover),
        cmocka_unit_test(propensities_and_weights_cover),
        cmocka_unit_test(selected_instruments_cover),
        cmocka_unit_test(the_sup_score_set_covers_with_weak_instruments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "verifier/claims/comparison.h"

#include <math.h>
#include <string.h>

#include "estimators/models/model.h"
#include "verifier/claims/excuses.h"
#include "verifier/claims/findings.h"
#include "verifier/claims/paper.h"

/* A test's own p: the joint one or, for a family, the level at which it first rejects. */
static double p_of_test(const pap_test *test, const pap_decision *decision)
{
    double least = pap_json_double(decision->details, "p");
    if (!isnan(least))
        return least;
    for (size_t i = 0; i < test->count; i++)
        least = fmin(least, decision->adjusted_p[i]);
    return least;
}

double pap_adjusted_p_for(const pap_report *report, size_t index, const pap_printed *printed)
{
    const pap_plan *plan = report->result->plan;
    const pap_decision *const both[] = {report->result->decisions, report->decisions};
    for (size_t k = 0; k < PAP_COUNT(both); k++)
        for (size_t t = 0; t < plan->test_count; t++) {
            const size_t place = pap_test_place(&plan->tests[t], index);
            if (place < plan->tests[t].count &&
                pap_printed_holds(printed, both[k][t].adjusted_p[place]))
                return both[k][t].adjusted_p[place];
        }
    return pap_ruling_on(plan, both[0], index).adjusted_p;
}

/* What the plan gives for one id. */
typedef struct {
    double numbers[PAP_CLAIM_FIELDS];
    const pap_usual *usual; /* what the guard replaced, or NULL */
    bool rejects, rejects_as_reported;
    bool wholly_omitted; /* a test, none of whose hypotheses the paper reports */
    bool decided;        /* whether it can be said to reject or not */
    pap_conclusion conclusion;
    bool beside_manual; /* an adjusted p then depends on an analysis that pap cannot run */
    double level;       /* of a test that rejects; NaN otherwise */
    pap_grade lacking;  /* the grade of a claim on what it does not give */
} planned;

static double bound_of(const pap_finding *finding, size_t side)
{
    const json_t *bound = json_array_get(json_object_get(finding->details, "bounds"), side);
    return json_is_number(bound) ? json_number_value(bound) : NAN;
}

static double mean_of(const pap_finding *finding, const char *arm)
{
    return pap_json_double(json_object_get(json_object_get(finding->details, "arms"), arm), "mean");
}

void pap_planned_numbers(const pap_result *result, size_t index, double out[PAP_CLAIM_FIELDS])
{
    const pap_finding *f = &result->findings[index];
    const double statistic = pap_json_double(f->details, "statistic");
    const double numbers[PAP_CLAIM_FIELDS] = {
        [PAP_CLAIM_ESTIMATE] = f->estimate,
        [PAP_CLAIM_SE] = f->se,
        [PAP_CLAIM_P] = f->p,
        [PAP_CLAIM_ADJUSTED_P] = pap_ruling_on(result->plan, result->decisions, index).adjusted_p,
        [PAP_CLAIM_CI_LOW] = f->ci[0],
        [PAP_CLAIM_CI_HIGH] = f->ci[1],
        [PAP_CLAIM_BOUND_LOW] = bound_of(f, 0),
        [PAP_CLAIM_BOUND_HIGH] = bound_of(f, 1),
        [PAP_CLAIM_N] = f->status == PAP_REPORTED ? (double)f->n : NAN,
        /* A result of format 1 holds no statistic. */
        [PAP_CLAIM_STATISTIC] = isnan(statistic) ? f->estimate / f->se : statistic,
        [PAP_CLAIM_DF] = isfinite(f->df) ? f->df : NAN,
        [PAP_CLAIM_D] = pap_json_double(f->details, "d"),
        [PAP_CLAIM_ETA2] = pap_json_double(f->details, "eta2"),
        [PAP_CLAIM_BETA] = pap_json_double(f->details, "beta"),
        [PAP_CLAIM_CONTROL_MEAN] = mean_of(f, "control"),
        [PAP_CLAIM_TREATED_MEAN] = mean_of(f, "treated")};
    memcpy(out, numbers, sizeof numbers);
}

static bool has_manual(const pap_result *result, const pap_test *test)
{
    for (size_t i = 0; i < test->count; i++)
        if (result->findings[test->of[i]].status == PAP_MANUAL)
            return true;
    return false;
}

static bool is_beside_manual(const pap_result *result, size_t index)
{
    const pap_plan *plan = result->plan;
    for (const pap_test *test = plan->tests; test < plan->tests + plan->test_count; test++)
        if (pap_test_place(test, index) < test->count && has_manual(result, test))
            return true;
    return false;
}

static planned plan_for_hypothesis(const pap_report *report, const pap_claim *claim, size_t index)
{
    const pap_result *result = report->result;
    const pap_finding *f = &result->findings[index];
    const bool run = f->status == PAP_REPORTED || f->status == PAP_UNREPORTED;
    const pap_printed *adjusted = &claim->numbers[PAP_CLAIM_ADJUSTED_P];
    planned out = {.usual = f->usual.replaced ? &f->usual : NULL,
                   .rejects = pap_ruling_on(result->plan, result->decisions, index).rejected,
                   .rejects_as_reported =
                       pap_ruling_on(result->plan, report->decisions, index).rejected,
                   .decided = run,
                   .conclusion = report->conclusions.hypotheses[index],
                   .beside_manual = adjusted->text && is_beside_manual(result, index),
                   .level = NAN,
                   .lacking = run ? PAP_CHECK_FAIL : PAP_CHECK_UNPROVEN};
    pap_planned_numbers(result, index, out.numbers);
    out.numbers[PAP_CLAIM_ADJUSTED_P] =
        run && adjusted->text ? pap_adjusted_p_for(report, index, adjusted) : NAN;
    return out;
}

static planned plan_for(const pap_report *report, const pap_claim *claim)
{
    const pap_plan *plan = report->result->plan;
    const pap_hypothesis *h = pap_plan_hypothesis(plan, claim->id);
    const pap_test *test = pap_plan_test(plan, claim->id);
    if (h)
        return plan_for_hypothesis(report, claim, (size_t)(h - plan->hypotheses));
    planned out = {.level = NAN, .lacking = claim->exploratory ? PAP_CHECK_NOTE : PAP_CHECK_FAIL};
    for (size_t i = 0; i < PAP_CLAIM_FIELDS; i++)
        out.numbers[i] = NAN;
    if (pap_plan_summary(plan, claim->id)) {
        out.numbers[PAP_CLAIM_ESTIMATE] = pap_json_double(report->result->described, claim->id);
        out.numbers[PAP_CLAIM_N] = out.numbers[PAP_CLAIM_ESTIMATE];
        out.lacking = PAP_CHECK_FAIL;
    }
    if (test) {
        const pap_decision *whole = &report->result->decisions[test - plan->tests];
        out.numbers[PAP_CLAIM_P] = out.numbers[PAP_CLAIM_ADJUSTED_P] = p_of_test(test, whole);
        out.rejects = whole->reject;
        out.rejects_as_reported = report->decisions[test - plan->tests].reject;
        out.conclusion = report->conclusions.tests[test - plan->tests];
        out.beside_manual = has_manual(report->result, test);
        out.level = whole->reject ? test->alpha : NAN;
        out.decided = out.wholly_omitted = true;
        for (size_t i = 0; i < test->count; i++)
            out.wholly_omitted = out.wholly_omitted && report->omitted[test->of[i]];
        out.lacking = PAP_CHECK_UNPROVEN;
    }
    return out;
}

/* With two more digits than the paper, so that a reader sees how it rounds. */
static const char *as_printed(pap_arena *arena, const pap_printed *printed, pap_claim_field field,
                              double value)
{
    enum { MOST_DECIMALS = 12 };
    const double scaled = value * printed->scale;
    const int decimals =
        pap_claim_field_kind(field) == PAP_FIELD_COUNT ? 0 : (int)fmax(printed->decimals, 0) + 2;
    if (isnan(value))
        return "";
    if (decimals > MOST_DECIMALS)
        return pap_arena_printf(arena, "%.15g", scaled);
    if (scaled != 0 && fabs(scaled) < pow(10, -decimals))
        return pap_arena_printf(arena, "%.2g", scaled);
    return pap_arena_printf(arena, "%.*f", decimals, scaled);
}

/* A rejection must survive what the paper leaves out. */
static pap_comparison compare_decision(const pap_claim *claim, const planned *plan)
{
    const bool yes = claim->reject == PAP_CLAIM_YES;
    pap_comparison out = {.claim = claim,
                          .field = "reject",
                          .printed = yes ? "yes" : "no",
                          .planned = "",
                          .grade = plan->lacking};
    out.needs_manual = plan->decided && plan->conclusion == PAP_UNDECIDED;
    if (out.needs_manual)
        out.grade = PAP_CHECK_UNPROVEN;
    if (!plan->decided || out.needs_manual)
        return out;
    const bool rejects = plan->rejects && plan->rejects_as_reported;
    out.planned = rejects ? "yes" : plan->rejects ? "no, on what the paper reports" : "no";
    if (!plan->rejects &&
        (plan->conclusion == PAP_NOT_TESTED || plan->conclusion == PAP_JOINTLY_REJECTED))
        out.planned = pap_conclusion_words[plan->conclusion];
    out.grade = yes == rejects ? PAP_CHECK_PASS : PAP_CHECK_FAIL;
    /* No registered test says either way, as of an analysis that was added after the data. */
    if (yes && plan->conclusion == PAP_NOT_TESTED &&
        plan->numbers[PAP_CLAIM_P] < PAP_CUSTOMARY_LEVEL)
        out.grade = claim->exploratory ? PAP_CHECK_PASS : PAP_CHECK_UNPROVEN;
    out.understated = !yes && !rejects && plan->rejects;
    if (out.understated && plan->wholly_omitted) {
        out.planned = "yes";
        out.grade = PAP_CHECK_FAIL;
    }
    return out;
}

/* A paper may print the p or the interval that Stata or R gives, in place of the guard's. */
static double usual_number(const planned *plan, pap_claim_field field)
{
    if (plan->usual && field == PAP_CLAIM_P)
        return plan->usual->p;
    if (plan->usual && field == PAP_CLAIM_DF)
        return plan->usual->df;
    if (plan->usual && pap_field_is_limit(field))
        return plan->usual->ci[field == PAP_CLAIM_CI_HIGH];
    return NAN;
}

/* Whether a number shows significance at the customary level. */
static bool is_striking(const pap_hypothesis *h, pap_claim_field field, double value)
{
    if (field == PAP_CLAIM_P)
        return value < PAP_CUSTOMARY_LEVEL;
    if (field == PAP_CLAIM_DF)
        return false;
    return field == PAP_CLAIM_CI_LOW ? value > pap_printed_null(h) : value < pap_printed_null(h);
}

static pap_comparison compare_usual(const pap_report *report, const pap_claim *claim,
                                    pap_claim_field field, const planned *plan)
{
    const pap_hypothesis *h = pap_plan_hypothesis(report->result->plan, claim->id);
    const pap_printed *printed = &claim->numbers[field];
    const double usual = usual_number(plan, field), guarded = plan->numbers[field];
    const bool misleads = claim->reject != PAP_CLAIM_NO && is_striking(h, field, usual) &&
                          !is_striking(h, field, guarded);
    return (pap_comparison){
        .claim = claim,
        .field = pap_claim_field_name(field),
        .printed = printed->text,
        .number = printed,
        .value = misleads ? guarded : usual,
        .usual = true,
        .planned = as_printed(report->arena, printed, field, misleads ? guarded : usual),
        .grade = misleads ? PAP_CHECK_UNPROVEN : PAP_CHECK_PASS};
}

bool pap_holds_loosely(const pap_hypothesis *hypothesis, const pap_printed *printed, double value)
{
    const double share = 0.005, slack = pap_printed_slack(printed);
    const pap_model_type *type =
        hypothesis && hypothesis->model ? pap_model_type_find(hypothesis->model->type) : NULL;
    return type && type->settles_loosely && printed->relation == PAP_PRINTED_EQUAL &&
           fabs(printed->value / printed->scale - value) <=
               slack + fmin(2 * slack, share * fabs(value));
}

static pap_comparison compare_number(const pap_report *report, const pap_claim *claim,
                                     pap_claim_field field, const planned *plan)
{
    const pap_printed *printed = &claim->numbers[field];
    const bool adjusted = field == PAP_CLAIM_ADJUSTED_P ||
                          (field == PAP_CLAIM_P && pap_plan_test(report->result->plan, claim->id));
    const bool holds = pap_printed_holds(printed, plan->numbers[field]);
    if (!holds && pap_printed_holds(printed, usual_number(plan, field)))
        return compare_usual(report, claim, field, plan);
    const bool unknown = !holds && adjusted && plan->beside_manual;
    const double value = unknown ? NAN : plan->numbers[field];
    pap_comparison out = {.claim = claim,
                          .field = pap_claim_field_name(field),
                          .printed = printed->text,
                          .number = printed,
                          .value = value,
                          .needs_manual = unknown,
                          .planned = as_printed(report->arena, printed, field, value),
                          .grade = holds                          ? PAP_CHECK_PASS
                                   : unknown || printed->doubtful ? PAP_CHECK_UNPROVEN
                                   : isnan(value)                 ? plan->lacking
                                                                  : PAP_CHECK_FAIL};
    if (pap_claim_field_kind(field) != PAP_FIELD_COUNT && pap_is_last_digit(report->result, &out) &&
        pap_holds_loosely(pap_plan_hypothesis(report->result->plan, claim->id), printed, value))
        out.grade = PAP_CHECK_PASS;
    if (out.grade == PAP_CHECK_FAIL)
        out.excuse = pap_excuse_for(report->result, claim, field, value);
    if (out.excuse)
        out.grade = PAP_CHECK_UNPROVEN;
    return out;
}

/* Stars on an adjusted p speak of that, and any others of the plan's p. Gives whether some ask for
 * more than the plan has. */
static bool compare_stars(const pap_report *report, const pap_claim *claim, const planned *plan,
                          pap_comparison *out)
{
    const bool of_test = pap_plan_test(report->result->plan, claim->id);
    if (!of_test && !pap_plan_hypothesis(report->result->plan, claim->id))
        return false;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
        const pap_printed *printed = &claim->numbers[field];
        const bool adjusted = field == PAP_CLAIM_ADJUSTED_P;
        const double p = plan->numbers[adjusted ? field : PAP_CLAIM_P];
        const double level =
            printed->star_level > 0 ? printed->star_level : pap_level_of_stars(printed->stars);
        if (!printed->stars || fmin(p, plan->level) <= level)
            continue;
        const bool unknown = isnan(p) || ((adjusted || of_test) && plan->beside_manual);
        *out = (pap_comparison){
            .claim = claim,
            .field = "stars",
            .printed = printed->text,
            .value = p,
            .needs_manual = unknown && !isnan(p),
            .planned = unknown
                           ? ""
                           : pap_arena_printf(
                                 report->arena, "p = %.3g, where %s %g", p,
                                 printed->stars == 1 ? "a star needs" : "those stars need", level),
            .grade = unknown || printed->doubtful ? PAP_CHECK_UNPROVEN : PAP_CHECK_FAIL};
        return true;
    }
    return false;
}

size_t pap_claim_compare(const pap_report *report, const pap_claim *claim,
                         pap_comparison out[PAP_MAX_COMPARISONS])
{
    const planned plan = plan_for(report, claim);
    size_t count = 0;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++)
        if (claim->numbers[field].text)
            out[count++] = compare_number(report, claim, field, &plan);
    count += compare_stars(report, claim, &plan, &out[count]);
    if (claim->reject != PAP_CLAIM_UNSTATED)
        out[count++] = compare_decision(claim, &plan);
    return count;
}

bool pap_claims_hold(const pap_claims *claims, const pap_result *result)
{
    pap_arena arena = {0};
    pap_report report = pap_report_open(&arena, claims, result);
    bool hold = true;
    for (size_t row = 0; hold && row < claims->count; row++) {
        pap_comparison found[PAP_MAX_COMPARISONS];
        const size_t count = pap_claim_compare(&report, &claims->rows[row], found);
        for (size_t i = 0; i < count; i++)
            hold = hold && found[i].grade != PAP_CHECK_FAIL;
    }
    pap_report_close(&report);
    pap_arena_free(&arena);
    return hold;
}

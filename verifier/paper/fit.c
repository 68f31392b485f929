#include "verifier/paper/fit.h"

#include <math.h>

#include "estimators/numeric/student.h"

enum { WAYS = 3, RESTATED_DIGITS = 6 };

typedef struct {
    const pap_planned *planned;
    size_t index;
    const pap_hypothesis *hypothesis;
    const pap_finding *finding;
    const double *numbers;
    const pap_printed_result *printed;
} pair;

static pair pair_of(const pap_planned *planned, size_t index, const pap_printed_result *printed)
{
    const pap_result *result = planned->report.result;
    return (pair){planned,
                  index,
                  &result->plan->hypotheses[index],
                  &result->findings[index],
                  planned->numbers[index],
                  printed};
}

pap_planned pap_planned_of(pap_arena *arena, const pap_result *result)
{
    const size_t count = result->plan->hypothesis_count;
    const pap_planned planned = {pap_report_open(arena, NULL, result),
                                 pap_arena_alloc(arena, count, sizeof *planned.numbers)};
    for (size_t i = 0; i < count; i++)
        pap_planned_numbers(result, i, planned.numbers[i]);
    return planned;
}

unsigned pap_significant_digits(const pap_printed *number)
{
    const double units = round(fabs(number->value) * pow(10, number->decimals));
    return number->relation == PAP_PRINTED_EQUAL && units >= 1 && isfinite(units)
               ? (unsigned)log10(units) + 1
               : 0;
}

static pap_claim_field other_limit(pap_claim_field field)
{
    return field == PAP_CLAIM_CI_LOW ? PAP_CLAIM_CI_HIGH : PAP_CLAIM_CI_LOW;
}

static double transform(const pair *both, double value)
{
    return both->hypothesis->term.exponentiate ? log(value) : exp(value);
}

/* An estimate or a limit in the paper's form, before its scale. */
static double in_form(const pair *both, const pap_value_fit *form, double value)
{
    if (form->standardised)
        return value * both->numbers[PAP_CLAIM_BETA] / both->finding->estimate;
    return form->transformed ? transform(both, value) : form->negated ? -value : value;
}

/* A limit at the level that the paper states, where that is not the plan's. */
static double limit_at_level(const pair *both, pap_claim_field field)
{
    const double level = both->printed->level;
    if (level == 0 || fabs(level - both->hypothesis->level) < 1e-9)
        return NAN;
    const double margin = (field == PAP_CLAIM_CI_LOW ? -1 : 1) * both->finding->se *
                          pap_student_critical((1 - level) / 2, both->finding->df);
    return both->hypothesis->term.exponentiate ? both->finding->estimate * exp(margin)
                                               : both->finding->estimate + margin;
}

/* F and χ² on one degree of freedom are the squares of t and z, whose sign is often left out. */
static void statistic_ways(const pair *both, double ways[WAYS])
{
    const bool prints_square = both->printed->test == PAP_Q_F || both->printed->test == PAP_Q_CHI2;
    const double df1 = pap_json_double(both->finding->details, "df1");
    if (!isnan(both->finding->estimate)) {
        ways[2] = prints_square ? ways[0] * ways[0] : fabs(ways[0]);
        /* With no estimate beside it, the sign says only which arm came first. */
        if (!prints_square && !pap_result_prints(both->printed, PAP_CLAIM_ESTIMATE))
            ways[2] = copysign(ways[0], both->printed->own.numbers[PAP_CLAIM_STATISTIC].value);
        ways[0] = prints_square ? NAN : ways[0];
    } else if (df1 == 1 && both->printed->test == PAP_Q_T) {
        ways[2] = copysign(sqrt(ways[0]), both->printed->own.numbers[PAP_CLAIM_STATISTIC].value);
    }
}

/* What the paper may rightly print in a field, before its scale: the plan's own number, the usual
 * one where the guard replaced it, and one that follows from them. Any may be NaN. */
static void ways_of(const pair *both, pap_claim_field field, const pap_value_fit *form,
                    double ways[WAYS])
{
    const pap_usual *usual = &both->finding->usual;
    const bool located = field == PAP_CLAIM_ESTIMATE || pap_field_is_limit(field);
    const pap_claim_field own =
        form->negated && pap_field_is_limit(field) ? other_limit(field) : field;
    ways[0] = both->numbers[own];
    ways[1] = !usual->replaced          ? NAN
              : pap_field_is_limit(own) ? usual->ci[own == PAP_CLAIM_CI_HIGH]
              : field == PAP_CLAIM_P    ? usual->p
              : field == PAP_CLAIM_DF   ? usual->df
                                        : NAN;
    ways[2] = pap_field_is_limit(own) ? limit_at_level(both, own) : NAN;
    if (!isnan(ways[2]))
        ways[0] = ways[1] = NAN;
    if (field == PAP_CLAIM_STATISTIC)
        statistic_ways(both, ways);
    if (field == PAP_CLAIM_D)
        ways[2] = fabs(ways[0]);
    if (field == PAP_CLAIM_ADJUSTED_P)
        ways[0] = pap_adjusted_p_for(&both->planned->report, both->index,
                                     &both->printed->own.numbers[field]);
    /* Stata gives a ratio the error that it has by the delta method. */
    if (field == PAP_CLAIM_SE && both->hypothesis->term.exponentiate != form->transformed)
        ways[2] =
            ways[0] * (form->transformed ? exp(both->finding->estimate) : both->finding->estimate);
    /* The error or the interval beside a β may be standardised too, or may not. */
    if (field == PAP_CLAIM_SE && form->standardised)
        ways[2] = in_form(both, form, ways[0]);
    for (size_t k = 0; located && k < WAYS; k++)
        ways[k] = in_form(both, form, ways[k]);
    if (pap_field_is_limit(field) && form->standardised && !usual->replaced)
        ways[1] = both->numbers[field];
}

static pap_printed scaled(const pair *both, pap_claim_field field, const pap_value_fit *form)
{
    pap_printed number = both->printed->own.numbers[field];
    if (pap_claim_field_kind(field) <= PAP_FIELD_ERROR)
        number.scale = form->scale;
    /* A share may be in percent beside an effect that is not, or the reverse. */
    pap_printed other = number;
    other.scale = form->scale == 1 ? 100 : 1;
    return field == PAP_CLAIM_CONTROL_MEAN && pap_printed_holds(&other, both->numbers[field])
               ? other
               : number;
}

/* Which way holds, or WAYS. Sets `units` to the distance from the nearest, in its last digit. */
static size_t way_that_holds(const pair *both, pap_claim_field field, const pap_value_fit *form,
                             double *units)
{
    const pap_printed number = scaled(both, field, form);
    double ways[WAYS];
    ways_of(both, field, form, ways);
    *units = INFINITY;
    for (size_t k = 0; k < WAYS; k++) {
        if (pap_printed_holds(&number, ways[k]) ||
            pap_holds_loosely(both->hypothesis, &number, ways[k]))
            return k;
        if (number.relation == PAP_PRINTED_EQUAL)
            *units = fmin(*units, fabs(ways[k] - number.value / number.scale) /
                                      (2 * pap_printed_slack(&number)));
    }
    return WAYS;
}

/* A p that is printed with no word of adjustment may be the adjusted one, which is no smaller. */
static bool is_adjusted_p(const pair *both, pap_claim_field field)
{
    const pap_printed *p = &both->printed->own.numbers[PAP_CLAIM_P];
    return field == PAP_CLAIM_P && !pap_result_prints(both->printed, PAP_CLAIM_ADJUSTED_P) &&
           pap_printed_holds(p, pap_adjusted_p_for(&both->planned->report, both->index, p));
}

/* The estimate, and the first of its error, statistic, interval and p that is printed. */
static unsigned key_fields(const pap_printed_result *printed)
{
    static const pap_claim_field companions[] = {
        PAP_CLAIM_SE, PAP_CLAIM_STATISTIC, PAP_CLAIM_CI_HIGH, PAP_CLAIM_P, PAP_CLAIM_ADJUSTED_P};
    for (size_t i = 0; i < PAP_COUNT(companions); i++)
        if (pap_result_prints(printed, companions[i]))
            return 1U << PAP_CLAIM_ESTIMATE | 1U << companions[i] |
                   (unsigned)pap_field_is_limit(companions[i]) << PAP_CLAIM_CI_LOW;
    return 1U << PAP_CLAIM_ESTIMATE;
}

static pap_value_fit fit_in_form(const pair *both, pap_value_fit fit)
{
    const unsigned keys = key_fields(both->printed);
    size_t off = 0, agreeing = 0;
    double worst = 0;
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
        double units;
        if (!pap_result_prints(both->printed, field))
            continue;
        const bool key = keys & 1U << field;
        const bool holds =
            way_that_holds(both, field, &fit, &units) < WAYS || is_adjusted_p(both, field);
        fit.failing += !holds;
        agreeing += key && holds;
        off += key && !holds;
        worst = key && !holds ? fmax(worst, units) : worst;
        if (off > 1 || !(worst < 9.5))
            return (pap_value_fit){.scale = 1};
        /* Many hypotheses share these. */
        if ((holds || key) && field != PAP_CLAIM_N && field != PAP_CLAIM_DF &&
            field != PAP_CLAIM_CONTROL_MEAN)
            fit.digits += pap_significant_digits(&both->printed->own.numbers[field]);
    }
    fit.closeness = !agreeing     ? PAP_FITS_NOT
                    : !off        ? PAP_FITS
                    : worst < 1.5 ? PAP_FITS_BUT_A_UNIT
                                  : PAP_FITS_BUT_A_DIGIT;
    return fit;
}

pap_value_fit pap_fit_values(const pap_planned *planned, size_t hypothesis,
                             const pap_printed_result *printed)
{
    static const pap_value_fit forms[] = {{.scale = 1},
                                          {.scale = 100},
                                          {.scale = 1, .negated = true},
                                          {.scale = 100, .negated = true},
                                          {.scale = 1, .transformed = true},
                                          {.scale = 1, .standardised = true}};
    const pair both = pair_of(planned, hypothesis, printed);
    const pap_printed *estimate = &printed->own.numbers[PAP_CLAIM_ESTIMATE];
    const double planned_estimate = both.finding->estimate;
    pap_value_fit best = {.scale = 1};
    if (both.finding->status != PAP_REPORTED)
        return best;
    /* Most pairs part here: the estimate is ten of its last digits off, in every form. */
    const double reach = estimate->text ? 20 * pap_printed_slack(estimate) : INFINITY;
    for (const pap_value_fit *form = forms; form < forms + (estimate->text ? PAP_COUNT(forms) : 1);
         form++) {
        if ((form->negated && (!printed->decrease || estimate->value <= 0)) ||
            (form->transformed && both.hypothesis->kind != PAP_HYPOTHESIS_TERM))
            continue;
        const double shown = in_form(&both, form, planned_estimate) * form->scale;
        if (estimate->text && !(fabs(shown - estimate->value) <= reach))
            continue;
        const pap_value_fit fit = fit_in_form(&both, *form);
        if (fit.closeness > best.closeness ||
            (fit.closeness == best.closeness && fit.failing < best.failing))
            best = fit;
    }
    /* Numbers that differ are shown on the scale that is nearer. */
    const pap_printed *se = &printed->own.numbers[PAP_CLAIM_SE];
    if (!best.closeness && fabs(planned_estimate) < 1 &&
        (se->text ? se->value > 10 * both.finding->se
                  : fabs(estimate->value) > 10 * fabs(planned_estimate)))
        best.scale = 100;
    return best;
}

static pap_printed restated(pap_printed number, double planned)
{
    number.value = planned;
    number.scale = 1;
    number.relation = PAP_PRINTED_EQUAL;
    number.decimals = RESTATED_DIGITS - (planned != 0 ? (int)floor(log10(fabs(planned))) : 0);
    return number;
}

void pap_fit_claim(const pap_planned *planned, size_t hypothesis, const pap_printed_result *printed,
                   const pap_value_fit *fit, pap_printed out[PAP_CLAIM_FIELDS])
{
    const pair both = pair_of(planned, hypothesis, printed);
    for (pap_claim_field field = 0; field < PAP_CLAIM_FIELDS; field++) {
        const bool located = field == PAP_CLAIM_ESTIMATE || pap_field_is_limit(field);
        const bool optional = field >= PAP_CLAIM_DF || printed->own.unsure & 1U << field;
        if (!pap_result_prints(printed, field) || (optional && isnan(both.numbers[field])))
            continue;
        double units;
        const size_t way = way_that_holds(&both, field, fit, &units);
        pap_printed number = scaled(&both, field, fit);
        const pap_claim_field own = way == WAYS && is_adjusted_p(&both, field)
                                        ? PAP_CLAIM_ADJUSTED_P
                                    : fit->negated && pap_field_is_limit(field) ? other_limit(field)
                                                                                : field;
        const pap_usual *usual = &both.finding->usual;
        if (way < WAYS && (way > 1 || (located && (fit->transformed || fit->standardised))))
            number =
                restated(number, way == 1 && usual->replaced ? usual->ci[own == PAP_CLAIM_CI_HIGH]
                                                             : both.numbers[own]);
        else if (located && fit->negated)
            number.value = -number.value;
        number.doubtful = printed->recognised || printed->own.unsure & 1U << field ||
                          (fit->standardised && pap_claim_field_kind(field) <= PAP_FIELD_ERROR);
        out[own] = number;
    }
}

bool pap_fits_in_size(const pap_planned *planned, size_t hypothesis, const pap_printed *number)
{
    const pair both = pair_of(planned, hypothesis, NULL);
    const json_t *control =
        json_object_get(json_object_get(both.finding->details, "arms"), "control");
    const double estimate = both.finding->estimate;
    const bool ratio = both.hypothesis->term.exponentiate;
    const double sizes[] = {estimate,
                            100 * estimate,
                            100 * estimate / both.numbers[PAP_CLAIM_CONTROL_MEAN],
                            100 * (ratio ? estimate - 1 : expm1(estimate)),
                            estimate / pap_json_double(control, "sd"),
                            both.numbers[PAP_CLAIM_D]};
    pap_printed size = *number;
    size.value = fabs(size.value);
    for (size_t i = 0; i < PAP_COUNT(sizes); i++)
        if (pap_printed_holds(&size, fabs(sizes[i])))
            return true;
    return false;
}

bool pap_fits_an_arm(const pap_planned *planned, const pap_printed_result *printed)
{
    enum { LEAST_DIGITS = 2 };
    const pap_printed *numbers = printed->own.numbers;
    if (!numbers[PAP_CLAIM_ESTIMATE].text || numbers[PAP_CLAIM_ESTIMATE].stars ||
        numbers[PAP_CLAIM_P].text || numbers[PAP_CLAIM_STATISTIC].text)
        return false;
    /* In "111 (46.6)" the share follows the count. */
    const bool count = !numbers[PAP_CLAIM_ESTIMATE].decimals && printed->error_unsaid;
    pap_printed mean = numbers[PAP_CLAIM_ESTIMATE], share = count ? numbers[PAP_CLAIM_SE] : mean;
    share.scale = 100;
    for (size_t i = 0; i < planned->report.result->plan->hypothesis_count; i++)
        for (pap_claim_field arm = PAP_CLAIM_CONTROL_MEAN; arm <= PAP_CLAIM_TREATED_MEAN; arm++)
            if ((pap_significant_digits(&mean) > LEAST_DIGITS &&
                 pap_printed_holds(&mean, planned->numbers[i][arm])) ||
                (pap_significant_digits(&share) >= LEAST_DIGITS && fabs(share.value) >= 1 &&
                 pap_printed_holds(&share, planned->numbers[i][arm])))
                return true;
    return false;
}

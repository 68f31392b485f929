/* Functions that give one value for each group. */
#include "data/expression/function.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "data/expression/rounding.h"
#include "data/expression/sums.h"

enum { SUM, MEAN, VARIANCE, DEVIATION, LEAST, GREATEST, ANY, ALL, MEDIAN, QUANTILE };

static pap_arena *scratch(const pap_application *call)
{
    return &call->evaluation->scratch;
}

/* A value that is already a group's is its only member, as in R. Rows that a subset leaves out go
 * to one more group, which nobody reads. */
static pap_grouped members_of(const pap_application *call, pap_operand *x)
{
    pap_evaluation *evaluation = call->evaluation;
    const pap_groups *groups = evaluation->groups;
    const pap_extent extent = x->extent == PAP_FOR_ROW ? PAP_FOR_ROW : PAP_FOR_GROUP;
    pap_grouped out = {pap_operand_values(evaluation, x, extent), groups->of_row,
                       pap_extent_size(evaluation, extent), groups->count + 1};
    if (extent == PAP_FOR_ROW && !x->subset)
        return out;
    const double *kept = x->subset ? pap_operand_values(evaluation, x->subset, extent) : NULL;
    uint32_t *group = PAP_NEW(scratch(call), uint32_t, out.count);
    for (size_t i = 0; i < out.count; i++)
        group[i] = !kept ? (uint32_t)i : kept[i] == 0 ? (uint32_t)groups->count : groups->of_row[i];
    out.group = group;
    return out;
}

static double *per_group(const pap_application *call, double start)
{
    double *values = PAP_NEW(scratch(call), double, call->evaluation->groups->count + 1);
    for (size_t group = 0; group <= call->evaluation->groups->count; group++)
        values[group] = start;
    return values;
}

static pap_operand *result(const pap_application *call, pap_type type, const double *values)
{
    return pap_operand_new(call->evaluation, call->node,
                           (pap_series){.type = type, .values = values}, PAP_FOR_GROUP);
}

/* Without na.rm, a group with a missing value is missing, and else with an undefined one undefined.
 */
static void spread_missing(const pap_grouped *x, double *out)
{
    for (size_t i = 0; i < x->count; i++)
        if (isnan(x->values[i]) && (!isnan(out[x->group[i]]) || !pap_is_undefined(x->values[i])))
            out[x->group[i]] = x->values[i];
}

static double defined(double value)
{
    return isnan(value) ? pap_undefined() : value;
}

static void means_of(const pap_grouped *x, bool sums, double *out)
{
    pap_total *totals = pap_totals(x);
    for (size_t group = 0; group < x->groups; group++) {
        const pap_total *total = &totals[group];
        out[group] = sums ? defined(total->sum + total->error)
                     : total->count > 0
                         ? defined(pap_precise_quotient(total->sum, total->error, total->count))
                         : NAN;
    }
    free(totals);
}

/* Turns the means into variances. */
static void variances_of(const pap_grouped *x, bool root, double *out)
{
    pap_grouped squares = *x;
    double *values = pap_resize(NULL, x->count, sizeof *values);
    for (size_t i = 0; i < x->count; i++)
        values[i] = (x->values[i] - out[x->group[i]]) * (x->values[i] - out[x->group[i]]);
    squares.values = values;
    pap_total *totals = pap_totals(&squares);
    for (size_t group = 0; group < x->groups; group++) {
        const pap_total *total = &totals[group];
        if (!isfinite(out[group])) {
            out[group] = isinf(out[group]) ? pap_undefined() : out[group];
        } else if (total->count < 2) {
            out[group] = NAN;
        } else {
            const double variance =
                pap_precise_quotient(total->sum, total->error, total->count - 1);
            out[group] = root ? sqrt(variance) : variance;
        }
    }
    free(totals);
    free(values);
}

static pap_operand *moment(pap_application *call)
{
    const int variant = call->function->variant;
    const pap_grouped x = members_of(call, call->given[0]);
    double *out = per_group(call, 0);
    means_of(&x, variant == SUM, out);
    if (variant == VARIANCE || variant == DEVIATION)
        variances_of(&x, variant == DEVIATION, out);
    if (!call->na_rm)
        spread_missing(&x, out);
    return result(call, PAP_TYPE_NUMBER, out);
}

static pap_operand *weighted_mean(pap_application *call)
{
    if (call->given[0]->extent != PAP_FOR_ROW || call->given[1]->extent != PAP_FOR_ROW)
        return pap_call_refuse(call, call->node, "both the values and the weights are columns");
    const pap_grouped x = members_of(call, call->given[0]), w = members_of(call, call->given[1]);
    pap_grouped products = x, weights = x;
    double *product = PAP_NEW(scratch(call), double, x.count),
           *weight = PAP_NEW(scratch(call), double, x.count);
    double *present = per_group(call, 0), *out = per_group(call, 0), *total = per_group(call, 0);
    for (size_t i = 0; i < x.count; i++) {
        if (call->na_rm && isnan(x.values[i]))
            continue;
        present[x.group[i]] = 1;
        weight[i] = w.values[i];
        product[i] = weight[i] == 0       ? 0
                     : isnan(weight[i])   ? weight[i]
                     : isnan(x.values[i]) ? x.values[i]
                                          : x.values[i] * weight[i];
    }
    products.values = product;
    weights.values = weight;
    means_of(&products, true, out);
    means_of(&weights, true, total);
    for (size_t group = 0; group < x.groups; group++)
        out[group] = present[group] != 0 ? defined(out[group] / total[group]) : NAN;
    spread_missing(&products, out);
    return result(call, PAP_TYPE_NUMBER, out);
}

/* As in R, the least of no numbers is Inf. */
static pap_operand *extreme(pap_application *call)
{
    const double sign = call->function->variant == LEAST ? 1 : -1;
    const pap_series *like = &call->given[0]->series;
    const pap_grouped x = members_of(call, call->given[0]);
    double *out = per_group(call, INFINITY);
    for (size_t i = 0; i < x.count; i++) {
        const double value = sign * x.values[i], least = out[x.group[i]];
        out[x.group[i]] = value < least ? value : least;
    }
    for (size_t group = 0; group < x.groups; group++)
        out[group] =
            like->type == PAP_TYPE_TEXT && isinf(out[group]) ? NAN : sign * out[group] + 0.0;
    if (!call->na_rm)
        spread_missing(&x, out);
    pap_operand *operand = result(call, PAP_TYPE_NUMBER, out);
    if (like->type != PAP_TYPE_LOGICAL)
        operand->series = *like;
    operand->series.values = out;
    return operand;
}

/* One TRUE decides `any`, and one FALSE `all`, whatever is missing. */
static pap_operand *any_or_all(pap_application *call)
{
    const bool decisive = call->function->variant == ANY;
    const pap_grouped x = members_of(call, call->given[0]);
    double *out = per_group(call, !decisive);
    for (size_t i = 0; i < x.count; i++) {
        double *known = &out[x.group[i]];
        if (!isnan(x.values[i]))
            *known = (x.values[i] != 0) == decisive ? decisive : *known;
        else if (!call->na_rm && *known != decisive)
            *known = NAN;
    }
    return result(call, PAP_TYPE_LOGICAL, out);
}

/* Type 7 of Hyndman and Fan (1996), R's default. It reorders the values. */
static double quantile_of(double *values, size_t count, double probability)
{
    if (!count)
        return NAN;
    const double index = 1 + (double)(count - 1) * probability, share = index - floor(index);
    const size_t below = (size_t)index - 1;
    const double low = gsl_stats_select(values, 1, count, below);
    const double high = share > 0 ? gsl_stats_select(values, 1, count, below + 1) : low;
    return high == low ? low : defined((1 - share) * low + share * high);
}

static pap_operand *quantile(pap_application *call)
{
    const bool median = call->function->variant == MEDIAN;
    const double probability = median ? 0.5 : *call->given[1]->series.values;
    if (!(probability >= 0 && probability <= 1))
        return pap_call_refuse(call, call->given[1]->node, "a probability lies from 0 to 1");
    const pap_grouped x = members_of(call, call->given[0]);
    uint32_t *ends = PAP_NEW(scratch(call), uint32_t, x.groups + 1);
    for (size_t i = 0; i < x.count; i++) {
        ends[x.group[i] + 1] += !isnan(x.values[i]);
        if (isnan(x.values[i]) && !median && !call->na_rm && x.group[i] + 1 < x.groups)
            return pap_call_refuse(call, call->node, "%sa value is missing. Add na.rm = TRUE",
                                   pap_operand_place(call->evaluation, call->given[0], i));
    }
    for (size_t group = 0; group < x.groups; group++)
        ends[group + 1] += ends[group];
    double *values = PAP_NEW(scratch(call), double, x.count), *out = per_group(call, 0);
    for (size_t i = 0; i < x.count; i++)
        if (!isnan(x.values[i]))
            values[ends[x.group[i]]++] = x.values[i] + 0.0;
    for (size_t group = 0, start = 0; group < x.groups; start = ends[group++])
        out[group] = quantile_of(values + start, ends[group] - start, probability);
    for (size_t i = 0; !call->na_rm && i < x.count; i++)
        if (isnan(x.values[i]))
            out[x.group[i]] = NAN;
    return result(call, PAP_TYPE_NUMBER, out);
}

static pap_operand *count_rows(pap_application *call)
{
    double *out = per_group(call, 0);
    for (size_t row = 0; row < call->evaluation->scope->rows; row++)
        out[call->evaluation->groups->of_row[row]]++;
    return result(call, PAP_TYPE_NUMBER, out);
}

static pap_operand *count_distinct(pap_application *call)
{
    const pap_grouped x = members_of(call, call->given[0]);
    double *group = PAP_NEW(scratch(call), double, x.count), *out = per_group(call, 0);
    for (size_t i = 0; i < x.count; i++)
        group[i] = x.group[i];
    const pap_groups pairs =
        pap_groups_find(scratch(call), (const double *const[]){group, x.values}, 2, x.count);
    for (size_t pair = 0; pair < pairs.count; pair++)
        out[x.group[pairs.first[pair]]] += !call->na_rm || !isnan(x.values[pairs.first[pair]]);
    return result(call, PAP_TYPE_NUMBER, out);
}

#define SUMMARY(name, takes, apply, variant)                                                       \
    {                                                                                              \
        name, {{"x", takes}, PAP_NA_RM}, apply, variant, PAP_SUMMARY                               \
    }

const pap_function pap_summary_functions[] = {
    {"n", {{0}}, count_rows, 0, PAP_SUMMARY},
    SUMMARY("sum", PAP_TAKES_NUMBER, moment, SUM),
    SUMMARY("mean", PAP_TAKES_NUMBER, moment, MEAN),
    SUMMARY("sd", PAP_TAKES_NUMBER, moment, DEVIATION),
    SUMMARY("var", PAP_TAKES_NUMBER, moment, VARIANCE),
    SUMMARY("min", 0, extreme, LEAST),
    SUMMARY("max", 0, extreme, GREATEST),
    SUMMARY("median", PAP_TAKES_NUMBER, quantile, MEDIAN),
    {"quantile",
     {{"x", PAP_TAKES_NUMBER}, {"probs", PAP_TAKES_NUMBER | PAP_TAKES_CONSTANT}, PAP_NA_RM},
     quantile,
     QUANTILE,
     PAP_SUMMARY},
    SUMMARY("any", PAP_TAKES_NUMBER, any_or_all, ANY),
    SUMMARY("all", PAP_TAKES_NUMBER, any_or_all, ALL),
    SUMMARY("n_distinct", 0, count_distinct, 0),
    {"weighted.mean",
     {{"x", PAP_TAKES_NUMBER}, {"w", PAP_TAKES_NUMBER}, PAP_NA_RM},
     weighted_mean,
     0,
     PAP_SUMMARY},
    {0}};

#include "estimators/design/derive.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "data/expression/columns.h"
#include "estimators/numeric/least_squares.h"

static double sign_of(const pap_deriving *job, size_t input)
{
    const json_t *signs = json_object_get(job->spec->json, "signs");
    return signs ? json_number_value(json_array_get(signs, input)) : 1;
}

/* Adds up each row's present inputs, times `weights`. With `shares`, it divides by the total
 * share of those present. The guard calls this in each of its draws, so it parses no expression. */
static void add_up(const pap_deriving *job, const double *const *inputs, const double *weights,
                   const double *shares, double *out)
{
    const size_t count = job->spec->of.count, rows = job->table->rows,
                 given = pap_json_count(job->spec->json, "min_present");
    for (size_t row = 0; row < rows; row++) {
        double sum = 0, share = 0;
        size_t present = 0;
        for (size_t i = 0; i < count; i++)
            if (!isnan(inputs[i][row])) {
                sum += weights[i] * inputs[i][row];
                share += shares ? shares[i] : 0;
                present++;
            }
        const bool enough = present >= (given ? given : count) && (!shares || share > 0);
        out[row] = !enough ? NAN : shares ? sum / share : sum;
    }
}

/* A reversed item is reflected within its range, so that it stays on the others' scale. */
static pap_status reflect(const pap_deriving *job, size_t input, const double **values,
                          pap_error *err)
{
    const json_t *range = json_object_get(job->spec->json, "range");
    const double low = json_number_value(json_array_get(range, 0)),
                 high = json_number_value(json_array_get(range, 1)), *x = *values;
    for (size_t row = 0; row < job->table->rows; row++)
        if (x[row] < low || x[row] > high)
            return pap_fail_at(
                err, PAP_EINPUT, pap_table_at(job->table, job->inputs[input], row),
                "%s: %s is outside the range of \"%s\". Mend the cell, or list it in "
                "data.missing",
                pap_table_cell(job->scratch, job->table, job->inputs[input], row),
                pap_number_text(x[row]).text, job->spec->name);
    if (sign_of(job, input) < 0) {
        double *reflected = PAP_NEW(job->scratch, double, job->table->rows);
        pap_calculate(x, NULL, job->table->rows, reflected, "%.17g + %.17g - x", low, high);
        *values = reflected;
    }
    return PAP_OK;
}

static pap_status sum_or_mean(const pap_deriving *job, double *out, pap_error *err)
{
    const size_t count = job->spec->of.count;
    const bool ranged = json_object_get(job->spec->json, "range") != NULL;
    const double **inputs = PAP_NEW(job->scratch, const double *, count);
    double *signs = PAP_NEW(job->scratch, double, count),
           *ones = PAP_NEW(job->scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = job->inputs[i]->numbers;
        signs[i] = ranged ? 1 : sign_of(job, i);
        ones[i] = 1;
        if (ranged && reflect(job, i, &inputs[i], err) != PAP_OK)
            return PAP_EINPUT;
    }
    add_up(job, inputs, signs, strcmp(job->spec->op, "mean") == 0 ? ones : NULL, out);
    return PAP_OK;
}

static pap_status logarithm(const pap_deriving *job, double *out, pap_error *err)
{
    const double *x = job->inputs[0]->numbers;
    for (size_t row = 0; row < job->table->rows; row++)
        if (x[row] <= 0)
            return pap_fail_at(
                err, PAP_EINPUT, pap_table_at(job->table, job->inputs[0], row),
                "%s: %s has no logarithm. Mend the cell, or build \"%s\" with asinh or "
                "from a clipped column",
                pap_table_cell(job->scratch, job->table, job->inputs[0], row),
                pap_number_text(x[row]).text, job->spec->name);
    pap_calculate(x, NULL, job->table->rows, out, "log(x)");
    return PAP_OK;
}

static pap_status inverse_sinh(const pap_deriving *job, double *out, pap_error *err)
{
    (void)err;
    pap_calculate(job->inputs[0]->numbers, NULL, job->table->rows, out, "asinh(x)");
    return PAP_OK;
}

/* A NaN bound is no bound, and a NaN value stays. */
static void limit(const pap_deriving *job, double low, double high, double *out)
{
    const size_t rows = job->table->rows;
    memcpy(out, job->inputs[0]->numbers, rows * sizeof *out);
    if (!isnan(low))
        pap_calculate(out, NULL, rows, out, "pmax(x, %.17g)", low);
    if (!isnan(high))
        pap_calculate(out, NULL, rows, out, "pmin(x, %.17g)", high);
}

static pap_status clip(const pap_deriving *job, double *out, pap_error *err)
{
    (void)err;
    limit(job, pap_json_double(job->spec->json, "min"), pap_json_double(job->spec->json, "max"),
          out);
    return PAP_OK;
}

static pap_status winsorize(const pap_deriving *job, double *out, pap_error *err)
{
    (void)err;
    const double *x = job->inputs[0]->numbers;
    size_t n = 0;
    for (size_t row = 0; row < job->table->rows; row++)
        if (!isnan(x[row]))
            out[n++] = x[row];
    /* The slack makes 0.29 of 100 rows 29, not 28. */
    const size_t wanted = (size_t)(pap_json_double(job->spec->json, "share") * (double)n + 1e-9);
    const size_t tail = 2 * wanted < n ? wanted : (n - 1) / 2;
    const double low = gsl_stats_select(out, 1, n, tail);
    limit(job, low, gsl_stats_select(out, 1, n, n - 1 - tail), out);
    return PAP_OK;
}

static pap_status standardize_input(const pap_deriving *job, size_t input, double *out,
                                    pap_error *err)
{
    const double *x = job->inputs[input]->numbers;
    const size_t rows = job->table->rows;
    double n = 0, mean = 0, squares = 0;
    for (size_t row = 0; row < rows; row++)
        if (!isnan(x[row]) && (!job->reference || job->reference[row])) {
            const double step = x[row] - mean;
            mean += step / ++n;
            squares += step * (x[row] - mean);
        }
    if (!(squares > 0))
        return pap_fail(err, PAP_UNPROVEN, "\"%s\" cannot standardise \"%s\", which %s%s",
                        job->spec->name, job->inputs[input]->name,
                        n < 2 ? "has fewer than two values" : "does not vary",
                        job->reference ? " in the control arm" : "");
    const double scale = sign_of(job, input) * sqrt(squares / (n - 1));
    if (!isfinite(scale))
        return pap_fail(err, PAP_EINPUT,
                        "%s: column \"%s\" is too large to standardise. Rescale it",
                        job->table->source, job->inputs[input]->name);
    for (size_t row = 0; row < rows; row++)
        out[row] = (x[row] - mean) / scale;
    return PAP_OK;
}

static pap_status standardize(const pap_deriving *job, double *out, pap_error *err)
{
    return standardize_input(job, 0, out, err);
}

/* The row sums of the inverse covariance over complete rows (Anderson 2008). An input that the
 * earlier ones determine adds nothing, and gets no weight. */
static pap_status anderson_weights(const pap_deriving *job, const double *const *scores,
                                   double *weights, pap_error *err)
{
    const size_t count = job->spec->of.count;
    double *mean = PAP_NEW(job->scratch, double, count),
           *step = PAP_NEW(job->scratch, double, count);
    double *moments = PAP_NEW(job->scratch, double, count *count);
    size_t n = 0;
    for (size_t row = 0; row < job->table->rows; row++) {
        bool complete = true;
        for (size_t j = 0; j < count; j++) {
            step[j] = scores[j][row] - mean[j];
            complete = complete && !isnan(step[j]);
        }
        n += complete;
        for (size_t j = 0; complete && j < count; j++) {
            mean[j] += step[j] / (double)n;
            for (size_t k = 0; k <= j; k++)
                moments[j * count + k] += (scores[j][row] - mean[j]) * step[k];
        }
    }
    const pap_factor factor = pap_factor_gram(job->scratch, moments, count, count, NULL);
    if (n <= count || !factor.rank)
        return pap_fail(err, PAP_UNPROVEN,
                        "the %zu rows that have every input of \"%s\" cannot give their covariance",
                        n, job->spec->name);
    pap_factor_solve(&factor, weights, weights);
    return PAP_OK;
}

static pap_status build_index(const pap_deriving *job, double *out, pap_error *err)
{
    const size_t count = job->spec->of.count;
    const double **scores = PAP_NEW(job->scratch, const double *, count);
    double *weights = PAP_NEW(job->scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        double *score = PAP_NEW(job->scratch, double, job->table->rows);
        const pap_status status = standardize_input(job, i, score, err);
        if (status != PAP_OK)
            return status;
        scores[i] = score;
        weights[i] = 1;
    }
    if (pap_json_is(job->spec->json, "method", "anderson") &&
        anderson_weights(job, scores, weights, err) != PAP_OK)
        return PAP_UNPROVEN;
    add_up(job, scores, weights, weights, out);
    return PAP_OK;
}

#define SIGNS                                                                                      \
    {                                                                                              \
        "signs", PAP_OPTION_NUMBERS, .help = "1 or -1 for each input; by default all 1"            \
    }
#define MIN_PRESENT                                                                                \
    {                                                                                              \
        "min_present", PAP_OPTION_INTEGER, .help = "how many inputs a row needs; by default all",  \
                                           .min = 1, .max = PAP_MAX_COVARIATES                     \
    }
#define REFERENCE                                                                                  \
    {"reference", PAP_OPTION_CHOICE,                                                               \
     .help = "whose mean and deviation standardise; by default all", .choices = references},       \
        {"treatment", PAP_OPTION_COLUMN, .help = "the column that marks the control arm",          \
         .labels = true},                                                                          \
    {                                                                                              \
        "control", PAP_OPTION_ANY,                                                                 \
            .help = "the control arm; by default that of the first hypothesis to use the column"   \
    }

static const char *const references[] = {"control", "all", NULL};
static const pap_option sum_options[] = {
    SIGNS,
    MIN_PRESENT,
    {"range", PAP_OPTION_NUMBERS,
     .help = "[low, high] of the items; a sign of -1 then gives low + high - x"},
    {0}};
static const pap_option standardize_options[] = {REFERENCE, {0}};
static const pap_option clip_options[] = {{"min", PAP_OPTION_NUMBER, .help = "the least value"},
                                          {"max", PAP_OPTION_NUMBER, .help = "the greatest value"},
                                          {0}};
static const pap_option winsorize_options[] = {
    {"share", PAP_OPTION_NUMBER, .help = "the share of values to pull in from each tail",
     .required = true, .min = 0, .max = 0.5, .open = true},
    {0}};
static const pap_option index_options[] = {
    {"method", PAP_OPTION_CHOICE,
     .help = "kling weighs equally; anderson by the inverse covariance", .fallback = "\"kling\"",
     .choices = PAP_CHOICES("kling", "anderson")},
    SIGNS,
    MIN_PRESENT,
    REFERENCE,
    {0}};

const pap_operation pap_operations[] = {
    {"sum", "the sum", sum_options, .apply = sum_or_mean},
    {"mean", "the mean", sum_options, .apply = sum_or_mean},
    {"log", "the natural logarithm", .one_input = true, .apply = logarithm},
    {"asinh", "the inverse hyperbolic sine", .one_input = true, .apply = inverse_sinh},
    {"clip", "the clipped value", clip_options, .one_input = true, .apply = clip},
    {"winsorize", "the winsorised value", winsorize_options, .one_input = true, .from_sample = true,
     .apply = winsorize},
    {"standardize", "the standardised value", standardize_options, .one_input = true,
     .from_sample = true, .apply = standardize},
    {"index", "a standardised index", index_options, .from_sample = true, .apply = build_index},
    {0}};

const pap_operation *pap_operation_find(const char *name)
{
    for (const pap_operation *operation = pap_operations; operation->name; operation++)
        if (strcmp(operation->name, name) == 0)
            return operation;
    return NULL;
}

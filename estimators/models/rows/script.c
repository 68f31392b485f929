/* A committed script as a model. It is handed columns, and gives terms with their errors. */
#include <math.h>
#include <string.h>

#include "data/csv_writer.h"
#include "data/read/read.h"
#include "estimators/design/uses.h"
#include "estimators/models/model.h"
#include "estimators/numeric/student.h"
#include "estimators/script/script.h"

enum { MOST_TERMS = 10000 };

static const pap_option options[] = {
    PAP_SCRIPT_OPTIONS("IN OUT"),
    {"columns", PAP_OPTION_TEXTS, "the columns that the script is handed", .required = true},
    {0}};

/* For each coefficient; NaN where the script gave none. */
typedef struct {
    double se, df, p;
} term_inference;

static bool is_named(const char *column, const char *name)
{
    return name && strcmp(column, name) == 0;
}

static bool is_covariate(const pap_plan *plan, const char *column)
{
    bool found =
        pap_names_has(&plan->covariates, column) || pap_names_has(&plan->categorical, column);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_model *model = plan->hypotheses[i].model;
        found = found || pap_names_has(&model->covariates, column);
        for (size_t k = 0; k < model->where_count; k++)
            found = found || is_named(column, model->where[k].column);
    }
    return found;
}

/* A column to which the plan gives no other role may be an outcome, and is kept as one is. */
static unsigned use_of(const pap_plan *plan, const char *column)
{
    if (is_named(column, plan->id) || is_named(column, plan->design.block) ||
        is_named(column, plan->design.cluster))
        return PAP_USE_OTHER | PAP_WANT_LABELS;
    if (pap_design_of(&plan->design, column))
        return PAP_USE_TREATMENT | PAP_WANT_EITHER | PAP_WANT_LABELS;
    return (is_covariate(plan, column) ? PAP_USE_COVARIATE : PAP_USE_OUTCOME) |
           (pap_names_has(&plan->categorical, column) ? PAP_WANT_LABELS : PAP_WANT_EITHER);
}

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    const json_t *columns = json_object_get(model->options, "columns");
    if (!json_array_size(columns))
        return pap_fail(err, PAP_EINPUT,
                        "%s.columns is empty. List the columns that the script needs", path);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *column = json_string_value(json_array_get(columns, i));
        pap_model_reads_column(arena, model, column, use_of(plan, column));
    }
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        const pap_model_term *term = &plan->hypotheses[i].term;
        if (plan->hypotheses[i].model == model &&
            (term->kind == PAP_TERM_JOINT || term->leaf_count > 1))
            return pap_fail(err, PAP_EINPUT,
                            "hypotheses[%zu]: a script gives no covariance between its terms. Have "
                            "it write this combination or joint test as a term of its own",
                            i);
    }
    return pap_script_resolve(model->options, path, err);
}

static void promise(const pap_plan *plan, const pap_model *model, pap_promise *out)
{
    (void)plan;
    (void)model;
    pap_promise_assume(out, PAP_ASSUME_SCRIPT_MODEL);
}

static void write_cell(const pap_column *column, uint32_t row, pap_csv_writer *csv)
{
    if (column->numbers)
        pap_csv_number(csv, column->numbers[row]);
    else
        pap_csv_text(csv,
                     column->codes[row] == PAP_NO_CODE ? NULL : column->levels[column->codes[row]]);
}

/* Units come in a seeded order, each with its rows together, and with its number for an id. */
static pap_status write_input(const pap_model_job *job, pap_arena *arena, pap_csv_writer *csv,
                              pap_error *err)
{
    const pap_model_sample *sample = job->sample;
    const pap_frame *frame = sample->frame;
    const json_t *names = json_object_get(job->model->options, "columns");
    const size_t count = json_array_size(names);
    const pap_column **columns = PAP_NEW(arena, const pap_column *, count);
    for (size_t j = 0; j < count; j++) {
        const char *name = json_string_value(json_array_get(names, j));
        columns[j] = is_named(name, frame->plan->id) ? NULL : pap_frame_column(frame, name);
        if (columns[j] && columns[j]->numbers &&
            pap_frame_check_finite(frame, columns[j], sample->kept, err) != PAP_OK)
            return PAP_EINPUT;
        pap_csv_text(csv, name);
    }
    pap_csv_end_row(csv);

    size_t *starts = PAP_NEW(arena, size_t, sample->n + 1), units = 0;
    for (size_t i = 0; i < sample->n; i++)
        if (!i || frame->layout.unit[sample->rows[i]] != frame->layout.unit[sample->rows[i - 1]])
            starts[units++] = i;
    starts[units] = sample->n;
    const uint32_t *order = pap_script_order(arena, &job->seed, "in", units);
    for (size_t number = 1; number <= units; number++)
        for (size_t i = starts[order[number - 1]]; i < starts[order[number - 1] + 1]; i++) {
            for (size_t j = 0; j < count; j++)
                if (columns[j])
                    write_cell(columns[j], sample->rows[i], csv);
                else
                    pap_csv_number(csv, (double)number);
            pap_csv_end_row(csv);
        }
    return PAP_OK;
}

/* "arm[cash]" is named in a term as a formula's coefficient would be. */
static pap_coefficient *add_term(pap_model_fit *fit, const char *term, double estimate)
{
    char *name = pap_arena_printf(&fit->arena, "%s", term), *level = strchr(name, '[');
    char *last = name + strlen(name) - 1;
    if (!level || level == name || strpbrk(level + 1, "[]") != last || *last != ']')
        return pap_fit_add(fit, name, NULL, estimate);
    *level++ = *last = '\0';
    return pap_fit_add(fit, name, level, estimate);
}

static double number_in(const pap_table *table, const char *name, size_t row)
{
    const pap_column *column = pap_table_column(table, name);
    return column ? column->numbers[row] : NAN;
}

static pap_status take_terms(const pap_table *table, pap_model_fit *fit, pap_error *err)
{
    const pap_column *terms = pap_table_column(table, "term");
    if (!table->rows || table->rows > MOST_TERMS || terms->level_count != table->rows)
        return pap_fail(err, PAP_UNPROVEN,
                        "%s must have from 1 to %d rows, each with a term of its own",
                        table->source, MOST_TERMS);
    term_inference *all = PAP_NEW(&fit->arena, term_inference, table->rows);
    fit->state = all;
    for (size_t row = 0; row < table->rows; row++) {
        const char *term = terms->levels[terms->codes[row]];
        const term_inference one = all[row] = (term_inference){
            number_in(table, "se", row), number_in(table, "df", row), number_in(table, "p", row)};
        if (one.se < 0 || one.df <= 0 || one.p < 0 || one.p > 1)
            return pap_fail(
                err, PAP_UNPROVEN,
                "%s gives \"%.80s\" a negative se, a df that is not above 0, or a p outside 0 to 1",
                table->source, term);
        pap_coefficient *added = add_term(fit, term, number_in(table, "estimate", row));
        added->has_no_error = isnan(one.se);
        added->cause = isnan(added->estimate) ? "the script gave none" : NULL;
    }
    return PAP_OK;
}

/* R writes the degrees of freedom of a normal test as Inf, and Python as inf. */
static pap_status read_terms(const pap_buffer *out, pap_model_fit *fit, pap_error *err)
{
    static const pap_column_request columns[] = {{"term", PAP_WANT_TEXT, false},
                                                 {"estimate", PAP_WANT_NUMBERS, false},
                                                 {"se", PAP_WANT_NUMBERS, true},
                                                 {"df", PAP_WANT_NUMBERS, true},
                                                 {"p", PAP_WANT_NUMBERS, true}};
    const char *infinite[] = {"Inf", "inf"};
    const pap_table_request request = {columns, PAP_COUNT(columns), .closed = true,
                                       .missing = {infinite, 2, 2}};
    pap_table *table = NULL;
    pap_status status =
        pap_table_parse(pap_buffer_text(out), out->size, "the script's OUT", &request, &table, err);
    status = status == PAP_OK ? take_terms(table, fit, err) : PAP_UNPROVEN;
    pap_table_free(table);
    return status;
}

static pap_status fit_script(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    if (!job->services->run_script)
        return pap_fail(err, PAP_UNPROVEN, "it is a script. Read it, then give --allow-exec");
    pap_csv_writer in = {0};
    pap_buffer out = {0};
    const pap_script script = {job->sample->frame->plan, job->model->options, job->seed, &in.text,
                               NULL};
    pap_status status = write_input(job, &fit->arena, &in, err);
    if (status == PAP_OK)
        status = job->services->run_script(&script, &out, err);
    if (status == PAP_OK)
        status = read_terms(&out, fit, err);
    pap_buffer_free(&in.text);
    pap_buffer_free(&out);
    return status;
}

/* The one coefficient that a term is in; the last, if the term is flat in it. */
static size_t coefficient_of(const pap_model_fit *fit, const pap_term_estimate *estimate)
{
    size_t j = 0;
    while (j + 1 < fit->count && estimate->gradients[j] == 0)
        j++;
    return j;
}

static void covariance(const pap_model_fit *fit, pap_term_estimate *estimate)
{
    const size_t j = coefficient_of(fit, estimate);
    const term_inference *given = (const term_inference *)fit->state + j;
    const double se = estimate->gradients[j] * given->se;
    estimate->covariance[0] = se * se;
    estimate->df = isnan(given->df) ? INFINITY : given->df;
}

/* The script's p is two-sided, and of its term against 0. Any other test follows from its se. */
static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    (void)err;
    const size_t j = coefficient_of(fit, estimate);
    const double p = ((const term_inference *)fit->state)[j].p, value = finding->estimate;
    if (isnan(p) || hypothesis->null != 0 || hypothesis->equivalence ||
        estimate->gradients[j] != 1 || value != fit->coefficients[j].estimate)
        return PAP_OK;
    const bool as_expected = hypothesis->alternative == PAP_GREATER ? value > 0 : value < 0;
    finding->p = hypothesis->alternative == PAP_TWO_SIDED ? p : as_expected ? p / 2 : 1 - p / 2;
    finding->z = pap_normal_score(finding->p, hypothesis->alternative, value);
    json_object_del(finding->details, "reason");
    return PAP_OK;
}

const pap_model_type pap_model_script = {
    .name = "script",
    .help = "a committed script, in any language, that writes its own terms",
    .options = options,
    .own_names = true,
    .clusters = PAP_CLUSTERS_IGNORED,
    .resolve = resolve,
    .promise = promise,
    .fit = fit_script,
    .covariance = covariance,
    .infer = infer};

/* A committed script as a learner. It is shown the training rows and the covariates to predict
 * from, as any learner is. */
#include <stdlib.h>
#include <string.h>

#include "data/csv_writer.h"
#include "data/units.h"
#include "estimators/learners/learner.h"
#include "estimators/script/script.h"

static const pap_option options[] = {PAP_SCRIPT_OPTIONS("TRAIN TEST OUT"), {0}};

static const char *const own_columns[] = {"id", "outcome", "treated", "weight"};

/* A covariate that has the name of one of the script's own columns takes a suffix. */
static void write_header(const pap_features *features, bool training, pap_csv_writer *csv)
{
    pap_arena arena = {0};
    pap_csv_text(csv, own_columns[0]);
    for (const pap_feature *f = features->items; f < features->items + features->count; f++) {
        const char *suffix = f->kind == PAP_FEATURE_MISSING ? "_missing" : "";
        for (size_t k = 0; !*suffix && k < PAP_COUNT(own_columns); k++)
            suffix = strcmp(f->name, own_columns[k]) == 0 ? "_covariate" : "";
        pap_csv_text(csv, pap_arena_printf(&arena, "%s%s", f->name, suffix));
    }
    for (size_t k = 1; training && k < PAP_COUNT(own_columns); k++)
        pap_csv_text(csv, own_columns[k]);
    pap_csv_end_row(csv);
    pap_arena_free(&arena);
}

/* The rows of TRAIN or TEST as the script sees them. */
typedef struct {
    const uint32_t *order; /* for each line, a place among the rows */
    const char **ids;      /* for each place */
} shown_rows;

/* Version 1 showed the ids, in their order. Since then lines are numbered, from `first`. */
static shown_rows show_rows(pap_arena *arena, const pap_training *training, const uint32_t *rows,
                            size_t count, size_t first)
{
    shown_rows shown = {.ids = PAP_NEW(arena, const char *, count)};
    if (pap_json_count(training->options, "version") == 1) {
        uint32_t *order = PAP_NEW(arena, uint32_t, count);
        for (uint32_t i = 0; i < count; i++) {
            order[i] = i;
            shown.ids[i] = training->covariates->layout->ids[rows[i]];
        }
        shown.order = order;
        return shown;
    }
    shown.order = pap_script_order(arena, &training->key, first == 1 ? "train" : "test", count);
    for (size_t line = 0; line < count; line++)
        shown.ids[shown.order[line]] = pap_arena_printf(arena, "%zu", first + line);
    return shown;
}

static void write_covariates(const pap_features *features, const char *id, uint32_t row,
                             pap_csv_writer *csv)
{
    pap_csv_text(csv, id);
    for (const pap_feature *f = features->items; f < features->items + features->count; f++) {
        if (f->kind != PAP_FEATURE_CATEGORY)
            pap_csv_number(csv, pap_feature_value(f, row));
        else
            pap_csv_text(csv,
                         f->codes[row] == PAP_NO_CODE ? "(missing)" : f->labels[f->codes[row]]);
    }
}

static void write_train(pap_arena *arena, const pap_training *training, pap_csv_writer *csv)
{
    double *treated = PAP_NEW(arena, double, training->count), *next = treated;
    for (const pap_batch *b = training->batches; b < training->batches + training->batch_count;
         next += b++->count)
        memcpy(next, b->treated, b->count * sizeof *next);
    const shown_rows shown = show_rows(arena, training, training->rows, training->count, 1);
    write_header(training->covariates->features, true, csv);
    for (size_t line = 0; line < training->count; line++) {
        const uint32_t i = shown.order[line];
        write_covariates(training->covariates->features, shown.ids[i], training->rows[i], csv);
        pap_csv_number(csv, training->y[i]);
        pap_csv_number(csv, treated[i]);
        pap_csv_number(csv, training->weight[i]);
        pap_csv_end_row(csv);
    }
}

static void write_test(const pap_features *features, const pap_query *query, shown_rows shown,
                       pap_csv_writer *csv)
{
    write_header(features, false, csv);
    for (size_t line = 0; line < query->count; line++) {
        write_covariates(features, shown.ids[shown.order[line]], query->rows[shown.order[line]],
                         csv);
        pap_csv_end_row(csv);
    }
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static pap_status match_predictions(const pap_table *table, const char *const *shown_ids,
                                    const pap_query *query, pap_error *err)
{
    const char **ids = pap_table_column(table, "id")->levels;
    const double *predictions = pap_table_column(table, "prediction")->numbers;
    for (size_t i = 0; i < query->count; i++) {
        const char *id = shown_ids[i];
        const char **found = bsearch(&id, ids, table->rows, sizeof *ids, by_text);
        if (!found || isnan(predictions[found - ids]))
            return pap_fail(err, PAP_UNPROVEN,
                            "%s has no prediction for the id \"%s\". It needs one for each row of "
                            "TEST, with the id as written there",
                            table->source, id);
        query->out[i] = predictions[found - ids];
    }
    return PAP_OK;
}

static pap_status read_predictions(const char *const *shown_ids, const pap_buffer *out,
                                   const pap_query *query, pap_error *err)
{
    static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                                 {"prediction", PAP_WANT_NUMBERS, false}};
    const pap_table_request request = {columns, PAP_COUNT(columns), .id = "id"};
    pap_table *table = NULL;
    pap_status status =
        pap_units_parse(pap_buffer_text(out), out->size, "the script's OUT", &request, &table, err);
    status = status == PAP_OK ? match_predictions(table, shown_ids, query, err) : PAP_UNPROVEN;
    pap_table_free(table);
    return status;
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    if (!training->run_script)
        return pap_fail(err, PAP_UNPROVEN,
                        "its learner is a script. Read it, then give --allow-exec");
    pap_csv_writer train = {0}, test = {0};
    pap_arena arena = {0};
    const shown_rows shown =
        show_rows(&arena, training, query->rows, query->count, training->count + 1);
    write_train(&arena, training, &train);
    write_test(training->covariates->features, query, shown, &test);
    pap_buffer out = {0};
    const pap_script script = {training->plan, training->options, training->key, &train.text,
                               &test.text};
    pap_status status = training->run_script(&script, &out, err);
    if (status == PAP_OK)
        status = read_predictions(shown.ids, &out, query, err);
    pap_buffer_free(&train.text);
    pap_buffer_free(&test.text);
    pap_buffer_free(&out);
    pap_arena_free(&arena);
    return status;
}

const pap_learner pap_learner_external = {
    .name = "external",
    .help = "a committed script, in any language",
    .options = options,
    .version = 2,
    .resolve = pap_script_resolve,
    .predict = predict,
};

/* A committed script as a learner. It is shown the training rows and the covariates to predict
 * from, as any learner is. */
#include <stdlib.h>
#include <string.h>

#include "data/csv_writer.h"
#include "data/units.h"
#include "estimators/learners/learner.h"

static const pap_option options[] = {
    {"command", PAP_OPTION_TEXTS, "the program and its arguments, before TRAIN TEST OUT",
     .required = true},
    {"files", PAP_OPTION_TEXTS, "the script's files, which are committed with the plan",
     .fallback = "[]"},
    {"time_limit", PAP_OPTION_INTEGER, "the seconds that one fit may take", .fallback = "600",
     .min = 1, .max = 86400},
    {0}};

static bool stays_inside(const char *name)
{
    return *name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

static pap_status resolve(json_t *chosen, const char *path, pap_error *err)
{
    const json_t *files = json_object_get(chosen, "files");
    if (!json_array_size(json_object_get(chosen, "command")))
        return pap_fail(err, PAP_EINPUT,
                        "%s.command must name a program, as in [\"Rscript\", \"learn.R\"]", path);
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (!stays_inside(name))
            return pap_fail(err, PAP_EINPUT,
                            "%s.files: \"%s\" lies outside the plan's folder. Move it there, or "
                            "to a folder below",
                            path, name);
    }
    return PAP_OK;
}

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

static void write_covariates(const pap_covariates *covariates, uint32_t row, pap_csv_writer *csv)
{
    const pap_features *features = covariates->features;
    pap_csv_text(csv, covariates->layout->ids[row]);
    for (const pap_feature *f = features->items; f < features->items + features->count; f++) {
        if (f->kind != PAP_FEATURE_CATEGORY)
            pap_csv_number(csv, pap_feature_value(f, row));
        else
            pap_csv_text(csv,
                         f->codes[row] == PAP_NO_CODE ? "(missing)" : f->labels[f->codes[row]]);
    }
}

static void write_batch(const pap_training *training, const pap_batch *batch, pap_csv_writer *csv)
{
    for (size_t i = 0; i < batch->count; i++) {
        const uint32_t row = batch->rows[i], block = training->covariates->layout->block[row];
        write_covariates(training->covariates, row, csv);
        pap_csv_number(csv, batch->targets[training->target][i] - training->means[block]);
        pap_csv_number(csv, batch->treated[i]);
        pap_csv_number(csv, batch->weight[i]);
        pap_csv_end_row(csv);
    }
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static pap_status match_predictions(const pap_table *table, const pap_layout *layout,
                                    const pap_query *query, pap_error *err)
{
    const char **ids = pap_table_column(table, "id")->levels;
    const double *predictions = pap_table_column(table, "prediction")->numbers;
    for (size_t i = 0; i < query->count; i++) {
        const char *id = layout->ids[query->rows[i]];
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

static pap_status read_predictions(const pap_training *training, const pap_buffer *out,
                                   const pap_query *query, pap_error *err)
{
    static const pap_column_request columns[] = {{"id", PAP_WANT_LABELS, false},
                                                 {"prediction", PAP_WANT_NUMBERS, false}};
    const pap_table_request request = {columns, PAP_COUNT(columns), .id = "id"};
    pap_table *table = NULL;
    pap_status status =
        pap_units_parse(pap_buffer_text(out), out->size, "the script's OUT", &request, &table, err);
    status = status == PAP_OK ? match_predictions(table, training->covariates->layout, query, err)
                              : PAP_UNPROVEN;
    pap_table_free(table);
    return status;
}

static pap_status predict(const pap_training *training, const pap_query *query, pap_error *err)
{
    if (!training->run_script)
        return pap_fail(err, PAP_UNPROVEN,
                        "its learner is a script. Read it, then give --allow-exec");
    pap_csv_writer train = {0}, test = {0};
    write_header(training->covariates->features, true, &train);
    for (size_t b = 0; b < training->batch_count; b++)
        write_batch(training, &training->batches[b], &train);
    write_header(training->covariates->features, false, &test);
    for (size_t i = 0; i < query->count; i++) {
        write_covariates(training->covariates, query->rows[i], &test);
        pap_csv_end_row(&test);
    }
    pap_buffer out = {0};
    const pap_script script = {training->plan, training->options, training->key, &train.text,
                               &test.text};
    pap_status status = training->run_script(&script, &out, err);
    if (status == PAP_OK)
        status = read_predictions(training, &out, query, err);
    pap_buffer_free(&train.text);
    pap_buffer_free(&test.text);
    pap_buffer_free(&out);
    return status;
}

const pap_learner pap_learner_external = {
    .name = "external",
    .help = "a committed script, in any language",
    .options = options,
    .version = 1,
    .by_batch = true,
    .resolve = resolve,
    .predict = predict,
};

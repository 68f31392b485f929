/* One cell of the grid: its plan, and its files' rejections. */
#include "tests/size/size.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mechanism/analysis/analysis.h"
#include "mechanism/plan/dataset.h"
#include "mechanism/plan/resolver.h"

static unsigned traits_of(const size_design *design)
{
    return (design->observational ? SIZE_OBSERVED : SIZE_TRIAL) |
           (design->blocks ? SIZE_BLOCKED : 0) |
           (design->blocks && design->treated == 1 ? SIZE_LONE : 0) |
           (design->cluster_spread > 0 ? SIZE_CLUSTERED : SIZE_UNCLUSTERED) |
           (design->weighted ? SIZE_WEIGHTED : 0) | (design->first_stage > 0 ? SIZE_TAKE_UP : 0) |
           (design->instruments ? SIZE_MANY_INSTRUMENTS : 0) |
           (design->outcome == SIZE_BINARY || design->outcome == SIZE_RARE ? SIZE_ZERO_ONE : 0) |
           (design->outcome == SIZE_TREATED_WILD || design->outcome == SIZE_TREATED_TAME
                ? SIZE_UNEQUAL_SPREAD
                : 0) |
           (design->outcome == SIZE_NORMAL ? SIZE_BELL : 0) |
           (design->outcome == SIZE_INDEX ? SIZE_INDEXED : 0) |
           (design->attrition > 0 ? SIZE_ATTRITION : 0) | (design->bernoulli ? SIZE_BERNOULLI : 0) |
           (design->alternative ? SIZE_ONE_SIDED : 0) | (design->periods ? SIZE_PANEL : 0) |
           (design->cutoff ? SIZE_CUTOFF : 0) |
           (design->covariates || design->places || design->extreme_x ? SIZE_CONTROLS : 0);
}

bool size_suits(const size_design *design, const size_analysis *analysis)
{
    const unsigned traits = traits_of(design);
    const unsigned special =
        traits & (SIZE_WEIGHTED | SIZE_TAKE_UP | SIZE_MANY_INSTRUMENTS | SIZE_PANEL | SIZE_CUTOFF);
    return !(analysis->needs & ~traits) && !(analysis->shuns & traits) &&
           !(special & ~analysis->needs);
}

static json_t *filled_in(const char *pattern, const char *outcome)
{
    pap_buffer text = {0};
    for (const char *at = pattern ? pattern : "[]"; *at; at++)
        if (*at == '@')
            pap_buffer_puts(&text, outcome);
        else
            pap_buffer_add(&text, *at == '\'' ? "\"" : at, 1);
    json_t *value = json_loads(pap_buffer_text(&text), 0, NULL);
    pap_buffer_free(&text);
    return value;
}

static json_t *hypothesis_of(const size_design *design, const size_analysis *analysis,
                             const char *outcome)
{
    pap_buffer pattern = {0};
    pap_buffer_printf(&pattern, "{'id': '@', 'alternative': '%s', %s}",
                      design->alternative ? design->alternative : "two_sided", analysis->keys);
    json_t *hypothesis = filled_in(pap_buffer_text(&pattern), outcome);
    pap_buffer_free(&pattern);
    return hypothesis;
}

/* Appends the pattern's items for each outcome. */
static void extend(json_t *list, const char *pattern, const json_t *outcomes)
{
    for (size_t k = 0; k < json_array_size(outcomes); k++) {
        json_t *items = filled_in(pattern, json_string_value(json_array_get(outcomes, k)));
        json_array_extend(list, items);
        json_decref(items);
    }
}

static json_t *index_of(const char *outcome)
{
    json_t *items = json_array();
    for (unsigned j = 0; j < SIZE_ITEMS; j++)
        json_array_append_new(items, json_sprintf("%s_%u", outcome, j));
    return json_pack("{ss ss so ss}", "name", outcome, "op", "index", "of", items, "reference",
                     "control");
}

static json_t *plan_of(const size_design *design, const size_analysis *analysis)
{
    json_t *covariates = json_array(), *hypotheses = json_array(), *ids = json_array();
    json_t *derive = design->outcome == SIZE_INDEX ? json_array() : NULL;
    for (unsigned j = 0; j <= design->covariates; j++)
        json_array_append_new(covariates, json_sprintf("x%u", j));
    if (design->places)
        json_array_append_new(covariates, json_string("place"));
    for (unsigned k = 0; k < SIZE_OUTCOMES; k++) {
        json_t *id = json_sprintf("y%u", k);
        json_array_append_new(ids, id);
        json_array_append_new(hypotheses, hypothesis_of(design, analysis, json_string_value(id)));
        if (derive)
            json_array_append_new(derive, index_of(json_string_value(id)));
    }
    json_t *models = analysis->models ? json_array() : NULL;
    extend(hypotheses, analysis->parts, ids);
    extend(models, analysis->models, ids);
    json_t *drawn =
        json_pack("{ss ss* ss* so*}", "type",
                  design->observational ? "observational"
                  : design->bernoulli   ? "bernoulli"
                                        : "complete",
                  "block", design->blocks ? "block" : NULL, "cluster",
                  design->cluster_spread > 0 ? "cluster" : NULL, "p",
                  design->bernoulli ? json_real(design->treated / (double)design->units) : NULL);
    return json_pack("{si ss so s{ss ss so} so* so* so s[{ss ss so}]}", "pap", 1, "title",
                     design->name, "design", drawn, "data", "id", "id", "treatment", "d",
                     "covariates", covariates, "derive", derive, "models", models, "hypotheses",
                     hypotheses, "tests", "id", "t", "rule", "each", "of", ids);
}

typedef struct {
    const size_design *design;
    const pap_plan *plan;
    size_cell *files;
} cell_job;

static void count(double p, bool null, size_rejections *rejections)
{
    rejections->at_05 += null && p <= 0.05;
    rejections->at_005 += null && p <= 0.005;
    rejections->power += !null && p <= 0.05;
}

static pap_status read_fresh_file(const cell_job *job, size_t file, pap_dataset *data,
                                  pap_error *err)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    pap_buffer csv = {0};
    char path[] = "/tmp/pap-size-XXXXXX.csv";
    gsl_rng_set(random, file + 1);
    size_draw_file(job->design, random, &csv);
    const int handle = mkstemps(path, (int)strlen(".csv"));
    const pap_status status =
        write(handle, csv.data, csv.size) == (ssize_t)csv.size
            ? pap_dataset_read(job->plan, NULL, &(pap_names){(const char *[]){path}, 1, 1}, NULL,
                               data, err)
            : pap_fail(err, PAP_ESYSTEM, "cannot write %s", path);
    close(handle);
    unlink(path);
    pap_buffer_free(&csv);
    gsl_rng_free(random);
    return status;
}

static void run_file(void *context, size_t file)
{
    const cell_job *job = context;
    size_cell *cell = &job->files[file];
    pap_dataset data = {0};
    pap_result *result = NULL;
    pap_status status = read_fresh_file(job, file, &data, &cell->refusal);
    const pap_digest seed = pap_sha256(&(uint32_t){(uint32_t)file}, sizeof(uint32_t));
    if (status == PAP_OK)
        status = pap_analyse(&(pap_analysis){.frame = data.frame, .seed = seed, .fold_seed = seed},
                             &result, &cell->refusal);
    for (size_t k = 0; status == PAP_OK && k < SIZE_OUTCOMES; k++) {
        const pap_finding *finding = &result->findings[k];
        *(k < SIZE_NULLS ? &cell->nulls : &cell->effects) += !isnan(finding->p);
        count(finding->p, k < SIZE_NULLS, &cell->guarded);
        count(finding->usual.replaced ? finding->usual.p : finding->p, k < SIZE_NULLS,
              &cell->usual);
    }
    pap_result_free(result);
    pap_dataset_free(&data);
}

static void add(size_rejections *total, const size_rejections *more)
{
    total->at_05 += more->at_05;
    total->at_005 += more->at_005;
    total->power += more->power;
}

size_cell size_run(const size_design *design, const size_analysis *analysis, size_t files,
                   pap_pool *pool)
{
    size_cell total = {0};
    json_t *json = plan_of(design, analysis);
    pap_plan *plan = NULL;
    const pap_status status = pap_plan_resolve(json, "plan.json", &plan, &total.refusal);
    json_decref(json);
    if (status != PAP_OK)
        return total;
    cell_job job = {design, plan, pap_alloc(files, sizeof *job.files)};
    pap_pool_run(pool, files, run_file, &job);
    for (const size_cell *file = job.files; file < job.files + files; file++) {
        total.nulls += file->nulls;
        total.effects += file->effects;
        add(&total.guarded, &file->guarded);
        add(&total.usual, &file->usual);
        if (file->nulls == 0)
            total.refusal = file->refusal;
    }
    free(job.files);
    pap_plan_free(plan);
    return total;
}

/* Three standard errors: the grid has hundreds of cells. */
bool size_exceeds(double count, double tries, double share)
{
    return count > tries * share + 3 * sqrt(tries * share * (1 - share));
}

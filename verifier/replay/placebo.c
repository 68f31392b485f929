#include "verifier/replay/placebo.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "estimators/design/rebuild.h"
#include "estimators/design/uses.h"
#include "estimators/models/terms/report.h"
#include "estimators/script/script.h"

#define LEVEL 0.05
#define TOLERATED_SIZE 0.075 /* as usual tests have in small samples */
#define FALSE_ALARM 0.01     /* at most, for a study whose scripts all keep to that size */

/* The hypotheses that share a model and a treatment, and so each run of the script. */
typedef struct {
    const pap_analysis *analysis;
    const pap_frame *frame;
    const pap_hypothesis **hypotheses;
    size_t count;
    double *p; /* draws by hypotheses */
} placebo_trial;

/* Clusters exchange their arms at random within each block, so each arm keeps its numbers there.
 * Clusters with no arm stay so. */
static pap_column draw_treatment(pap_arena *arena, const pap_frame *frame, const char *name,
                                 const pap_digest *key)
{
    const pap_layout *layout = &frame->layout;
    const pap_column *observed = pap_frame_column(frame, name);
    uint32_t *donor = PAP_NEW(arena, uint32_t, layout->clusters); /* a row with the cluster's arm */
    uint32_t *starts = PAP_NEW(arena, uint32_t, layout->blocks + 1),
             *filled = PAP_NEW(arena, uint32_t, layout->blocks);
    uint32_t *members = PAP_NEW(arena, uint32_t, layout->clusters);
    for (uint32_t row = 0; row < layout->rows; row++)
        donor[layout->cluster[row]] = row;
    for (size_t c = 0; c < layout->clusters; c++)
        starts[layout->cluster_block[c] + 1]++;
    for (size_t b = 0; b < layout->blocks; b++)
        starts[b + 1] += starts[b];
    pap_random random;
    pap_random_start(&random, key, 0);
    for (uint32_t c = 0; c < layout->clusters; c++) {
        const uint32_t block = layout->cluster_block[c], own = donor[c];
        if (observed->codes ? observed->codes[own] == PAP_NO_CODE : isnan(observed->numbers[own]))
            continue;
        members[starts[block] + filled[block]++] = c;
        const uint32_t other = members[starts[block] + pap_random_below(&random, filled[block])];
        donor[c] = donor[other];
        donor[other] = own;
    }
    uint32_t *rows = PAP_NEW(arena, uint32_t, layout->rows);
    for (size_t row = 0; row < layout->rows; row++)
        rows[row] = donor[layout->cluster[row]];
    return pap_column_gather(arena, observed, rows, layout->rows);
}

/* The frame under a fresh draw, with the script's columns that the plan builds from the treatment.
 */
static pap_status redraw_frame(pap_arena *arena, const placebo_trial *trial, const pap_digest *key,
                               pap_frame **out, pap_error *err)
{
    const pap_hypothesis *first = trial->hypotheses[0];
    const json_t *names = json_object_get(first->model->options, "columns");
    pap_column *columns = PAP_NEW(arena, pap_column, 1 + json_array_size(names));
    size_t count = 0;
    columns[count++] = draw_treatment(arena, trial->frame, first->treatment, key);
    for (size_t j = 0; j < json_array_size(names); j++) {
        const char *name = json_string_value(json_array_get(names, j));
        const pap_column *column = pap_table_column(trial->frame->table, name);
        if (!column || strcmp(name, first->treatment) == 0 ||
            !pap_frame_follows(trial->frame, name, first->treatment))
            continue;
        const pap_recipe recipe = pap_recipe_of(arena, trial->frame, name);
        double *numbers = (double *)pap_recipe_follow(&recipe, columns, arena);
        if (!numbers)
            return pap_fail(
                err, PAP_UNPROVEN,
                "its column \"%s\" follows the treatment, and cannot be built again as numbers",
                name);
        columns[count] = (pap_column){.name = name, .numbers = numbers};
        for (size_t row = 0; row < trial->frame->table->rows; row++)
            columns[count].missing += isnan(numbers[row]) != 0;
        count++;
    }
    return pap_frame_vary(trial->frame, columns, count, out, err);
}

static pap_status take_p(const placebo_trial *trial, const pap_model_job *job, double *p,
                         pap_error *err)
{
    pap_model_fit fit;
    pap_status status = pap_model_fit_run(job, &fit, err);
    for (size_t i = 0; status == PAP_OK && i < trial->count; i++) {
        pap_finding finding = {.p = NAN};
        pap_term_report report = {trial->hypotheses[i], &finding, .least_level = LEVEL};
        status = pap_term_report_of(&fit, &report, err);
        p[i] = finding.status == PAP_REPORTED ? finding.p : NAN;
        json_decref(finding.details);
        pap_term_report_free(&report);
    }
    pap_model_fit_free(&fit);
    return status;
}

static pap_status try_draw(void *context, size_t draw, pap_error *err)
{
    const placebo_trial *trial = context;
    const pap_hypothesis *first = trial->hypotheses[0];
    const pap_services *services = &trial->analysis->services;
    pap_arena arena = {0};
    const pap_digest key =
        pap_seed_key(&trial->analysis->seed, "placebo", pap_arena_printf(&arena, "%zu", draw));
    pap_frame *frame = NULL;
    pap_model_sample sample;
    /* The script keeps the study's seed, by which it could otherwise tell a placebo. */
    const pap_model_job job = {first->model, &sample, .seed = trial->analysis->seed,
                               .services = services};
    pap_status status = redraw_frame(&arena, trial, &key, &frame, err);
    if (status == PAP_OK)
        status = pap_model_sample_take(&arena, frame, first->model, &sample, err);
    if (status == PAP_OK)
        status = take_p(trial, &job, trial->p + draw * trial->count, err);
    if (services->progress)
        services->progress(0, 1);
    pap_frame_free(frame);
    pap_arena_free(&arena);
    return status;
}

static void judge_draws(pap_verification *verification, const placebo_trial *trial, size_t which,
                        size_t rivals, pap_check *check)
{
    const size_t draws = verification->request->placebo;
    const char *id = trial->hypotheses[which]->id;
    unsigned tested = 0, rejected = 0;
    for (size_t draw = 0; draw < draws; draw++) {
        tested += !isnan(trial->p[draw * trial->count + which]);
        rejected += trial->p[draw * trial->count + which] <= LEVEL;
    }
    if (2 * (size_t)tested < draws)
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Ask the authors why their script needs the real assignment.",
                       "The script gave %s a p on only %u of %zu placebo draws of treatment.", id,
                       tested, draws);
    else if (rejected && gsl_cdf_binomial_Q(rejected - 1, TOLERATED_SIZE, tested) <
                             FALSE_ALARM / (double)rivals)
        pap_reason_say(verification, check, PAP_CHECK_UNPROVEN,
                       "Ask the authors whether the term is an effect of treatment, and whether "
                       "its test allows for the design's blocks and clusters.",
                       "The script rejects %s at 0.05 on %u of %u placebo draws of treatment, "
                       "which is too often.",
                       id, rejected, tested);
    else
        pap_check_say(check, PAP_CHECK_PASS,
                      "The script rejects %s at 0.05 on %u of %u placebo draws of treatment.", id,
                      rejected, tested);
}

static void run_trial(pap_verification *verification, placebo_trial *trial, size_t rivals,
                      pap_check *check)
{
    const size_t draws = verification->request->placebo;
    const pap_services *services = &trial->analysis->services;
    pap_error failure;
    trial->p = PAP_NEW(verification->arena, double, (draws * trial->count));
    if (services->progress)
        services->progress(draws, 0);
    const pap_status status = pap_pool_try(services->pool, draws, try_draw, trial, &failure);
    if (status == PAP_ESYSTEM)
        verification->status = pap_fail(verification->err, status, "%s", failure.message);
    else if (status != PAP_OK)
        pap_check_say(check, PAP_CHECK_UNPROVEN, "The script of %s failed on a placebo draw: %s.",
                      trial->hypotheses[0]->id,
                      pap_failure_words(verification, verification->verdict->plan, &failure));
    for (size_t i = 0; status == PAP_OK && i < trial->count; i++)
        judge_draws(verification, trial, i, rivals, check);
}

/* The analysis that replayed the hypothesis, if its null is true under a placebo; or NULL. */
static const pap_analysis *analysis_to_try(const pap_verification *verification, size_t index)
{
    const pap_attempt *chosen = verification->chosen;
    const pap_plan *plan = verification->verdict->plan;
    const pap_hypothesis *h = &plan->hypotheses[index];
    if (plan->design.type == PAP_OBSERVATIONAL || !*h->treatment || h->null != 0 ||
        h->equivalence || isnan(verification->verdict->result->findings[index].p))
        return NULL;
    for (size_t k = 0; k < chosen->logged->rests_on_count; k++)
        if (chosen->steps[k] && pap_hypothesis_in(h, chosen->logged->rests_on[k]->dataset))
            return &chosen->inputs[k]->analysis;
    return NULL;
}

void pap_judge_placebo(pap_verification *verification, pap_check *check)
{
    if (!verification->request->placebo || !verification->chosen)
        return;
    const pap_plan *plan = verification->verdict->plan;
    const size_t count = plan->hypothesis_count;
    const pap_analysis **analyses = PAP_NEW(verification->arena, const pap_analysis *, count);
    pap_names untried = {0};
    size_t tried = 0;
    for (size_t i = 0; i < count; i++) {
        if (!pap_hypothesis_has_script_model(&plan->hypotheses[i]))
            continue;
        analyses[i] = analysis_to_try(verification, i);
        tried += analyses[i] != NULL;
        pap_names_add(verification->arena, &untried, analyses[i] ? NULL : plan->hypotheses[i].id);
    }
    for (size_t i = 0; verification->status == PAP_OK && i < count; i++) {
        if (!analyses[i])
            continue;
        const pap_model *model = plan->hypotheses[i].model;
        placebo_trial trial = {analyses[i], pap_frame_of(analyses[i]->frame, model->table),
                               .hypotheses =
                                   PAP_NEW(verification->arena, const pap_hypothesis *, count)};
        for (size_t k = i; k < count; k++)
            if (analyses[k] && plan->hypotheses[k].model == model) {
                trial.hypotheses[trial.count++] = &plan->hypotheses[k];
                analyses[k] = NULL;
            }
        run_trial(verification, &trial, tried, check);
    }
    pap_note_of(verification, check,
                "Placebo draws need a trial, a replay, the treatment among the script's columns, "
                "and a test against 0. Not tried",
                untried);
    if (!tried && !untried.count)
        pap_check_say(check, PAP_CHECK_PASS,
                      "The plan has no script model to try on placebo draws.");
}

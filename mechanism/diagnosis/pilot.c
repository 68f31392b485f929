#include "mechanism/diagnosis/pilot.h"

#include <string.h>

#include "estimators/design/uses.h"
#include "mechanism/plan/columns.h"
#include "mechanism/plan/sources.h"

typedef struct {
    const pap_plan *plan;
    const char *dataset;
    pap_pilot *pilot;
    pap_table_request request;
    pap_names treatments, spared;
    pap_layout layout;
} reading;

#define NOTE(pilot, ...)                                                                           \
    pap_names_add(&(pilot)->arena, &(pilot)->notes, pap_arena_printf(&(pilot)->arena, __VA_ARGS__))

static bool is_analysed(const reading *job, const pap_hypothesis *hypothesis)
{
    return pap_hypothesis_reads_data(hypothesis) && *hypothesis->treatment &&
           pap_hypothesis_in(hypothesis, job->dataset);
}

/* Lists the treatments, and lets the file do without them and without take-up. */
static void prepare_request(reading *job, pap_pool *pool)
{
    const pap_plan *plan = job->plan;
    pap_arena *arena = &job->pilot->arena;
    pap_names_add(arena, &job->spared, plan->treatment);
    for (size_t i = 0; i < plan->hypothesis_count; i++) {
        if (!is_analysed(job, &plan->hypotheses[i]))
            continue;
        pap_names_add(arena, &job->treatments, plan->hypotheses[i].treatment);
        pap_names_add(arena, &job->spared, plan->hypotheses[i].treatment);
        pap_names_add(arena, &job->spared, pap_takeup_endogenous(&plan->hypotheses[i]));
    }
    for (size_t i = 0; i < plan->derive_count; i++)
        if (pap_json_is(plan->derive[i].json, "treatment", plan->treatment))
            pap_names_add(arena, &job->treatments, plan->treatment);
    job->request = pap_plan_request(arena, plan, job->dataset, pool);
    pap_column_request *columns = PAP_NEW(arena, pap_column_request, job->request.column_count);
    for (size_t i = 0; i < job->request.column_count; i++) {
        columns[i] = job->request.columns[i];
        columns[i].optional = columns[i].optional || pap_names_has(&job->spared, columns[i].name);
    }
    job->request.columns = columns;
}

/* The file's column, unless it is absent, empty, or the same for everyone as at baseline. */
static const pap_column *assigned(const pap_table *table, const char *name)
{
    const pap_column *column = pap_table_column(table, name);
    if (!column || column->codes)
        return column && column->level_count > 1 ? column : NULL;
    double first = NAN;
    for (size_t row = 0; row < table->rows; row++) {
        if (fabs(column->numbers[row] - first) > 0)
            return column;
        first = isnan(first) ? column->numbers[row] : first;
    }
    return NULL;
}

/* The plan's design, with equal shares for every arm that a hypothesis names. */
static pap_design equal_shares(const reading *job, const char *treatment)
{
    pap_arena *arena = &job->pilot->arena;
    pap_names labels = {0};
    for (size_t i = 0; i < job->plan->hypothesis_count; i++) {
        const pap_hypothesis *hypothesis = &job->plan->hypotheses[i];
        if (!pap_hypothesis_reads_data(hypothesis) || strcmp(hypothesis->treatment, treatment) != 0)
            continue;
        for (size_t j = 0; j < hypothesis->control.count; j++)
            pap_names_add(arena, &labels, hypothesis->control.items[j]);
        for (size_t j = 0; j < hypothesis->treated.count; j++)
            pap_names_add(arena, &labels, hypothesis->treated.items[j]);
    }
    pap_design design = job->plan->design;
    design.by_block_count = 0;
    design.arms = PAP_NEW(arena, pap_arm, labels.count);
    design.arm_count = labels.count;
    for (size_t i = 0; i < labels.count; i++)
        design.arms[i] = (pap_arm){labels.items[i], 1 / (double)labels.count};
    return design;
}

static const char *manner(const pap_layout *units, bool clustered)
{
    static const char *const manners[] = {"", " within blocks", " by cluster",
                                          " by cluster within blocks"};
    return manners[(units->blocks > 1) + 2 * (clustered && units->clusters < units->rows)];
}

static void add_shuffled(reading *job, const pap_names *names)
{
    pap_pilot *pilot = job->pilot;
    const pap_column **columns = PAP_NEW(&pilot->arena, const pap_column *, names->count);
    for (size_t i = 0; i < names->count; i++)
        columns[i] = pap_table_column(pilot->table, names->items[i]);
    pap_outcome_factor *factor = &pilot->lotteries[pilot->lottery_count++].factor;
    *factor = pap_factor_shuffled(&pilot->arena, &job->layout, columns, names->count);
    NOTE(pilot, "The file's values of %s are shuffled%s%s.", pap_names_join(&pilot->arena, names),
         names->count > 1 ? " together" : "", manner(&factor->units, job->layout.clustered));
}

static pap_status add_drawn(reading *job, const char *name, bool planned, pap_error *err)
{
    pap_pilot *pilot = job->pilot;
    const pap_design design =
        planned ? *pap_design_of(&job->plan->design, name) : equal_shares(job, name);
    if (design.arm_count < 2 || design.arm_count > PAP_MAX_ARMS)
        return pap_fail(err, PAP_EINPUT,
                        "neither %s nor %s says how \"%s\" is assigned. Give design.p, or put an "
                        "assignment in the file",
                        job->plan->source, pilot->table->source, name);
    unsigned want = 0;
    for (size_t i = 0; i < job->request.column_count; i++)
        if (strcmp(job->request.columns[i].name, name) == 0)
            want = job->request.columns[i].want;
    const char *how = manner(&job->layout, job->layout.clustered);
    if (planned)
        NOTE(pilot, "Arms of %s are drawn%s with the design's shares.", name, how);
    else
        NOTE(pilot,
             "Neither the plan nor the file gives shares for %s, so its %zu arms are "
             "drawn%s with equal ones.",
             name, design.arm_count, how);
    pap_lottery *lottery = &pilot->lotteries[pilot->lottery_count++];
    return pap_factor_drawn(&pilot->arena, &job->layout, &design, name, want, &lottery->labels,
                            &lottery->factor, err);
}

static bool has_shares(const pap_plan *plan, const char *treatment)
{
    const pap_design *design = pap_design_of(&plan->design, treatment);
    return design && design->arm_count;
}

/* The design rules its own columns, unless the file shows how they go with another treatment. */
static pap_status add_lotteries(reading *job, pap_error *err)
{
    pap_pilot *pilot = job->pilot;
    const pap_plan *plan = job->plan;
    pilot->lotteries = PAP_NEW(&pilot->arena, pap_lottery, job->treatments.count);
    pap_names shuffled = {0};
    for (size_t i = 0; i < job->treatments.count; i++) {
        const char *name = job->treatments.items[i];
        const bool planned = has_shares(plan, name);
        bool crossed = false;
        for (size_t j = 0; planned && j < job->treatments.count; j++)
            crossed = crossed || (!has_shares(plan, job->treatments.items[j]) &&
                                  assigned(pilot->table, job->treatments.items[j]));
        if (assigned(pilot->table, name) && (!planned || crossed))
            pap_names_add(&pilot->arena, &shuffled, name);
        else if (add_drawn(job, name, planned, err) != PAP_OK)
            return PAP_EINPUT;
    }
    if (shuffled.count)
        add_shuffled(job, &shuffled);
    if (plan->design.type == PAP_OBSERVATIONAL)
        NOTE(pilot, "%s",
             "The study is observational, but these draws are random: they show "
             "nothing of confounding, and overstate power as far as the covariates "
             "predict treatment.");
    return PAP_OK;
}

static pap_status add_takeups(reading *job, double share, pap_error *err)
{
    pap_pilot *pilot = job->pilot;
    bool share_used = false;
    for (size_t i = 0; i < pilot->lottery_count; i++) {
        pap_lottery *lottery = &pilot->lotteries[i];
        lottery->takeups = PAP_NEW(&pilot->arena, pap_takeup, lottery->factor.source_count);
        for (size_t j = 0; j < lottery->factor.source_count; j++) {
            pap_takeup *takeup = &lottery->takeups[j];
            if (pap_takeup_build(&pilot->arena, job->plan, job->dataset, pilot->table,
                                 lottery->factor.sources[j], share, takeup, err) != PAP_OK)
                return PAP_EINPUT;
            pilot->column_count += 1 + takeup->names.count;
            if (!takeup->names.count)
                continue;
            share_used = share_used || !isnan(takeup->share);
            NOTE(pilot,
                 "Values of %s %s. They are unrelated to the outcome, so the bias of a weak "
                 "instrument does not show.",
                 takeup->names.count > 3 ? "the instruments"
                                         : pap_names_join(&pilot->arena, &takeup->names),
                 isnan(takeup->share)
                     ? "are copied from a row of the file with the same treatment"
                     : "are 1 for the given share of the treated, and 0 for the rest");
        }
    }
    if (!isnan(share) && !share_used)
        return pap_fail(err, PAP_EINPUT,
                        "--take-up needs a hypothesis whose estimator names an \"endogenous\" "
                        "column that follows an assigned arm; %s has none",
                        job->plan->source);
    return PAP_OK;
}

/* Columns that are shuffled stay as they are here, so that a fault is named by its true cell. */
static pap_status build_frame(reading *job, pap_error *err)
{
    pap_pilot *pilot = job->pilot;
    pap_random random;
    pap_random_start(&random, &(pap_digest){{0}}, 0);
    const pap_column *drawn = pap_pilot_draw(&pilot->arena, pilot, &random);
    if (pilot->data.frame)
        return pap_frame_vary(pilot->data.frame, drawn, pilot->column_count, &pilot->frame, err);
    const pap_outcome_factor *last = &pilot->lotteries[pilot->lottery_count - 1].factor;
    pap_table *table = pap_table_share(&pilot->arena, pilot->table);
    for (size_t i = 0; i < pilot->column_count; i++) {
        bool kept = false;
        for (size_t j = 0; last->stand_in && j < last->source_count; j++)
            kept = kept || strcmp(last->sources[j]->name, drawn[i].name) == 0;
        if (!kept)
            pap_table_put(&pilot->arena, table, &drawn[i]);
    }
    return pap_frame_build(job->plan, table, job->dataset, &pilot->frame, err);
}

static pap_status read_file(const reading *job, const pap_names *files, pap_error *err)
{
    pap_pilot *pilot = job->pilot;
    const char *paths[PAP_MAX_SOURCES];
    pap_status status = pap_source_paths(job->plan, &job->request, files, false, paths, err);
    if (status == PAP_OK)
        status = pap_source_read(job->plan, paths[0], &job->request, &pilot->data.sources[0], err);
    pilot->table = pilot->data.sources[0];
    return status != PAP_OK || pilot->table->rows
               ? status
               : pap_fail(err, PAP_EINPUT, "%s has no rows below its header", paths[0]);
}

/* The steps are taken once, and each draw replaces the treatments in the tables that they give. */
static pap_status read_tables(const reading *job, const pap_names *files, pap_error *err)
{
    pap_pilot *pilot = job->pilot;
    pap_status status =
        pap_dataset_open(job->plan, job->dataset, files, job->request.pool, &pilot->data, err);
    if (status != PAP_OK)
        return status;
    pilot->data.tables->spared = job->spared;
    status = pap_dataset_build(&pilot->data, err);
    if (status == PAP_OK)
        pilot->table = pilot->data.frame->table;
    return status;
}

pap_status pap_pilot_read(const pap_plan *plan, const char *dataset, const pap_names *files,
                          double take_up, pap_pool *pool, pap_pilot *out, pap_error *err)
{
    reading job = {.plan = plan, .dataset = dataset, .pilot = out};
    if (dataset && !pap_names_has(&plan->datasets, dataset))
        return pap_fail(err, PAP_EINPUT, "%s has no dataset \"%s\". %s", plan->source, dataset,
                        pap_names_advice(&out->arena, &plan->datasets, dataset));
    prepare_request(&job, pool);
    if (!job.treatments.count)
        return pap_fail(err, PAP_EINPUT,
                        "%s has no hypothesis that pap can run on a fresh draw of treatment, so "
                        "there is nothing to simulate. Try it on a file with `pap estimate`",
                        plan->source);
    pap_status status = (pap_plan_has_tables(plan) ? read_tables : read_file)(&job, files, err);
    if (status == PAP_OK)
        status =
            pap_layout_build(out->table, plan->id, &plan->design, &out->arena, &job.layout, err);
    if (status == PAP_OK)
        status = add_lotteries(&job, err);
    if (status == PAP_OK)
        status = add_takeups(&job, take_up, err);
    return status == PAP_OK ? build_frame(&job, err) : status;
}

void pap_pilot_free(pap_pilot *pilot)
{
    pap_frame_free(pilot->frame);
    for (size_t i = 0; i < pilot->lottery_count; i++)
        pap_table_free(pilot->lotteries[i].labels);
    pap_dataset_free(&pilot->data);
    pap_arena_free(&pilot->arena);
    *pilot = (pap_pilot){0};
}

const pap_column *pap_pilot_draw(pap_arena *arena, const pap_pilot *pilot, pap_random *random)
{
    pap_column *columns = PAP_NEW(arena, pap_column, pilot->column_count), *next = columns;
    for (size_t i = 0; i < pilot->lottery_count; i++) {
        const pap_lottery *lottery = &pilot->lotteries[i];
        const uint32_t *donors = pap_factor_draw(arena, &lottery->factor, random);
        for (size_t j = 0; j < lottery->factor.source_count; j++) {
            *next++ =
                pap_column_gather(arena, lottery->factor.sources[j], donors, pilot->table->rows);
            pap_takeup_draw(arena, &lottery->takeups[j], donors, random, next);
            next += lottery->takeups[j].names.count;
        }
    }
    return columns;
}

/* Double machine learning in the partially linear model (Chernozhukov and others 2018): the slope
 * of the outcome's out-of-fold residuals on the treatment's, perhaps instrumented by others. */
#include "estimators/observational/nuisance.h"
#include "estimators/observational/overlap.h"
#include "estimators/regression/controls.h"
#include "estimators/regression/slope.h"

enum { OUTCOME, EXPOSURE, FIRST_INSTRUMENT, MOST_INSTRUMENTS = 200 };

/* Above this r2, it is worth asking whether the controls explain a column exactly. */
static const double SUSPECT = 0.7;
static const double HEAVIEST_ROW = 0.25;

static double *residuals_of(pap_regression *model, const pap_target *target)
{
    double *residuals = PAP_NEW(&model->arena, double, model->sample.count + 1);
    for (size_t i = 0; i < model->sample.count; i++)
        residuals[i] = target->values[model->sample.rows[i]] - target->out[model->sample.rows[i]];
    return residuals;
}

/* A learner that shrinks leaves residuals even of a column that the controls determine. */
static pap_status check_left(pap_regression *model, const pap_target *target, const char *name,
                             pap_error *err)
{
    const double r2 = pap_nuisance_r2(model, target->values, target->out);
    if (r2 < SUSPECT)
        return PAP_OK;
    pap_controls controls;
    const bool listed =
        pap_controls_list(model, PAP_CONTROLS_ALL, &controls, &(pap_error){0}) == PAP_OK;
    if (listed && (2 * (controls.count + controls.crossed_levels) < model->sample.count ||
                   !(r2 < 1 - PAP_COLLINEAR))) {
        const pap_basis basis = pap_controls_basis(model, &controls);
        double *values = pap_basis_take(&model->arena, &basis, target->values);
        if (pap_basis_residual(&basis, values, PAP_COLLINEAR) == 0)
            return pap_controls_blame(model, &controls, target->values, name, err);
    }
    if (r2 < 0.9999)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "the controls determine \"%s\": they leave less than a ten-thousandth of its "
                    "variance. Remove any that restates it or was measured after it",
                    name);
}

/* The slope weighs each row by the size of its residual: its chance of being in the other arm. */
static pap_status report_overlap(pap_regression *model, const pap_target *treatment, pap_fit *fit,
                                 pap_error *err)
{
    double *weights = PAP_NEW(&model->arena, double, model->sample.count);
    for (size_t i = 0; i < model->sample.count; i++) {
        const uint32_t row = model->sample.rows[i];
        treatment->out[row] = fmin(fmax(treatment->out[row], 0), 1);
        weights[i] = fabs(treatment->values[row] - treatment->out[row]);
    }
    pap_balance_report(model, weights, fit);
    return pap_overlap_report(model, treatment->out, fit, err);
}

/* One instrument serves as it is, and several through the exposure's regression on them. */
static pap_status instrument(pap_regression *model, const pap_target *targets, size_t count,
                             pap_residuals *residuals, pap_fit *fit, pap_error *err)
{
    const size_t n = model->sample.count;
    const pap_basis basis = pap_basis_start(&model->arena, model->sample.rows, n, NULL, NULL, 1);
    double **columns = PAP_NEW(&model->arena, double *, count), mean;
    for (size_t k = 0; k < count; k++) {
        columns[k] = residuals_of(model, &targets[k]);
        pap_basis_absorb(&basis, columns[k], NULL);
    }
    double *exposure = pap_basis_copy(&model->arena, &basis, residuals->exposure);
    pap_basis_absorb(&basis, exposure, &mean);
    double *outcome = pap_basis_copy(&model->arena, &basis, residuals->outcome);
    pap_basis_absorb(&basis, outcome, NULL);
    pap_residuals centred = {outcome, exposure, NULL};
    if (pap_first_stage(model, &basis, columns, count, &centred, fit, err) != PAP_OK)
        return PAP_EINPUT;
    for (size_t i = 0; i < n; i++)
        exposure[i] = centred.instrument[i] + mean;
    residuals->instrument = count == 1 ? residuals_of(model, targets) : exposure;
    return PAP_OK;
}

/* Where folds split small blocks, each row's intercept is learnt from its few block-mates. That
 * ties their residuals together, so the block is the unit that is independent. */
static void correct_for_mates(const pap_regression *model, const pap_piece *piece, pap_fit *fit)
{
    enum { SMALL_BLOCK = 4, FEWEST_BLOCKS = 4 };
    pap_layout blocks = *model->layout;
    if (!pap_job_is_guarded(model->job) || blocks.blocks < FEWEST_BLOCKS ||
        blocks.clusters > SMALL_BLOCK * blocks.blocks ||
        !pap_folds_split_blocks(&blocks, model->job->folds))
        return;
    blocks.cluster = blocks.block;
    blocks.clusters = blocks.blocks;
    const pap_spread spread = pap_sandwich(piece, 1, &blocks, PAP_CR2, model->pool);
    if (spread.variance > fmax(fit->correction.variance, fit->se * fit->se))
        fit->correction = (pap_correction){spread.variance, spread.df, PAP_CAUSE_LEVERAGE};
}

static void solve(pap_regression *model, const pap_residuals *residuals, pap_fit *fit)
{
    const size_t n = model->sample.count;
    const pap_basis basis = pap_basis_start(&model->arena, model->sample.rows, n, NULL, NULL, 1);
    const pap_piece piece = pap_slope(model, &basis, residuals, fit);
    double heaviest = 0;
    for (size_t i = 0; i < n; i++)
        heaviest = fmax(heaviest, fabs(piece.influence[i] * residuals->exposure[i]));
    if (heaviest > HEAVIEST_ROW)
        pap_regression_warn(
            fit, "One row carries over a quarter of the estimate, so its error is likely to "
                 "be too small. An extreme covariate can throw a linear learner's "
                 "prediction; forest is not thrown.");
    double *scores = pap_regression_scores(model, NULL);
    pap_piece_scores(&piece, model->layout, scores);
    pap_piece_report(model, &piece, scores, 1, fit);
    correct_for_mates(model, &piece, fit);
    pap_slope_guard(model, &basis, residuals, fit);
}

static pap_target *list_targets(pap_regression *model, const pap_features *instruments)
{
    pap_target *targets = PAP_NEW(&model->arena, pap_target, FIRST_INSTRUMENT + instruments->count);
    targets[OUTCOME] = pap_nuisance_target(model, "outcome", model->view.y);
    targets[EXPOSURE] = pap_nuisance_target(model, "treatment", model->exposure);
    for (size_t k = 0; k < instruments->count; k++)
        targets[FIRST_INSTRUMENT + k] = pap_nuisance_target(
            model, pap_arena_printf(&model->arena, "instrument \"%s\"", instruments->items[k].name),
            instruments->items[k].numbers);
    return targets;
}

static const char *column_of(const pap_regression *model, const pap_features *instruments,
                             size_t target)
{
    return target == EXPOSURE ? model->exposure_name
                              : instruments->items[target - FIRST_INSTRUMENT].name;
}

static pap_status partial_out(pap_regression *model, pap_fit *fit, pap_error *err)
{
    const pap_features instruments = pap_regression_instruments(model);
    for (size_t k = 0; k < instruments.count; k++)
        if (instruments.items[k].kind == PAP_FEATURE_CATEGORY)
            return pap_fail(err, PAP_EINPUT,
                            "the instrument \"%s\" is a category, and dml needs numbers. Give it "
                            "columns of 0 and 1, or use iv or lasso_iv",
                            instruments.items[k].name);
    const size_t count = FIRST_INSTRUMENT + instruments.count;
    const pap_target *targets = list_targets(model, &instruments);
    pap_status status = PAP_OK;
    for (size_t k = EXPOSURE; status == PAP_OK && k < count; k++)
        if (targets[k].probability)
            status = pap_overlap_check_columns(model, targets[k].values,
                                               column_of(model, &instruments, k), err);
    if (status == PAP_OK)
        status = pap_nuisance_predict(model, targets, EXPOSURE, count, err);
    for (size_t k = EXPOSURE; status == PAP_OK && k < count; k++)
        status = check_left(model, &targets[k], column_of(model, &instruments, k), err);
    if (status != PAP_OK)
        return status;
    json_object_set_new(
        fit->details, "r2",
        pap_json_number(pap_nuisance_r2(model, model->view.y, targets[OUTCOME].out)));
    json_object_set_new(
        fit->details, "treatment_r2",
        pap_json_number(pap_nuisance_r2(model, model->exposure, targets[EXPOSURE].out)));
    const double *exposure = residuals_of(model, &targets[EXPOSURE]);
    pap_residuals residuals = {residuals_of(model, &targets[OUTCOME]), exposure, exposure};
    if (instruments.count)
        status =
            instrument(model, targets + FIRST_INSTRUMENT, instruments.count, &residuals, fit, err);
    else if (targets[EXPOSURE].probability)
        status = report_overlap(model, &targets[EXPOSURE], fit, err);
    if (status == PAP_OK)
        solve(model, &residuals, fit);
    return status;
}

static pap_status estimate(const pap_job *job, pap_fit *fit, pap_error *err)
{
    return pap_regression_run(job, PAP_SAMPLE_BOTH_ARMS, partial_out, fit, err);
}

static bool is_instrumented(const pap_hypothesis *hypothesis)
{
    return json_object_get(hypothesis->model->options, "instruments") ||
           json_object_get(hypothesis->model->options, "endogenous");
}

static pap_status resolve(const pap_plan *plan, const pap_hypothesis *hypothesis, const char *path,
                          pap_error *err)
{
    if (is_instrumented(hypothesis) && pap_resolve_instruments(hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    if (json_array_size(json_object_get(hypothesis->model->options, "instruments")) >
        MOST_INSTRUMENTS)
        return pap_fail(err, PAP_EINPUT,
                        "%s.instruments: dml takes at most %d. Let lasso_iv select among them",
                        path, MOST_INSTRUMENTS);
    if (pap_resolve_columns(plan, hypothesis, path, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_nuisance_resolve(hypothesis, false, path, err);
}

static void promise(const pap_plan *plan, const pap_hypothesis *hypothesis, pap_promise *out)
{
    pap_promise_assume(out, PAP_ASSUME_GOOD_LEARNERS);
    if (is_instrumented(hypothesis))
        pap_promise_instruments(plan, hypothesis, out);
}

static const pap_option options[] = {PAP_NUISANCE_OPTIONS, PAP_INSTRUMENT_OPTIONS, {0}};

const pap_method pap_method_dml = {
    .name = "dml",
    .help = "Double machine learning: the partially linear model, with any learners",
    .options = options,
    .version = 2,
    .fragility = PAP_FRAGILE_IN_CLUSTERS,
    .outputs = PAP_OUTPUTS(&pap_output_fit, &pap_output_first_stage, &pap_output_treatment_fit,
                           &pap_output_overlap, &pap_output_balance),
    .uses_folds = true,
    .numeric_treatment = true,
    .resolve = resolve,
    .promise = promise,
    .estimate = estimate};

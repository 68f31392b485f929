#include "estimators/inference.h"
#include "estimators/models/linear/guard.h"
#include "estimators/models/linear/wild.h"
#include "estimators/regression/anderson_rubin.h"

static const pap_option options[] = {
    {"se", PAP_OPTION_CHOICE, .choices = pap_sandwich_kinds,
     .help = "the standard errors: by default hc2, with a cluster cr2, and with two cr1"},
    PAP_INFERENCE_OPTION("; wild is the restricted wild cluster bootstrap", "t", "wild"),
    {"draws", PAP_OPTION_INTEGER, .help = "of the wild bootstrap; by default 9999", .min = 99,
     .max = 1e6},
    {0}};

static bool is_tested_jointly(const pap_plan *plan, const pap_model *model)
{
    for (const pap_hypothesis *h = plan->hypotheses; h < plan->hypotheses + plan->hypothesis_count;
         h++)
        for (size_t m = 0; m < h->term.model_count; m++)
            if (h->term.models[m] == model &&
                (h->term.model_count > 1 || h->term.kind == PAP_TERM_JOINT))
                return true;
    return false;
}

static pap_status resolve_wild(const pap_plan *plan, const pap_model *model, pap_error *err)
{
    const bool has_draws = json_object_get(model->options, "draws") != NULL;
    if (!pap_json_is(model->options, "inference", "wild"))
        return has_draws ? pap_fail(err, PAP_EINPUT, "%s.draws needs \"inference\": \"wild\"",
                                    model->path)
                         : PAP_OK;
    const char *fault = model->formula->instrumented.count ? "has instruments"
                        : model->clusters.count == 2       ? "has two clusters"
                        : is_tested_jointly(plan, model)
                            ? "is in a joint test, or a term across models"
                            : NULL;
    if (fault)
        return pap_fail(err, PAP_EINPUT,
                        "%s.inference: the wild bootstrap tests one term of least squares with one "
                        "cluster, and this model %s. Remove it",
                        model->path, fault);
    if (!has_draws)
        json_object_set_new(model->options, "draws", json_integer(9999));
    return PAP_OK;
}

static pap_status resolve(const pap_plan *plan, pap_model *model, pap_arena *arena,
                          const char *path, pap_error *err)
{
    (void)arena, (void)path;
    static const char *const defaults[] = {"hc2", "cr2", "cr1"};
    const size_t ways = model->clusters.count;
    if (!json_object_get(model->options, "inference"))
        json_object_set_new(model->options, "inference", json_string("guarded"));
    /* Otherwise it is the data that says whether a unit has several rows. */
    if (!json_object_get(model->options, "se") && (ways || !model->default_clusters))
        json_object_set_new(model->options, "se", json_string(defaults[ways]));
    if (resolve_wild(plan, model, err) != PAP_OK)
        return PAP_EINPUT;
    return pap_linear_check_errors(model, ways, ways ? model->clusters.items[0] : NULL, err);
}

static void promise(const pap_plan *plan, const pap_model *model, pap_promise *promise)
{
    const pap_formula *formula = model->formula;
    if (formula->instrumented.count)
        pap_promise_assume(promise, PAP_ASSUME_EXCLUSION);
    if (plan->design.type != PAP_OBSERVATIONAL)
        pap_promise_assume(promise, PAP_ASSUME_FITTED_IN_SAMPLE);
    else
        pap_promise_assume(promise, formula->instrumented.count ? PAP_ASSUME_RANDOM_INSTRUMENTS
                                                                : PAP_ASSUME_LINEAR_CONTROLS);
}

static pap_status fit_linear(const pap_model_job *job, pap_model_fit *fit, pap_error *err)
{
    const pap_status status = pap_linear_estimate(job, fit, err);
    const double strength = status == PAP_OK && !fit->cause ? pap_linear_strength(fit) : NAN;
    if (isfinite(strength))
        json_object_set_new(fit->details, "first_stage_f", json_real(strength));
    if (strength < PAP_WEAK_F)
        json_object_set_new(fit->details, "warnings", json_pack("[s]", PAP_WEAK_INSTRUMENTS));
    return status;
}

static double identity(double predictor, double *slope)
{
    *slope = 1;
    return predictor;
}

static pap_status infer(const pap_model_fit *fit, const pap_hypothesis *hypothesis,
                        const pap_term_estimate *estimate, pap_finding *finding, pap_error *err)
{
    const pap_linear_fit *own = fit->state;
    const double explained = (double)estimate->q * pap_json_double(finding->details, "statistic");
    if (hypothesis->term.kind == PAP_TERM_JOINT && own->design->errors.kind == PAP_CLASSICAL)
        json_object_set_new(finding->details, "eta2",
                            pap_json_number(explained / (explained + estimate->df)));
    if (hypothesis->term.kind == PAP_TERM_SINGLE && !hypothesis->term.exponentiate) {
        const double beta = pap_linear_beta(fit, estimate);
        if (isfinite(beta))
            json_object_set_new(finding->details, "beta", json_real(beta));
    }
    return finding->se > 0 && pap_json_is(fit->sample->model->options, "inference", "wild")
               ? pap_wild_bootstrap(fit, hypothesis, estimate, finding, err)
               : PAP_OK;
}

static const char *wild_words(pap_arena *arena, const pap_finding *finding)
{
    return pap_arena_printf(arena,
                            "p and the interval are from %zu draws of the wild cluster bootstrap",
                            pap_json_count(finding->details, "wild_draws"));
}

static const pap_method_output wild_output = {{"wild_draws"}, wild_words};

const pap_model_type pap_model_linear = {
    .name = "linear",
    .help =
        "least squares, with absorbed effects and instruments, as in regress, reghdfe and feols",
    .options = options,
    .outputs = PAP_OUTPUTS(&pap_output_first_stage, &wild_output),
    .has_formula = true,
    .formula_parts = PAP_FORMULA_EFFECTS | PAP_FORMULA_INSTRUMENTS,
    .takes_weights = true,
    .resolve = resolve,
    .promise = promise,
    .prepare = pap_linear_prepare,
    .fit = fit_linear,
    .influence = pap_linear_influence,
    .covariance = pap_linear_covariance,
    .inverse_link = identity,
    .absorbed_gradient = pap_linear_absorbed_gradient,
    .infer = infer,
    .guard = pap_linear_guard};

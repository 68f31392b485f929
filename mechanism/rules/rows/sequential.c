/* Interim looks: one hypothesis, tested on growing datasets against bounds that spend alpha. */
#include "mechanism/rules/rule.h"

#include <math.h>
#include <string.h>

#include "mechanism/rules/boundaries.h"

static const char *const spendings[] = {"obrien_fleming", "pocock", NULL};

static const pap_option options[] = {
    {"information", PAP_OPTION_NUMBERS,
     .help = "the planned share of the information at each look, rising to 1", .required = true,
     .min = 0, .max = 1},
    {"spending", PAP_OPTION_CHOICE, .help = "Lan and DeMets's function that spends alpha",
     .fallback = "\"obrien_fleming\"", .choices = spendings},
    {0}};

static double share_at(const pap_family *family, size_t look)
{
    return json_number_value(
        json_array_get(json_object_get(family->test->json, "information"), look));
}

static pap_status check_information(const pap_family *family, const char *path, pap_error *err)
{
    const size_t given = json_array_size(json_object_get(family->test->json, "information"));
    bool rises = given == family->count && share_at(family, given - 1) == 1;
    for (size_t k = 0; rises && k < given; k++)
        rises =
            share_at(family, k) - (k ? share_at(family, k - 1) : 0) > PAP_LEAST_INFORMATION - 1e-9;
    if (!rises)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                           "%s.information must hold a share for each of the %zu looks in \"of\". "
                           "Give shares that rise by %g or more and end at 1, as [0.4, 0.75, 1]",
                           path, family->count, PAP_LEAST_INFORMATION);
    return PAP_OK;
}

static pap_status check_look(const pap_family *family, size_t look, const char *path,
                             pap_error *err)
{
    const pap_hypothesis *own = pap_family_hypothesis(family, look);
    const pap_hypothesis *first = pap_family_hypothesis(family, 0);
    if (own->alternative != first->alternative || own->null != first->null)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                           "%s: the looks \"%s\" and \"%s\" test different things. Give them one "
                           "\"alternative\" and one \"null\"",
                           path, first->id, own->id);
    if (pap_json_is(own->json, "alternative", "equivalent") ||
        (own->kind == PAP_HYPOTHESIS_TERM && own->term.kind == PAP_TERM_JOINT))
        return pap_fail_at(
            err, PAP_EINPUT, PAP_AT(.path = path),
            "%s: the bounds are for the z of one comparison, which \"%s\" is not. Give "
            "each comparison, or each side, a test of its own",
            path, own->id);
    for (size_t k = 0; k < look; k++) {
        const pap_hypothesis *earlier = pap_family_hypothesis(family, k);
        if (!own->dataset || !earlier->dataset || strcmp(own->dataset, earlier->dataset) == 0)
            return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                               "%s: the looks \"%s\" and \"%s\" share a dataset. List one for each "
                               "look in \"datasets\", and name it in that look's \"dataset\"",
                               path, earlier->id, own->id);
    }
    return PAP_OK;
}

static pap_status resolve(const pap_family *family, const char *path, pap_error *err)
{
    if (family->count > PAP_MAX_LOOKS)
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.path = path),
                           "%s has %zu looks, and the limit is %d. Plan fewer", path, family->count,
                           PAP_MAX_LOOKS);
    pap_status status = check_information(family, path, err);
    for (size_t k = 0; status == PAP_OK && k < family->count; k++)
        status = check_look(family, k, path, err);
    return status;
}

static pap_spending spending_of(const pap_family *family)
{
    return (pap_spending)pap_option_choice(family->test->json, "spending", spendings);
}

static const void *prepare(const pap_family *family)
{
    pap_boundaries *design = PAP_NEW(family->arena, pap_boundaries, 1);
    design->looks = family->count;
    design->two_sided = pap_family_two_sided(family, 0);
    for (size_t k = 0; k < family->count; k++)
        design->information[k] = share_at(family, k);
    pap_boundaries_spend(design, spending_of(family), family->alpha);
    return design;
}

/* A look's z, or NaN if it has none, or is a χ² of several degrees of freedom: the bounds do not
 * hold for that. */
static double z_at(const pap_family *family, size_t look)
{
    if (isnan(family->z[look]) ||
        pap_json_double(family->result->findings[family->test->of[look]].details, "df1") > 1)
        return NAN;
    return pap_family_two_sided(family, look) ? fabs(family->z[look]) : family->z[look];
}

/* A trial stops on a random high, so the estimate there is shrunk towards the null. */
static double unbiased_estimate(const pap_family *family, size_t look)
{
    const pap_hypothesis *hypothesis = pap_family_hypothesis(family, look);
    const double estimate = family->result->findings[family->test->of[look]].estimate;
    const double z = z_at(family, look);
    if (isnan(estimate) || isnan(z))
        return NAN;
    if (look == 0 || fabs(z) < 1e-6)
        return estimate;
    const bool in_logs = hypothesis->term.exponentiate;
    const double shrunk =
        hypothesis->null + ((in_logs ? log(estimate) : estimate) - hypothesis->null) *
                               pap_boundaries_median_z(family->test->prepared, look, z) / z;
    return in_logs ? exp(shrunk) : shrunk;
}

static void decide(const pap_family *family, pap_decision *out)
{
    const pap_boundaries *design = family->test->prepared;
    size_t end = family->count - 1;
    for (size_t k = family->count; k-- > 0;) {
        out->rejected[k] = z_at(family, k) >= design->bounds[k];
        out->reject |= out->rejected[k];
        end = out->rejected[k] ? k : end;
    }
    out->details = json_pack("{sososs?}", "bounds", pap_json_numbers(design->bounds, design->looks),
                             "estimate", pap_json_number(unbiased_estimate(family, end)), "stopped",
                             out->reject ? pap_family_hypothesis(family, end)->id : NULL);
}

/* The bounds take two looks' z to have the root of their planned ratio of information as their
 * correlation. Squared errors show what that ratio was. */
static void note_departures(const pap_family *family, pap_check *check)
{
    for (size_t k = 1; family->result && k < family->count; k++) {
        const pap_finding *findings = family->result->findings;
        const double ratio =
            findings[family->test->of[k]].se / findings[family->test->of[k - 1]].se;
        const double planned = share_at(family, k - 1) / share_at(family, k);
        if (!isnan(family->z[k] + family->z[k - 1]) && fabs(ratio * ratio - planned) > 0.15)
            pap_rule_say(family, check, PAP_CHECK_NOTE,
                         "planned that %s have %.0f%% of the information of %s, but by their "
                         "standard errors it has %.0f%%, so its size may differ from %g.",
                         pap_family_hypothesis(family, k - 1)->id, 100 * planned,
                         pap_family_hypothesis(family, k)->id, 100 * ratio * ratio, family->alpha);
    }
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say(
        family, check, PAP_CHECK_PASS,
        "holds its size of %g over all its looks in large samples, if each look adds to the "
        "data of the last and has its planned share of the information. A missing look "
        "counts as p = 1 and moves no bound, so hiding one never helps.",
        family->alpha);
    note_departures(family, check);
}

static const char *describe(const pap_family *family)
{
    const pap_boundaries *design = family->test->prepared;
    pap_buffer bounds = {0};
    for (size_t k = 0; k < design->looks; k++)
        pap_buffer_item(&bounds, k + 1 < design->looks ? ", " : " and ", "%.3f at %.3g%%",
                        design->bounds[k], 100 * design->information[k]);
    const char *text =
        pap_arena_printf(family->arena,
                         "Looks at %s in turn, spending %g as %s bounds do, and stops once %s "
                         "reaches its bound: %s of "
                         "the information.",
                         pap_family_names(family), family->alpha,
                         spending_of(family) == PAP_POCOCK ? "Pocock's" : "O'Brien and Fleming's",
                         design->two_sided ? "the size of z" : "z", pap_buffer_text(&bounds));
    pap_buffer_free(&bounds);
    return text;
}

const pap_rule pap_rule_sequential = {
    .name = "sequential",
    .help =
        "interim looks at one hypothesis, each on its own dataset, with bounds that spend alpha",
    .options = options,
    .resolve = resolve,
    .prepare = prepare,
    .decide = decide,
    .prove = prove,
    .describe = describe};

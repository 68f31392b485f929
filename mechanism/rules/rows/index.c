/* A weighted sum of z. One of them could be any number, so no partial report can reject. */
#include "mechanism/rules/rule.h"

#include <math.h>

#include "estimators/numeric/student.h"

static const pap_option options[] = {
    {"weights", PAP_OPTION_ANY,
     .help = "a weight for each hypothesis, in the order of \"of\" or by id; by default equal",
     .schema = "{\"type\": [\"array\", \"object\"], \"items\": {\"type\": \"number\"}, "
               "\"additionalProperties\": {\"type\": \"number\"}}"},
    {0}};

static double weight(const pap_family *family, size_t i)
{
    const json_t *weights = json_object_get(family->test->json, "weights");
    return json_number_value(json_is_array(weights)
                                 ? json_array_get(weights, i)
                                 : json_object_get(weights, pap_family_hypothesis(family, i)->id));
}

static pap_status resolve(const pap_family *family, const char *path, pap_error *err)
{
    const json_t *given = json_object_get(family->test->json, "weights");
    if (given && json_array_size(given) + json_object_size(given) != family->count)
        return pap_fail(err, PAP_EINPUT, "%s.weights must hold %zu numbers, one for each of %s",
                        path, family->count, pap_family_names(family));
    const bool both = pap_family_two_sided(family, 0);
    double *weights = PAP_NEW(family->arena, double, family->count);
    for (size_t i = 0; i < family->count; i++) {
        const char *id = pap_family_hypothesis(family, i)->id;
        weights[i] = given ? weight(family, i) : 1;
        if (pap_family_two_sided(family, i) != both)
            return pap_fail(err, PAP_EINPUT,
                            "%s: an index needs hypotheses that are all one-sided or all "
                            "two-sided, but \"%s\" and \"%s\" differ. Change an \"alternative\"",
                            path, pap_family_hypothesis(family, 0)->id, id);
        if (weights[i] == 0)
            return pap_fail(err, PAP_EINPUT,
                            "%s.weights: \"%s\" needs a number other than 0. To leave it out, "
                            "remove it from \"of\"",
                            path, id);
        if (weights[i] < 0 && !both)
            return pap_fail(err, PAP_EINPUT,
                            "%s.weights: \"%s\" is one-sided, so a negative weight would count "
                            "evidence against it as evidence for it. Make the weight positive, and "
                            "set its \"alternative\" to the direction that you expect",
                            path, id);
    }
    json_object_set_new(family->test->json, "weights", pap_json_numbers(weights, family->count));
    return PAP_OK;
}

static void decide(const pap_family *family, pap_decision *out)
{
    if (family->missing) {
        pap_family_reject_jointly(family, 1, out);
        return;
    }
    double *w = PAP_NEW(family->arena, double, family->count), scale = 0, sum = 0, variance = 0;
    for (size_t i = 0; i < family->count; i++)
        scale = fmax(scale, fabs(weight(family, i)));
    for (size_t i = 0; i < family->count; i++)
        w[i] = weight(family, i) / scale;
    for (size_t i = 0; i < family->count; i++) {
        sum += w[i] * family->z[i];
        /* An unknown correlation is taken where it makes the variance largest. */
        for (size_t j = 0; j < family->count; j++) {
            const double r = pap_family_correlation(family, i, j);
            variance += isnan(r) ? fabs(w[i] * w[j]) : w[i] * w[j] * r;
        }
    }
    /* Statistics that cancel leave only rounding, which must not pass for evidence. */
    const double z = variance > 1e-8 ? sum / sqrt(variance) : NAN;
    const pap_alternative side = pap_family_two_sided(family, 0) ? PAP_TWO_SIDED : PAP_GREATER;
    pap_family_reject_jointly(family, isnan(z) ? 1 : pap_student_p(z, INFINITY, side), out);
    json_object_set_new(out->details, "z", pap_json_number(z));
}

static void prove(const pap_family *family, pap_check *check)
{
    pap_rule_say_asymptotic(family, check, "does not reject");
}

static const char *describe(const pap_family *family)
{
    pap_buffer weights = {0};
    for (size_t i = 0; i < family->count; i++)
        pap_buffer_item(&weights, ", ", "%g", weight(family, i));
    const char *text =
        pap_arena_printf(family->arena,
                         "Rejects that there is no effect on any of %s, at %g, on the sum of their "
                         "z with weights %s. It needs them all.",
                         pap_family_names(family), family->alpha, pap_buffer_text(&weights));
    pap_buffer_free(&weights);
    return text;
}

const pap_rule pap_rule_index = {.name = "index",
                                 .help = "the joint null, on a weighted sum of the hypotheses' z",
                                 .options = options,
                                 .needs_correlation = true,
                                 .needs_signs = true,
                                 .resolve = resolve,
                                 .undivided = true,
                                 .decide = decide,
                                 .prove = prove,
                                 .describe = describe};

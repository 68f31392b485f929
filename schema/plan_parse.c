/* Parses a plan, part by part. */
#include "schema/plan_parser.h"

static pap_status parse_data(pap_plan *plan, pap_error *err)
{
    const json_t *data = json_object_get(plan->json, "data");
    const json_t *people = json_object_get(plan->json, "people");
    plan->id = pap_json_text(data, "id");
    plan->treatment = pap_json_text(data, "treatment");
    plan->covariates = pap_plan_texts(plan, json_object_get(data, "covariates"));
    plan->categorical = pap_plan_texts(plan, json_object_get(data, "categorical"));
    plan->datasets = pap_plan_texts(plan, json_object_get(plan->json, "datasets"));
    plan->custodian = pap_json_text(people, "custodian");
    plan->authors = pap_plan_texts(plan, json_object_get(people, "authors"));
    plan->analysts = pap_plan_texts(plan, json_object_get(people, "analysts"));
    for (size_t i = 0; i < plan->datasets.count; i++)
        if (pap_names_find(&plan->datasets, plan->datasets.items[i]) < i)
            return pap_fail(err, PAP_EINPUT, "datasets lists \"%s\" twice. Remove one",
                            plan->datasets.items[i]);
    return pap_plan_labels(plan, json_object_get(data, "missing"), "data.missing", &plan->missing,
                           err);
}

static pap_status parse_derive(pap_plan *plan, pap_error *err)
{
    const json_t *list = json_object_get(plan->json, "derive");
    plan->derive = PAP_NEW(&plan->arena, pap_derivation, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *json = json_array_get(list, i);
        const char *path = pap_arena_printf(&plan->arena, "derive[%zu]", i);
        if (pap_plan_apply_shared(pap_derivation_options, path, json, err) != PAP_OK)
            return PAP_EINPUT;
        const pap_derivation made = {pap_json_text(json, "name"), pap_json_text(json, "op"),
                                     pap_plan_texts(plan, json_object_get(json, "of")), json};
        if (pap_plan_derivation(plan, made.name))
            return pap_fail(err, PAP_EINPUT, "%s.name: \"%s\" is built twice. Rename one", path,
                            made.name);
        plan->derive[plan->derive_count++] = made;
        for (size_t j = 0; j <= i; j++)
            if (pap_names_has(&plan->derive[j].of, made.name))
                return pap_fail(err, PAP_EINPUT,
                                "derive[%zu].of uses \"%s\" before %s builds it. Give the new "
                                "column a name of its own, and build it before it is used",
                                j, made.name, path);
    }
    return PAP_OK;
}

static json_t *default_tests(const pap_plan *plan)
{
    json_t *tests = json_array();
    for (const char *const *role = pap_roles; *role; role++) {
        json_t *of = json_array();
        for (size_t i = 0; i < plan->hypothesis_count; i++)
            if (pap_json_is(plan->hypotheses[i].json, "role", *role))
                json_array_append_new(of, json_string(plan->hypotheses[i].id));
        if (json_array_size(of))
            json_array_append_new(tests, json_pack("{sssO}", "id", *role, "of", of));
        json_decref(of);
    }
    return tests;
}

static pap_status parse_test(pap_plan *plan, json_t *json, const char *path, pap_error *err)
{
    if (pap_plan_apply_shared(pap_test_options, path, json, err) != PAP_OK ||
        pap_plan_check_id(plan, pap_json_text(json, "id"), path, err) != PAP_OK ||
        pap_plan_write_out_stars(plan, json, path, err) != PAP_OK)
        return PAP_EINPUT;
    const pap_names of = pap_plan_texts(plan, json_object_get(json, "of"));
    if (!of.count)
        return pap_fail(err, PAP_EINPUT, "%s.of is empty. List the hypotheses to test", path);
    size_t *positions = PAP_NEW(&plan->arena, size_t, of.count);
    const char *of_path = pap_arena_printf(&plan->arena, "%s.of", path);
    for (size_t i = 0; i < of.count; i++) {
        if (pap_plan_refer(plan, of.items[i], of_path, &positions[i], err) != PAP_OK)
            return PAP_EINPUT;
        for (size_t j = 0; j < i; j++)
            if (positions[j] == positions[i])
                return pap_fail(err, PAP_EINPUT, "%s lists \"%s\" twice. Remove one", of_path,
                                of.items[i]);
    }
    plan->tests[plan->test_count++] = (pap_test){pap_json_text(json, "id"),
                                                 pap_json_text(json, "rule"),
                                                 positions,
                                                 of.count,
                                                 pap_json_double(json, "alpha"),
                                                 json,
                                                 NULL};
    return PAP_OK;
}

static pap_status parse_tests(pap_plan *plan, pap_error *err)
{
    if (!json_object_get(plan->json, "tests"))
        json_object_set_new(plan->json, "tests", default_tests(plan));
    const json_t *list = json_object_get(plan->json, "tests");
    plan->tests = PAP_NEW(&plan->arena, pap_test, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        if (parse_test(plan, json_array_get(list, i),
                       pap_arena_printf(&plan->arena, "tests[%zu]", i), err) != PAP_OK)
            return PAP_EINPUT;
    return PAP_OK;
}

/* Comes first, so that a later format is not reported as a list of unknown keys, and so that no
 * later step is slow. */
static pap_status check_version_and_size(pap_plan *plan, pap_error *err)
{
    static const struct {
        const char *owner, *key;
        size_t most;
    } limits[] = {{NULL, "hypotheses", PAP_MAX_HYPOTHESES},
                  {NULL, "models", PAP_MAX_HYPOTHESES},
                  {NULL, "tests", PAP_MAX_TESTS},
                  {NULL, "describe", PAP_MAX_SUMMARIES},
                  {NULL, "derive", PAP_MAX_DERIVED},
                  {NULL, "datasets", PAP_MAX_DATASETS},
                  {NULL, "documents", PAP_MAX_PLAN_FILES},
                  {"data", "covariates", PAP_MAX_COVARIATES},
                  {"data", "categorical", PAP_MAX_COVARIATES}};
    const json_t *version = json_object_get(plan->json, "pap");
    if (json_is_number(version) && json_number_value(version) != 1)
        return pap_fail(err, PAP_EINPUT, "\"pap\" is %g, but this release reads plans of format 1",
                        json_number_value(version));
    for (size_t i = 0; i < PAP_COUNT(limits); i++) {
        const char *owner = limits[i].owner;
        const size_t count = json_array_size(json_object_get(
            owner ? json_object_get(plan->json, owner) : plan->json, limits[i].key));
        if (count > limits[i].most)
            return pap_fail(err, PAP_EINPUT, "%s%s%s has %zu items, and the limit is %zu",
                            owner ? owner : "", owner ? "." : "", limits[i].key, count,
                            limits[i].most);
    }
    return PAP_OK;
}

static pap_status apply_options(pap_plan *plan, pap_error *err)
{
    return pap_options_apply(pap_plan_options, NULL, "", plan->json, err);
}

pap_status pap_plan_parse(const json_t *json, const char *source, pap_plan_origin origin,
                          pap_plan **out, pap_error *err)
{
    static pap_status (*const steps[])(pap_plan *, pap_error *) = {pap_plan_write_out_repeats,
                                                                   check_version_and_size,
                                                                   apply_options,
                                                                   pap_plan_parse_about,
                                                                   parse_data,
                                                                   pap_plan_parse_sources,
                                                                   pap_plan_parse_tables,
                                                                   parse_derive,
                                                                   pap_plan_parse_models,
                                                                   pap_plan_parse_hypotheses,
                                                                   pap_plan_parse_design,
                                                                   parse_tests,
                                                                   pap_plan_parse_summaries,
                                                                   pap_plan_link_tables};
    pap_plan *plan = pap_alloc(1, sizeof *plan);
    plan->logged = origin == PAP_PLAN_LOGGED;
    plan->json = json_deep_copy(json);
    plan->written = json_incref((json_t *)json);
    plan->source = pap_arena_printf(&plan->arena, "%s", source);
    for (size_t i = 0; i < PAP_COUNT(steps); i++)
        if (steps[i](plan, err) != PAP_OK) {
            pap_plan_free(plan);
            pap_error_in_json(err, source);
            return PAP_EINPUT;
        }
    *out = plan;
    return PAP_OK;
}

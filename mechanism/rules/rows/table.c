#include "base/random.h"
#include "mechanism/rules/covariance.h"
#include "mechanism/rules/tabulated.h"

static pap_status resolve(const pap_family *family, const char *path, pap_error *err)
{
    pap_tabulated table;
    if (pap_tabulated_read(family, path, &table, err) != PAP_OK)
        return PAP_EINPUT;
    if (!json_object_get(family->test->json, "null_covariance"))
        json_object_set_new(family->test->json, "null_covariance",
                            pap_covariance_json(table.correlation, family->count));
    return PAP_OK;
}

static const void *prepare(const pap_family *family)
{
    pap_tabulated *table = PAP_NEW(family->arena, pap_tabulated, 1);
    pap_error unused;
    pap_tabulated_read(family, "", table, &unused);
    return table;
}

/* The coin does not depend on the report, so hiding cannot help even once it is known. */
static void decide(const pap_family *family, pap_decision *out)
{
    const pap_tabulated *table = family->test->prepared;
    const double chance = pap_tabulated_chance(family, table);
    const pap_digest key = pap_seed_key(&family->result->seed, "coin", family->test->id);
    pap_random random;
    pap_random_start(&random, &key, 0);
    const double coin = pap_random_uniform(&random);
    out->reject = coin < chance;
    out->details = json_pack("{sf}", "probability", chance);
    if (chance > 0 && chance < 1)
        json_object_update_new(out->details, json_pack("{ss sf}", "decided_by",
                                                       "a coin from the run's seed", "coin", coin));
}

static void prove(const pap_family *family, pap_check *check)
{
    const pap_tabulated *table = family->test->prepared;
    pap_tabulated_prove(family, table, check);
}

static const char *describe(const pap_family *family)
{
    const pap_tabulated *table = family->test->prepared;
    const size_t count = pap_cells_count(&table->full.cells);
    size_t randomized = 0;
    for (size_t i = 0; i < count; i++)
        randomized += table->full.values[i] > 0 && table->full.values[i] < 1;
    return pap_arena_printf(
        family->arena, "Rejects that there is no effect on %s, at %g, by a table of %zu cells%s.",
        pap_family_names(family), family->alpha, count,
        randomized
            ? pap_arena_printf(family->arena,
                               "; in %zu of them a coin from the logged seed decides", randomized)
            : "");
}

const pap_rule pap_rule_table = {
    .name = "table",
    .help = "the joint null, with the chance that a table gives; pap design writes the best one",
    .options = pap_tabulated_options,
    .needs_correlation = true,
    .needs_signs = true,
    .resolve = resolve,
    .prepare = prepare,
    .decide = decide,
    .prove = prove,
    .describe = describe};

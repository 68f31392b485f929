#include "study/draw/roster.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/sort.h"
#include "estimators/design/assignment.h"
#include "estimators/design/uses.h"
#include "study/draw/pins.h"

pap_status pap_plan_check_drawable(const pap_plan *plan, pap_error *err)
{
    if (plan->design.type == PAP_OBSERVATIONAL)
        return pap_fail(err, PAP_EINPUT, "the plan's design is observational, so has no draw");
    if (!plan->design.arm_count)
        return pap_fail(err, PAP_EINPUT,
                        "the plan has no design.p, which says what share to treat. Add it with "
                        "`pap amend`");
    return PAP_OK;
}

static bool same_shares(const pap_design *a, const pap_design *b)
{
    bool same = a->arm_count == b->arm_count;
    for (size_t i = 0; same && i < a->arm_count; i++)
        same =
            a->arms[i].share == b->arms[i].share && strcmp(a->arms[i].label, b->arms[i].label) == 0;
    return same;
}

static bool same_factors(const pap_design *now, const pap_design *drawn)
{
    bool same = now->factor_count == drawn->factor_count;
    for (size_t i = 0; same && i < now->factor_count; i++)
        same = strcmp(now->factors[i].treatment, drawn->factors[i].treatment) == 0 &&
               (now->block || same_shares(&now->factors[i], &drawn->factors[i]));
    return same;
}

pap_status pap_plan_check_draw(const pap_plan *plan, const pap_roster *roster, pap_error *err)
{
    const pap_design *now = &plan->design, *drawn = &roster->version->plan->design;
    const char *key = NULL;
    if (now->type != drawn->type)
        key = "type";
    else if (!now->block != !drawn->block)
        key = "block";
    else if (!now->cluster != !drawn->cluster)
        key = "cluster";
    else if (!now->block && !same_shares(now, drawn))
        key = "p";
    else if (!same_factors(now, drawn))
        key = "factors";
    return key ? pap_fail(err, PAP_EINPUT,
                          "%s: design.%s is not as in version %zu, by which treatment was drawn. "
                          "The analysis must follow the draw",
                          plan->source, key, roster->version->number)
               : PAP_OK;
}

static bool is_named(const pap_column *column, const char *name)
{
    return name && strcmp(column->name, name) == 0;
}

static bool has_labels(const pap_table *table, const char *name)
{
    const pap_column *column = name ? pap_table_column(table, name) : NULL;
    return !name || (column && column->codes && !column->numbers);
}

static bool has_only_covariates(const pap_table *table, const pap_plan *plan)
{
    json_t *uses = pap_dataset_uses(plan, NULL);
    bool only = true;
    for (const pap_column *column = table->columns + 1;
         only && column < table->columns + table->column_count; column++)
        only = is_named(column, plan->design.block) || is_named(column, plan->design.cluster) ||
               (pap_uses_of(uses, column->name) & PAP_USE_COVARIATE) ||
               pap_column_is_digests(column);
    json_decref(uses);
    return only;
}

pap_status pap_roster_lay_out(pap_arena *arena, pap_roster *roster, pap_error *err)
{
    const pap_plan *plan = roster->version->plan;
    const pap_table *table = roster->table;
    if (pap_plan_check_drawable(plan, err) != PAP_OK)
        return PAP_EINPUT;
    roster->of_clusters = !is_named(table->columns, plan->id);
    if ((roster->of_clusters && !is_named(table->columns, plan->design.cluster)) ||
        !has_labels(table, plan->design.block) || !has_labels(table, plan->design.cluster) ||
        !has_only_covariates(table, plan))
        return pap_fail(err, PAP_EINPUT, "its columns are not the plan's design and covariates");
    const pap_status status =
        pap_layout_build(table, table->columns->name, &plan->design, arena, &roster->layout, err);
    return status == PAP_OK
               ? pap_assignment_check(&plan->design, &roster->layout, table->source, err)
               : status;
}

typedef enum { BLOCKS, CLUSTERS, UNITS, SORTS } sort;

/* The labels of this sort that no other roster may have. */
static pap_names own_labels(const pap_roster *roster, sort which)
{
    const pap_layout *layout = &roster->layout;
    if (!roster->table)
        return (pap_names){0};
    const char *const *labels[SORTS] = {layout->block_labels, layout->cluster_labels, layout->ids};
    const size_t counts[SORTS] = {
        roster->version->plan->design.type == PAP_BERNOULLI ? 0 : layout->blocks,
        layout->clustered ? layout->clusters : 0, roster->of_clusters ? 0 : layout->rows};
    return (pap_names){(const char **)labels[which], counts[which], 0};
}

typedef struct {
    const char *label;
    const pap_roster *roster;
} listing;

static int by_label(const void *a, const void *b)
{
    const listing *first = a, *second = b;
    const int order = strcmp(first->label, second->label);
    return order ? order : (first->roster > second->roster) - (first->roster < second->roster);
}

/* A label that two rosters have, with the later of them; or {0}. */
static listing find_shared(const pap_roster *rosters, size_t count, sort which)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += own_labels(&rosters[i], which).count;
    listing *all = pap_alloc(total, sizeof *all), *next = all, shared = {0};
    for (size_t i = 0; i < count; i++) {
        const pap_names own = own_labels(&rosters[i], which);
        for (size_t j = 0; j < own.count; j++)
            *next++ = (listing){own.items[j], &rosters[i]};
    }
    pap_sort(all, total, sizeof *all, by_label);
    for (size_t i = 1; !shared.label && i < total; i++)
        if (strcmp(all[i - 1].label, all[i].label) == 0)
            shared = all[i];
    free(all);
    return shared;
}

pap_status pap_rosters_check_apart(const pap_roster *rosters, size_t count, pap_error *err)
{
    static const char *const nouns[SORTS] = {"block", "cluster", "unit"};
    for (sort which = BLOCKS; count > 1 && which < SORTS; which++) {
        const listing shared = find_shared(rosters, count, which);
        if (shared.label && !*shared.label)
            return pap_fail(err, PAP_EINPUT,
                            "%s is not the roster that is logged, and the draw cannot be made "
                            "again. To enrol in waves, a plan needs design.block or independent "
                            "draws",
                            shared.roster->table->source);
        if (shared.label)
            return pap_fail(err, PAP_EINPUT,
                            "%s: %s \"%s\" is on an earlier roster. A further roster may only add "
                            "new blocks of new units",
                            shared.roster->table->source, nouns[which], shared.label);
    }
    return PAP_OK;
}

pap_status pap_rosters_check_listed(const pap_roster *rosters, size_t count, pap_error *err)
{
    const pap_roster *newest = &rosters[count - 1];
    const pap_design *design = &newest->version->plan->design;
    bool *found = pap_alloc(design->by_block_count, sizeof *found);
    const char *unlisted = NULL, *unknown = NULL;
    for (const pap_roster *roster = rosters; roster <= newest; roster++)
        for (size_t b = 0; b < roster->layout.blocks; b++) {
            const char *label = roster->layout.block_labels[b];
            const pap_block_shares *listed = pap_design_listed(design, label);
            if (listed)
                found[listed - design->by_block] = true;
            else if (roster == newest && !unlisted)
                unlisted = label;
        }
    for (size_t i = 0; !unknown && i < design->by_block_count; i++)
        unknown = found[i] ? NULL : design->by_block[i].label;
    free(found);
    if (!unknown || !unlisted)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "%s has no block \"%s\", which design.p_by_block lists, and its block \"%s\" "
                    "would take design.p. Mend the label with `pap amend` or, if that block enrols "
                    "later, list every block",
                    newest->table->source, unknown, unlisted);
}

const uint8_t *pap_roster_draw(pap_arena *arena, const pap_roster *roster, const pap_design *design,
                               pap_pool *pool)
{
    const pap_digest seed = design == &roster->version->plan->design
                                ? roster->seed
                                : pap_seed_key(&roster->seed, "factor", design->treatment);
    return pap_assignment_draw(arena, design, &roster->layout, &seed, pool);
}

#include "study/draw/roster.h"

#include <stdlib.h>
#include <string.h>

#include "estimators/design/assignment.h"
#include "estimators/design/uses.h"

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

pap_status pap_plan_check_draw(const pap_plan *plan, const pap_roster *roster, pap_error *err)
{
    const pap_design *now = &plan->design, *drawn = &roster->version->plan->design;
    bool same_shares = now->arm_count == drawn->arm_count;
    for (size_t i = 0; same_shares && i < now->arm_count; i++)
        same_shares = now->arms[i].share == drawn->arms[i].share &&
                      strcmp(now->arms[i].label, drawn->arms[i].label) == 0;
    const char *key = NULL;
    if (now->type != drawn->type)
        key = "type";
    else if (!now->block != !drawn->block)
        key = "block";
    else if (!now->cluster != !drawn->cluster)
        key = "cluster";
    else if (!same_shares && !now->block)
        key = "p";
    return key ? pap_fail(err, PAP_EINPUT,
                          "%s: design.%s is not as in version %zu, by which treatment was drawn. "
                          "The analysis must follow the draw",
                          plan->source, key, roster->version->number)
               : PAP_OK;
}

bool pap_plan_is_layout(const pap_plan *plan, const char *name)
{
    const char *names[] = {plan->id, plan->design.block, plan->design.cluster};
    for (size_t i = 0; i < PAP_COUNT(names); i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return true;
    return false;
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
               (pap_uses_of(uses, column->name) & PAP_USE_COVARIATE);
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
    return pap_layout_build(table, table->columns->name, &plan->design, arena, &roster->layout,
                            err);
}

pap_names pap_roster_pinned(pap_arena *arena, const pap_roster *roster)
{
    pap_names pinned = {0};
    for (size_t i = 0; i < roster->table->column_count; i++)
        if (!pap_plan_is_layout(roster->version->plan, roster->table->columns[i].name))
            pap_names_add(arena, &pinned, roster->table->columns[i].name);
    return pinned;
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
    qsort(all, total, sizeof *all, by_label);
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

const uint8_t *pap_roster_draw(pap_arena *arena, const pap_roster *roster, pap_pool *pool)
{
    return pap_assignment_draw(arena, &roster->version->plan->design, &roster->layout,
                               &roster->seed, pool);
}

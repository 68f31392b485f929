#include "estimators/design/rebuild.h"

#include "estimators/design/derived.h"
#include "estimators/design/uses.h"

static json_t *inputs_of(const pap_plan *plan, const char *column)
{
    json_t *uses = json_object();
    pap_uses_add(uses, column, PAP_USE_OUTCOME);
    pap_uses_expand(uses, plan);
    return uses;
}

bool pap_frame_follows(const pap_frame *frame, const char *column, const char *treatment)
{
    json_t *uses = inputs_of(frame->plan, column);
    const bool follows = pap_uses_of(uses, treatment) != 0;
    json_decref(uses);
    return follows;
}

pap_recipe pap_recipe_of(pap_arena *arena, const pap_frame *frame, const char *column)
{
    const pap_plan *plan = frame->plan;
    json_t *uses = inputs_of(plan, column);
    pap_table *table = pap_table_like(arena, frame->table);
    for (size_t i = 0; i < frame->table->column_count; i++)
        if (pap_uses_of(uses, frame->table->columns[i].name))
            pap_table_put(arena, table, &frame->table->columns[i]);
    pap_recipe recipe = {column, *plan, table};
    recipe.plan.derive = PAP_NEW(arena, pap_derivation, plan->derive_count);
    recipe.plan.derive_count = 0;
    for (size_t i = 0; i < plan->derive_count; i++)
        if (pap_uses_of(uses, plan->derive[i].name))
            recipe.plan.derive[recipe.plan.derive_count++] = plan->derive[i];
    json_decref(uses);
    return recipe;
}

const double *pap_recipe_follow(const pap_recipe *recipe, const pap_column *treatment,
                                pap_arena *scratch)
{
    pap_table *table = pap_table_share(scratch, recipe->table);
    pap_table_put(scratch, table, treatment);
    pap_error err;
    const pap_status status =
        pap_derive_columns(&recipe->plan, NULL, scratch, table,
                           PAP_NEW(scratch, const char *, recipe->plan.derive_count), &err);
    const pap_column *built = status == PAP_OK ? pap_table_column(table, recipe->column) : NULL;
    return built && built->missing < table->rows ? built->numbers : NULL;
}

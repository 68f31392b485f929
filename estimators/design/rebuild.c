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

const double *pap_frame_rederive(const pap_frame *frame, const char *column,
                                 const pap_column *treatment, pap_arena *scratch)
{
    const pap_plan *plan = frame->plan;
    pap_table *table = pap_table_share(scratch, frame->table);
    pap_table_put(scratch, table, treatment);
    json_t *uses = inputs_of(plan, column);
    pap_error err = {0};
    const pap_status status = pap_derive_columns(
        plan, uses, scratch, table, PAP_NEW(scratch, const char *, plan->derive_count), &err);
    json_decref(uses);
    const pap_column *built = status == PAP_OK ? pap_table_column(table, column) : NULL;
    return built && built->missing < table->rows ? built->numbers : NULL;
}

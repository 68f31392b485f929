/* What a row calls to declare its columns and to list its coefficients. */
#include <string.h>

#include "estimators/models/model.h"

void pap_model_reads(pap_arena *arena, pap_model *model, const pap_node *node, unsigned use)
{
    /* The list doubles whenever its length is a power of two. */
    if (!(model->read_count & (model->read_count - 1))) {
        pap_model_read *reads = PAP_NEW(arena, pap_model_read, 2 * model->read_count + 1);
        if (model->read_count)
            memcpy(reads, model->reads, model->read_count * sizeof *reads);
        model->reads = reads;
    }
    model->reads[model->read_count++] = (pap_model_read){node, use};
}

void pap_model_reads_column(pap_arena *arena, pap_model *model, const char *column, unsigned use)
{
    pap_node *node = PAP_NEW(arena, pap_node, 1);
    *node =
        (pap_node){.kind = PAP_NODE_NAME, .text = column, .source = column, .end = strlen(column)};
    pap_model_reads(arena, model, node, use);
}

static pap_coefficient *append(pap_model_fit *fit, pap_coefficient_name name, double estimate)
{
    if (fit->count == fit->capacity) {
        fit->capacity = 2 * fit->capacity + 8;
        pap_coefficient *larger = PAP_NEW(&fit->arena, pap_coefficient, fit->capacity);
        if (fit->count)
            memcpy(larger, fit->coefficients, fit->count * sizeof *larger);
        fit->coefficients = larger;
    }
    fit->coefficients[fit->count] = (pap_coefficient){.name = name, .estimate = estimate};
    return &fit->coefficients[fit->count++];
}

pap_coefficient *pap_fit_add(pap_model_fit *fit, const char *variable, const char *level,
                             double estimate)
{
    pap_name_part *part = PAP_NEW(&fit->arena, pap_name_part, 1);
    *part = (pap_name_part){variable, level};
    return append(fit, (pap_coefficient_name){part, 1}, estimate);
}

void pap_fit_add_matrix(pap_model_fit *fit, const pap_model_matrix *matrix)
{
    if (!fit->count)
        fit->matrix = matrix;
    for (size_t j = 0; j < matrix->count; j++)
        append(fit, matrix->columns[j].name, NAN);
}

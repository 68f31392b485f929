/* Keeps text and numbers apart, where R would quietly turn one into the other. */
#include "data/expression/operand.h"

const char *pap_operand_place(pap_evaluation *evaluation, const pap_operand *operand, size_t row)
{
    const pap_scope *scope = evaluation->scope;
    pap_names names = {0};
    pap_node_names(&evaluation->scratch, operand->node, &names);
    if (operand->extent != PAP_FOR_ROW)
        return "";
    /* Of several columns, one of text is the likelier cause. */
    const char *column = NULL;
    for (size_t i = names.count; i-- > 0;) {
        pap_series series;
        pap_error ignored = {0};
        pap_node name = *operand->node;
        name.text = names.items[i];
        if (scope->find(scope->table, &name, &evaluation->scratch, &series, &ignored) == PAP_OK &&
            (!column || series.type == PAP_TYPE_TEXT))
            column = names.items[i];
    }
    return column ? pap_arena_printf(&evaluation->scratch, "%s: ",
                                     scope->cell(scope->table, column, row, &evaluation->scratch))
                  : "";
}

static bool is_empty(pap_evaluation *evaluation, pap_operand *operand)
{
    (void)pap_operand_values(evaluation, operand, operand->extent);
    return pap_series_is_empty(&operand->series, pap_extent_size(evaluation, operand->extent));
}

/* Shows the first value that is no number, since one stray word makes a whole column text. */
static pap_status refuse_text(pap_evaluation *evaluation, const pap_operand *text,
                              const char *problem)
{
    const pap_series *series = &text->series;
    const char *name = pap_node_text(&evaluation->scratch, text->node);
    if (text->extent == PAP_FOR_ALL)
        return pap_node_fail(text->node, evaluation->err,
                             "%.100s is text, %s. Write a number without quotes, and a date as "
                             "as.Date('2020-05-01'). A column of yes and no is read as 1 and 0. "
                             "For a Stata or SPSS value's label, compare label(column)",
                             name, problem);
    for (size_t row = 0; row < pap_extent_size(evaluation, text->extent); row++) {
        const char *value = pap_series_text(&evaluation->scratch, series, series->values[row]);
        double number;
        if (value && !pap_text_number(value, &number))
            return pap_node_fail(text->node, evaluation->err,
                                 "%s%.100s is text, such as \"%.80s\", %s. Compare it with text in "
                                 "quotes, mend the cell, or list that value as missing",
                                 pap_operand_place(evaluation, text, row), name, value, problem);
    }
    return pap_node_fail(text->node, evaluation->err,
                         "%.100s is text, as digits with a leading zero are, %s. Write "
                         "as.numeric(%.100s)",
                         name, problem, name);
}

pap_status pap_operand_check_number(pap_evaluation *evaluation, pap_operand *operand)
{
    return operand->series.type != PAP_TYPE_TEXT || is_empty(evaluation, operand)
               ? PAP_OK
               : refuse_text(evaluation, operand, "but a number is needed");
}

static void share_levels(pap_evaluation *evaluation, pap_operand **operands, size_t count,
                         pap_series *like)
{
    pap_series *parts = PAP_NEW(&evaluation->scratch, pap_series, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = operands[i]->series;
    const double **tables = pap_series_join_levels(&evaluation->scratch, parts, count, like);
    for (size_t i = 0; i < count; i++)
        if (parts[i].level_count && parts[i].level_count != like->level_count)
            operands[i] = pap_operand_apply(
                evaluation, operands[i]->node,
                (pap_operation_spec){PAP_OP_LOOK_UP, .count = 1, .table = tables[i]}, &operands[i],
                *like);
}

pap_status pap_operands_unite(pap_evaluation *evaluation, pap_operand **operands, size_t count,
                              pap_series *like)
{
    *like = (pap_series){.type = PAP_TYPE_LOGICAL};
    for (size_t i = 0; i < count; i++)
        like->type = operands[i]->series.type > like->type ? operands[i]->series.type : like->type;
    if (like->type != PAP_TYPE_TEXT)
        return PAP_OK;
    bool numbers = false;
    for (size_t i = 0; !numbers && i < count; i++)
        numbers = operands[i]->series.type != PAP_TYPE_TEXT && !is_empty(evaluation, operands[i]);
    if (!numbers) {
        share_levels(evaluation, operands, count, like);
        return PAP_OK;
    }
    like->type = PAP_TYPE_NUMBER;
    for (size_t i = 0; i < count; i++)
        if (operands[i]->series.type == PAP_TYPE_TEXT && !is_empty(evaluation, operands[i]))
            return refuse_text(evaluation, operands[i], "but is compared or mixed with a number");
    return PAP_OK;
}

/* The evaluator's own: a part of an expression, bound to its data. Work by row is put off, and then
 * done for a whole tree at once, a block of rows at a time, so that it stays in the cache. */
#ifndef PAP_OPERAND_H
#define PAP_OPERAND_H

#include "data/expression/arithmetic.h"
#include "data/expression/expression.h"

typedef struct {
    const pap_scope *scope;
    const pap_groups *groups;
    pap_arena scratch; /* lasts for one expression */
    pap_arena *texts;  /* lasts for as long as its result */
    pap_error *err;
} pap_evaluation;

typedef struct pap_operand {
    pap_series series; /* has no `values` while its operation is put off */
    pap_extent extent;
    const pap_node *node;
    struct pap_operand *subset; /* the condition of the x[condition] within it, or NULL */

    pap_operation_spec operation;
    struct pap_operand **inputs;
    size_t depth, blocks; /* of what is put off: its nesting, and the room that it needs */
} pap_operand;

size_t pap_extent_size(const pap_evaluation *evaluation, pap_extent extent);

pap_operand *pap_operand_new(pap_evaluation *evaluation, const pap_node *node, pap_series series,
                             pap_extent extent);
pap_operand *pap_operand_constant(pap_evaluation *evaluation, const pap_node *node, pap_type type,
                                  double value);
pap_operand *pap_operand_text(pap_evaluation *evaluation, const pap_node *node, const char *text);

/* An operation on `operation.count` inputs. The result is of the kind of `like`, and has the
 * widest extent and the subset of its inputs. */
pap_operand *pap_operand_apply(pap_evaluation *evaluation, const pap_node *node,
                               pap_operation_spec operation, pap_operand *const *inputs,
                               pap_series like);

/* Writes its values at an extent that is at least its own. */
void pap_operand_compute(const pap_evaluation *evaluation, const pap_operand *operand,
                         pap_extent extent, double *out);

/* The same in scratch memory. Values at its own extent are kept. */
const double *pap_operand_values(pap_evaluation *evaluation, pap_operand *operand,
                                 pap_extent extent);

/* `file, line 3, column "x": `, for the first column that the operand reads; or "". */
const char *pap_operand_place(pap_evaluation *evaluation, const pap_operand *operand, size_t row);

/* Refuses text. */
PAP_MUST_USE pap_status pap_operand_check_number(pap_evaluation *evaluation, pap_operand *operand);

/* Replaces the operands by ones that share a type and levels, which `like` gets. Text among numbers
 * is refused. */
PAP_MUST_USE pap_status pap_operands_unite(pap_evaluation *evaluation, pap_operand **operands,
                                           size_t count, pap_series *like);

#endif

/* Evaluates an expression as R would, with dplyr attached. The result has the same bits on every
 * machine, for any order of the rows and any number of threads. Thread-safe. */
#ifndef PAP_EXPRESSION_H
#define PAP_EXPRESSION_H

#include "data/expression/groups.h"
#include "data/expression/syntax.h"

enum { PAP_MAX_LIST = 100000 }; /* values in c(…) */

/* What the names in an expression stand for. */
typedef struct {
    size_t rows;
    /* Finds the column that a NAME node names. It may use `scratch` for its values. */
    pap_status (*find)(const void *table, const pap_node *name, pap_arena *scratch, pap_series *out,
                       pap_error *err);
    /* Where a column's value came from, for a message. */
    const char *(*cell)(const void *table, const char *column, size_t row, pap_arena *scratch);
    const void *table;

    const pap_groups *groups; /* NULL for one group */
    const uint32_t *order;    /* the rows, group after group, each in its order; or NULL */
    pap_names summaries;      /* these hide columns, and have a value for each group */
    const pap_series *summary_values;
    pap_pool *pool;
} pap_scope;

typedef enum { PAP_FOR_ALL, PAP_FOR_GROUP, PAP_FOR_ROW } pap_extent;

/* Fills `values` with a value for each row, or each group, and makes them those of `out`. Text
 * lives in `arena` or is borrowed from the columns and the tree. */
PAP_MUST_USE pap_status pap_evaluate(const pap_scope *scope, const pap_node *node,
                                     pap_extent extent, pap_arena *arena, double *values,
                                     pap_series *out, pap_error *err);

/* A scope of no rows in which every name is a column. Evaluating in it finds each fault that does
 * not depend on data: an unknown function, a wrong argument, a column where a summary belongs. */
pap_scope pap_scope_without_data(bool ordered);

/* Those faults, in an expression that gives a value for each row and has no order. */
PAP_MUST_USE pap_status pap_expression_check(const pap_node *node, pap_error *err);

/* Whether the node calls a function whose value depends on other rows, such as mean or lag. */
bool pap_node_spans_rows(const pap_node *node);

#endif

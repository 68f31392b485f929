/* The evaluator's own: the functions and operators, as rows of a table. */
#ifndef PAP_FUNCTION_H
#define PAP_FUNCTION_H

#include "data/expression/operand.h"

enum { PAP_MOST_PARAMETERS = 4 };

typedef enum {
    PAP_TAKES_NUMBER = 1,   /* text is refused */
    PAP_TAKES_OPTIONAL = 2, /* it may be left out, */
    PAP_TAKES_KEYWORD = 6,  /* and is given only by its name */
    PAP_TAKES_CONSTANT = 8, /* one value for the whole table */
    /* One parameter at most gives the call its `items`: */
    PAP_TAKES_MANY = 16,    /* all the arguments that have no name */
    PAP_TAKES_CASES = 48,   /* the same, as the two sides of each `test ~ value` */
    PAP_TAKES_LIST = 64,    /* the values of c(…) or 1:5 */
    PAP_TAKES_COLUMNS = 128 /* those of cbind(…) */
} pap_takes;

typedef struct {
    const char *name;
    unsigned takes;
} pap_parameter;

#define PAP_NA_RM                                                                                  \
    {                                                                                              \
        "na.rm", PAP_TAKES_KEYWORD | PAP_TAKES_CONSTANT | PAP_TAKES_NUMBER                         \
    }

typedef struct pap_function pap_function;

/* A function with its arguments evaluated. */
typedef struct {
    const pap_function *function;
    pap_evaluation *evaluation;
    const pap_node *node;
    pap_operand *given[PAP_MOST_PARAMETERS]; /* by parameter; NULL if left out */
    pap_operand **items;
    size_t item_count;
    bool na_rm;
} pap_application;

typedef enum { PAP_BY_ROW, PAP_SUMMARY, PAP_IN_ORDER } pap_reach;

struct pap_function {
    const char *name;
    pap_parameter parameters[PAP_MOST_PARAMETERS + 1];
    pap_operand *(*apply)(pap_application *call); /* NULL once it has set the error */
    int variant;                                  /* tells apart those that share `apply` */
    pap_reach reach;
};

/* Each table ends with {0}. */
extern const pap_function pap_row_functions[], pap_text_functions[], pap_summary_functions[],
    pap_order_functions[];

/* NULL if there is none. */
const pap_function *pap_function_find(const char *name);

/* Says what to write in place of a call that pap_function_find does not know. */
void pap_function_refuse(const pap_node *call, pap_error *err);

/* Sets the error with a caret under the node, and yields NULL. */
#define pap_call_refuse(call, node, ...)                                                           \
    (pap_node_error(node, (call)->evaluation->err, __VA_ARGS__), (pap_operand *)NULL)

#endif

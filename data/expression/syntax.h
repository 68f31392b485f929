/* R's syntax, as far as plans use it: expressions, formulas and terms in coefficients. */
#ifndef PAP_SYNTAX_H
#define PAP_SYNTAX_H

#include "base/names.h"

enum {
    PAP_MAX_EXPRESSION_BYTES = 100000,
    PAP_MAX_NESTING = 200, /* of brackets, calls, and operators that wait for their right side */
    PAP_MAX_CHAIN = 1000   /* operators between the root of a tree and a leaf */
};

typedef enum {
    PAP_NODE_NUMBER,
    PAP_NODE_LOGICAL, /* `number` is 1 for TRUE and 0 for FALSE */
    PAP_NODE_MISSING, /* NA */
    PAP_NODE_TEXT,
    PAP_NODE_NAME,
    PAP_NODE_CALL /* as in R, an operator is a call: "+", "%in%", "[", "$", ":", "~". A sign has one
                     argument. Round brackets leave no node */
} pap_node_kind;

typedef struct pap_node {
    pap_node_kind kind;
    const char *text; /* the name, the function, or the text without its quotes */
    double number;
    struct pap_node **arguments;
    size_t count;
    const char *keyword; /* of an argument that is given as `keyword = value`; or NULL */
    const char *source;  /* the whole expression, */
    size_t start, end;   /* and this node's bytes in it */
    size_t depth;        /* 0 for a leaf */
} pap_node;

typedef enum {
    PAP_SYNTAX_R,
    PAP_SYNTAX_FORMULA, /* the same, with the || of uncorrelated random effects */
    /* A coefficient's name is one word: ":" and then "$" bind tighter than any arithmetic, and
     * what stands in square brackets is a level, quoted or not, which becomes a TEXT node; a bare
     * `*` there becomes the NAME "*". So `-m$arm[low dose]:x` is -($(m, :([(arm, "low dose"), x))).
     */
    PAP_SYNTAX_TERM
} pap_syntax;

/* The tree lives in the arena, with its own copy of the text. It is syntax alone: functions and
 * columns are not looked up. */
PAP_MUST_USE pap_status pap_expression_parse(pap_arena *arena, const char *text, pap_syntax syntax,
                                             const pap_node **out, pap_error *err);

/* Parses "name = expression". */
PAP_MUST_USE pap_status pap_assignment_parse(pap_arena *arena, const char *text, const char **name,
                                             const pap_node **out, pap_error *err);

/* Whether the node is a call of this function or operator. */
bool pap_node_calls(const pap_node *node, const char *function);

/* The node as it was written. */
const char *pap_node_text(pap_arena *arena, const pap_node *node);

/* Adds the names that the tree reads, in the order written. */
void pap_node_names(pap_arena *arena, const pap_node *node, pap_names *names);

/* Sets the message, and shows below it the expression with a caret under the node. */
void pap_node_error(const pap_node *node, pap_error *err, const char *format, ...) PAP_FORMAT(3, 4);
#define pap_node_fail(node, err, ...) (pap_node_error(node, err, __VA_ARGS__), PAP_EINPUT)

#endif

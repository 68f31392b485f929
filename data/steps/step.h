/* A plan's tables: each a list of steps, which mean what dplyr's and tidyr's verbs mean. */
#ifndef PAP_STEP_H
#define PAP_STEP_H

#include "data/expression/syntax.h"

enum {
    PAP_MAX_TABLES = 1000,
    PAP_MAX_TABLE_STEPS = 10000, /* in a whole plan, */
    PAP_MAX_ASSIGNMENTS = 20000, /* as are these, */
    PAP_MAX_RESHAPES = 500,      /* and these: steps other than from, set and keep */
    PAP_MAX_WIDER_COLUMNS = 20000,
    PAP_MAX_STEP_ROWS = 100000000, /* that one step may give, */
    PAP_MAX_STEP_CELLS = 500000000 /* and those times the columns in use */
};

typedef enum {
    PAP_STEP_FROM,
    PAP_STEP_SET,
    PAP_STEP_KEEP,
    PAP_STEP_JOIN,
    PAP_STEP_APPEND,
    PAP_STEP_COLLAPSE,
    PAP_STEP_LONGER,
    PAP_STEP_WIDER
} pap_step_kind;

/* Their keys in a plan; the list ends with NULL. */
extern const char *const pap_step_kinds[];

typedef struct {
    const char *name; /* NULL for the condition of a keep */
    const pap_node *node;
} pap_named_expression;

typedef struct {
    pap_step_kind kind;
    size_t other; /* the table that from, join or append takes: an earlier one */
    const pap_named_expression *expressions;
    size_t count;
    pap_names by, order;
    pap_names columns; /* a join's, if it takes only some; a longer's; a wider's values */
    const char *because;
    const char *prefix;            /* "" for none */
    const char *names, *values_to; /* a longer's new columns; a wider's column of names */
} pap_table_step;

/* A source is a table with no steps. */
typedef struct {
    const char *name;
    const pap_table_step *steps;
    size_t step_count;
} pap_table_spec;

/* The sources first, and then each table after those that it takes. */
typedef struct {
    const pap_table_spec *tables;
    size_t count, source_count;
    const char *id, *treatment; /* the treatment may be NULL */
} pap_pipeline;

/* The table's position, or `count`. */
size_t pap_pipeline_find(const pap_pipeline *pipeline, const char *name);

/* Whether some step gives a column of this name its values. */
bool pap_pipeline_makes(const pap_pipeline *pipeline, const char *column);

/* `table "main", step 3 (keep)`. */
const char *pap_step_words(pap_arena *arena, const pap_table_spec *table, size_t step);

#endif

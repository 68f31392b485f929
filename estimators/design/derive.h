/* The operations that build a plan's derived columns. They give the same bits everywhere. */
#ifndef PAP_DERIVE_H
#define PAP_DERIVE_H

#include "data/table.h"
#include "schema/plan.h"

typedef struct {
    const pap_derivation *spec;
    const pap_table *table;          /* its rows, and its cells' places for messages */
    const pap_column *const *inputs; /* each has numbers, not all missing */
    const bool *reference;           /* the rows to standardise by; NULL for all */
    pap_arena *scratch;
} pap_deriving;

typedef struct {
    const char *name, *help;
    const pap_option *options; /* beside pap_derivation_options */
    bool one_input;
    bool from_sample; /* a row's value depends on other rows */
    /* PAP_UNPROVEN says, in `err`, why these data give no such column. */
    pap_status (*apply)(const pap_deriving *job, double *out, pap_error *err);
} pap_operation;

/* The list ends with {0}. */
extern const pap_operation pap_operations[];
const pap_operation *pap_operation_find(const char *name);

#endif

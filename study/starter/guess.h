/* Guesses what a baseline or pilot file's columns are for, from their names and their values. */
#ifndef PAP_STARTER_GUESS_H
#define PAP_STARTER_GUESS_H

#include "data/table.h"

enum { PAP_GUESS_MOST_LEVELS = 50 };

/* A role that no column seems to have is NULL. */
typedef struct {
    const pap_column *id, *treatment, *block, *cluster;
    pap_names arms; /* labels of the treatment's values, the control's first */
    pap_names outcomes, covariates, categorical;
    pap_names missing; /* codes such as -99 */
    pap_names unused;
} pap_guess;

/* Borrows from `table`, which was read leniently. */
pap_guess pap_guess_roles(pap_arena *arena, const pap_table *table);

#endif

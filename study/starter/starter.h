/* A first plan, for a person to edit. */
#ifndef PAP_STARTER_H
#define PAP_STARTER_H

#include <jansson.h>

#include "data/read/request.h"
#include "study/starter/guess.h"

/* A new plan that is valid as it stands. A role that was not guessed gets a name to be replaced. */
json_t *pap_starter_plan(const pap_guess *guess, size_t units, const pap_file_options *file);

#endif

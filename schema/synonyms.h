/* Words that users bring from Stata, R and papers, and what a plan says in their place. */
#ifndef PAP_SYNONYMS_H
#define PAP_SYNONYMS_H

#include "base/names.h"

/* What to say of a key or choice that is not among `known`. */
const char *pap_synonym_advice(pap_arena *arena, const pap_names *known, const char *wrong);

/* If a column's name reads as a formula, such as "i.region", what to write instead; or NULL. */
const char *pap_formula_advice(const char *column);

#endif

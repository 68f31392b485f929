/* Comparisons that changes.c and changes_words.c share. */
#ifndef PAP_CHANGES_SHARED_H
#define PAP_CHANGES_SHARED_H

#include "study/plan/changes.h"

/* Whether a member is equal in both, or absent from both; and likewise a plan's file. */
bool pap_same_member(const json_t *a, const json_t *b, const char *key);
bool pap_same_plan_file(const pap_plan *before, const pap_plan *after, const char *name);

#endif

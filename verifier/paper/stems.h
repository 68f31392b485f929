/* The words of a label that can name something, each cut to its stem. */
#ifndef PAP_PAPER_STEMS_H
#define PAP_PAPER_STEMS_H

#include "base/names.h"

enum { PAP_MOST_STEMS = 32 };

/* Each stem comes once. "Employed" and "employment" give the same, as do "women" and "female", and
 * "six" and "6". Words that every table has, such as "effect", give none. */
pap_names pap_stems_of(pap_arena *arena, const char *text);

#endif

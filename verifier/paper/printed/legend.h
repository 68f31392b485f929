/* What a table's caption and notes, or a sentence, say about its numbers. */
#ifndef PAP_PAPER_LEGEND_H
#define PAP_PAPER_LEGEND_H

#include "verifier/paper/printed/quantities.h"

enum { PAP_LEGEND_STARS = 5 };

typedef struct {
    pap_quantity brackets[PAP_BRACKETS];
    double level;                       /* of intervals; 0 if it is not said */
    double stars[PAP_LEGEND_STARS + 1]; /* the level of so many; 0 if it is not said */
    bool stars_mark_notes;              /* they point to footnotes, and claim nothing */
} pap_legend;

pap_legend pap_legend_read(pap_arena *arena, const char *text);

/* Whether the wording calls something exploratory, post hoc or not pre-registered, and does not
 * deny it. */
bool pap_wording_has_caveat(const char *wording);

/* Whether it says that a hypothesis was registered after other data were seen. */
bool pap_wording_has_follow_up(const char *wording);

/* Whether a caption announces balance, characteristics, summary statistics or attrition, and not
 * effects. */
bool pap_caption_describes_sample(const char *wording);

#endif

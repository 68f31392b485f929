/* A study's flow of units, as the CONSORT statement draws it: stages down a trunk, then down each
 * arm, with what was lost between them. Plain data that borrows its arrays and strings. */
#ifndef PAP_FLOWCHART_H
#define PAP_FLOWCHART_H

#include "report/plot/drawing.h"

typedef struct {
    const char *text; /* its first line is a heading */
    bool loss;        /* it stands aside, between two stages */
} pap_flow_box;

typedef struct {
    const pap_flow_box *boxes;
    size_t count;
} pap_flow_branch;

/* A decision tree: a question with both answers, or a leaf with neither. */
typedef struct pap_flow_question {
    pap_flow_box box;
    const struct pap_flow_question *yes, *no;
} pap_flow_question;

typedef struct {
    const char *title;
    pap_flow_branch trunk;
    const pap_flow_branch *arms;
    size_t arm_count;
    const pap_flow_question *tree; /* drawn in place of the trunk and arms; or NULL */
} pap_flowchart;

/* Arms that do not fit side by side continue in further drawings. */
const pap_drawing *pap_flowchart_draw(pap_arena *arena, const pap_flowchart *chart, double width);

#endif

/* A verdict for people: in words, on the terminal and as a page. */
#ifndef PAP_VERDICT_REPORT_H
#define PAP_VERDICT_REPORT_H

#include "report/html/html.h"
#include "report/terminal/grid.h"
#include "verifier/verifier.h"

typedef struct {
    const char *word;     /* "Verified" */
    const char *meaning;  /* a sentence */
    const char *evidence; /* what stands behind "the plan came first" */
    const char *limits;   /* what no verdict proves */
} pap_verdict_words;

pap_verdict_words pap_verdict_in_words(pap_arena *arena, const pap_verdict *verdict);

/* Each hypothesis with its standing and evidence. */
pap_grid pap_standings_grid(const pap_verdict *verdict);

/* All but the closing line. */
void pap_verdict_print(const pap_verdict *verdict);

/* A whole page. `anonymous` leaves out what names or identifies the study and its people. */
void pap_verdict_page(const pap_verdict *verdict, const pap_head *head, bool anonymous,
                      pap_html *html);

#endif

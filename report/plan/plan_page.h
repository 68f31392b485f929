/* A plan as a document that a person can read. */
#ifndef PAP_PLAN_PAGE_H
#define PAP_PLAN_PAGE_H

#include "base/check.h"
#include "report/document/document.h"
#include "study/history/standing.h"

/* What the plan does, in brief: its design, a line for each hypothesis, and its tests.
 * `positions` may be NULL. */
void pap_plan_summarise(const pap_plan *plan, const pap_position *positions,
                        pap_document *document);

/* The section of its authors, abstract and the like, if it has any. */
void pap_plan_about(const pap_plan *plan, pap_document *document);

/* The fact of the plan's digest, which covers its files. For a plan that is public from the start
 * and has no fold file, it is the digest that the registry logs. */
void pap_plan_digest_fact(const pap_plan *plan, pap_document *document);

/* Sections that hold every other registered value. `anonymous` leaves out what could name its
 * authors. */
void pap_plan_sections(const pap_plan *plan, bool anonymous, pap_document *document);

/* The page to attach to a registration. `history` is NULL if the plan is not logged, and otherwise
 * has it as its latest version. Any of the checks that fails stands at the top. */
pap_document pap_plan_document(const pap_plan *plan, const pap_history *history,
                               const pap_check *checks, size_t check_count);

#endif

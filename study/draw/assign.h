/* Logging a roster, and writing the draw that follows. */
#ifndef PAP_ASSIGN_H
#define PAP_ASSIGN_H

#include "study/draw/draw_file.h"
#include "study/workspace.h"

typedef struct {
    const char *path, *output;
    bool (*agrees)(const pap_roster *roster); /* asked before a new roster is logged; may be NULL */
    void (*warns)(const char *sentence); /* of what would weaken a verdict, before that; or NULL */
} pap_enlisting;

/* Its members last as long as the workspace. */
typedef struct {
    pap_step receipt;
    const pap_roster *roster;
    const pap_arm_rows *rows; /* for each treatment of the roster's plan */
} pap_assigned;

/* Writes the id or cluster, the treatments and the fold of each row to the output. A roster that is
 * logged already gives its first draw. */
PAP_MUST_USE pap_status pap_assign(pap_workspace *workspace, const pap_enlisting *job,
                                   pap_assigned *out, pap_error *err);

#endif

/* The CSV of a roster's draw. */
#ifndef PAP_DRAW_FILE_H
#define PAP_DRAW_FILE_H

#include <stdio.h>

#include "study/history/history.h"

typedef struct {
    size_t in_arm[PAP_MAX_ARMS];
} pap_arm_rows;

/* Writes each row's key, as `spellings` has it unless that is NULL, its treatments and its fold,
 * and counts the rows of each arm. The earlier rosters must be at hand. There is no fold where it
 * is not known yet: folds go by id and the roster has none, or a further roster is left out in
 * turn.
 */
PAP_MUST_USE pap_status pap_draw_write(const pap_history *history, const pap_roster *roster,
                                       const char *const *spellings, pap_pool *pool, FILE *stream,
                                       pap_arm_rows *rows, pap_error *err);

/* Refuses a file that exists and is not a draw under this plan, such as the study's data. */
PAP_MUST_USE pap_status pap_draw_check_output(const pap_plan *plan, const char *path,
                                              pap_error *err);

#endif

/* The outcome of one check, of a plan or of a study. */
#ifndef PAP_CHECK_H
#define PAP_CHECK_H

#include "base/json.h"

/* From the best to the worst. */
typedef enum { PAP_CHECK_PASS, PAP_CHECK_NOTE, PAP_CHECK_UNPROVEN, PAP_CHECK_FAIL } pap_grade;

/* Their names in JSON; the list ends with NULL. */
extern const char *const pap_grades[];

/* Starts as {.id = "…"}. Release it with pap_buffer_free(&check->detail). */
typedef struct {
    const char *id;
    pap_grade grade;
    pap_buffer detail;               /* sentences for an editor, a line each, the gravest first */
    size_t ends[PAP_CHECK_FAIL + 1]; /* where each grade's sentences end in `detail` */
} pap_check;

/* Adds a sentence, and lowers the grade to `grade` unless it is worse already. */
void pap_check_say(pap_check *check, pap_grade grade, const char *format, ...) PAP_FORMAT(3, 4);

/* The list of {"id", "status", "detail"}. */
json_t *pap_checks_json(const pap_check *checks, size_t count);

/* PAP_REFUTED if any fails; otherwise PAP_UNPROVEN if any is unproven; otherwise PAP_OK. */
pap_status pap_checks_status(const pap_check *checks, size_t count);

#endif

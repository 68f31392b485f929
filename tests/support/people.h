/* Several people, each with a home in the scratch folder, at work on a small trial in one registry.
 */
#ifndef PAP_TEST_PEOPLE_H
#define PAP_TEST_PEOPLE_H

#include "tests/support/support.h"

/* The start of a command line, as in ANN "commit plan.json". */
#define AS(name) "PAP_HOME=" name " PAP_REGISTRY=log.db pap "
#define ANN AS("ann")

/* A cmocka set-up: enter_scratch, the registry log.db, and a key for ann. */
int enter_registry(void **state);
#define people_test(test) cmocka_unit_test_setup(test, enter_registry)

/* Makes a home with a key, and returns the public key. */
const char *new_person(const char *name);

/* A plan of `y` on `d` given `x`, by a cross-fit with ols. `changes`, formatted as by json_of,
 * replaces any of its keys. */
void write_study_plan(const char *path, const char *changes, ...);

/* Has ann commit plan.json with these flags, and returns the study. */
const char *commit_study(const char *flags);

/* Units 1 to `count`, with the columns id, village (4 units each), site (6 villages each), x, d, y
 * and z. Treatment comes from `draw`, a file of `pap assign`; or for NULL is that of odd villages.
 */
void write_units(const char *path, size_t count, const char *draw);

/* The same units as they are before a draw: id, village, site and x. */
void write_roster(const char *path, size_t count);

/* The label in a CSV's row whose first column is `key`; "" if it is empty, and NULL without the
 * row. */
const char *cell_of(const char *path, const char *key, const char *column);

/* The number of a CSV's rows with this label in the column. */
size_t count_of(const char *path, const char *column, const char *label);

size_t logged_entries(void);

/* Has `who` export the study, and an editor who trusts the registry verify it with these flags. */
json_t *verdict_of(int status, const char *who, const char *study, const char *flags);

/* The status of one check of a verdict. */
const char *check_of(const json_t *verdict, const char *id);

#endif

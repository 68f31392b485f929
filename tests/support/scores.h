/* Studies whose t statistics are chosen, whoever was treated. They use the commands of paper.h.
 * With 200 units, t = 1.1, 1.7, 2.3 and 3.2 give p = 0.27, 0.09, 0.022 and 0.002, and each error is
 * 0.141.
 */
#ifndef PAP_TEST_SCORES_H
#define PAP_TEST_SCORES_H

#include "tests/support/paper.h"

#define ON(outcome, more) "{'id': '" outcome "', 'outcome': '" outcome "', " BY_DIFFERENCE more "}"
#define HYPOTHESES(list) "'hypotheses': [" list "]"
#define DRAWN "'design': {'type': 'complete', 'p': 0.5}"
#define FINDS_Y "id,reject\ny,yes\n"
#define FINDS_NO_Y "id,reject\ny,no\n"

/* Commits, with a new key and registry, a plan of `y` on `d` with these members in place of its
 * own. Units 1 to 200 alternate between the arms until `draw_scores`. */
void begin_scores(const char *members);

/* The same for another study of the last one's author. */
void begin_sibling(const char *members);
void amend_scores(const char *members);

/* Has the registry draw units `first` to `last`, from a roster of `id` and `columns`, which are
 * some of those below. A roster from unit 1 starts afresh. */
void draw_scores(unsigned first, unsigned last, const char *columns);

/* Writes the columns id, d, name, village, y, z, a, b, x, flag, w and took, after an awk statement
 * has acted on each row. In it `r` is the unit's rank in its arm, from 0, and `score(t, k)` has the
 * t statistic `t`: it rises with `r` if k is 1, and a larger prime shuffles it. Unless they are
 * set, y, z, a and b have no effect, x and name vary with the id, flag and w are 1, and took is d.
 */
void write_scores(const char *path, const char *statement);

/* Writes and runs trial.csv. */
void run_scores(const char *statement);

/* Writes and runs a further file, with these flags. */
void run_more(const char *path, const char *statement, const char *flags);

/* Verifies trial.csv and every further file, with claims and a policy, either of which may be NULL.
 */
json_t *judge_scores(int status, const char *claims, const char *policy);

#endif

/* Where each hypothesis stands among a study's data entries. `verify`, `claims`, `diff`, `amend`
 * and the registry's pages all ask here. */
#ifndef PAP_STANDING_H
#define PAP_STANDING_H

#include "schema/result.h"
#include "study/history/history.h"

/* From the best to the worst. */
typedef enum {
    PAP_CONFIRMATORY,
    PAP_CORRECTED, /* only a verdict gives this, since it depends on the version of the data */
    PAP_FOLLOW_UP,
    PAP_DEVIATED,
    PAP_EXPLORATORY
} pap_standing;

/* Their names in JSON, ending with NULL; and an editor's words for each. */
extern const char *const pap_standings[], *const pap_standing_words[];

typedef struct {
    pap_standing standing;
    bool only_in_tests; /* it is deviated, but is itself as it was */

    /* A finding must pass the tests in force at this data entry and at every later one. NULL if no
     * such entry precedes the plan. */
    const pap_data *bound_from;
} pap_position;

/* One for each hypothesis of `plan`, which is version `number` of the study or, with
 * version_count + 1, an amendment that is not yet logged. `result` is NULL, or the logged result in
 * question; without it, each dataset's latest entry is taken. Plans that the record lacks, as under
 * an embargo, are passed over. */
pap_position *pap_positions_of(pap_arena *arena, const pap_history *history, const pap_plan *plan,
                               size_t number, const pap_logged_result *result);

/* Just their standings. */
pap_standing *pap_standings_at(pap_arena *arena, const pap_plan *plan,
                               const pap_position *positions);

/* Whether the test rejects only with the help of hypotheses whose standing is `worst`. */
bool pap_test_leans_on(pap_arena *arena, const pap_result *result, const pap_test *test,
                       const pap_standing *standings, pap_standing worst);

typedef enum { PAP_AFTER_NOTHING, PAP_AFTER_DRAW, PAP_AFTER_DATA, PAP_AFTER_RELEASE } pap_milestone;

/* The gravest step that the study had taken before this entry. */
pap_milestone pap_milestone_before(const pap_history *history, const pap_entry *entry);

/* For each standing but `confirmatory` that this version gives and the one before did not, a
 * phrase such as `exploratory: jobs, hours`. Both plans must be at hand. */
pap_names pap_standings_lowered(pap_arena *arena, const pap_history *history,
                                const pap_version *version);

#endif

/* What a study's record says: its entries, with the files that they name read and cross-checked.
 * It is built the same way from a bundle as from a registry and a home. A file that the record
 * lacks leaves its member NULL. An entry's position is entry->index, and its time entry->time. */
#ifndef PAP_HISTORY_H
#define PAP_HISTORY_H

#include "estimators/design/layout.h"
#include "registry/study/record.h"

typedef struct {
    const pap_entry *entry;
    size_t number;  /* from 1 */
    pap_plan *plan; /* resolved, with the bytes of those of its files that the record has */
} pap_version;

typedef struct {
    const pap_entry *entry;
    const pap_version *version; /* its design drew the treatment */
    pap_table *table;  /* by the names of that plan; the first column is the id or the cluster */
    bool of_clusters;  /* it lists no units */
    pap_layout layout; /* of its rows */
    pap_digest seed;   /* draws treatment and folds */
} pap_roster;

typedef struct pap_data {
    const pap_entry *entry;
    const pap_version *version;   /* in force when it was logged */
    const char *dataset;          /* NULL if the plan names none */
    size_t number;                /* among its dataset's versions, from 1 */
    const struct pap_data *first; /* of those, perhaps itself: the seed is its leaf hash */
    size_t roster_count;          /* the rosters logged before it */
    json_t *manifest;             /* see manifest.h */
    pap_table *units;             /* of a first version that no roster precedes */
} pap_data;

typedef struct {
    const pap_entry *entry;
    const pap_version *version;
    const pap_data *data; /* what was run */
    json_t *json;         /* has the plan's hypotheses and tests, in order; the rest is unchecked */

    /* The data entry of each other dataset that is carried over from the result before, then
     * `data`. A dataset is carried only if none of its hypotheses is new or differs in itself. */
    const pap_data **rests_on;
    size_t rests_on_count;
} pap_logged_result;

/* The statement gives the recipient and the fold. */
typedef struct {
    const pap_entry *entry;
    const pap_data *data;
} pap_release;

typedef struct {
    const pap_entry *entry;
    const pap_data *data;
    pap_table *table; /* the ids, then a column of numbers for each hypothesis */
} pap_predictions;

/* Each list is in the log's order. */
typedef struct {
    const pap_study *study;
    pap_version *versions;
    pap_roster *rosters;
    pap_data *data;
    pap_logged_result *results;
    pap_release *releases;
    pap_predictions *predictions;
    size_t version_count, roster_count, data_count, result_count, release_count, predictions_count;
    size_t entry_count;
    pap_arena arena;
} pap_history;

/* Borrows the record, whose study must be whole. A file that is malformed, or at odds with its
 * statement or another file, is PAP_REFUTED. Thread-safe on separate records. */
PAP_MUST_USE pap_status pap_history_read(const pap_record *record, pap_history **out,
                                         pap_error *err);
void pap_history_free(pap_history *history);

/* Takes in the entries and files that the record has gained. Pointers into the history stay good.
 */
PAP_MUST_USE pap_status pap_history_refresh(pap_history *history, const pap_record *record,
                                            pap_error *err);

/* The version in force at an entry, and the latest. */
const pap_version *pap_history_version_at(const pap_history *history, const pap_entry *entry);
const pap_version *pap_history_latest(const pap_history *history);

/* The data entry with this id, and the result for it under a version; NULL if there is none. */
const pap_data *pap_history_data(const pap_history *history, const pap_digest *id);
const pap_logged_result *pap_history_result(const pap_history *history, const pap_version *version,
                                            const pap_data *data);

/* The entry of this dataset that the result rests on; NULL if there is none. */
const pap_data *pap_result_data(const pap_logged_result *result, const char *dataset);

/* What the dataset's next data entry would be, but for its entry and files. */
void pap_history_next_data(const pap_history *history, const char *dataset, pap_data *out);

/* Whether the entry must list its units, so that a correction can keep their folds. */
bool pap_data_lists_units(const pap_data *data);

/* Fills `rests_on` of a result that follows the first `earlier` results, logged or not. */
void pap_history_carry(const pap_history *history, size_t earlier, pap_arena *arena,
                       pap_logged_result *result);

/* Whether two names of datasets are equal, or both NULL. */
bool pap_same_dataset(const char *a, const char *b);

/* Whether a bundle must hold this file of this entry. With all such files, no member of the
 * history that a replay reads is NULL. */
bool pap_file_is_needed(const pap_study *study, const pap_entry *entry, const pap_file_ref *file);

/* "the roster of entry 12". */
const char *pap_file_words(pap_arena *arena, const pap_entry *entry, pap_holding holds);

/* The needed files that the record lacks, each in those words. */
pap_names pap_record_lacks(pap_arena *arena, const pap_record *record);

#endif

/* Replaying every study and key of a log. */
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "registry/audit/parts.h"
#include "registry/study/filters.h"
#include "registry/study/replay.h"

enum { TASK_FILINGS = 1024 };

/* An entry under a study's id, or under a key. */
typedef struct {
    pap_digest subject;
    const pap_entry *entry;
} filing;

typedef struct {
    filing *items;
    size_t count;
} filings;

typedef struct {
    filings studies, keys;
    pap_open_study *found; /* beside `studies`; `stage` is set at each study's first filing */
    pap_time now;
} replaying;

static int by_subject(const void *a, const void *b)
{
    const filing *left = a, *right = b;
    const int order = memcmp(&left->subject, &right->subject, sizeof left->subject);
    return order ? order
                 : (left->entry->index > right->entry->index) -
                       (left->entry->index < right->entry->index);
}

static void file_all(const pap_entries *log, replaying *job)
{
    job->studies.items = pap_alloc(log->count, sizeof(filing));
    job->keys.items = pap_alloc(2 * log->count, sizeof(filing));
    for (size_t i = 0; i < log->count; i++) {
        const pap_entry *entry = log->items[i];
        const pap_public_key *keys[2];
        if (!pap_kind_is_of_key(entry->statement.kind)) {
            job->studies.items[job->studies.count++] = (filing){*pap_entry_study(entry), entry};
            continue;
        }
        for (size_t j = pap_entry_keys(entry, keys); j-- > 0;) {
            filing *next = &job->keys.items[job->keys.count++];
            memcpy(&next->subject, keys[j]->point, sizeof next->subject);
            next->entry = entry;
        }
    }
    pap_sort(job->studies.items, job->studies.count, sizeof(filing), by_subject);
    pap_sort(job->keys.items, job->keys.count, sizeof(filing), by_subject);
}

/* Adds the entries from `at` on that are filed under the subject. */
static void add_run(const filings *all, size_t at, const void *subject, pap_entries *out)
{
    for (; at < all->count && !memcmp(&all->items[at].subject, subject, sizeof(pap_digest)); at++)
        pap_entries_add(out, all->items[at].entry);
}

static pap_status find_of_key(void *context, const pap_public_key *key, pap_entries *out,
                              pap_error *err)
{
    (void)err;
    const filings *keys = context;
    size_t low = 0, high = keys->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (memcmp(&keys->items[middle].subject, key->point, sizeof key->point) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    add_run(keys, low, key->point, out);
    return PAP_OK;
}

static pap_open_study describe(const pap_study *study, const pap_time *now)
{
    const pap_entry *first = study->entries.items[0];
    const char *until = study->embargoed ? first->statement.until : NULL;
    pap_open_study out = {.id = study->id,
                          .index = first->index,
                          .time = first->time,
                          .stage = pap_study_stage(study),
                          .embargoed = study->embargoed};
    const pap_study_summary summary = pap_study_summary_of(study);
    out.overdue = pap_filter_passes(PAP_FILTER_OVERDUE, &summary, now);
    if (until)
        memcpy(out.until, until, sizeof out.until);
    return out;
}

static pap_status replay_studies(void *context, size_t task, pap_error *err)
{
    replaying *job = context;
    const filing *items = job->studies.items;
    pap_entries own = {0};
    pap_status status = PAP_OK;
    for (size_t i = task * TASK_FILINGS;
         i < (task + 1) * TASK_FILINGS && i < job->studies.count && status == PAP_OK; i++) {
        if (i && pap_digest_equal(&items[i].subject, &items[i - 1].subject))
            continue;
        pap_study study = {0};
        own.count = 0;
        add_run(&job->studies, i, &items[i].subject, &own);
        status =
            pap_study_replay(&own, NULL, &(pap_key_index){find_of_key, &job->keys}, &study, err);
        if (status == PAP_OK)
            job->found[i] = describe(&study, &job->now);
        pap_study_free(&study);
    }
    free(own.items);
    return status;
}

static pap_status replay_key(void *context, size_t index, pap_error *err)
{
    replaying *job = context;
    pap_study study = {0};
    const pap_status status =
        pap_study_replay(&(pap_entries){0}, &job->keys.items[index].entry->statement,
                         &(pap_key_index){find_of_key, &job->keys}, &study, err);
    pap_study_free(&study);
    return status;
}

static int oldest_first(const void *a, const void *b)
{
    const pap_open_study *left = a, *right = b;
    return (left->index > right->index) - (left->index < right->index);
}

static void keep_open(const replaying *job, pap_audit *out)
{
    out->open = job->found;
    for (size_t i = 0; i < job->studies.count; i++) {
        const pap_open_study study = job->found[i];
        if (!study.stage)
            continue;
        out->study_count++;
        out->overdue_count += study.overdue;
        if (study.overdue || strcmp(study.stage, "published") != 0)
            out->open[out->open_count++] = study;
    }
    pap_sort(out->open, out->open_count, sizeof *out->open, oldest_first);
}

pap_status pap_audit_studies(const pap_entries *log, pap_pool *pool, pap_audit *out, pap_error *err)
{
    replaying job = {.now = pap_time_now()};
    file_all(log, &job);
    job.found = pap_alloc(job.studies.count, sizeof *job.found);
    pap_status status = pap_pool_try(pool, job.keys.count, replay_key, &job, err);
    if (status == PAP_OK)
        status = pap_pool_try(pool, (job.studies.count + TASK_FILINGS - 1) / TASK_FILINGS,
                              replay_studies, &job, err);
    if (status == PAP_OK)
        keep_open(&job, out);
    else
        free(job.found);
    free(job.studies.items);
    free(job.keys.items);
    return status;
}

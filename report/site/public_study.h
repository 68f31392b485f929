/* What the registry has made public of one study. Its client has no home, so it can reach no
 * private file. */
#ifndef PAP_WEB_PUBLIC_STUDY_H
#define PAP_WEB_PUBLIC_STUDY_H

#include "registry/http/server.h"
#include "study/history/history.h"

/* Starts as {.request = …}. */
typedef struct {
    const pap_page_request *request;
    pap_record record;
    pap_history *history;
    const pap_version *version; /* the one that was asked for; its plan is NULL unless public */
    pap_hex id;
    pap_error fault; /* why its files cannot be shown, or "" */
    pap_arena arena;
} pap_public_study;

/* `version` counts from 1, and 0 is the latest. Free the study whatever the status. */
PAP_MUST_USE pap_status pap_public_study_read(const char *name, size_t version,
                                              pap_public_study *study, pap_error *err);
void pap_public_study_free(pap_public_study *study);

/* Whether the registry holds the entry's file of this sort. */
bool pap_public_study_has(const pap_public_study *study, const pap_entry *entry, pap_holding holds);

/* The title of the version that was asked for, and a key of its `about`, or NULL. */
const char *pap_public_study_title(const pap_public_study *study);
json_t *pap_public_study_about(const pap_public_study *study, const char *key);

/* "/study/ID/version/2". */
const char *pap_version_path(pap_public_study *study, const pap_version *version);

#endif

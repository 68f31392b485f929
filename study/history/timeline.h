/* A study's entries in words. Private files add detail where the history has them. */
#ifndef PAP_TIMELINE_H
#define PAP_TIMELINE_H

#include "study/history/history.h"

typedef struct {
    const pap_entry *entry;
    const char *who;   /* "author", "custodian" or "analyst" */
    const char *what;  /* a sentence, with any reason given */
    pap_names changes; /* of an amendment, if both versions can be read */
} pap_event;

/* One for each of history->study->entries. */
const pap_event *pap_timeline(pap_arena *arena, const pap_history *history);

/* The list of {"kind", "index", "time", "key", "who", "what"}, with "reason" and "changes". */
json_t *pap_timeline_json(const pap_history *history);

#endif

/* The audit of a whole log, from its tiles. */
#ifndef PAP_AUDIT_H
#define PAP_AUDIT_H

#include "base/pool.h"
#include "registry/client.h"

/* A study with no published result, or whose embargo is past its promised end. */
typedef struct {
    pap_digest id;
    uint64_t index;
    pap_time time;
    const char *stage;
    char until[11]; /* the end of an embargo that still holds; or "" */
    bool embargoed, overdue;
} pap_open_study;

typedef struct {
    pap_checkpoint tree;
    size_t study_count;
    pap_open_study *open; /* oldest first; release with free */
    size_t open_count, overdue_count;
} pap_audit;

typedef struct {
    pap_pool *pool;
    const pap_checkpoint *since;                 /* which the log must extend; may be NULL */
    void (*progress)(size_t added, size_t done); /* may be NULL */
} pap_audit_options;

/* Hashes every leaf and public file again, checks every signature, time and tile, and replays
 * every study. The first fault is PAP_REFUTED. */
PAP_MUST_USE pap_status pap_audit_run(pap_client *client, const pap_audit_options *options,
                                      pap_audit *out, pap_error *err);

#endif

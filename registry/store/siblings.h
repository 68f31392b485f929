/* The other studies of a study's authors. */
#ifndef PAP_STORE_SIBLINGS_H
#define PAP_STORE_SIBLINGS_H

#include "registry/store/parts.h"
#include "registry/study/head.h"

/* Lists them in the head, and describes some. */
PAP_MUST_USE pap_status pap_store_siblings(pap_store *store, const pap_study *study,
                                           pap_arena *arena, pap_head *head, pap_error *err);

#endif

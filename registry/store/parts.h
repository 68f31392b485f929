/* What the store's files share. Each function runs inside its caller's transaction. */
#ifndef PAP_STORE_PARTS_H
#define PAP_STORE_PARTS_H

#include "registry/store/database.h"
#include "registry/store/store.h"
#include "registry/study/study.h"

typedef struct {
    pap_registry registry;
    pap_database database;
    pap_signer signer;
    char *path;
    struct pap_known_node *known; /* tree.c */
} pap_store;

/* The file holds what pap cannot have written: puts advice around the message in `err`. */
PAP_MUST_USE pap_status pap_store_edited(const pap_store *store, pap_error *err);

/* layout.c: checks the format of an open file, and reads its key. */
PAP_MUST_USE pap_status pap_store_start(pap_store *store, pap_error *err);

/* Whether the file has today's format; and, to give it that, an empty index of words. */
bool pap_store_is_current(pap_store *store);
void pap_store_renew_words(pap_store *store);

/* upgrade.c: brings a file of an earlier format up to date, first thing in a write. */
PAP_MUST_USE pap_status pap_store_upgrade(pap_store *store, pap_error *err);

/* tree.c */
typedef struct {
    const char *note;
    pap_checkpoint tree;
    pap_time time; /* of the last entry */
} pap_latest;

PAP_MUST_USE pap_status pap_store_latest(pap_store *store, pap_arena *arena, pap_latest *out,
                                         pap_error *err);

/* High nodes are kept in memory once read. Forget them if a write was rolled back, and on closing.
 */
pap_nodes pap_store_nodes(pap_store *store);
void pap_store_forget_nodes(pap_store *store);

PAP_MUST_USE pap_status pap_store_tile(pap_store *store, const pap_tile *tile, pap_buffer *out,
                                       pap_error *err);

/* studies.c: the state of the study with this id, or with NULL of none, as `next` would meet it.
 * Its entries live in `arena`. Free the study whatever the status. */
PAP_MUST_USE pap_status pap_store_study(pap_store *store, const pap_digest *id,
                                        const pap_statement *next, pap_arena *arena, pap_study *out,
                                        pap_error *err);

/* Enters a new entry in the indexes, and tells whether they hold an old one. */
void pap_store_index(pap_store *store, const pap_entry *entry);
bool pap_store_has_indexed(pap_store *store, const pap_entry *entry);

/* confirm.c: the registry's method of that name. */
PAP_MUST_USE pap_status pap_store_confirm(pap_store *store, const pap_entry *entries, size_t count,
                                          pap_error *err);

/* export.c */
PAP_MUST_USE pap_status pap_store_bundle(pap_store *store, const char *name, pap_bundle *out,
                                         pap_error *err);

/* catalogue.c: what a plan is found by. `title` is NULL for a file that is no plan. */
typedef struct pap_card {
    const char *title, *authors;
    const char *text; /* the title and all of `about`, as the index takes them */
} pap_card;

pap_card pap_card_read(pap_arena *arena, const pap_content *plan);

/* Enters the card of the study that was registered at this index, unless it has no title. */
void pap_store_file_card(pap_store *store, uint64_t index, const pap_card *card);

/* Brings the catalogue up to date with the study, whose last entry is the admission's. */
void pap_store_catalogue(pap_store *store, const pap_study *study, const pap_admission *admission);

/* `browsing` may be NULL. */
json_t *pap_store_search(pap_store *store, const pap_search *search, pap_browsing *browsing);

#endif

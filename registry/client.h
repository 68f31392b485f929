/* A registry as its users see it, be it a file or a URL. Every receipt, proof and checkpoint is
 * checked here. A registry that changed its key, forked its log or gave a false answer is
 * PAP_REFUTED; an entry that it refuses is PAP_EINPUT. Use a client from one thread at a time. */
#ifndef PAP_CLIENT_H
#define PAP_CLIENT_H

#include "registry/home.h"
#include "registry/registry.h"
#include "registry/study/record.h"

typedef struct pap_client pap_client;

/* Takes the registry, even on failure. Borrows `home`, where it keeps private
 * files and what it saw of the registry; with NULL it keeps nothing. */
PAP_MUST_USE pap_status pap_client_new(pap_registry *registry, const pap_home *home,
                                       pap_client **out, pap_error *err);
void pap_client_free(pap_client *client);

/* The registrar's key, whose name is the origin; and the registry's path or URL. */
const pap_verifier_key *pap_client_key(const pap_client *client);
const char *pap_client_location(const pap_client *client);

/* The registry itself, for a caller that checks every answer, as the audit does. */
pap_registry *pap_client_registry(const pap_client *client);

/* Fills a record of {0} with the study that has this id, or this prefix of 8 or more characters.
 * It comes with no files. Free the record whatever the status. */
PAP_MUST_USE pap_status pap_client_study(pap_client *client, const char *name, pap_record *out,
                                         pap_error *err);

/* Brings one of the study's files into `record->bundle.files`, from the home or else the registry,
 * and gives its content. `out->data` is NULL for a private file that the home lacks. */
PAP_MUST_USE pap_status pap_client_file(pap_client *client, pap_record *record,
                                        const pap_file_ref *file, pap_content *out, pap_error *err);

/* Logs the draft. This fills in its origin, key, study and previous; asks the state machine; makes
 * the private files durable in the home; signs; sends; and checks the receipt. A statement that is
 * logged already gives its first entry.
 *
 * `record` is NULL for plan, rotate and revoke. Otherwise its study gains the entry and its bundle
 * the draft's files, but not the leaf: fetch the study again to export it. The entry lasts as long
 * as the client. */
PAP_MUST_USE pap_status pap_client_append(pap_client *client, const pap_secret_key *key,
                                          pap_record *record, pap_draft *draft,
                                          const pap_entry **out, pap_error *err);

/* The latest checkpoint. Its signed note is appended to `note`. */
PAP_MUST_USE pap_status pap_client_checkpoint(pap_client *client, pap_buffer *note,
                                              pap_checkpoint *out, pap_error *err);

/* Studies whose public title and `about` hold all the words, or all studies for NULL or
 * "": up to `limit` of them, newest first, from before the log index `before` (0 for the end).
 * Gives a list of {"study", "index", "time", "stage", "embargoed", "title", "authors", "until"},
 * with null for the last three where there is none. It is the registry's word, with no proof. */
PAP_MUST_USE pap_status pap_client_search(pap_client *client, const char *words, uint64_t before,
                                          size_t limit, json_t **out, pap_error *err);

/* Adds to the check `complete` whether a whole record is still current in this registry. The
 * status is only for a registry that cannot be asked. */
PAP_MUST_USE pap_status pap_client_check_current(pap_client *client, const pap_record *record,
                                                 pap_check *complete, pap_error *err);

#endif

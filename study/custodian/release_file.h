/* The file of a release. Inside the encryption it is a run of parts, each a letter, a size in 8
 * little-endian bytes and the content. The first is JSON that names the study, the release and the
 * sender; the last is the sender's signature on the BLAKE2b digest of all before it. */
#ifndef PAP_RELEASE_FILE_H
#define PAP_RELEASE_FILE_H

#include "registry/keys/cipher.h"

typedef enum {
    PAP_PART_LABEL = 'L',
    PAP_PART_FILE = 'F',   /* one of the study's private files */
    PAP_PART_HELD = 'H',   /* a pack of the ids whose outcomes are held back */
    PAP_PART_SOURCE = 'S', /* the name of the source whose CSV starts here, in a plan with tables */
    PAP_PART_TABLE = 'T',  /* the next piece of the CSV */
    PAP_PART_END = 'E'
} pap_part_kind;

typedef struct {
    pap_digest study, release;
    pap_public_key sender;
} pap_release_file_label;

typedef struct pap_release_file pap_release_file;

PAP_MUST_USE pap_status pap_release_file_start(const pap_release_file_label *label,
                                               const pap_public_key *recipient, FILE *stream,
                                               pap_release_file **out, pap_error *err);
void pap_release_file_add(pap_release_file *release_file, pap_part_kind kind,
                          const pap_buffer *content);
void pap_release_file_sign(pap_release_file *release_file, const pap_secret_key *sender);

PAP_MUST_USE pap_status pap_release_file_open(const pap_secret_key *key, const char *path,
                                              pap_release_file **out, pap_error *err);
const pap_release_file_label *pap_release_file_labelled(const pap_release_file *release_file);

/* Replaces `content` by the next part. Trust none until PAP_PART_END, which comes only if the
 * label's sender signed them all. */
PAP_MUST_USE pap_status pap_release_file_next(pap_release_file *release_file, pap_part_kind *kind,
                                              pap_buffer *content, pap_error *err);

/* Ends the encryption of one that was being written. */
void pap_release_file_free(pap_release_file *release_file);

#endif

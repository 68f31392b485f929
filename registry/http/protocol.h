/* The bodies of the API's POST, both ways. Readers are strict. */
#ifndef PAP_PROTOCOL_H
#define PAP_PROTOCOL_H

#include "registry/registry.h"

#define PAP_PATH_ENTRIES "v1/entries"
#define PAP_PATH_STUDIES "v1/studies"

/* Appends text as one part of a path or of a query. */
void pap_url_encode(const char *text, pap_buffer *out);

/* Whether an address, less its scheme, names this machine. */
bool pap_is_loopback_name(const char *host);

/* {"statement", "signature", "files"}. Free the files that were read, whatever the status. */
void pap_submission_write(const pap_submission *submission, pap_buffer *out);
PAP_MUST_USE pap_status pap_submission_parse(pap_arena *arena, const pap_buffer *body,
                                             pap_submission *out, pap_error *err);

/* {"checkpoint", "entry"}. */
void pap_receipt_write(const pap_receipt *receipt, pap_buffer *out);
bool pap_receipt_parse(pap_arena *arena, const pap_buffer *body, pap_receipt *out);

#endif

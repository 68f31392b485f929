/* Passwords of keys: from the file PAP_PASSWORD_FILE, the terminal, or a line of standard input. */
#ifndef PAP_PASSWORD_H
#define PAP_PASSWORD_H

#include "registry/keys/minisign.h"

/* A pap_password_source. */
PAP_MUST_USE pap_status pap_password_ask(const char *source, pap_buffer *password, pap_error *err);

/* Makes a key at `path`, under a new password if it is to be `locked`. */
PAP_MUST_USE pap_status pap_key_make(const char *path, bool locked, pap_secret_key **out,
                                     pap_error *err);

#endif

/* People's keys and signatures, in minisign's formats. Thread-safe. */
#ifndef PAP_MINISIGN_H
#define PAP_MINISIGN_H

#include "base/digest.h"

typedef struct {
    unsigned char number[8]; /* minisign's label for the key; anyone can copy it */
    unsigned char point[32]; /* the identity */
} pap_public_key;

typedef struct {
    char text[57];
} pap_key_text;

/* The base64 line. Parsing accepts no other spelling, and fails on NULL. */
pap_key_text pap_public_key_text(const pap_public_key *key);
bool pap_public_key_parse(const char *text, pap_public_key *out);
bool pap_public_key_equal(const pap_public_key *a, const pap_public_key *b);

/* A key as a person gives it: the base64 line, or the path of a .pub file. */
PAP_MUST_USE pap_status pap_public_key_read(const char *given, pap_public_key *out, pap_error *err);

/* Lives in guarded memory. */
typedef struct {
    pap_public_key public_key;
    unsigned char secret[64];
    bool locked; /* its file has a password */
} pap_secret_key;

pap_secret_key *pap_secret_key_new(void);
void pap_secret_key_free(pap_secret_key *key);

/* Zeroes and frees a buffer that held a secret. */
void pap_secret_wipe(pap_buffer *secret);

/* Asked only for a key that has a password. `source` names the key. */
typedef pap_status (*pap_password_source)(const char *source, pap_buffer *password, pap_error *err);

/* From the text of a secret key's file, and from the file. */
PAP_MUST_USE pap_status pap_secret_key_parse(const char *text, const char *source,
                                             pap_password_source ask, pap_secret_key **out,
                                             pap_error *err);
PAP_MUST_USE pap_status pap_secret_key_read(const char *path, pap_password_source ask,
                                            pap_secret_key **out, pap_error *err);

/* Writes `path` and `path`.pub, neither of which may exist. `password` may be NULL. */
PAP_MUST_USE pap_status pap_secret_key_write(const pap_secret_key *key, const char *password,
                                             const char *path, pap_error *err);

/* Appends the four lines of a .minisig file. `comment` is one line, and is signed too. */
void pap_sign(const pap_secret_key *key, const void *bytes, size_t size, const char *comment,
              pap_buffer *out);
bool pap_signature_holds(const pap_public_key *key, const void *bytes, size_t size,
                         const char *signature);

#endif

/* The registrars' keys that a verifier brings. */
#ifndef PAP_TRUST_H
#define PAP_TRUST_H

#include "base/check.h"
#include "registry/log/note.h"

typedef enum {
    PAP_TRUST_NONE,   /* the key came with the bundle */
    PAP_TRUST_OWN,    /* a registry that the verifier uses */
    PAP_TRUST_VOUCHED /* --trust or a policy: the registrar is not the researcher */
} pap_trust_level;

/* Starts as {0}. */
typedef struct {
    struct pap_trusted {
        pap_verifier_key key;
        pap_trust_level level;
    } * items;
    size_t count;
} pap_trust;

void pap_trust_add(pap_trust *trust, const pap_verifier_key *key, pap_trust_level level);

/* Vouches for a key given as text, or for each key of the file with that name. */
PAP_MUST_USE pap_status pap_trust_vouch(pap_trust *trust, const char *given, pap_error *err);
void pap_trust_free(pap_trust *trust);

/* Fills the check `trust` for a registrar's key. Evidence above self_declared needs
 * PAP_TRUST_VOUCHED. */
pap_trust_level pap_trust_judge(const pap_trust *trust, const pap_verifier_key *key,
                                pap_check *check);

#endif

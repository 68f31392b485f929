/* The home, key and registry that flags and the environment name, each opened on first use. The
 * session owns what it gives. */
#ifndef PAP_SESSION_H
#define PAP_SESSION_H

#include "api/command.h"
#include "registry/client.h"

/* Starts as {.call = call}. */
typedef struct {
    pap_call *call;
    bool creates;       /* set it first to make the home's registry if that is absent */
    bool creates_named; /* and the same for a file that a flag or the environment names */
    const char *origin; /* the name of such a registry; NULL for a random one */
    pap_home *home;
    pap_secret_key *key;
    pap_client *client;
} pap_session;

void pap_session_close(pap_session *session);

/* Each sets the member of its name. A key's password comes from the file PAP_PASSWORD_FILE, the
 * terminal, or a line of standard input. */
PAP_MUST_USE pap_status pap_session_home(pap_session *session, pap_error *err);
PAP_MUST_USE pap_status pap_session_key(pap_session *session, pap_error *err);
PAP_MUST_USE pap_status pap_session_client(pap_session *session, pap_error *err);

/* The path of the secret key, and the path or URL of the registry, once the home is set. */
const char *pap_session_key_path(const pap_session *session);
const char *pap_session_location(const pap_session *session);

/* The registry that --registry or PAP_REGISTRY names, or NULL for the home's own. */
const char *pap_session_registry_named(const pap_session *session);

/* Adds, as PAP_TRUST_OWN, the key of the client if that is open, and otherwise that of the registry
 * file that the session would use, if there is one. It never opens a connection. */
PAP_MUST_USE pap_status pap_session_trust_own(pap_session *session, pap_trust *trust,
                                              pap_error *err);

#endif

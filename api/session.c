#include "api/session.h"

#include <string.h>

#include "api/password.h"
#include "base/file.h"
#include "base/platform/disk.h"
#include "base/platform/system.h"
#include "registry/http/remote.h"
#include "registry/store/store.h"

void pap_session_close(pap_session *session)
{
    pap_client_free(session->client);
    pap_secret_key_free(session->key);
    pap_home_free(session->home);
    *session = (pap_session){.call = session->call};
}

static const char *setting(const pap_session *session, const char *flag, const char *name)
{
    const char *given = pap_call_text(session->call, flag);
    return given ? given : pap_setting(name);
}

pap_status pap_session_home(pap_session *session, pap_error *err)
{
    if (session->home)
        return PAP_OK;
    const char *path = pap_default_home(&session->call->arena);
    if (!path)
        return pap_fail(err, PAP_EINPUT, "set PAP_HOME to the folder for your key and files");
    session->home = pap_home_new(path);
    return PAP_OK;
}

const char *pap_session_key_path(const pap_session *session)
{
    const char *named = setting(session, "key", "PAP_KEY");
    return named ? named : session->home->key;
}

pap_status pap_session_key(pap_session *session, pap_error *err)
{
    const pap_status status = pap_session_home(session, err);
    if (status != PAP_OK || session->key)
        return status;
    const char *path = pap_session_key_path(session);
    if (path == session->home->key && !pap_file_exists(path))
        return pap_fail(
            err, PAP_EINPUT,
            "you have no key at %s. Make one with `pap keygen`, or name yours with --key", path);
    return pap_secret_key_read(path, pap_password_ask, &session->key, err);
}

const char *pap_session_registry_named(const pap_session *session)
{
    return setting(session, "registry", "PAP_REGISTRY");
}

const char *pap_session_location(const pap_session *session)
{
    const char *named = pap_session_registry_named(session);
    return named ? named : session->home->registry;
}

static pap_status open_local(const char *path, pap_registry **out, pap_error *err)
{
    return pap_disk_look(path).kind == PAP_PATH_FOLDER ? pap_mirror_open(path, out, err)
                                                       : pap_store_open(path, out, err);
}

static pap_status open_file(const pap_session *session, const char *path, pap_registry **out,
                            pap_error *err)
{
    const bool own = path == session->home->registry;
    pap_status status = PAP_OK;
    if (session->creates && own)
        status = pap_home_make(session->home, NULL, err);
    if (status == PAP_OK && (own ? session->creates : session->creates_named))
        status = pap_store_create(path, session->origin, err);
    if (status == PAP_OK && !pap_file_exists(path))
        return pap_fail(
            err, PAP_EINPUT, "there is no registry at %s. %s", path,
            own ? "`pap commit` or `pap init` makes one, and --registry names another"
                : "A server's address starts with https://, and `pap init` makes a new file");
    return status == PAP_OK ? open_local(path, out, err) : status;
}

pap_status pap_session_client(pap_session *session, pap_error *err)
{
    pap_status status = pap_session_home(session, err);
    if (status != PAP_OK || session->client)
        return status;
    pap_registry *registry;
    const char *location = pap_session_location(session);
    status = strstr(location, "://") ? pap_http_open(location, &registry, err)
                                     : open_file(session, location, &registry, err);
    return status == PAP_OK ? pap_client_new(registry, session->home, &session->client, err)
                            : status;
}

pap_status pap_session_trust_own(pap_session *session, pap_trust *trust, pap_error *err)
{
    if (session->client) {
        pap_trust_add(trust, pap_client_key(session->client), PAP_TRUST_OWN);
        return PAP_OK;
    }
    if (pap_session_home(session, &(pap_error){0}) != PAP_OK ||
        !pap_file_exists(pap_session_location(session)))
        return PAP_OK;
    pap_registry *registry;
    const pap_status status = open_local(pap_session_location(session), &registry, err);
    if (status == PAP_OK) {
        pap_trust_add(trust, &registry->key, PAP_TRUST_OWN);
        registry->methods->close(registry);
    }
    return status;
}

/* A registry's file is named by the hash of its location. It holds the location, the key and the
 * signed checkpoint, which is the proof if the log forks. */
#include "registry/watch.h"

#include <string.h>

#include "base/file.h"
#include "base/notice.h"
#include "base/platform/disk.h"

#define FOLDER "registries"

enum { LOCK_SECONDS = 600 };

static pap_status recall(const pap_watch *watch, pap_checkpoint *out, bool *known, pap_error *err)
{
    const char *path = watch->path.data;
    const pap_registry *registry = watch->registry;
    *known = pap_file_exists(path);
    if (!*known)
        return PAP_OK;
    json_t *object = NULL;
    pap_verifier_key key;
    pap_status status = pap_json_read(path, 2 * PAP_MAX_NOTE_BYTES, &object, err);
    const char *note = pap_json_text(object, "checkpoint");
    if (status == PAP_ESYSTEM)
        return status;
    if (!pap_verifier_key_parse(pap_json_text(object, "verifier_key"), &key) || !note ||
        !pap_checkpoint_open(note, &key, out))
        status = pap_fail(err, PAP_ESYSTEM,
                          "%s, the note of what you last saw of %s, is damaged. Delete it to start "
                          "afresh",
                          path, registry->location);
    else if (!pap_verifier_key_equal(&key, &registry->key))
        status = pap_fail(err, PAP_REFUTED,
                          "%s is not the registry that you used there before: its key was %s and "
                          "is now %s. If its registrar confirms the change, delete %s",
                          registry->location, pap_verifier_key_text(&key).text,
                          pap_verifier_key_text(&registry->key).text, path);
    json_decref(object);
    return status;
}

pap_status pap_watch_start(pap_registry *registry, const pap_home *home, pap_watch *out,
                           pap_error *err)
{
    *out = (pap_watch){.registry = registry, .home = home};
    if (!home)
        return PAP_OK;
    const pap_digest name = pap_sha256(registry->location, strlen(registry->location));
    pap_buffer_printf(&out->path, "%s/" FOLDER "/%.16s.json", home->path,
                      pap_digest_hex(&name).text);
    bool known;
    return recall(out, &out->seen, &known, err);
}

static pap_status check_extends(const pap_watch *watch, const pap_checkpoint *tree,
                                const pap_checkpoint *old, pap_error *err)
{
    const pap_status status = pap_registry_extends(watch->registry, tree, old, err);
    if (status != PAP_REFUTED)
        return status;
    const pap_error why = *err;
    return pap_fail(err, status,
                    "%s does not agree with what you saw of it before: %s. Tell its registrar, and "
                    "keep %s, which holds the signed proof. Deleting that file accepts the log as "
                    "it is now",
                    watch->registry->location, why.message, watch->path.data);
}

/* A home that is read-only or full must not keep anyone from reading a registry. */
static pap_status remember(const pap_watch *watch, const char *note, pap_error *err)
{
    json_t *object = json_pack("{sossss}", "location", pap_json_string(watch->registry->location),
                               "verifier_key", pap_verifier_key_text(&watch->registry->key).text,
                               "checkpoint", note);
    pap_status status = pap_home_make(watch->home, FOLDER, err);
    if (status == PAP_OK)
        status = pap_json_save(watch->path.data, object, PAP_JSON_INDENTED, PAP_FILE_PLAIN, err);
    if (status == PAP_ESYSTEM) {
        pap_notice("Warning: the registry's checkpoint was not noted in PAP_HOME, so later "
                   "commands cannot hold it to what it showed now: %s.",
                   err->message);
        *err = (pap_error){0};
        status = PAP_OK;
    }
    json_decref(object);
    return status;
}

/* Another command may have seen more of the log meanwhile; the two views must agree too. */
static pap_status merge(const pap_watch *watch, const char *note, const pap_checkpoint *tree,
                        pap_error *err)
{
    pap_checkpoint kept;
    bool known;
    pap_status status = recall(watch, &kept, &known, err);
    if (status == PAP_OK && known && !pap_checkpoint_equal(&kept, &watch->seen))
        status = kept.size > tree->size ? check_extends(watch, &kept, tree, err)
                                        : check_extends(watch, tree, &kept, err);
    if (status == PAP_OK && (!known || kept.size < tree->size))
        status = remember(watch, note, err);
    return status;
}

static pap_status keep(const pap_watch *watch, const char *note, const pap_checkpoint *tree,
                       pap_error *err)
{
    const bool lockable = !pap_file_is_lent(watch->home->path) &&
                          pap_home_make(watch->home, NULL, &(pap_error){0}) == PAP_OK;
    /* Without the lock, as in a home that a host lends, an older checkpoint may be kept. */
    pap_lock *lock = lockable ? pap_lock_open(watch->home->path, NULL) : NULL;
    if (lock)
        pap_lock_take(lock, PAP_LOCK_ALONE, LOCK_SECONDS);
    const pap_status status = merge(watch, note, tree, err);
    pap_lock_close(lock);
    return status;
}

/* An entry may have just been logged, so no failure here is bad input. */
pap_status pap_watch_see(pap_watch *watch, const char *note, const pap_checkpoint *tree,
                         pap_error *err)
{
    if (!watch->home || pap_checkpoint_equal(tree, &watch->seen))
        return PAP_OK;
    pap_status status = watch->seen.size ? check_extends(watch, tree, &watch->seen, err) : PAP_OK;
    if (status == PAP_OK)
        status = keep(watch, note, tree, err);
    if (status == PAP_EINPUT || status == PAP_ESYSTEM)
        return pap_fail_in(err, PAP_ESYSTEM,
                           "the registry answered, but its checkpoint was not noted in PAP_HOME: ");
    if (status == PAP_OK)
        watch->seen = *tree;
    return status;
}

void pap_watch_free(pap_watch *watch)
{
    pap_buffer_free(&watch->path);
}

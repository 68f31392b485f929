/* A copy of a registry that may be in use, and the way back from one. */
#include "base/file.h"
#include "registry/store/parts.h"

static int copy_pages(sqlite3 *from, sqlite3 *to)
{
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    if (!backup)
        return sqlite3_errcode(to);
    const int code = sqlite3_backup_step(backup, -1), ending = sqlite3_backup_finish(backup);
    return code == SQLITE_DONE ? ending : code;
}

static int copy_to_new_file(sqlite3 *from, const char *path)
{
    sqlite3 *to;
    int code = sqlite3_open_v2(path, &to, SQLITE_OPEN_READWRITE, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_exec(to, "PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    if (code == SQLITE_OK)
        code = copy_pages(from, to);
    sqlite3_close(to);
    return code;
}

pap_status pap_store_backup(pap_registry *store, const char *path, pap_error *err)
{
    pap_output output;
    const pap_status status = pap_output_open(path, PAP_FILE_PRIVATE | PAP_FILE_NEW, &output, err);
    if (status != PAP_OK)
        return status;
    const int code = copy_to_new_file(((pap_store *)store)->database.handle, output.temporary);
    if (code == SQLITE_OK)
        return pap_output_finish(&output, err);
    pap_output_discard(&output);
    return pap_fail(err, PAP_ESYSTEM, "cannot copy the registry to %s: %s", path,
                    sqlite3_errstr(code));
}

static pap_status tree_of(pap_registry *store, pap_checkpoint *out, pap_error *err)
{
    pap_buffer note = {0};
    pap_status status = store->methods->checkpoint(store, &note, err);
    if (status == PAP_OK && !pap_checkpoint_open(pap_buffer_text(&note), &store->key, out))
        status = pap_fail(err, PAP_EINPUT, "%s has a damaged checkpoint", store->location);
    pap_buffer_free(&note);
    return status;
}

static pap_status take_if_longer(pap_store *store, pap_store *copy, pap_error *err)
{
    pap_checkpoint own, other;
    pap_status status = tree_of(&store->registry, &own, err);
    if (status == PAP_OK)
        status = tree_of(&copy->registry, &other, err);
    if (status != PAP_OK)
        return status;
    const bool longer = other.size > own.size;
    status = longer ? pap_registry_extends(&copy->registry, &other, &own, err)
                    : pap_registry_extends(&store->registry, &own, &other, err);
    if (status == PAP_REFUTED)
        return pap_fail(err, PAP_EINPUT, "it and %s each have entries that the other lacks",
                        store->path);
    const int code = status == PAP_OK && longer
                         ? copy_pages(copy->database.handle, store->database.handle)
                         : SQLITE_OK;
    return code == SQLITE_OK ? status
                             : pap_fail(err, PAP_ESYSTEM, "cannot write %s: %s", store->path,
                                        sqlite3_errstr(code));
}

pap_status pap_store_catch_up(pap_registry *store, pap_registry *copy, pap_error *err)
{
    enum { WAIT_SECONDS = 60 };
    pap_store *own = (pap_store *)store;
    if (!pap_verifier_key_equal(&store->key, &copy->key))
        return pap_fail(err, PAP_EINPUT, "its registry is another than %s", own->path);
    pap_buffer path = {0};
    pap_buffer_printf(&path, "%s-lock", own->path);
    pap_lock *writers = pap_lock_open(path.data, own->path);
    const pap_status status = writers && pap_lock_take(writers, PAP_LOCK_ALONE, WAIT_SECONDS)
                                  ? take_if_longer(own, (pap_store *)copy, err)
                                  : pap_file_fail("lock", own->path, err);
    pap_lock_close(writers);
    pap_buffer_free(&path);
    return status;
}

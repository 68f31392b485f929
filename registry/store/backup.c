/* A copy of a registry that may be in use. */
#include "base/file.h"
#include "registry/store/parts.h"

static int copy_pages(sqlite3 *from, const char *path)
{
    sqlite3 *to;
    int code = sqlite3_open_v2(path, &to, SQLITE_OPEN_READWRITE, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_exec(to, "PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    sqlite3_backup *backup =
        code == SQLITE_OK ? sqlite3_backup_init(to, "main", from, "main") : NULL;
    if (backup) {
        code = sqlite3_backup_step(backup, -1);
        const int ending = sqlite3_backup_finish(backup);
        code = code == SQLITE_DONE ? ending : code;
    } else {
        code = sqlite3_errcode(to);
    }
    sqlite3_close(to);
    return code;
}

pap_status pap_store_backup(pap_registry *store, const char *path, pap_error *err)
{
    pap_output output;
    const pap_status status = pap_output_open(path, PAP_FILE_PRIVATE | PAP_FILE_NEW, &output, err);
    if (status != PAP_OK)
        return status;
    const int code = copy_pages(((pap_store *)store)->database.handle, output.temporary);
    if (code == SQLITE_OK)
        return pap_output_finish(&output, err);
    pap_output_discard(&output);
    return pap_fail(err, PAP_ESYSTEM, "cannot copy the registry to %s: %s", path,
                    sqlite3_errstr(code));
}

#include "registry/store/database.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "base/platform/system.h"

enum { WAIT_MILLISECONDS = 60000 };

static const char *advice(int code)
{
    switch (code) {
    case SQLITE_BUSY:
        return "Another program has held it for a minute; repeat the command when that ends";
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "Check that its disk works and has room, and repeat the command";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return "You must be allowed to write to it and to its folder";
    case SQLITE_NOTADB:
        return "Name a registry that `pap init` made";
    case SQLITE_NOMEM:
    case SQLITE_TOOBIG:
        return "Free some memory, and repeat the command";
    default:
        return "It is damaged: restore it from a backup";
    }
}

static bool passed(pap_database *database, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    if (database->status == PAP_OK)
        database->status =
            pap_fail(&database->failure, code == SQLITE_NOTADB ? PAP_EINPUT : PAP_ESYSTEM,
                     "the registry %s: %s. %s", database->path, sqlite3_errmsg(database->handle),
                     advice(code));
    return false;
}

/* SQLite's own handler sleeps up to 100 ms at a time, which is many commits. */
static int wait_for_lock(void *context, int tries)
{
    (void)context;
    pap_sleep(0.001);
    return tries < WAIT_MILLISECONDS;
}

static void open_handle(pap_database *out, const char *name, int flags)
{
    if (!passed(out, sqlite3_open_v2(name, &out->handle, flags | SQLITE_OPEN_NOMUTEX, NULL)))
        return;
    sqlite3_busy_handler(out->handle, wait_for_lock, NULL);
    sqlite3_db_config(out->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(out->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
}

void pap_database_open(const char *path, pap_database *out)
{
    *out = (pap_database){.path = path};
    open_handle(out, path, SQLITE_OPEN_READWRITE);
}

/* SQLite up to 3.51.2 can lose a commit if one process writes while another checkpoints: see "The
 * WAL-Reset Bug" in its manual. It checkpoints within a commit, so one lock around each writing
 * transaction prevents that. The checkpoint on closing is safe: it needs every other connection to
 * be gone, and keeps new ones out. */
static bool open_lock(pap_database *database)
{
    pap_buffer path = {0};
    pap_buffer_printf(&path, "%s-lock", database->path);
    if (!database->lock)
        database->lock = pap_lock_open(path.data, database->path);
    pap_buffer_free(&path);
    return database->lock != NULL;
}

static void take_lock(pap_database *database, pap_lock_kind kind)
{
    if (!pap_lock_take(database->lock, kind, WAIT_MILLISECONDS / 1000.0))
        database->status =
            pap_fail(&database->failure, PAP_ESYSTEM, "the registry %s: database is locked. %s",
                     database->path, advice(SQLITE_BUSY));
}

/* Reading in SQLite's usual way makes two files beside the database. If the write-ahead log is
 * empty, the file alone is the database, and the lock keeps writers from changing it. Otherwise
 * the log's index is kept in memory, for which SQLite itself keeps all others out. */
static void open_without_room(pap_database *database)
{
    pap_buffer name = {0};
    if (open_lock(database))
        take_lock(database, PAP_LOCK_SHARED);
    pap_buffer_printf(&name, "%s-wal", database->path);
    if (pap_disk_look(name.data).size) {
        open_handle(database, database->path, SQLITE_OPEN_READWRITE);
        pap_database_script(database, "PRAGMA locking_mode = EXCLUSIVE");
    } else {
        pap_buffer_truncate(&name, 0);
        pap_buffer_puts(&name, "file:");
        for (const char *c = database->path; *c; c++)
            pap_buffer_printf(&name, strchr("%?#", *c) ? "%%%02X" : "%c", *c);
        pap_buffer_puts(&name, "?immutable=1");
        open_handle(database, name.data, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    }
    pap_buffer_free(&name);
}

void pap_database_open_file(const char *path, pap_database *out)
{
    pap_database_open(path, out);
    pap_database_script(out, "PRAGMA schema_version");
    const int code = sqlite3_errcode(out->handle);
    if (code != SQLITE_CANTOPEN && code != SQLITE_READONLY && code != SQLITE_FULL &&
        code != SQLITE_IOERR)
        return;
    sqlite3_close(out->handle);
    *out = (pap_database){.path = path, .unwritable = out->failure};
    open_without_room(out);
}

void pap_database_close(pap_database *database)
{
    for (size_t i = 0; i < PAP_MAX_QUERIES; i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->handle);
    pap_lock_close(database->lock);
}

void pap_database_script(pap_database *database, const char *sql)
{
    if (database->status == PAP_OK)
        passed(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

static void begin_writing(pap_database *database)
{
    if (*database->unwritable.message) {
        database->status = PAP_ESYSTEM;
        database->failure = database->unwritable;
    } else if (!open_lock(database)) {
        database->status = pap_fail(
            &database->failure, PAP_ESYSTEM, "the registry %s: cannot make its lock: %s. %s",
            database->path, strerror(errno), advice(errno == ENOSPC ? SQLITE_FULL : SQLITE_PERM));
    } else {
        take_lock(database, PAP_LOCK_ALONE);
        database->writing = database->status == PAP_OK;
    }
}

void pap_database_begin(pap_database *database, bool writes)
{
    assert(!database->writing);
    if (writes && database->status == PAP_OK && *sqlite3_db_filename(database->handle, "main"))
        begin_writing(database);
    pap_row(database, pap_query(database, writes ? "BEGIN IMMEDIATE" : "BEGIN", ""));
}

pap_status pap_database_end(pap_database *database, pap_status status, pap_error *err)
{
    for (size_t i = 0; i < PAP_MAX_QUERIES; i++)
        sqlite3_reset(database->prepared[i].statement);
    if (status == PAP_OK)
        pap_row(database, pap_query(database, "COMMIT", ""));
    if (database->handle && !sqlite3_get_autocommit(database->handle))
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    if (database->writing)
        pap_lock_release(database->lock);
    database->writing = false;
    if (database->status != PAP_OK) {
        status = database->status;
        *err = database->failure;
        database->status = PAP_OK;
    }
    return status;
}

static sqlite3_stmt *prepared(pap_database *database, const char *sql)
{
    size_t i = 0;
    while (database->prepared[i].sql && database->prepared[i].sql != sql)
        i++;
    assert(i + 1 < PAP_MAX_QUERIES);
    sqlite3_stmt **statement = &database->prepared[i].statement;
    if (*statement)
        sqlite3_reset(*statement);
    else if (passed(database, sqlite3_prepare_v2(database->handle, sql, -1, statement, NULL)))
        database->prepared[i].sql = sql;
    return *statement;
}

static int bind_buffer(sqlite3_stmt *query, int at, const pap_buffer *bytes)
{
    return sqlite3_bind_blob64(query, at, pap_buffer_text(bytes), bytes->size, SQLITE_STATIC);
}

sqlite3_stmt *pap_query(pap_database *database, const char *sql, const char *types, ...)
{
    sqlite3_stmt *query = database->status == PAP_OK ? prepared(database, sql) : NULL;
    va_list args;
    va_start(args, types);
    for (int at = 1; query && *types; at++, types++) {
        int code;
        if (*types == 'i')
            code = sqlite3_bind_int64(query, at, (sqlite3_int64)va_arg(args, uint64_t));
        else if (*types == 'h')
            code = sqlite3_bind_blob(query, at, va_arg(args, const void *), sizeof(pap_digest),
                                     SQLITE_STATIC);
        else if (*types == 'b')
            code = bind_buffer(query, at, va_arg(args, const pap_buffer *));
        else
            code = sqlite3_bind_text(query, at, va_arg(args, const char *), -1, SQLITE_STATIC);
        passed(database, code);
    }
    va_end(args);
    return query;
}

bool pap_row(pap_database *database, sqlite3_stmt *query)
{
    if (database->status != PAP_OK)
        return false;
    const int code = sqlite3_step(query);
    return passed(database, code) && code == SQLITE_ROW;
}

/* SQLite gives NULL both for no value and for no memory to hold one. */
static const void *column_bytes(sqlite3_stmt *query, const void *bytes)
{
    if (!bytes && sqlite3_errcode(sqlite3_db_handle(query)) == SQLITE_NOMEM)
        pap_memory_exhausted();
    return bytes ? bytes : "";
}

const char *pap_column_text(sqlite3_stmt *query, int column)
{
    return column_bytes(query, sqlite3_column_text(query, column));
}

void pap_column_add(sqlite3_stmt *query, int column, pap_buffer *out)
{
    const void *bytes = column_bytes(query, sqlite3_column_blob(query, column));
    pap_buffer_add(out, bytes, (size_t)sqlite3_column_bytes(query, column));
}

bool pap_row_digest(sqlite3_stmt *query, int column, size_t position, pap_digest *out)
{
    const pap_digest *digests = column_bytes(query, sqlite3_column_blob(query, column));
    if ((size_t)sqlite3_column_bytes(query, column) / sizeof *out <= position)
        return false;
    *out = digests[position];
    return true;
}

#include "registry/store/database.h"

#include <assert.h>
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

void pap_database_open(const char *path, pap_database *out)
{
    *out = (pap_database){.path = path};
    if (!passed(out, sqlite3_open_v2(path, &out->handle,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL)))
        return;
    sqlite3_busy_handler(out->handle, wait_for_lock, NULL);
    sqlite3_db_config(out->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(out->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
}

void pap_database_close(pap_database *database)
{
    for (size_t i = 0; i < PAP_MAX_QUERIES; i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->handle);
}

void pap_database_script(pap_database *database, const char *sql)
{
    if (database->status == PAP_OK)
        passed(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

void pap_database_begin(pap_database *database, bool writes)
{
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

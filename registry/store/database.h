/* A connection to SQLite. The first failure in a transaction makes all later queries do nothing,
 * and is reported when the transaction ends. */
#ifndef PAP_DATABASE_H
#define PAP_DATABASE_H

#include <sqlite3.h>
#include <stdint.h>

#include "base/digest.h"
#include "base/platform/disk.h"

enum { PAP_MAX_QUERIES = 40 };

typedef struct {
    sqlite3 *handle;
    const char *path;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[PAP_MAX_QUERIES];
    pap_status status;
    pap_error failure;
    pap_lock *lock; /* on the file PATH-lock, from the first write */
    bool writing;
    pap_error unwritable; /* why the file could be opened only for reading; else empty */
} pap_database;

/* Opens a file that exists, or ":memory:". Borrows the path. Close it even after a failure. */
void pap_database_open(const char *path, pap_database *out);

/* The same for a file, which it opens for reading alone if its folder is read-only or its disk is
 * full. A write then fails for that reason. */
void pap_database_open_file(const char *path, pap_database *out);

void pap_database_close(pap_database *database);

/* Several statements, with no parameters. */
void pap_database_script(pap_database *database, const char *sql);

void pap_database_begin(pap_database *database, bool writes);

/* Commits if `status` is PAP_OK and nothing failed, and otherwise rolls back. Returns `status`,
 * unless the database failed. */
PAP_MUST_USE pap_status pap_database_end(pap_database *database, pap_status status, pap_error *err);

/* Starts a query, which must be a literal, with a letter for each parameter: i a uint64_t, h the
 * address of 32 bytes, b that of a pap_buffer, t text or NULL. They must outlast its rows. */
sqlite3_stmt *pap_query(pap_database *database, const char *sql, const char *types, ...);

/* Moves to the next row, if there is one. A query that changes something runs by this too. */
bool pap_row(pap_database *database, sqlite3_stmt *query);

/* A column as text, never NULL; and its bytes, appended to `out`. */
const char *pap_column_text(sqlite3_stmt *query, int column);
void pap_column_add(sqlite3_stmt *query, int column, pap_buffer *out);

/* The digest at this position of a column's bytes, if there is one. */
bool pap_row_digest(sqlite3_stmt *query, int column, size_t position, pap_digest *out);

#endif

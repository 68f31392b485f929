/* The tables of a registry file, and how one is made and recognised. */
#include <sodium.h>

#include "base/file.h"
#include "registry/store/parts.h"

enum { APPLICATION = 0x70617031 /* "pap1" */, FORMAT = 2 };

/* `number` is always an index in the log. A row of `tree` holds the roots of the subtrees that its
 * leaf completed, by level. `studies` and `words` have a row for each plan entry. */
static const char tables[] =
    "CREATE TABLE registrar(origin TEXT NOT NULL, seed BLOB NOT NULL);"
    "CREATE TABLE latest(checkpoint TEXT NOT NULL, time TEXT NOT NULL, commits INTEGER NOT NULL);"
    "CREATE TABLE entries(number INTEGER PRIMARY KEY, leaf TEXT NOT NULL);"
    "CREATE TABLE tree(number INTEGER PRIMARY KEY, hashes BLOB NOT NULL);"
    "CREATE TABLE files(hash BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL);"
    "CREATE TABLE study_entries(study BLOB, number INTEGER, PRIMARY KEY(study, number))"
    " WITHOUT ROWID;"
    "CREATE TABLE key_entries(key BLOB, number INTEGER, PRIMARY KEY(key, number)) WITHOUT ROWID;"
    "CREATE TABLE authorships(key BLOB, number INTEGER, study BLOB NOT NULL,"
    " PRIMARY KEY(key, number)) WITHOUT ROWID;"
    "CREATE TABLE studies(number INTEGER PRIMARY KEY, study BLOB NOT NULL, time TEXT NOT NULL,"
    " stage TEXT NOT NULL, embargoed INTEGER NOT NULL, until TEXT);";
static const char words[] =
    "CREATE VIRTUAL TABLE words USING fts5(title UNINDEXED, authors UNINDEXED, text,"
    " columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2');";

static const char *const lasting[] = {"registrar",     "entries",     "tree",       "files",
                                      "study_entries", "key_entries", "authorships"};

static void lay_out(pap_database *database, const char *origin)
{
    pap_buffer text = {0};
    pap_buffer_printf(&text, "PRAGMA application_id = %d; PRAGMA user_version = %d; %s%s",
                      APPLICATION, FORMAT, tables, words);
    for (size_t i = 0; i < 2 * PAP_COUNT(lasting); i++) {
        const char *table = lasting[i / 2], *change = i % 2 ? "delete" : "update";
        pap_buffer_printf(&text,
                          "CREATE TRIGGER %s_%s BEFORE %s ON %s BEGIN"
                          " SELECT RAISE(ABORT, 'the log only grows'); END;",
                          table, change, change, table);
    }
    pap_database_script(database, text.data);

    pap_digest seed;
    pap_signer signer;
    randombytes_buf(&seed, sizeof seed);
    pap_signer_from_seed(origin, seed.bytes, &signer);
    const pap_checkpoint empty = pap_frontier_checkpoint(&(pap_frontier){0});
    pap_checkpoint_sign(&signer, &empty, &text);
    pap_row(database,
            pap_query(database, "INSERT INTO registrar VALUES(?, ?)", "th", origin, &seed));
    pap_row(database, pap_query(database, "INSERT INTO latest VALUES(?, '1970-01-01T00:00:00Z', 0)",
                                "t", text.data));
    sodium_memzero(&seed, sizeof seed);
    sodium_memzero(&signer, sizeof signer);
    pap_buffer_free(&text);
}

/* The file is built in memory and given its name at once, so racing makers need no lock. */
static pap_status write_new(const char *path, const char *origin, pap_error *err)
{
    enum { WRITE_VERSION = 18, READ_VERSION = 19, WAL = 2 }; /* in SQLite's file header */
    pap_database database;
    pap_database_open(":memory:", &database);
    database.path = path;
    pap_database_begin(&database, true);
    lay_out(&database, origin);
    pap_status status = pap_database_end(&database, PAP_OK, err);
    if (status == PAP_OK) {
        sqlite3_int64 size;
        unsigned char *image = sqlite3_serialize(database.handle, "main", &size, 0);
        if (!image)
            pap_memory_exhausted();
        image[WRITE_VERSION] = image[READ_VERSION] = WAL;
        status = pap_file_write(path, image, (size_t)size, PAP_FILE_PRIVATE | PAP_FILE_NEW, err);
        sqlite3_free(image);
    }
    pap_database_close(&database);
    return status == PAP_EINPUT && pap_file_exists(path) ? PAP_OK : status;
}

pap_status pap_store_create(const char *path, const char *origin, pap_error *err)
{
    if (origin && !pap_origin_is_valid(origin))
        return pap_fail(err, PAP_EINPUT,
                        "a registry's name is 1 to %d ASCII characters with no space or plus sign, "
                        "such as registry.example.org",
                        PAP_MAX_ORIGIN_BYTES);
    pap_arena arena = {0};
    const bool journal = pap_file_exists(pap_arena_printf(&arena, "%s-wal", path));
    pap_status status = PAP_OK;
    if (!pap_file_exists(path)) {
        if (!origin)
            origin = pap_arena_printf(&arena, "local/%08x%08x", (unsigned)randombytes_random(),
                                      (unsigned)randombytes_random());
        status = journal ? pap_fail(err, PAP_EINPUT,
                                    "%s is gone, but %s-wal, which holds its last entries, is "
                                    "here. Bring the registry back, or move that file away",
                                    path, path)
                         : write_new(path, origin, err);
    }
    pap_arena_free(&arena);
    return status;
}

static int pragma(pap_database *database, const char *sql)
{
    sqlite3_stmt *query = pap_query(database, sql, "");
    const int value = pap_row(database, query) ? sqlite3_column_int(query, 0) : 0;
    sqlite3_reset(query);
    return value;
}

static int format_of(pap_store *store)
{
    return pragma(&store->database, "PRAGMA user_version");
}

bool pap_store_is_current(pap_store *store)
{
    return format_of(store) >= FORMAT;
}

void pap_store_renew_words(pap_store *store)
{
    pap_buffer text = {0};
    pap_buffer_printf(&text, "DROP TABLE words; %s PRAGMA user_version = %d", words, FORMAT);
    pap_database_script(&store->database, text.data);
    pap_buffer_free(&text);
}

pap_status pap_store_start(pap_store *store, pap_error *err)
{
    pap_database *database = &store->database;
    if (pragma(database, "PRAGMA application_id") != APPLICATION)
        return pap_fail(err, PAP_EINPUT, "%s is not a registry. `pap init` makes one", store->path);
    if (format_of(store) > FORMAT)
        return pap_fail(err, PAP_EINPUT, "the registry %s needs a newer pap", store->path);
    sqlite3_stmt *query = pap_query(database, "SELECT origin, seed FROM registrar", "");
    pap_digest seed;
    if (!pap_row(database, query) || !pap_origin_is_valid(pap_column_text(query, 0)) ||
        !pap_row_digest(query, 1, 0, &seed)) {
        pap_error_set(err, "its key is missing");
        return pap_store_edited(store, err);
    }
    pap_signer_from_seed(pap_column_text(query, 0), seed.bytes, &store->signer);
    sodium_memzero(&seed, sizeof seed);
    store->registry.key = store->signer.key;
    return PAP_OK;
}

pap_status pap_store_edited(const pap_store *store, pap_error *err)
{
    const pap_error why = *err;
    return pap_fail(err, PAP_REFUTED,
                    "the registry %s has been edited or damaged: %s. Restore it from a backup",
                    store->path, why.message);
}

/* The store as a registry: each method is one transaction. */
#include <sodium.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/platform/disk.h"
#include "registry/store/parts.h"

static pap_store *begin(pap_registry *registry)
{
    pap_store *store = (pap_store *)registry;
    pap_database_begin(&store->database, false);
    return store;
}

static pap_status checkpoint(pap_registry *registry, pap_buffer *note, pap_error *err)
{
    pap_store *store = begin(registry);
    pap_arena arena = {0};
    pap_latest latest;
    const pap_status status = pap_store_latest(store, &arena, &latest, err);
    if (status == PAP_OK)
        pap_buffer_puts(note, latest.note);
    pap_arena_free(&arena);
    return pap_database_end(&store->database, status, err);
}

static pap_status tile(pap_registry *registry, const pap_tile *which, pap_buffer *out,
                       pap_error *err)
{
    pap_store *store = begin(registry);
    return pap_database_end(&store->database, pap_store_tile(store, which, out, err), err);
}

static pap_status file(pap_registry *registry, const pap_digest *hash, pap_buffer *out,
                       pap_error *err)
{
    pap_database *database = &begin(registry)->database;
    sqlite3_stmt *query = pap_query(database, "SELECT bytes FROM files WHERE hash = ?", "h", hash);
    pap_status status = PAP_OK;
    if (pap_row(database, query))
        pap_column_add(query, 0, out);
    else
        status = pap_fail(err, PAP_EINPUT, "there is no public file %s", pap_digest_hex(hash).text);
    return pap_database_end(database, status, err);
}

static pap_status study(pap_registry *registry, const char *name, pap_bundle *out, pap_error *err)
{
    pap_store *store = begin(registry);
    return pap_database_end(&store->database, pap_store_bundle(store, name, out, err), err);
}

/* A file that cannot be written is searched by the index that it has. */
static void try_upgrade(pap_store *store)
{
    pap_error ignored;
    if (pap_store_is_current(store) || store->database.status != PAP_OK)
        return;
    pap_database_begin(&store->database, true);
    (void)!pap_database_end(&store->database, pap_store_upgrade(store, &ignored), &ignored);
}

pap_status pap_store_browse(pap_registry *registry, const pap_search *wanted,
                            pap_browsing *browsing, json_t **out, pap_error *err)
{
    try_upgrade((pap_store *)registry);
    pap_store *store = begin(registry);
    json_t *list = pap_store_search(store, wanted, browsing);
    const pap_status status = pap_database_end(&store->database, PAP_OK, err);
    if (status == PAP_OK)
        *out = list;
    else
        json_decref(list);
    return status;
}

static pap_status search(pap_registry *registry, const pap_search *wanted, json_t **out,
                         pap_error *err)
{
    return pap_store_browse(registry, wanted, NULL, out, err);
}

static pap_status append(pap_registry *registry, const pap_submission *submission, pap_arena *arena,
                         pap_receipt *out, pap_error *err)
{
    pap_admission admission = {0};
    admission.status =
        pap_admission_prepare(&registry->key, submission, &admission, &admission.error);
    if (admission.status == PAP_OK)
        pap_store_admit(registry, (pap_admission *[]){&admission}, 1);
    if (admission.status == PAP_OK) {
        *out = admission.receipt;
        out->checkpoint = pap_arena_printf(arena, "%s", out->checkpoint);
        out->leaf.leaf = pap_arena_printf(arena, "%s", out->leaf.leaf);
    } else {
        *err = admission.error;
    }
    pap_admission_free(&admission);
    return admission.status;
}

static pap_status confirm(pap_registry *registry, const pap_entry *entries, size_t count,
                          pap_error *err)
{
    pap_store *store = begin(registry);
    return pap_database_end(&store->database, pap_store_confirm(store, entries, count, err), err);
}

static void close_store(pap_registry *registry)
{
    pap_store *store = (pap_store *)registry;
    pap_database_close(&store->database);
    sodium_memzero(&store->signer, sizeof store->signer);
    pap_store_forget_nodes(store);
    free(store->path);
    free(store);
}

static const pap_registry_methods methods = {checkpoint, tile,   file,    study,
                                             search,     append, confirm, close_store};

pap_status pap_store_open(const char *path, pap_registry **out, pap_error *err)
{
    char *full = pap_path_full(path);
    if (!full)
        return pap_file_fail("open the registry", path, err);
    pap_store *store = pap_alloc(1, sizeof *store);
    store->registry = (pap_registry){.methods = &methods, .location = store->path = full};
    pap_database_open_file(full, &store->database);
    pap_database_script(&store->database, "PRAGMA synchronous = FULL; PRAGMA cache_size = -6000");
    pap_database_begin(&store->database, false);
    const pap_status status = pap_database_end(&store->database, pap_store_start(store, err), err);
    if (status == PAP_OK)
        *out = &store->registry;
    else
        close_store(&store->registry);
    return status;
}

/* A page that many commits change then moves from the write-ahead log to the file just once. */
pap_status pap_store_expect_many(pap_registry *store, pap_error *err)
{
    pap_database *database = &((pap_store *)store)->database;
    pap_database_script(database, "PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 16000;"
                                  "PRAGMA journal_size_limit = 100000000");
    pap_database_begin(database, true);
    return pap_database_end(database, pap_store_upgrade((pap_store *)store, err), err);
}

#include "study/backup.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/platform/disk.h"
#include "data/zip/zip.h"
#include "registry/store/store.h"

#define REGISTRY "registry.db"
#define MOST_BYTES ((size_t)1 << 31)

/* Nothing else of a home is written or restored, so a backup can name no other place. */
static bool belongs(const char *name)
{
    static const char hex[] = "0123456789abcdef";
    const char *slash = strchr(name, '/');
    if (!slash)
        return !strcmp(name, "key") || !strcmp(name, "key.pub") || !strcmp(name, REGISTRY);
    const size_t digits = strspn(slash + 1, hex);
    const char *rest = slash + 1 + digits;
    return digits && (strncmp(name, "files/", strlen("files/")) == 0
                          ? !*rest
                          : strncmp(name, "registries/", strlen("registries/")) == 0 &&
                                strcmp(rest, ".json") == 0);
}

static pap_backup_contents contents_of(const pap_names *names)
{
    pap_backup_contents contents = {pap_names_has(names, "key"), pap_names_has(names, REGISTRY), 0};
    for (size_t i = 0; i < names->count; i++)
        contents.private_files += strncmp(names->items[i], "files/", strlen("files/")) == 0;
    return contents;
}

typedef struct {
    pap_arena *arena;
    const char *folder; /* in the home: "", or a name and a slash */
    pap_names names;
} home_listing;

static void add_name(void *context, const char *name)
{
    home_listing *listing = context;
    const char *path = pap_arena_printf(listing->arena, "%s%s", listing->folder, name);
    if (belongs(path))
        pap_names_add(listing->arena, &listing->names, path);
}

static pap_status list_home(pap_arena *arena, const pap_home *home, pap_names *out, pap_error *err)
{
    static const char *const folders[] = {"", "files/", "registries/"};
    home_listing listing = {.arena = arena};
    for (size_t i = 0; i < PAP_COUNT(folders); i++) {
        const char *path = pap_arena_printf(arena, "%s/%s", home->path, folders[i]);
        listing.folder = folders[i];
        if (!pap_disk_list(path, add_name, &listing) && errno != ENOENT)
            return pap_file_fail("read", path, err);
    }
    *out = listing.names;
    return out->count
               ? PAP_OK
               : pap_fail(err, PAP_EINPUT, "%s holds no key and no private file", home->path);
}

/* A registry on its way in or out lies beside the home's own. */
static const char *passing_registry(pap_arena *arena, const pap_home *home)
{
    static const char *const endings[] = {"", "-wal", "-shm", "-lock"};
    for (size_t i = 0; i < PAP_COUNT(endings); i++)
        pap_disk_remove(pap_arena_printf(arena, "%s.passing%s", home->registry, endings[i]));
    return pap_arena_printf(arena, "%s.passing", home->registry);
}

static pap_status read_registry(pap_arena *arena, const pap_home *home, pap_buffer *out,
                                pap_error *err)
{
    const char *copy = passing_registry(arena, home);
    pap_registry *store;
    pap_status status = pap_store_open(home->registry, &store, err);
    if (status != PAP_OK)
        return status;
    status = pap_store_backup(store, copy, err);
    store->methods->close(store);
    if (status == PAP_OK)
        status = pap_file_read(copy, MOST_BYTES, out, err);
    passing_registry(arena, home);
    return status;
}

pap_status pap_backup_write(const pap_home *home, const char *path, pap_backup_contents *out,
                            pap_error *err)
{
    pap_arena arena = {0};
    pap_names names = {0};
    pap_status status = list_home(&arena, home, &names, err);
    pap_zip_file *files = PAP_NEW(&arena, pap_zip_file, names.count);
    for (size_t i = 0; status == PAP_OK && i < names.count; i++) {
        pap_buffer bytes = {0};
        status = strcmp(names.items[i], REGISTRY) == 0
                     ? read_registry(&arena, home, &bytes, err)
                     : pap_file_read(pap_arena_printf(&arena, "%s/%s", home->path, names.items[i]),
                                     MOST_BYTES, &bytes, err);
        files[i] = (pap_zip_file){names.items[i], pap_arena_adopt(&arena, bytes.data), bytes.size};
    }
    pap_buffer zip = {0};
    if (status == PAP_OK)
        status = pap_zip_write(files, names.count, &zip, err);
    if (status == PAP_OK)
        status = pap_file_write(path, zip.data, zip.size, PAP_FILE_PRIVATE | PAP_FILE_NEW, err);
    *out = contents_of(&names);
    pap_buffer_free(&zip);
    pap_arena_free(&arena);
    return status;
}

static pap_status check_key(const pap_home *home, pap_zip *zip, pap_error *err)
{
    pap_buffer own = {0}, other = {0};
    pap_status status = pap_zip_unpack(zip, "key", &other, err);
    if (status == PAP_OK)
        status = pap_file_read(home->key, MOST_BYTES, &own, err);
    if (status == PAP_OK && strcmp(pap_buffer_text(&own), pap_buffer_text(&other)) != 0)
        status = pap_fail(err, PAP_EINPUT, "its key is another than %s", home->key);
    pap_buffer_free(&own);
    pap_buffer_free(&other);
    return status;
}

static pap_status catch_up(pap_arena *arena, const pap_home *home, pap_zip *zip, pap_error *err)
{
    const char *path = passing_registry(arena, home);
    pap_buffer bytes = {0};
    pap_registry *own = NULL, *copy = NULL;
    pap_status status = pap_zip_unpack(zip, REGISTRY, &bytes, err);
    if (status == PAP_OK)
        status = pap_file_write(path, bytes.data, bytes.size, PAP_FILE_PRIVATE, err);
    if (status == PAP_OK)
        status = pap_store_open(path, &copy, err);
    if (status == PAP_OK)
        status = pap_store_open(home->registry, &own, err);
    if (status == PAP_OK)
        status = pap_store_catch_up(own, copy, err);
    if (own)
        own->methods->close(own);
    if (copy)
        copy->methods->close(copy);
    passing_registry(arena, home);
    pap_buffer_free(&bytes);
    return status;
}

/* A private file is named by its hash, so one that is there already is the same. */
static pap_status add_if_absent(pap_arena *arena, const pap_home *home, pap_zip *zip,
                                const char *name, pap_error *err)
{
    const char *path = pap_arena_printf(arena, "%s/%s", home->path, name);
    if (pap_file_exists(path))
        return PAP_OK;
    pap_buffer bytes = {0};
    pap_status status = pap_zip_unpack(zip, name, &bytes, err);
    if (status == PAP_OK)
        status = pap_make_folders(
            pap_arena_printf(arena, "%.*s", (int)pap_path_folder_length(path) - 1, path), 0700,
            err);
    if (status == PAP_OK)
        status = pap_file_write(path, bytes.data, bytes.size, PAP_FILE_PRIVATE | PAP_FILE_NEW, err);
    pap_buffer_free(&bytes);
    return status;
}

static pap_status restore(pap_arena *arena, const pap_home *home, pap_zip *zip,
                          pap_backup_contents *out, pap_error *err)
{
    pap_names names = {0};
    pap_status status = pap_zip_list(zip, arena, &names, err);
    for (size_t i = 0; status == PAP_OK && i < names.count; i++)
        if (!belongs(names.items[i]))
            status = pap_zip_damaged(zip, "it holds a file that is no part of a home", err);
    if (status != PAP_OK)
        return status;
    *out = contents_of(&names);
    if (out->key && pap_file_exists(home->key))
        status = check_key(home, zip, err);
    if (status == PAP_OK && out->registry && pap_file_exists(home->registry))
        status = catch_up(arena, home, zip, err);
    if (status == PAP_EINPUT) {
        const pap_error why = *err;
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = zip->source, .code = "other_home"),
                           "%s is not restored: %s. Restore it in a new folder, named by PAP_HOME",
                           zip->source, why.message);
    }
    for (size_t i = 0; status == PAP_OK && i < names.count; i++)
        status = add_if_absent(arena, home, zip, names.items[i], err);
    return status;
}

pap_status pap_backup_restore(const pap_home *home, const char *path, pap_backup_contents *out,
                              pap_error *err)
{
    pap_arena arena = {0};
    pap_buffer bytes = {0};
    pap_status status = pap_file_read(path, MOST_BYTES, &bytes, err);
    pap_zip zip = pap_zip_of(pap_buffer_text(&bytes), bytes.size, path, "backup of pap's");
    if (status == PAP_OK)
        status = restore(&arena, home, &zip, out, err);
    pap_buffer_free(&bytes);
    pap_arena_free(&arena);
    return status;
}

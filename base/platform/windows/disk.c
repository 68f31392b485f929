#include "base/platform/disk.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/system.h"
#include "base/platform/windows/calls.h"

/* As on other systems, an open file can still be renamed or removed. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static HANDLE open_path(const char *path, DWORD access, DWORD sharing, SECURITY_ATTRIBUTES *who,
                        DWORD making, DWORD flags)
{
    pap_arena arena = {0};
    HANDLE file = CreateFileW(pap_wide(&arena, path), access, sharing, who, making, flags, NULL);
    pap_windows_did(file != INVALID_HANDLE_VALUE);
    pap_windows_release(&arena);
    return file;
}

static HANDLE open_to_look(const char *path)
{
    return open_path(path, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                     FILE_FLAG_BACKUP_SEMANTICS);
}

static pap_path_kind look(const char *path, BY_HANDLE_FILE_INFORMATION *info)
{
    *info = (BY_HANDLE_FILE_INFORMATION){0};
    HANDLE file = open_to_look(path);
    if (file == INVALID_HANDLE_VALUE)
        return PAP_PATH_ABSENT;
    const bool stored =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, info);
    CloseHandle(file);
    return !stored                                             ? PAP_PATH_DEVICE
           : info->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PAP_PATH_FOLDER
                                                               : PAP_PATH_FILE;
}

pap_path_info pap_disk_look(const char *path)
{
    BY_HANDLE_FILE_INFORMATION info;
    const pap_path_kind kind = look(path, &info);
    return (pap_path_info){kind, (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow, 0666};
}

bool pap_disk_same(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first, second;
    return look(a, &first) && look(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

/* A file that Excel or Word has open cannot be written, and this finds that out in time. */
bool pap_disk_writable(const char *path)
{
    HANDLE file = open_path(path, FILE_WRITE_DATA, SHARE_ALL, NULL, OPEN_EXISTING,
                            FILE_FLAG_BACKUP_SEMANTICS);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

char *pap_path_full(const char *path)
{
    enum { MOST_UNITS = 32768 };
    HANDLE file = open_to_look(path);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    pap_arena arena = {0};
    wchar_t *wide = PAP_NEW(&arena, wchar_t, MOST_UNITS);
    if (!GetFinalPathNameByHandleW(file, wide, MOST_UNITS, 0))
        GetFullPathNameW(pap_wide(&arena, path), MOST_UNITS, wide, NULL);
    CloseHandle(file);
    /* Without its prefix \\?\, a path may be continued with forward slashes. */
    const char *full = pap_narrow(&arena, wide);
    char *plain = pap_strdup(strncmp(full, "\\\\?\\UNC\\", 8) == 0
                                 ? pap_arena_printf(&arena, "\\\\%s", full + 8)
                                 : full + (strncmp(full, "\\\\?\\", 4) == 0 ? 4 : 0));
    pap_arena_free(&arena);
    return plain;
}

bool pap_path_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

size_t pap_path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr(length == 2 ? "/\\:" : "/\\", path[length - 1]))
        length--;
    return length;
}

FILE *pap_disk_read(const char *path)
{
    HANDLE file = open_path(path, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE && errno == EACCES)
        errno = pap_disk_look(path).kind == PAP_PATH_FOLDER ? EISDIR : EACCES;
    return pap_stream_of_handle(file, false);
}

static SECURITY_ATTRIBUTES *access_of(unsigned mode)
{
    return mode & 077 ? NULL : pap_private_access();
}

FILE *pap_disk_create(const char *path, unsigned mode)
{
    return pap_stream_of_handle(
        open_path(path, GENERIC_WRITE, SHARE_ALL, access_of(mode), CREATE_NEW, 0), true);
}

FILE *pap_disk_write_device(const char *path)
{
    return pap_stream_of_handle(open_path(path, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0),
                                true);
}

/* Only a host that lends files needs these two, and pap.exe lends none. */
FILE *pap_memory_read(const void *bytes, size_t size)
{
    (void)bytes, (void)size;
    errno = ENOSYS;
    return NULL;
}

FILE *pap_memory_write(char **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    errno = ENOSYS;
    return NULL;
}

/* A virus scanner or a syncing program often holds a file for a moment. */
static bool move(const char *from, const char *to, DWORD flags)
{
    enum { TRIES = 20 };
    pap_arena arena = {0};
    bool moved = false;
    for (int i = 0; i < TRIES && !moved && (!i || errno == EACCES || errno == EBUSY); i++) {
        pap_sleep(0.005 * i);
        moved = pap_windows_did(MoveFileExW(pap_wide(&arena, from), pap_wide(&arena, to),
                                            flags | MOVEFILE_WRITE_THROUGH));
    }
    pap_windows_release(&arena);
    return moved;
}

bool pap_disk_rename(const char *from, const char *to)
{
    return move(from, to, MOVEFILE_REPLACE_EXISTING);
}

/* A memory stick's file system has no links. */
bool pap_disk_link(const char *from, const char *to)
{
    pap_arena arena = {0};
    const bool linked = CreateHardLinkW(pap_wide(&arena, to), pap_wide(&arena, from), NULL);
    pap_arena_free(&arena);
    return linked || move(from, to, 0);
}

void pap_disk_remove(const char *path)
{
    pap_arena arena = {0};
    DeleteFileW(pap_wide(&arena, path));
    pap_arena_free(&arena);
}

/* A file that nobody holds is one that can be opened without sharing. */
void pap_disk_remove_abandoned(const char *path)
{
    HANDLE file = open_path(path, DELETE, 0, NULL, OPEN_EXISTING,
                            FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
}

bool pap_disk_make_folder(const char *path, unsigned mode)
{
    pap_arena arena = {0};
    const bool made = pap_windows_did(CreateDirectoryW(pap_wide(&arena, path), access_of(mode)));
    pap_windows_release(&arena);
    return made;
}

bool pap_disk_list(const char *folder, void (*take)(void *context, const char *name), void *context)
{
    pap_arena arena = {0};
    WIN32_FIND_DATAW found;
    HANDLE search =
        FindFirstFileW(pap_wide(&arena, pap_arena_printf(&arena, "%s/*", folder)), &found);
    const bool opened = pap_windows_did(search != INVALID_HANDLE_VALUE);
    for (bool more = opened; more; more = FindNextFileW(search, &found))
        if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0)
            take(context, pap_narrow(&arena, found.cFileName));
    if (opened)
        FindClose(search);
    pap_windows_release(&arena);
    return opened;
}

bool pap_disk_sync_stream(FILE *stream)
{
    return _commit(_fileno(stream)) == 0;
}

/* Names are written through as they change. */
bool pap_disk_sync_folder(const char *folder)
{
    (void)folder;
    return true;
}

typedef struct {
    const char *folder;
    bool synced;
} folder_sync;

static void sync_entry(void *context, const char *name)
{
    folder_sync *job = context;
    pap_arena arena = {0};
    const char *path = pap_arena_printf(&arena, "%s/%s", job->folder, name);
    if (pap_disk_look(path).kind == PAP_PATH_FOLDER) {
        job->synced = job->synced && pap_disk_sync_all(path);
    } else {
        HANDLE file = open_path(path, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0);
        job->synced = job->synced && pap_windows_did(FlushFileBuffers(file));
        CloseHandle(file);
    }
    pap_windows_release(&arena);
}

/* Only an administrator may flush a whole disk, so this flushes each file below the folder. */
bool pap_disk_sync_all(const char *folder)
{
    folder_sync job = {folder, true};
    return pap_disk_list(folder, sync_entry, &job) && job.synced;
}

const char *pap_disk_map(const char *path, size_t size)
{
    HANDLE file = open_path(path, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const char *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    pap_windows_did(bytes);
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(file);
    return bytes;
}

void pap_disk_unmap(const char *bytes, size_t size)
{
    (void)size;
    UnmapViewOfFile(bytes);
}

/* Unlocking pages that are not locked takes them out of the working set. */
void pap_pages_release(const void *block, size_t size)
{
    VirtualUnlock((void *)block, size);
}

struct pap_lock {
    HANDLE file;
};

/* A folder cannot be locked, so a file in it is. */
pap_lock *pap_lock_open(const char *path, const char *like)
{
    pap_arena arena = {0};
    HANDLE file = open_path(like ? path : pap_arena_printf(&arena, "%s/lock", path), GENERIC_READ,
                            SHARE_ALL, NULL, OPEN_ALWAYS, 0);
    pap_windows_release(&arena);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    pap_lock *lock = pap_alloc(1, sizeof *lock);
    lock->file = file;
    return lock;
}

void pap_lock_close(pap_lock *lock)
{
    if (lock) {
        pap_lock_release(lock);
        CloseHandle(lock->file);
    }
    free(lock);
}

bool pap_lock_take(pap_lock *lock, pap_lock_kind kind, double seconds)
{
    const double end = pap_steady_seconds() + seconds;
    const DWORD flags =
        LOCKFILE_FAIL_IMMEDIATELY | (kind == PAP_LOCK_ALONE ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    while (!LockFileEx(lock->file, flags, 0, 1, 0, &(OVERLAPPED){0}) &&
           GetLastError() == ERROR_LOCK_VIOLATION) {
        if (pap_steady_seconds() >= end)
            return false;
        pap_sleep(0.001);
    }
    return true;
}

void pap_lock_release(pap_lock *lock)
{
    UnlockFileEx(lock->file, 0, 1, 0, &(OVERLAPPED){0});
}

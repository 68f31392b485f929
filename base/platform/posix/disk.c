#include "base/platform/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform/system.h"

pap_path_info pap_disk_look(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return (pap_path_info){.kind = PAP_PATH_ABSENT};
    return (pap_path_info){S_ISREG(info.st_mode)   ? PAP_PATH_FILE
                           : S_ISDIR(info.st_mode) ? PAP_PATH_FOLDER
                                                   : PAP_PATH_DEVICE,
                           (uint64_t)info.st_size, info.st_mode & 0777};
}

bool pap_disk_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool pap_disk_writable(const char *path)
{
    return access(path, W_OK) == 0;
}

char *pap_path_full(const char *path)
{
    return realpath(path, NULL);
}

bool pap_path_is_absolute(const char *path)
{
    return *path == '/';
}

size_t pap_path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Closes without disturbing errno, and passes on whether the work before it was done. */
static bool closed(int descriptor, bool done)
{
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
    return done;
}

static FILE *stream_of(int descriptor, const char *mode)
{
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!stream)
        closed(descriptor, false);
    return stream;
}

FILE *pap_disk_read(const char *path)
{
    return stream_of(open(path, O_RDONLY | O_CLOEXEC), "rb");
}

FILE *pap_disk_create(const char *path, unsigned mode)
{
    for (;;) {
        const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (mode_t)mode);
        struct stat info;
        if (file < 0 || flock(file, LOCK_EX) != 0 || fstat(file, &info) != 0 || info.st_nlink)
            return stream_of(file, "wb");
        close(file); /* another process took it for abandoned, just before it was held */
    }
}

FILE *pap_disk_write_device(const char *path)
{
    return stream_of(open(path, O_WRONLY | O_CLOEXEC), "wb");
}

FILE *pap_memory_read(const void *bytes, size_t size)
{
    return fmemopen((void *)bytes, size, "rb");
}

FILE *pap_memory_write(char **bytes, size_t *size)
{
    return open_memstream(bytes, size);
}

bool pap_disk_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool pap_disk_link(const char *from, const char *to)
{
#ifdef __EMSCRIPTEN__ /* a page's files have no links, and only one writer */
    errno = EEXIST;
    return access(to, F_OK) != 0 && rename(from, to) == 0;
#else
    return link(from, to) == 0;
#endif
}

void pap_disk_remove(const char *path)
{
    unlink(path);
}

void pap_disk_remove_abandoned(const char *path)
{
    const int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat held, named;
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 && fstat(file, &held) == 0 &&
        lstat(path, &named) == 0 && held.st_ino == named.st_ino)
        unlink(path);
    closed(file, true);
}

bool pap_disk_make_folder(const char *path, unsigned mode)
{
    return mkdir(path, (mode_t)mode) == 0;
}

bool pap_disk_list(const char *folder, void (*take)(void *context, const char *name), void *context)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            take(context, entry->d_name);
    closedir(listing);
    return true;
}

bool pap_disk_sync_stream(FILE *stream)
{
#ifdef F_FULLFSYNC /* macOS's fsync leaves the bytes in the drive's cache */
    if (fcntl(fileno(stream), F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(fileno(stream)) == 0;
}

/* Some file systems cannot sync a folder, and one that may be written need not be readable. */
bool pap_disk_sync_folder(const char *folder)
{
    const int file = open(folder, O_RDONLY | O_CLOEXEC);
    return closed(file, file < 0 ? errno == EACCES : fsync(file) == 0 || errno == EINVAL);
}

bool pap_disk_sync_all(const char *folder)
{
#ifdef __linux__
    const int file = open(folder, O_RDONLY | O_CLOEXEC);
    return closed(file, file >= 0 && syncfs(file) == 0);
#else
#ifndef __EMSCRIPTEN__
    sync();
#endif
    return pap_disk_sync_folder(folder);
#endif
}

const char *pap_disk_map(const char *path, size_t size)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const void *bytes = file < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    return closed(file, bytes != MAP_FAILED) ? bytes : NULL;
}

void pap_disk_unmap(const char *bytes, size_t size)
{
    munmap((void *)bytes, size);
}

void pap_pages_release(const void *block, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t skipped = (page - (uintptr_t)block % page) % page;
    if (size >= skipped + page)
        madvise((char *)block + skipped, (size - skipped) / page * page, MADV_DONTNEED);
}

struct pap_lock {
    int file;
};

pap_lock *pap_lock_open(const char *path, const char *like)
{
    struct stat model;
    int file = -1;
    if (like && stat(like, &model) == 0)
        file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, model.st_mode & 0666);
    /* Only root can give a file away, and only root needs to. */
    if (file >= 0 && (geteuid() != 0 || fchown(file, model.st_uid, model.st_gid) == 0))
        fchmod(file, model.st_mode & 0666);
    if (file < 0) {
        const int cause = like ? errno : ENOENT;
        file = open(path, O_RDONLY | O_CLOEXEC);
        errno = errno == ENOENT ? cause : errno;
    }
    if (file < 0)
        return NULL;
    pap_lock *lock = pap_alloc(1, sizeof *lock);
    lock->file = file;
    return lock;
}

void pap_lock_close(pap_lock *lock)
{
    if (lock)
        close(lock->file);
    free(lock);
}

bool pap_lock_take(pap_lock *lock, pap_lock_kind kind, double seconds)
{
    const double end = pap_steady_seconds() + seconds;
    while (flock(lock->file, (kind == PAP_LOCK_SHARED ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 &&
           errno == EWOULDBLOCK) {
        if (pap_steady_seconds() >= end)
            return false;
        pap_sleep(0.001);
    }
    return true;
}

void pap_lock_release(pap_lock *lock)
{
    flock(lock->file, LOCK_UN);
}

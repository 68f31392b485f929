#include "base/platform/windows/calls.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <pthread.h>
#include <sddl.h>

wchar_t *pap_wide(pap_arena *arena, const char *text)
{
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = PAP_NEW(arena, wchar_t, (size_t)count + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *pap_narrow(pap_arena *arena, const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = PAP_NEW(arena, char, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

bool pap_windows_did(bool done)
{
    static const struct {
        DWORD error;
        int cause;
    } causes[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                  {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_INVALID_NAME, ENOENT},
                  {ERROR_INVALID_DRIVE, ENOENT},
                  {ERROR_BAD_NETPATH, ENOENT},
                  {ERROR_DIRECTORY, ENOTDIR},
                  {ERROR_FILE_EXISTS, EEXIST},
                  {ERROR_ALREADY_EXISTS, EEXIST},
                  {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_SHARING_VIOLATION, EBUSY},
                  {ERROR_LOCK_VIOLATION, EBUSY},
                  {ERROR_DISK_FULL, ENOSPC},
                  {ERROR_HANDLE_DISK_FULL, ENOSPC},
                  {ERROR_WRITE_PROTECT, EROFS},
                  {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                  {ERROR_BAD_EXE_FORMAT, ENOEXEC},
                  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};
    if (done)
        return true;
    const DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < PAP_COUNT(causes); i++)
        if (causes[i].error == error)
            errno = causes[i].cause;
    return false;
}

void pap_windows_release(pap_arena *arena)
{
    const int cause = errno;
    pap_arena_free(arena);
    errno = cause;
}

FILE *pap_stream_of_handle(HANDLE handle, bool writes)
{
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    const int descriptor = _open_osfhandle((intptr_t)handle, writes ? _O_WRONLY : _O_RDONLY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, writes ? "wb" : "rb");
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!stream)
        _close(descriptor);
    return stream;
}

static SECURITY_ATTRIBUTES private_access = {.nLength = sizeof private_access};

/* A protected list with one entry: the user may do everything, here and below. */
static void describe_private_access(void)
{
    struct {
        TOKEN_USER user;
        char sid[SECURITY_MAX_SID_SIZE];
    } owner;
    pap_arena arena = {0};
    HANDLE token = NULL;
    char *sid = NULL;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) ||
        !GetTokenInformation(token, TokenUser, &owner, sizeof owner, &size) ||
        !ConvertSidToStringSidA(owner.user.User.Sid, &sid) ||
        !ConvertStringSecurityDescriptorToSecurityDescriptorA(
            pap_arena_printf(&arena, "D:P(A;OICI;FA;;;%s)", sid), SDDL_REVISION_1,
            &private_access.lpSecurityDescriptor, NULL))
        pap_memory_exhausted(); /* a process may always ask who runs it */
    LocalFree(sid);
    CloseHandle(token);
    pap_arena_free(&arena);
}

SECURITY_ATTRIBUTES *pap_private_access(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_private_access);
    return &private_access;
}

HANDLE pap_job_new(double processor_seconds)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart =
        (LONGLONG)(processor_seconds * 1e7);
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
        (processor_seconds > 0 ? JOB_OBJECT_LIMIT_PROCESS_TIME : 0);
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (pap_windows_did(job))
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

static void let_inherit(const pap_launch *launch, DWORD flag)
{
    const HANDLE handles[] = {launch->input, launch->output, launch->errors};
    for (size_t i = 0; i < PAP_COUNT(handles); i++)
        SetHandleInformation(handles[i], HANDLE_FLAG_INHERIT, flag);
}

/* Handles can be inherited only while the lock is held, so no process gets another's. */
HANDLE pap_launch_process(const pap_launch *launch)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = launch->input,
                          .hStdOutput = launch->output,
                          .hStdError = launch->errors};
    PROCESS_INFORMATION made = {0};
    pthread_mutex_lock(&lock);
    let_inherit(launch, HANDLE_FLAG_INHERIT);
    const bool started = pap_windows_did(
        CreateProcessW(launch->program, launch->command_line, NULL, NULL, TRUE,
                       CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW,
                       launch->environment, launch->folder, &start, &made));
    let_inherit(launch, 0);
    pthread_mutex_unlock(&lock);
    if (!started)
        return NULL;
    AssignProcessToJobObject(launch->job, made.hProcess);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return made.hProcess;
}

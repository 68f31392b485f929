#include "base/platform/process.h"

#include <errno.h>
#include <sodium.h>
#include <stdatomic.h>
#include <string.h>

#include "base/buffer.h"
#include "base/platform/disk.h"
#include "base/platform/system.h"
#include "base/platform/windows/calls.h"

enum { MOST_PATH_UNITS = 32768 };

struct pap_scratch {
    const char *path;
    HANDLE job;
    pap_arena arena;
};

static atomic_int open_folders;
static atomic_bool stop_request;

/* On a thread of its own. Each folder's owner sees the note and closes it; then pap ends. */
static BOOL WINAPI await_cleaning(DWORD event)
{
    (void)event;
    stop_request = true;
    while (open_folders)
        pap_sleep(0.01);
    return FALSE;
}

static void defer_stops(void)
{
    SetConsoleCtrlHandler(await_cleaning, TRUE);
}

pap_status pap_scratch_open(pap_scratch **out, pap_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, defer_stops);
    pap_scratch *scratch = pap_alloc(1, sizeof *scratch);
    open_folders++;
    wchar_t *place = PAP_NEW(&scratch->arena, wchar_t, MOST_PATH_UNITS);
    GetTempPathW(MOST_PATH_UNITS, place);
    const char *path = pap_arena_printf(&scratch->arena, "%spap-%08x",
                                        pap_narrow(&scratch->arena, place), randombytes_random());
    scratch->job = pap_job_new(0);
    if (scratch->job && pap_disk_make_folder(path, 0700)) {
        scratch->path = path;
        *out = scratch;
        return PAP_OK;
    }
    pap_error_set(err, "cannot make the private folder %s: %s. Name another place in TMP", path,
                  strerror(errno));
    pap_scratch_close(scratch);
    return PAP_ESYSTEM;
}

const char *pap_scratch_path(const pap_scratch *scratch)
{
    return scratch->path;
}

static void remove_tree(const char *path);

static void remove_entry(void *folder, const char *name)
{
    pap_arena arena = {0};
    remove_tree(pap_arena_printf(&arena, "%s\\%s", (const char *)folder, name));
    pap_arena_free(&arena);
}

/* It removes a link, and not what that leads to. */
static void remove_tree(const char *path)
{
    pap_arena arena = {0};
    const wchar_t *wide = pap_wide(&arena, path);
    const DWORD kind = GetFileAttributesW(wide);
    if (kind & FILE_ATTRIBUTE_DIRECTORY && !(kind & FILE_ATTRIBUTE_REPARSE_POINT))
        pap_disk_list(path, remove_entry, (void *)path);
    if (!DeleteFileW(wide))
        RemoveDirectoryW(wide);
    pap_arena_free(&arena);
}

void pap_scratch_close(pap_scratch *scratch)
{
    enum { TRIES = 20 };
    if (!scratch)
        return;
    if (scratch->job)
        CloseHandle(scratch->job);
    /* A process that is still dying holds its files. */
    for (int i = 0; scratch->path && i < TRIES && pap_disk_look(scratch->path).kind; i++) {
        pap_sleep(0.005 * i);
        remove_tree(scratch->path);
    }
    pap_arena_free(&scratch->arena);
    free(scratch);
    open_folders--;
}

/* As the C library splits a command line again: backslashes count only before a quote. */
static wchar_t *command_line_of(pap_arena *arena, const char *const *arguments)
{
    pap_buffer line = {0};
    for (; *arguments; arguments++) {
        pap_buffer_puts(&line, line.size ? " \"" : "\"");
        for (const char *at = *arguments; *at; at++) {
            const char next = at[strspn(at, "\\")];
            if (*at == '"' || (*at == '\\' && (next == '"' || !next)))
                pap_buffer_puts(&line, "\\");
            pap_buffer_add(&line, at, 1);
        }
        pap_buffer_puts(&line, "\"");
    }
    return pap_wide(arena, pap_arena_adopt(arena, line.data));
}

static void add_setting(pap_buffer *block, const wchar_t *setting)
{
    pap_buffer_add(block, setting, (wcslen(setting) + 1) * sizeof *setting);
}

static wchar_t *environment_of(pap_arena *arena, const char *folder, const char *setting)
{
    static const char *const temporaries[] = {"TMP", "TEMP", "TMPDIR"};
    pap_buffer block = {0};
    wchar_t *own = GetEnvironmentStringsW();
    for (const wchar_t *at = own; *at; at += wcslen(at) + 1)
        if (_wcsnicmp(at, L"PAP_", 4) != 0 && _wcsnicmp(at, L"TMP=", 4) != 0 &&
            _wcsnicmp(at, L"TEMP=", 5) != 0 && _wcsnicmp(at, L"TMPDIR=", 7) != 0)
            add_setting(&block, at);
    FreeEnvironmentStringsW(own);
    for (size_t i = 0; i < PAP_COUNT(temporaries); i++)
        add_setting(&block,
                    pap_wide(arena, pap_arena_printf(arena, "%s=%s", temporaries[i], folder)));
    if (setting)
        add_setting(&block, pap_wide(arena, setting));
    add_setting(&block, L"");
    return pap_arena_adopt(arena, block.data);
}

/* Unlike Windows's own search, this one leaves out the current folder. */
static const wchar_t *find_program(pap_arena *arena, const pap_program *program)
{
    const char *name = program->arguments[0], *path = pap_setting("PATH");
    if (pap_path_folder_length(name) && !pap_path_is_absolute(name))
        name = pap_arena_printf(arena, "%s\\%s", program->folder ? program->folder : ".", name);
    wchar_t *found = PAP_NEW(arena, wchar_t, MOST_PATH_UNITS);
    return pap_windows_did(SearchPathW(pap_wide(arena, path ? path : ";"), pap_wide(arena, name),
                                       L".exe", MOST_PATH_UNITS, found, NULL))
               ? found
               : NULL;
}

static HANDLE open_for_child(pap_arena *arena, const char *path, DWORD access, DWORD making)
{
    return CreateFileW(pap_wide(arena, path), access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, making, 0,
                       NULL);
}

static HANDLE start(const pap_scratch *scratch, const pap_program *program)
{
    pap_arena arena = {0};
    pap_launch launch = {
        .folder = program->folder ? pap_wide(&arena, program->folder) : NULL,
        .command_line = command_line_of(&arena, program->arguments),
        .environment = environment_of(&arena, scratch->path, program->setting),
        .input = open_for_child(&arena, "NUL", GENERIC_READ, OPEN_EXISTING),
        .output = open_for_child(&arena, program->output, FILE_APPEND_DATA, CREATE_ALWAYS),
        .errors = open_for_child(&arena, program->errors, FILE_APPEND_DATA, OPEN_ALWAYS),
        .job = scratch->job};
    launch.program = find_program(&arena, program);
    HANDLE process = launch.program ? pap_launch_process(&launch) : NULL;
    CloseHandle(launch.input);
    CloseHandle(launch.output);
    CloseHandle(launch.errors);
    pap_windows_release(&arena);
    return process;
}

pap_ending pap_program_run(pap_scratch *scratch, const pap_program *program)
{
    enum { LOOK_MILLISECONDS = 20 };
    HANDLE process = start(scratch, program);
    if (!process)
        return (pap_ending){PAP_PROGRAM_NOT_STARTED, errno};
    const double end = pap_steady_seconds() + program->seconds;
    pap_ending ending = {PAP_PROGRAM_EXITED, 0};
    while (ending.how == PAP_PROGRAM_EXITED &&
           WaitForSingleObject(process, LOOK_MILLISECONDS) == WAIT_TIMEOUT)
        if (stop_request)
            ending.how = PAP_PROGRAM_INTERRUPTED;
        else if (pap_steady_seconds() > end)
            ending.how = PAP_PROGRAM_TOO_SLOW;
        else if (pap_disk_look(program->output).size > program->most_bytes ||
                 pap_disk_look(program->errors).size > program->most_bytes)
            ending.how = PAP_PROGRAM_TOO_WORDY;
    DWORD status = 1;
    if (ending.how == PAP_PROGRAM_EXITED) {
        GetExitCodeProcess(process, &status);
        ending.code = (int)status;
    }
    TerminateProcess(process, 1);
    CloseHandle(process);
    return ending;
}

bool pap_can_confine(void)
{
    return false;
}

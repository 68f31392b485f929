/* The sender is pap.exe again. It reads the job from its input, and sends on its output. Windows
 * maps a running program at the same address in every process, so pointers to its code hold. */
#include "base/platform/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

#include "base/platform/windows/calls.h"

#define SENDER_FLAG "--isolated-sender"

enum { PIPE_BYTES = 1 << 20, MOST_PATH_UNITS = 32768 };

typedef struct {
    HMODULE address;
    pap_isolated_sender send;
    size_t sizes[PAP_ISOLATED_PARTS];
} job_header;

void pap_isolate_be_sender_if_asked(int count, char **arguments)
{
    if (count != 2 || strcmp(arguments[1], SENDER_FLAG) != 0)
        return;
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    job_header header;
    if (fread(&header, sizeof header, 1, stdin) != 1 || header.address != GetModuleHandleW(NULL))
        _exit(1);
    pap_isolated_part parts[PAP_ISOLATED_PARTS];
    for (size_t i = 0; i < PAP_ISOLATED_PARTS; i++) {
        parts[i] = (pap_isolated_part){pap_resize(NULL, header.sizes[i], 1), header.sizes[i]};
        if (fread(parts[i].bytes, 1, parts[i].size, stdin) != parts[i].size)
            _exit(1);
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    header.send(parts, stdout);
    _exit(0);
}

/* A sender that has ended makes these writes fail, and then the receiver hears nothing. */
static void hand_over(const pap_isolated_job *job, FILE *out)
{
    job_header header = {GetModuleHandleW(NULL), job->send, {0}};
    for (size_t i = 0; i < PAP_ISOLATED_PARTS; i++)
        header.sizes[i] = job->parts[i].size;
    (void)fwrite(&header, sizeof header, 1, out);
    for (size_t i = 0; i < PAP_ISOLATED_PARTS; i++)
        (void)fwrite(job->parts[i].bytes, 1, job->parts[i].size, out);
    fflush(out);
}

static bool start_sender(HANDLE job, FILE **to_sender, FILE **from_sender)
{
    pap_arena arena = {0};
    wchar_t *program = PAP_NEW(&arena, wchar_t, MOST_PATH_UNITS);
    pap_launch launch = {
        .program = program, .command_line = pap_wide(&arena, "pap " SENDER_FLAG), .job = job};
    HANDLE writing = INVALID_HANDLE_VALUE, reading = INVALID_HANDLE_VALUE, process = NULL;
    if (pap_windows_did(GetModuleFileNameW(NULL, program, MOST_PATH_UNITS) &&
                        CreatePipe(&launch.input, &writing, NULL, PIPE_BYTES) &&
                        CreatePipe(&reading, &launch.output, NULL, PIPE_BYTES)))
        process = pap_launch_process(&launch);
    const HANDLE done_with[] = {process, launch.input, launch.output};
    for (size_t i = 0; i < PAP_COUNT(done_with); i++)
        if (done_with[i])
            CloseHandle(done_with[i]);
    *to_sender = pap_stream_of_handle(writing, true);
    *from_sender = pap_stream_of_handle(reading, false);
    pap_windows_release(&arena);
    return process && *to_sender && *from_sender;
}

pap_status pap_isolate(const pap_isolated_job *job, pap_error *err)
{
    HANDLE limits = pap_job_new(job->seconds);
    FILE *to_sender = NULL, *from_sender = NULL;
    pap_status status;
    if (limits && start_sender(limits, &to_sender, &from_sender)) {
        hand_over(job, to_sender);
        status = job->receive(job->context, from_sender, err);
    } else {
        status = pap_fail(err, PAP_ESYSTEM, "cannot start a process to read %s: %s", job->source,
                          strerror(errno));
    }
    if (limits)
        CloseHandle(limits);
    if (to_sender)
        fclose(to_sender);
    if (from_sender)
        fclose(from_sender);
    return status;
}

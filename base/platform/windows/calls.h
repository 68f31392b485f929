/* What the files for Windows share: its wide strings, its errors, and starting a process. */
#ifndef PAP_WINDOWS_CALLS_H
#define PAP_WINDOWS_CALLS_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

#include "base/memory.h"

/* Between UTF-8 and UTF-16. */
wchar_t *pap_wide(pap_arena *arena, const char *text);
char *pap_narrow(pap_arena *arena, const wchar_t *text);

/* Passes `done` on. If it is false, errno then says what the system's last error does. */
bool pap_windows_did(bool done);

/* Frees the arena and leaves errno alone. */
void pap_windows_release(pap_arena *arena);

/* Takes the handle. NULL for an invalid one. */
FILE *pap_stream_of_handle(HANDLE handle, bool writes);

/* For a new file or folder that only the user may open, whatever the folder above allows. */
SECURITY_ATTRIBUTES *pap_private_access(void);

/* A job whose processes end when it is closed, and so when pap ends. 0 seconds is no limit. */
HANDLE pap_job_new(double processor_seconds);

typedef struct {
    const wchar_t *program, *folder;
    wchar_t *command_line, *environment; /* NULL for pap's own environment */
    HANDLE input, output, errors;        /* all that it inherits */
    HANDLE job;
} pap_launch;

/* The new process; or NULL, with errno set. */
HANDLE pap_launch_process(const pap_launch *launch);

/* isolate.c: if pap was started to be a sender, it is one now, and this does not return. */
void pap_isolate_be_sender_if_asked(int count, char **arguments);

#endif

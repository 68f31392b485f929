/* Running other programs, in a private folder that does not outlive pap. Thread-safe. */
#ifndef PAP_PROCESS_H
#define PAP_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* A new folder that only the user may enter. Closing it ends every process that was started in it,
 * and removes it with all that it holds. So does whatever ends pap: a request to stop, such as
 * Ctrl-C, waits until the folder is gone, and after a kill it goes a moment later, except on
 * Windows. */
typedef struct pap_scratch pap_scratch;
PAP_MUST_USE pap_status pap_scratch_open(pap_scratch **out, pap_error *err);
const char *pap_scratch_path(const pap_scratch *scratch);
void pap_scratch_close(pap_scratch *scratch);

typedef enum {
    PAP_UNCONFINED,
    /* It has no network, can write only in the scratch folder, and sees only that and installed
     * software. */
    PAP_CONFINED,
    PAP_CONFINED_WITH_TEMPORARY /* and it may use the rest of the user's temporary folder */
} pap_confinement;

/* It gets no input, and the user's environment without pap's own settings. Its temporary files go
 * in the scratch folder. */
typedef struct {
    const char *const *arguments; /* the first is looked up on the PATH; the list ends with NULL */
    const char *folder;           /* where it starts; NULL for pap's own */
    const char *setting;          /* "NAME=value", added to its environment; may be NULL */
    const char *output, *errors;  /* new files for what it prints; they may be one */
    uint64_t most_bytes;          /* in either */
    double seconds;
    pap_confinement confinement; /* any but the first needs pap_can_confine */
} pap_program;

typedef struct {
    enum {
        PAP_PROGRAM_EXITED,      /* `code` is its status */
        PAP_PROGRAM_SIGNALLED,   /* `code` is the signal */
        PAP_PROGRAM_NOT_STARTED, /* `code` is an errno: ENOENT if it is not installed */
        PAP_PROGRAM_TOO_SLOW,
        PAP_PROGRAM_TOO_WORDY,
        PAP_PROGRAM_INTERRUPTED /* pap is being stopped: close the scratch folder */
    } how;
    int code;
} pap_ending;

pap_ending pap_program_run(pap_scratch *scratch, const pap_program *program);

/* Whether this machine can confine a program, and PAP_CONFINE is not "no". */
bool pap_can_confine(void);

#endif

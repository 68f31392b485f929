/* A page runs no programs, so it has no scratch folder for them. */
#include "base/platform/process.h"

#include <errno.h>
#include <stddef.h>

pap_status pap_scratch_open(pap_scratch **out, pap_error *err)
{
    (void)out;
    return pap_fail_at(err, PAP_ESYSTEM, PAP_AT(.code = "needs_command_line"),
                       "this plan has a script, and scripts cannot run in a page. Use pap on the "
                       "command line");
}

const char *pap_scratch_path(const pap_scratch *scratch)
{
    (void)scratch;
    return NULL;
}

void pap_scratch_close(pap_scratch *scratch)
{
    (void)scratch;
}

pap_ending pap_program_run(pap_scratch *scratch, const pap_program *program)
{
    (void)scratch, (void)program;
    return (pap_ending){PAP_PROGRAM_NOT_STARTED, ENOSYS};
}

bool pap_can_confine(void)
{
    return false;
}

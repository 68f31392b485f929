/* Any input of adapt, screen, publication or winners is answered, or refused as bad input. The
 * first byte chooses the command. */
#include <assert.h>
#include <gsl/gsl_errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "api/command.h"

extern const pap_command pap_command_adapt, pap_command_screen, pap_command_publication,
    pap_command_winners;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const pap_command *const commands[] = {&pap_command_adapt, &pap_command_screen,
                                                  &pap_command_publication, &pap_command_winners};
    /* The key "data", however it is spelt, would name a file of this machine. */
    if (!size || memmem(data, size, "\"data\"", 6) || memmem(data, size, "\\u", 2))
        return 0;
    gsl_set_error_handler_off();
    const int file = memfd_create("input", 0);
    const ssize_t written = write(file, data + 1, size - 1);
    assert((size_t)written == size - 1);
    pap_call call = {commands[*data % PAP_COUNT(commands)], .json = *data & 4,
                     .given = json_object()};
    pap_names_add(&call.arena, &call.operands,
                  pap_arena_printf(&call.arena, "/proc/self/fd/%d", file));
    pap_error err = {""};
    const pap_status status = call.command->run(&call, &err);
    assert(status == PAP_OK || (status == PAP_EINPUT && *err.message));
    pap_call_free(&call);
    close(file);
    return 0;
}

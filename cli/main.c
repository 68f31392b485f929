#include <errno.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "api/help.h"
#include "base/version.h"
#include "report/terminal/print.h"

static void end_without_memory(void)
{
    static const char message[] =
        "pap: out of memory. Nothing is half written; free some memory and repeat the command.\n";
    fputs(message, stderr);
    _exit(PAP_ESYSTEM);
}

/* What `pap` does when no command is named. */
static pap_status introduce(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        pap_print("pap %s\n", PAP_VERSION);
        return PAP_OK;
    }
    if (argc > 1 && strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0) {
        pap_warn("pap: name a command. `pap --help` lists them\n");
        return PAP_EINPUT;
    }
    pap_help_overview();
    return PAP_OK;
}

static void report(pap_call *call, pap_status status, const pap_error *err)
{
    if (status != PAP_OK && *err->message)
        pap_warn("pap%s%s: %s\n", call->command ? " " : "",
                 call->command ? call->command->name : "", err->message);
    if (call->json && !call->printed && (status == PAP_REFUTED || status == PAP_UNPROVEN))
        pap_call_answer(call, json_pack("{ssso}", "verdict",
                                        status == PAP_REFUTED ? "refuted" : "unproven", "error",
                                        pap_json_string(err->message)));
}

int main(int argc, char **argv)
{
    static char help_flag[] = "--help";
    pap_memory_on_exhaustion(end_without_memory);
    gsl_set_error_handler_off();
    signal(SIGXFSZ, SIG_IGN); /* so that a write past a quota fails, and is reported */
    if (sodium_init() < 0) {
        pap_warn("pap: the system's random numbers are unavailable\n");
        return PAP_ESYSTEM;
    }
    if (argc > 1 && strcmp(argv[1], "help") == 0)
        argv[1] = help_flag;

    pap_call call;
    pap_error err = {0};
    pap_status status = pap_call_parse(argc, argv, &call, &err);
    if (status == PAP_OK && !call.command)
        status = introduce(argc, argv);
    else if (status == PAP_OK && pap_call_has(&call, "help"))
        pap_help_command(call.command);
    else if (status == PAP_OK)
        status = call.command->run(&call, &err);
    report(&call, status, &err);
    pap_call_free(&call);

    pap_progress_clear();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        pap_warn("pap: cannot write the output: %s\n", strerror(errno));
        return PAP_ESYSTEM;
    }
    return (int)status;
}

/* The command line: arguments in, text out. */
#include <errno.h>
#include <string.h>

#include "api/reply.h"
#include "base/platform/system.h"
#include "base/version.h"
#include "cli/arguments.h"
#include "cli/terminal.h"

static void show_failure(const pap_host *host, const char *command, const char *message)
{
    pap_buffer line = {0};
    pap_buffer_printf(&line, "pap%s%s: ", command ? " " : "", command ? command : "");
    pap_buffer_puts_visible(&line, message);
    pap_buffer_puts(&line, "\n");
    host->text(host->context, PAP_TEXT_WARNING, line.data);
    pap_buffer_free(&line);
}

static void show_json(const json_t *object)
{
    pap_buffer text = {0};
    pap_json_write(object, PAP_JSON_COMPACT, &text);
    puts(text.data);
    pap_buffer_free(&text);
}

static int run(int argc, char **argv)
{
    const pap_host host = pap_terminal_host();
    json_t *request = json_pack("{si ss}", "api", PAP_API_VERSION, "answer", "text");
    pap_error err;
    const pap_status read = pap_arguments_read(argc, argv, request, &err);
    json_t *reply =
        read == PAP_OK ? pap_api_call_json(request, &host) : pap_reply_json(read, NULL, &err, NULL);

    const json_t *result = json_object_get(reply, "result");
    const json_t *failure = json_object_get(reply, "failure");
    if (failure)
        show_failure(&host, pap_json_text(request, "command"), pap_json_text(failure, "error"));
    /* Scripts take an object from --json as the sign that there is a result or a verdict. */
    const json_t *options = json_object_get(request, "options");
    const json_t *object = pap_json_flag(options, "reply")       ? reply
                           : !pap_json_flag(options, "json")     ? NULL
                           : result                              ? result
                           : json_object_get(failure, "verdict") ? failure
                                                                 : NULL;
    if (object && !pap_terminal_has_answered())
        show_json(object);

    const int status = (int)pap_json_count(reply, "status");
    json_decref(reply);
    json_decref(request);
    return status;
}

int main(int argc, char **argv)
{
    int status = PAP_OK;
    pap_system_start(&argc, &argv);
    pap_memory_on_exhaustion(pap_terminal_end_without_memory);
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        puts("pap " PAP_VERSION);
    else
        status = run(argc, argv);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "pap: cannot write the output: %s\n", strerror(errno));
        return PAP_ESYSTEM;
    }
    return status;
}

#include "api/pap.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "api/help.h"
#include "api/host.h"
#include "api/reply.h"
#include "api/request.h"
#include "base/version.h"

static pap_status carry_out(const json_t *request, pap_call *call, pap_error *err)
{
    gsl_set_error_handler_off();
    if (sodium_init() < 0)
        return pap_fail(err, PAP_ESYSTEM, "the system's random numbers are unavailable");
    const pap_status status = pap_request_read(request, call, err);
    if (status != PAP_OK)
        return status;
    if (!pap_call_has(call, "help"))
        return call->command->run(call, err);
    if (call->command)
        pap_help_command(call->command);
    else
        pap_help_overview();
    return PAP_OK;
}

json_t *pap_api_call_json(const json_t *request, const pap_host *host)
{
    /* The host is the whole process's while a call lasts, so that no layer need pass it on. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    pap_host_attach(host);
    pap_call call = {.given = json_object()};
    pap_error err = {0};
    const pap_status status = carry_out(request, &call, &err);
    json_t *reply = pap_reply_json(status, call.answer, &err, json_object_get(request, "wording"));
    pap_call_free(&call);
    pap_host_detach();
    pthread_mutex_unlock(&turn);
    return reply;
}

static char *text_of(json_t *value)
{
    pap_buffer text = {0};
    pap_json_write(value, PAP_JSON_COMPACT, &text);
    json_decref(value);
    return text.data;
}

char *pap_api_call(const char *request, const pap_host *host)
{
    json_t *parsed = NULL;
    pap_error err;
    if (pap_json_parse(request, request ? strlen(request) : 0, "the request", &parsed, &err) !=
        PAP_OK)
        return text_of(pap_reply_json(PAP_EINPUT, NULL, &err, NULL));
    json_t *reply = pap_api_call_json(parsed, host);
    json_decref(parsed);
    return text_of(reply);
}

static json_t *describe_options(const pap_flag *flags)
{
    json_t *list = json_array();
    for (; flags && flags->name; flags++)
        json_array_append_new(list, json_pack("{ss ss? ss sb sb}", "name", flags->name, "value",
                                              flags->value, "help", flags->help, "required",
                                              flags->required, "repeats", flags->repeats));
    return list;
}

char *pap_api_describe(void)
{
    json_t *commands = json_array();
    for (const pap_command *const *row = pap_commands; *row; row++)
        json_array_append_new(commands, json_pack("{ss ss ss ss so}", "name", (*row)->name,
                                                  "summary", (*row)->summary, "audience",
                                                  pap_audiences[(*row)->audience], "arguments",
                                                  (*row)->operands ? (*row)->operands : "",
                                                  "options", describe_options((*row)->flags)));
    return text_of(json_pack("{si ss so so}", "api", PAP_API_VERSION, "version", PAP_VERSION,
                             "options", describe_options(pap_common_flags), "commands", commands));
}

void pap_api_free(char *text)
{
    free(text);
}

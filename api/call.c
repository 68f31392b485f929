/* What a command reads from its call, and how it answers. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "api/command.h"
#include "api/host.h"
#include "report/terminal/print.h"

void pap_call_free(pap_call *call)
{
    pap_pool_free(call->pool);
    json_decref(call->given);
    json_decref(call->answer);
    pap_arena_free(&call->arena);
}

bool pap_call_has(const pap_call *call, const char *flag)
{
    return json_object_get(call->given, flag) != NULL;
}

const char *pap_call_text(const pap_call *call, const char *flag)
{
    return json_string_value(json_array_get(json_object_get(call->given, flag), 0));
}

pap_names pap_call_texts(pap_call *call, const char *flag)
{
    const json_t *values = json_object_get(call->given, flag);
    const size_t count = json_array_size(values);
    const pap_names texts = {PAP_NEW(&call->arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++)
        texts.items[i] = json_string_value(json_array_get(values, i));
    return texts;
}

pap_status pap_call_number(const pap_call *call, const char *flag, double min, double max,
                           double *out, pap_error *err)
{
    const char *text = pap_call_text(call, flag);
    if (!text)
        return PAP_OK;
    char *end;
    const double value = strtod(text, &end);
    if (*end || !isfinite(value))
        return pap_fail(err, PAP_EINPUT, "--%s must be a number, such as 2 or 0.5, not \"%s\"",
                        flag, text);
    if (value < min || value > max)
        return pap_fail(err, PAP_EINPUT, "--%s must be from %.15g to %.15g, not %s", flag, min, max,
                        text);
    *out = value;
    return PAP_OK;
}

pap_status pap_call_count(const pap_call *call, const char *flag, size_t min, size_t max,
                          size_t *out, pap_error *err)
{
    double value = NAN;
    const pap_status status = pap_call_number(call, flag, (double)min, (double)max, &value, err);
    if (status != PAP_OK || isnan(value))
        return status;
    if (value != floor(value))
        return pap_fail(err, PAP_EINPUT, "--%s must be a whole number, not %s", flag,
                        pap_call_text(call, flag));
    *out = (size_t)value;
    return PAP_OK;
}

void pap_call_answer(pap_call *call, json_t *object)
{
    assert(!call->answer);
    if (call->json) {
        call->answer = object;
        return;
    }
    pap_buffer text = {0};
    pap_json_write(object, PAP_JSON_COMPACT, &text);
    pap_print("%s\n", text.data);
    pap_buffer_free(&text);
    json_decref(object);
}

void pap_call_answer_text(pap_call *call, const char *key, pap_buffer *text)
{
    if (call->json)
        pap_call_answer(call, json_pack("{ss}", key, pap_buffer_text(text)));
    else
        pap_print("%s", pap_buffer_text(text));
    pap_buffer_free(text);
}

void pap_call_ready(const pap_call *call)
{
    const pap_host *host = pap_host_current();
    pap_buffer result = {0};
    if (call->answer)
        pap_json_write(call->answer, PAP_JSON_COMPACT, &result);
    if (host->ready)
        host->ready(host->context, result.data);
    pap_buffer_free(&result);
}

#include "registry/http/service.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform/system.h"
#include "registry/http/gate.h"
#include "registry/http/protocol.h"
#include "registry/http/quota.h"
#include "registry/http/reading.h"
#include "registry/http/writer.h"

struct pap_service {
    pap_server_options options;
    pap_verifier_key key;
    pap_writer *writer;
    pap_quota *keys, *addresses;
    pthread_mutex_t
        large; /* held while a large body is parsed, which takes several times its size */

    pthread_mutex_t lock; /* over the idle readers */
    pthread_cond_t returned;
    pap_client **idle;
    size_t idle_count;
};

void pap_reply_free(pap_reply *reply)
{
    pap_buffer_free(&reply->disposition);
    pap_buffer_free(&reply->body);
}

void pap_reply_error(pap_reply *reply, unsigned code, const char *format, ...)
{
    pap_buffer message = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&message, format, args);
    va_end(args);
    json_t *object = json_pack("{so}", "error", pap_json_string(message.data));
    pap_reply_free(reply);
    *reply = (pap_reply){.code = code, .type = PAP_TYPE_JSON};
    pap_json_write(object, PAP_JSON_COMPACT, &reply->body);
    pap_buffer_puts(&reply->body, "\n");
    json_decref(object);
    pap_buffer_free(&message);
}

/* The cause names the server's files, so only the registrar hears it. */
static void fail(const pap_service *service, const pap_error *why, pap_reply *reply)
{
    if (service->options.complain)
        service->options.complain(why->message);
    reply->code = 500;
    if (!reply->body.size)
        pap_reply_error(
            reply, 500,
            "the registry cannot use its storage. Repeat the command later; if this goes "
            "on, tell its registrar");
}

static void get(pap_service *service, const pap_request *request, pap_reply *reply)
{
    pthread_mutex_lock(&service->lock);
    while (!service->idle_count)
        pthread_cond_wait(&service->returned, &service->lock);
    pap_client *client = service->idle[--service->idle_count];
    pthread_mutex_unlock(&service->lock);

    pap_error why = {0};
    const pap_status status = pap_answer_get(client, service->options.pages, request, reply, &why);

    pthread_mutex_lock(&service->lock);
    service->idle[service->idle_count++] = client;
    pthread_mutex_unlock(&service->lock);
    pthread_cond_signal(&service->returned);

    if (status == PAP_OK)
        reply->code = 200;
    else if (status != PAP_EINPUT)
        fail(service, &why, reply);
    else if (reply->body.size)
        reply->code = 404;
    else
        pap_reply_error(reply, reply->code ? reply->code : 404, "%s", why.message);
}

/* An entry is charged before it is logged, and paid back if it turns out not to be new. Past a
 * limit, a repeat still gets its receipt. */
static void admit(pap_service *service, const pap_request *request, pap_admission *admission,
                  pap_reply *reply)
{
    const pap_public_key *key = &admission->entry.statement.key;
    const pap_address *who = &request->who;
    const double now = pap_steady_seconds(),
                 cost = 1 + floor((double)request->body->size / PAP_SMALL_BYTES),
                 key_wait = pap_quota_take(service->keys, key->point, sizeof key->point, 1, now),
                 address_wait = pap_quota_take(service->addresses, who, sizeof *who, cost, now);
    admission->only_if_repeated = key_wait > 0 || address_wait > 0;
    pap_writer_admit(service->writer, admission);
    const bool is_new = admission->status == PAP_OK && !admission->repeated;
    if (!is_new && key_wait == 0)
        pap_quota_take(service->keys, key->point, sizeof key->point, -1, now);
    if (!is_new && address_wait == 0)
        pap_quota_take(service->addresses, who, sizeof *who, -cost, now);

    if (admission->status == PAP_OK) {
        *reply = (pap_reply){.code = is_new ? 201 : 200, .type = PAP_TYPE_JSON};
        pap_receipt_write(&admission->receipt, &reply->body);
    } else if (admission->status == PAP_UNPROVEN) {
        const pap_server_limits *limits = &service->options.limits;
        const unsigned wait = (unsigned)ceil(fmax(key_wait, address_wait));
        pap_reply_error(reply, 429,
                        "one %s may add %zu entries an hour. Nothing was logged; repeat the "
                        "command in %u seconds",
                        key_wait > address_wait ? "key" : "address",
                        key_wait > address_wait ? limits->key_entries : limits->address_entries,
                        wait);
        reply->retry_after = wait;
    } else if (admission->status == PAP_EINPUT) {
        pap_reply_error(reply, 422, "%s", admission->error.message);
    } else {
        fail(service, &admission->error, reply);
    }
}

static void post(pap_service *service, const pap_request *request, pap_reply *reply)
{
    pap_admission admission = {0};
    pap_submission submission;
    const bool large = request->body->size > PAP_SMALL_BYTES;
    if (large)
        pthread_mutex_lock(&service->large);
    pap_status status =
        pap_submission_parse(&admission.arena, request->body, &submission, &admission.error);
    if (status == PAP_OK)
        status = pap_admission_prepare(&service->key, &submission, &admission, &admission.error);
    if (large)
        pthread_mutex_unlock(&service->large);
    if (status == PAP_OK)
        admit(service, request, &admission, reply);
    else
        pap_reply_error(reply, 400, "%s", admission.error.message);
    pap_files_free(&submission.files);
    pap_admission_free(&admission);
}

void pap_service_answer(pap_service *service, const pap_request *request, pap_reply *reply)
{
    const bool entries = strcmp(request->path, "/" PAP_PATH_ENTRIES) == 0;
    if (request->path[0] != '/') {
        pap_reply_error(reply, 400, "a path starts with a slash");
    } else if (entries && strcmp(request->method, "POST") == 0) {
        post(service, request, reply);
    } else if (!entries && (!strcmp(request->method, "GET") || !strcmp(request->method, "HEAD"))) {
        get(service, request, reply);
    } else {
        const char *allow = entries ? "POST" : "GET, HEAD";
        pap_reply_error(reply, 405, "this path takes %s", allow);
        reply->allow = allow;
    }
}

pap_status pap_service_new(const pap_server_options *options, pap_service **out, pap_error *err)
{
    const size_t readers = 2 * options->threads + 2;
    pap_service *service = pap_alloc(1, sizeof *service);
    *service = (pap_service){.options = *options,
                             .keys = pap_quota_new(options->limits.key_entries),
                             .addresses = pap_quota_new(options->limits.address_entries),
                             .large = PTHREAD_MUTEX_INITIALIZER,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .returned = PTHREAD_COND_INITIALIZER,
                             .idle = pap_alloc(readers, sizeof *service->idle)};
    pap_status status = pap_writer_start(options->registry, &service->writer, err);
    while (status == PAP_OK && service->idle_count < readers) {
        pap_registry *store;
        status = pap_store_open(options->registry, &store, err);
        if (status == PAP_OK) {
            service->key = store->key;
            status = pap_client_new(store, NULL, &service->idle[service->idle_count], err);
        }
        service->idle_count += status == PAP_OK;
    }
    if (status == PAP_OK)
        *out = service;
    else
        pap_service_free(service);
    return status;
}

void pap_service_free(pap_service *service)
{
    if (!service)
        return;
    for (size_t i = 0; i < service->idle_count; i++)
        pap_client_free(service->idle[i]);
    pap_writer_stop(service->writer);
    pap_quota_free(service->keys);
    pap_quota_free(service->addresses);
    free(service->idle);
    free(service);
}

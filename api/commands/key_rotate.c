#include <errno.h>
#include <inttypes.h>

#include "api/password.h"
#include "api/session.h"
#include "base/file.h"
#include "base/platform/disk.h"
#include "report/terminal/print.h"

enum { MAX_KEY_FILE_BYTES = 1 << 16 };

typedef struct {
    pap_session session;
    const char *old_path, *new_path;
    pap_secret_key *successor;
    const pap_entry *entry;
} rotation;

static const char *public_path(rotation *job, const char *path)
{
    return pap_arena_printf(&job->session.call->arena, "%s.pub", path);
}

static void remove_pair(rotation *job, const char *path)
{
    pap_disk_remove(path);
    pap_disk_remove(public_path(job, path));
}

/* The successor is on the disk before the log names it, and an interrupted run finds it there. */
static pap_status log_rotation(rotation *job, pap_error *err)
{
    pap_session *session = &job->session;
    const bool makes = !pap_file_exists(job->new_path),
               locked = session->key->locked && !pap_call_has(session->call, "no-password");
    pap_status status =
        makes ? pap_key_make(job->new_path, locked, &job->successor, err)
              : pap_secret_key_read(job->new_path, pap_password_ask, &job->successor, err);
    if (status != PAP_OK)
        return status;
    pap_draft draft = {
        .statement = {.kind = PAP_KIND_ROTATE, .recipient = job->successor->public_key}};
    draft.statement.consent = pap_consent(&draft.arena, pap_client_key(session->client)->name,
                                          &session->key->public_key, job->successor);
    status = pap_client_append(session->client, session->key, NULL, &draft, &job->entry, err);
    if (status == PAP_EINPUT && makes)
        remove_pair(job, job->new_path);
    pap_draft_free(&draft);
    return status;
}

static pap_status copy_key(const char *from, const char *to, pap_error *err)
{
    pap_buffer text = {0};
    pap_status status = pap_file_read(from, MAX_KEY_FILE_BYTES, &text, err);
    if (status == PAP_OK)
        status = pap_file_write(to, text.data, text.size, PAP_FILE_PRIVATE, err);
    pap_secret_wipe(&text);
    return status;
}

/* The old key is kept, since releases were encrypted to it and private files salted by it. */
static pap_status take_place(rotation *job, pap_error *err)
{
    const char *path = job->old_path;
    const pap_digest name =
        pap_sha256(job->session.key->public_key.point, sizeof job->session.key->public_key.point);
    job->old_path = pap_arena_printf(&job->session.call->arena, "%s.old-%.8s", path,
                                     pap_digest_hex(&name).text);
    pap_status status = copy_key(path, job->old_path, err);
    if (status == PAP_OK &&
        ((!pap_disk_rename(public_path(job, job->new_path), public_path(job, path)) &&
          errno != ENOENT) ||
         !pap_disk_rename(job->new_path, path)))
        status = pap_file_fail("replace", path, err);
    if (status != PAP_OK)
        return pap_fail_in(err, PAP_ESYSTEM, "the rotation is logged, and your new key is %s, but ",
                           job->new_path);
    job->new_path = path;
    return PAP_OK;
}

static void tell(const rotation *job)
{
    const pap_statement *statement = &job->entry->statement;
    const pap_key_text old = pap_public_key_text(&statement->key),
                       new = pap_public_key_text(&statement->recipient);
    if (job->session.call->json) {
        pap_call_answer(job->session.call,
                        json_pack("{sssosssosIss}", "public_key", new.text, "file",
                                  pap_json_string(job->new_path), "old_key", old.text, "old_file",
                                  pap_json_string(job->old_path), "index",
                                  (json_int_t)job->entry->index, "time", job->entry->time.text));
        return;
    }
    pap_print("New key  %s\n         %s\nOld key  %s\n         %s\n\n", new.text, job->new_path,
              old.text, job->old_path);
    pap_print_folded("",
                     "By entry %" PRIu64 " of %s, the new key has the old one's place in every "
                     "study. Keep the old one: it opens the releases that were made to it.",
                     job->entry->index, statement->origin);
    pap_print_next("in each other registry that you use, pap key rotate --key %s --to %s",
                   job->old_path, job->new_path);
}

static pap_status run(pap_call *call, pap_error *err)
{
    rotation job = {.session = {.call = call}};
    const char *to = pap_call_text(call, "to");
    pap_status status = pap_session_key(&job.session, err);
    if (status == PAP_OK)
        status = pap_session_client(&job.session, err);
    if (status == PAP_OK) {
        job.old_path = pap_session_key_path(&job.session);
        job.new_path = to ? to : pap_arena_printf(&call->arena, "%s.next", job.old_path);
        status = log_rotation(&job, err);
    }
    if (status == PAP_OK && !to)
        status = take_place(&job, err);
    if (status == PAP_OK)
        tell(&job);
    pap_secret_key_free(job.successor);
    pap_session_close(&job.session);
    return status;
}

const pap_command pap_command_key_rotate = {
    .name = "key rotate",
    .summary = "Hand your studies to a new key",
    .about =
        "Makes a new key, logs it as the successor, and puts it in the old one's file. The old "
        "key is kept beside it, and can add nothing more. The new key has a password if the "
        "old one did.",
    .example = "pap key rotate\npap key rotate --to laptop.key",
    .audience = PAP_FOR_SETUP,
    .flags =
        (const pap_flag[]){{.name = "to",
                            .value = "FILE",
                            .help = "the successor's secret key, made if absent; no file is moved"},
                           {.name = "no-password", .help = "leave a new secret key unencrypted"},
                           {0}},
    .run = run};

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/session.h"
#include "base/file.h"
#include "registry/audit/audit.h"
#include "report/terminal/grid.h"
#include "report/terminal/print.h"

enum { SHOWN = 20 };

/* Mail and editors add a byte-order mark, carriage returns and empty lines, or drop the last. */
static void tidy(pap_buffer *note)
{
    const char *text = pap_buffer_text(note);
    size_t size = 0;
    text += pap_mark_size(text, note->size);
    for (text += strspn(text, " \r\n"); *text; text++)
        if (*text != '\r')
            note->data[size++] = *text;
    while (size && strchr(" \n", note->data[size - 1]))
        size--;
    pap_buffer_truncate(note, size);
    pap_buffer_puts(note, "\n");
}

static pap_status read_since(const char *path, const pap_verifier_key *key, pap_checkpoint *out,
                             pap_error *err)
{
    pap_buffer note = {0};
    pap_status status = pap_file_read(path, PAP_MAX_NOTE_BYTES, &note, err);
    tidy(&note);
    const int origin = (int)strcspn(note.data, "\n");
    if (status == PAP_OK && !(pap_note_text_size(note.data) && pap_checkpoint_peek(note.data, out)))
        status = pap_fail(err, PAP_EINPUT,
                          "%s is not a checkpoint. `pap log checkpoint` prints one", path);
    else if (status == PAP_OK && !pap_checkpoint_open(note.data, key, out))
        status = pap_fail(err, PAP_REFUTED,
                          "%s, a checkpoint of %.*s, is not signed by the key of this registry, %s",
                          path, origin, note.data, key->name);
    pap_buffer_free(&note);
    return status;
}

static json_t *audit_json(const pap_audit *audit)
{
    json_t *studies = json_array();
    for (size_t i = 0; i < audit->open_count; i++) {
        const pap_open_study *study = &audit->open[i];
        json_array_append_new(
            studies, json_pack("{ss sI ss ss sb ss? sb}", "study", pap_digest_hex(&study->id).text,
                               "index", (json_int_t)study->index, "time", study->time.text, "stage",
                               study->stage, "embargoed", study->embargoed, "until",
                               *study->until ? study->until : NULL, "overdue", study->overdue));
    }
    return json_pack("{ss sI ss sI sI so}", "verdict", "verified", "entries",
                     (json_int_t)audit->tree.size, "root", pap_digest_hex(&audit->tree.root).text,
                     "study_count", (json_int_t)audit->study_count, "overdue",
                     (json_int_t)audit->overdue_count, "studies", studies);
}

static void print_studies(const pap_audit *audit, bool overdue)
{
    const size_t count = overdue ? audit->overdue_count : audit->open_count - audit->overdue_count;
    if (!count)
        return;
    pap_print("\n%s: %zu%s\n",
              overdue                ? "Embargoes past their promised end"
              : audit->overdue_count ? "Other studies without a published result"
                                     : "Studies without a published result",
              count, count > SHOWN ? ". These are the oldest; --json lists all" : "");
    pap_grid grid = {.align = "llll"};
    pap_grid_cells(&grid, "Study", "Committed", "Stage", "Embargo", NULL);
    for (size_t i = 0, shown = 0; i < audit->open_count && shown < SHOWN; i++) {
        const pap_open_study *study = &audit->open[i];
        if (study->overdue != overdue)
            continue;
        shown++;
        pap_grid_cell(&grid, "%.12s", pap_digest_hex(&study->id).text);
        pap_grid_cell(&grid, "%.10s", study->time.text);
        pap_grid_cell(&grid, "%s", study->stage);
        pap_grid_cell(&grid, "%s%s",
                      *study->until      ? "until "
                      : study->embargoed ? "no end"
                                         : "",
                      study->until);
    }
    pap_grid_print(&grid);
}

static void print(const pap_audit *audit, const char *origin, const pap_checkpoint *since)
{
    pap_print_toned(PAP_TONE_GOOD, "The log holds.");
    pap_print(" %s has %" PRIu64 " entr%s and %zu stud%s.\n", origin, audit->tree.size,
              audit->tree.size == 1 ? "y" : "ies", audit->study_count,
              audit->study_count == 1 ? "y" : "ies");
    pap_print("Every hash, signature and public file was checked, and every study replayed.\n");
    if (since)
        pap_print("It extends the checkpoint that you gave, of size %" PRIu64 ".\n", since->size);
    print_studies(audit, true);
    print_studies(audit, false);
    pap_print_next("pap log checkpoint > seen.txt, and later pap audit --since seen.txt");
}

static pap_status run(pap_call *call, pap_error *err)
{
    pap_session session = {.call = call};
    const char *path = pap_call_text(call, "since");
    pap_checkpoint since = {0};
    const pap_audit_options options = {call->pool, path ? &since : NULL, pap_progress};
    pap_audit audit = {0};
    pap_status status = pap_session_client(&session, err);
    if (status == PAP_OK && path)
        status = read_since(path, pap_client_key(session.client), &since, err);
    if (status == PAP_OK)
        status = pap_audit_run(session.client, &options, &audit, err);
    pap_progress_clear();
    if (status == PAP_OK && call->json)
        pap_call_answer(call, audit_json(&audit));
    else if (status == PAP_OK)
        print(&audit, pap_client_key(session.client)->name, options.since);
    free(audit.open);
    pap_session_close(&session);
    return status;
}

const pap_command pap_command_audit = {
    .name = "audit",
    .summary = "Check a registry's whole log",
    .about = "Hashes every entry and public file again, checks every signature, and replays every "
             "study. Lists the studies without a published result, and embargoes past their end. "
             "The registry may be a file, a server, or a mirror that `pap log tiles` wrote.",
    .example = "pap audit\npap audit --registry https://registry.example.org --since seen.txt",
    .audience = PAP_FOR_REGISTRIES,
    .flags = (const pap_flag[]){{.name = "since",
                                 .value = "FILE",
                                 .help = "a checkpoint kept earlier, which the log must extend"},
                                {0}},
    .run = run};

#include "registry/client.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "registry/watch.h"

struct pap_client {
    pap_registry *registry;
    const pap_home *home;
    pap_watch watch;
    pap_arena arena; /* the entries that it logged */
};

pap_status pap_client_new(pap_registry *registry, const pap_home *home, pap_client **out,
                          pap_error *err)
{
    pap_client *client = pap_alloc(1, sizeof *client);
    client->registry = registry;
    client->home = home;
    const pap_status status = pap_watch_start(registry, home, &client->watch, err);
    if (status == PAP_OK)
        *out = client;
    else
        pap_client_free(client);
    return status;
}

void pap_client_free(pap_client *client)
{
    if (!client)
        return;
    pap_watch_free(&client->watch);
    client->registry->methods->close(client->registry);
    pap_arena_free(&client->arena);
    free(client);
}

const pap_verifier_key *pap_client_key(const pap_client *client)
{
    return &client->registry->key;
}

const char *pap_client_location(const pap_client *client)
{
    return client->registry->location;
}

pap_registry *pap_client_registry(const pap_client *client)
{
    return client->registry;
}

static pap_status see(pap_client *client, const char *note, pap_checkpoint *out, pap_error *err)
{
    if (!pap_checkpoint_open(note, pap_client_key(client), out))
        return pap_fail(err, PAP_REFUTED, "%s gave a checkpoint that its key did not sign",
                        pap_client_location(client));
    return pap_watch_see(&client->watch, note, out, err);
}

pap_status pap_client_checkpoint(pap_client *client, pap_buffer *note, pap_checkpoint *out,
                                 pap_error *err)
{
    const size_t start = note->size;
    const pap_status status = client->registry->methods->checkpoint(client->registry, note, err);
    return status == PAP_OK ? see(client, pap_buffer_text(note) + start, out, err) : status;
}

pap_status pap_client_study(pap_client *client, const char *name, pap_record *out, pap_error *err)
{
    char prefix[sizeof(pap_hex) + 1] = "";
    for (size_t i = 0; i < sizeof prefix - 1 && name[i]; i++)
        prefix[i] = (char)tolower((unsigned char)name[i]);
    if (!pap_is_study_name(prefix))
        return pap_fail(err, PAP_EINPUT,
                        "\"%s\" is not a study. Give the first %d or more characters of its id, "
                        "which `pap list` shows",
                        name, PAP_MIN_PREFIX);
    pap_status status =
        client->registry->methods->study(client->registry, prefix, &out->bundle, err);
    if (status == PAP_OK)
        status = pap_record_open(out, pap_client_key(client), err);
    if (status == PAP_OK &&
        strncmp(pap_digest_hex(&out->study.id).text, prefix, strlen(prefix)) != 0)
        status = pap_fail(err, PAP_REFUTED, "%s gave another study than %s",
                          pap_client_location(client), prefix);
    if (status == PAP_OK)
        status = pap_watch_see(&client->watch, out->bundle.checkpoint, &out->head.checkpoint, err);
    return status;
}

pap_status pap_client_file(pap_client *client, pap_record *record, const pap_file_ref *file,
                           pap_content *out, pap_error *err)
{
    pap_files *files = &record->bundle.files;
    pap_status status = PAP_OK;
    if (!pap_files_find(files, &file->hash) && client->home && file->salted)
        status = pap_home_load(client->home, &file->hash, files, err);
    if (status == PAP_OK && !pap_files_find(files, &file->hash) &&
        pap_study_is_public(&record->study, &file->hash))
        status = pap_registry_file(client->registry, &file->hash, files, err);
    pap_files_content(files, file, out);
    return status;
}

/* Private files go to the home, and public ones into the submission, which borrows their bytes. */
static pap_status sort_files(pap_client *client, const pap_draft *draft, pap_submission *submission,
                             pap_error *err)
{
    const pap_statement *statement = &draft->statement;
    pap_files *shown = &submission->files;
    shown->items = PAP_NEW(&client->arena, pap_blob, draft->files.count);
    pap_status status = PAP_OK;
    for (size_t i = 0; i < draft->files.count && status == PAP_OK; i++) {
        const pap_blob *blob = &draft->files.items[i];
        bool shows = false;
        for (size_t j = 0; j < statement->file_count; j++)
            shows |= pap_digest_equal(&statement->files[j].hash, &blob->hash) &&
                     pap_statement_shows(statement, &statement->files[j]);
        if (blob->bytes.size > PAP_MAX_FILE_BYTES)
            status = pap_fail(err, PAP_EINPUT, "a study's file is past the limit of %d MiB",
                              PAP_MAX_FILE_BYTES >> 20);
        else if (shows)
            shown->items[shown->count++] = *blob;
        else if (client->home)
            status = pap_home_keep(client->home, blob, err);
    }
    return status;
}

static pap_status check_receipt(pap_client *client, const pap_receipt *receipt, const char *text,
                                pap_entry *out, pap_error *err)
{
    const pap_proven_leaf *leaf = &receipt->leaf;
    pap_checkpoint tree;
    const pap_status status = see(client, receipt->checkpoint, &tree, err);
    if (status != PAP_OK)
        return status;
    if (pap_entry_parse(&client->arena, leaf->leaf, strlen(leaf->leaf), leaf->index, out, err) !=
            PAP_OK ||
        strcmp(out->text, text) != 0 || !pap_entry_is_signed(out) ||
        !pap_merkle_includes(&tree, leaf->index, &out->hash, &leaf->proof))
        return pap_fail(err, PAP_REFUTED,
                        "%s gave a receipt that does not prove the entry is in its log",
                        pap_client_location(client));
    return PAP_OK;
}

static pap_status send_draft(pap_client *client, const pap_secret_key *key, const pap_draft *draft,
                             const char *text, pap_entry *out, pap_error *err)
{
    pap_buffer signature = {0};
    pap_sign(key, text, strlen(text), pap_kinds[draft->statement.kind], &signature);
    pap_submission submission = {.text = text, .signature = signature.data};
    pap_receipt receipt;
    pap_status status = sort_files(client, draft, &submission, err);
    if (status == PAP_OK)
        status = client->registry->methods->append(client->registry, &submission, &client->arena,
                                                   &receipt, err);
    if (status == PAP_OK)
        status = check_receipt(client, &receipt, text, out, err);
    pap_buffer_free(&signature);
    return status;
}

pap_status pap_client_append(pap_client *client, const pap_secret_key *key, pap_record *record,
                             pap_draft *draft, const pap_entry **out, pap_error *err)
{
    pap_statement *statement = &draft->statement, parsed;
    statement->origin = pap_client_key(client)->name;
    statement->key = key->public_key;
    if (record) {
        const pap_entries *entries = &record->study.entries;
        statement->study = record->study.id;
        statement->previous = entries->items[entries->count - 1]->id;
    }
    pap_buffer text = {0};
    pap_statement_write(statement, &text);
    pap_entry *entry = PAP_NEW(&client->arena, pap_entry, 1);
    pap_status status = pap_statement_parse(&draft->arena, text.data, &parsed, err);
    if (status == PAP_OK && record)
        status = pap_study_allows(&record->study, &parsed, err);
    if (status == PAP_OK)
        status = send_draft(client, key, draft, text.data, entry, err);
    if (status == PAP_OK && record)
        status = pap_study_add(&record->study, entry, err);
    for (size_t i = 0; status == PAP_OK && record && i < draft->files.count; i++)
        pap_files_copy(&record->bundle.files, &draft->files.items[i]);
    if (status == PAP_OK)
        *out = entry;
    pap_buffer_free(&text);
    return status;
}

pap_status pap_client_search(pap_client *client, const char *words, uint64_t before, size_t limit,
                             json_t **out, pap_error *err)
{
    const pap_search search = {words ? words : "", before < INT64_MAX ? before : 0,
                               limit < PAP_MAX_LISTED ? limit : PAP_MAX_LISTED};
    if (strlen(search.words) > PAP_MAX_SEARCH_BYTES)
        return pap_fail(err, PAP_EINPUT, "a search may have %d bytes. Give fewer words",
                        PAP_MAX_SEARCH_BYTES);
    return client->registry->methods->search(client->registry, &search, out, err);
}

static size_t of_same_units(const pap_head *head)
{
    size_t count = 0;
    for (size_t i = 0; i < head->described_count; i++)
        count += head->described[i].same_units;
    return count;
}

static void compare(const pap_record *then, const pap_record *now, pap_check *complete)
{
    const pap_entries *entries = &now->study.entries, *keys = &now->study.key_entries;
    pap_buffer kinds = {0};
    for (size_t i = then->study.entries.count; i < entries->count; i++)
        pap_buffer_item(&kinds, ", ", "%s", pap_kinds[entries->items[i]->statement.kind]);
    bool harmless = true;
    for (size_t i = then->study.entries.count; i < entries->count; i++) {
        const pap_kind kind = entries->items[i]->statement.kind;
        harmless &= kind == PAP_KIND_PUBLISH || kind == PAP_KIND_COSIGN;
    }
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i]->index >= then->head.checkpoint.size)
            pap_buffer_item(&kinds, ", ", "%s", pap_kinds[keys->items[i]->statement.kind]);
    if (kinds.size)
        pap_check_say(complete, harmless ? PAP_CHECK_NOTE : PAP_CHECK_UNPROVEN,
                      "The registry has entries that are newer than the bundle: %s.%s", kinds.data,
                      harmless ? "" : " Ask for a new one from `pap export`.");
    else
        pap_check_say(complete, PAP_CHECK_PASS, "The registry has no later entry for it.");
    if (of_same_units(&now->head) > of_same_units(&then->head))
        pap_check_say(
            complete, PAP_CHECK_UNPROVEN,
            "Its authors have since logged another study of the same units. Ask for a new "
            "bundle from `pap export`.");
    else if (now->head.sibling_count > then->head.sibling_count)
        pap_check_say(complete, PAP_CHECK_NOTE, "Its authors have %zu more studies there by now.",
                      now->head.sibling_count - then->head.sibling_count);
    pap_buffer_free(&kinds);
}

pap_status pap_client_check_current(pap_client *client, const pap_record *record,
                                    pap_check *complete, pap_error *err)
{
    if (!pap_verifier_key_equal(&record->head.key, pap_client_key(client))) {
        pap_check_say(complete, PAP_CHECK_NOTE,
                      "It is not from the registry %s, which therefore cannot say whether it is "
                      "still current.",
                      pap_client_location(client));
        return PAP_OK;
    }
    pap_record now = {0};
    pap_error why;
    pap_status status =
        pap_client_study(client, pap_digest_hex(&record->study.id).text, &now, &why);
    if (status == PAP_OK)
        status = pap_registry_extends(client->registry, &now.head.checkpoint,
                                      &record->head.checkpoint, &why);
    if (status == PAP_OK && now.study.entries.count < record->study.entries.count)
        status = pap_fail(&why, PAP_REFUTED, "it now lists fewer entries for the study");
    if (status == PAP_OK)
        compare(record, &now, complete);
    else if (status == PAP_ESYSTEM)
        *err = why;
    else
        pap_check_say(complete, status == PAP_REFUTED ? PAP_CHECK_FAIL : PAP_CHECK_UNPROVEN,
                      "The registry does not bear the bundle out: %s.", why.message);
    pap_record_free(&now);
    return status == PAP_ESYSTEM ? status : PAP_OK;
}

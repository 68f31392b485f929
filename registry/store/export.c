/* A study's bundle, with the registrar's word that it is whole. */
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "registry/store/siblings.h"

/* The lowest or highest id that starts with `name`. */
static pap_digest padded(const char *name, char digit)
{
    pap_hex hex = {""};
    pap_digest id = {{0}};
    memset(hex.text, digit, sizeof hex.text - 1);
    memcpy(hex.text, name, strnlen(name, sizeof hex.text - 1));
    pap_digest_parse(hex.text, &id);
    return id;
}

static pap_status find(pap_store *store, const char *name, pap_digest *id, pap_error *err)
{
    pap_database *database = &store->database;
    const pap_digest low = padded(name, '0'), high = padded(name, 'f');
    sqlite3_stmt *query = pap_query(
        database, "SELECT DISTINCT study FROM study_entries WHERE study BETWEEN ? AND ? LIMIT 2",
        "hh", &low, &high);
    if (!pap_row(database, query) || !pap_row_digest(query, 0, 0, id))
        return pap_fail(err, PAP_EINPUT,
                        "there is no study %s in the registry %s. `pap list` shows its studies, "
                        "and --registry names another",
                        name, store->registry.key.name);
    if (pap_row(database, query))
        return pap_fail(err, PAP_EINPUT, "several studies start with %s. Give more of the id",
                        name);
    return PAP_OK;
}

static pap_status add_leaves(pap_store *store, const pap_study *study, pap_head *head,
                             pap_bundle *out, pap_error *err)
{
    const pap_nodes nodes = pap_store_nodes(store);
    const pap_entries *own = &study->entries, *keys = &study->key_entries;
    head->index_count = out->leaf_count = own->count + keys->count;
    head->indexes = PAP_NEW(&out->arena, uint64_t, out->leaf_count);
    out->leaves = PAP_NEW(&out->arena, pap_proven_leaf, out->leaf_count);
    pap_status status = PAP_OK;
    for (size_t i = 0, j = 0; i + j < out->leaf_count && status == PAP_OK;) {
        const size_t at = i + j;
        const bool is_own =
            j == keys->count || (i < own->count && own->items[i]->index < keys->items[j]->index);
        const pap_entry *entry = is_own ? own->items[i++] : keys->items[j++];
        head->indexes[at] = out->leaves[at].index = entry->index;
        out->leaves[at].leaf = entry->leaf;
        if (entry->index >= head->checkpoint.size) {
            pap_error_set(err, "an entry lies past its checkpoint");
            return pap_store_edited(store, err);
        }
        status = pap_merkle_inclusion(&nodes, entry->index, head->checkpoint.size,
                                      &out->leaves[at].proof, err);
    }
    return status;
}

pap_status pap_store_bundle(pap_store *store, const char *name, pap_bundle *out, pap_error *err)
{
    pap_head head = {0};
    pap_study study = {0};
    pap_latest latest;
    pap_status status = pap_store_latest(store, &out->arena, &latest, err);
    if (status == PAP_OK)
        status = find(store, name, &head.study, err);
    if (status == PAP_OK)
        status = pap_store_study(store, &head.study, NULL, &out->arena, &study, err);
    if (status == PAP_OK && !study.plan) {
        pap_error_set(err, "the study has no plan");
        status = pap_store_edited(store, err);
    }
    if (status == PAP_OK) {
        head.checkpoint = latest.tree;
        head.time = pap_time_after(latest.time);
        status = add_leaves(store, &study, &head, out, err);
    }
    if (status == PAP_OK)
        status = pap_store_siblings(store, &study, &out->arena, &head, err);
    if (status == PAP_OK) {
        pap_buffer note = {0};
        pap_head_sign(&store->signer, &head, &note);
        out->head = pap_arena_printf(&out->arena, "%s", note.data);
        out->checkpoint = latest.note;
        pap_buffer_free(&note);
    }
    pap_study_free(&study);
    return status;
}

#include "registry/study/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/sort.h"

size_t pap_entry_keys(const pap_entry *entry, const pap_public_key *out[2])
{
    const pap_kind kind = entry->statement.kind;
    out[0] = &entry->statement.key;
    out[1] = &entry->statement.recipient;
    if (kind == PAP_KIND_ROTATE)
        return 2;
    return kind == PAP_KIND_REVOKE || kind == PAP_KIND_PLAN || kind == PAP_KIND_COSIGN;
}

static void add_keys(const pap_key_list *list, pap_buffer *keys)
{
    if (list->count)
        pap_buffer_add(keys, list->items, list->count * sizeof *list->items);
}

static void add_named(const pap_statement *statement, pap_buffer *keys)
{
    pap_buffer_add(keys, &statement->key, sizeof statement->key);
    if (statement->kind == PAP_KIND_ROTATE || statement->kind == PAP_KIND_RELEASE)
        pap_buffer_add(keys, &statement->recipient, sizeof statement->recipient);
    add_keys(&statement->authors, keys);
    add_keys(&statement->analysts, keys);
    add_keys(&statement->custodian, keys);
}

static int by_point(const void *a, const void *b)
{
    const pap_public_key *left = a, *right = b;
    return memcmp(left->point, right->point, sizeof left->point);
}

static int by_index(const void *a, const void *b)
{
    const pap_entry *const *left = a, *const *right = b;
    return ((*left)->index > (*right)->index) - ((*left)->index < (*right)->index);
}

static bool has_index(const pap_entries *entries, uint64_t index)
{
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i]->index == index)
            return true;
    return false;
}

/* `keys` is a queue, which each entry that is found lengthens. */
static pap_status gather(pap_buffer *keys, const pap_key_index *index, pap_entries *all,
                         pap_error *err)
{
    pap_status status = PAP_OK;
    pap_entries found = {0};
    if (keys->size)
        pap_sort(keys->data, keys->size / sizeof(pap_public_key), sizeof(pap_public_key), by_point);
    for (size_t i = 0; i < keys->size / sizeof(pap_public_key) && status == PAP_OK; i++) {
        const pap_public_key *key = (const pap_public_key *)keys->data + i;
        if (i && pap_public_key_equal(key, key - 1))
            continue;
        found.count = 0;
        status = index->find(index->context, key, &found, err);
        for (size_t j = 0; j < found.count; j++)
            if (!has_index(all, found.items[j]->index)) {
                pap_entries_add(all, found.items[j]);
                add_named(&found.items[j]->statement, keys);
            }
    }
    free(found.items);
    return status;
}

pap_status pap_study_replay(const pap_entries *own, const pap_statement *next,
                            const pap_key_index *keys, pap_study *out, pap_error *err)
{
    pap_buffer named = {0};
    pap_entries all = {0};
    if (next)
        add_named(next, &named);
    for (size_t i = 0; i < own->count; i++)
        add_named(&own->items[i]->statement, &named);
    pap_status status = gather(&named, keys, &all, err);
    for (size_t i = 0; i < own->count; i++)
        pap_entries_add(&all, own->items[i]);
    if (all.count > own->count)
        pap_sort(all.items, all.count, sizeof *all.items, by_index);
    for (size_t i = 0; i < all.count && status == PAP_OK; i++)
        if (pap_study_add(out, (pap_entry *)all.items[i], err) != PAP_OK)
            status =
                pap_fail_in(err, PAP_REFUTED,
                            "entry %" PRIu64 " should have been refused: ", all.items[i]->index);
    free(all.items);
    pap_buffer_free(&named);
    return status;
}

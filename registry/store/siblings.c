#include "registry/store/siblings.h"

#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "registry/study/people.h"

enum { PLAN_BYTES = 1 << 20 }; /* a longer plan is not read again for each export of a sibling */

typedef struct {
    uint64_t index;
    pap_digest study;
} sibling;

static int newest_first(const void *a, const void *b)
{
    const sibling *left = a, *right = b;
    return (left->index < right->index) - (left->index > right->index);
}

static int by_study(const void *a, const void *b)
{
    const sibling *left = a, *right = b;
    const int order = memcmp(&left->study, &right->study, sizeof left->study);
    return order ? order : newest_first(a, b);
}

typedef struct {
    pap_database *database;
    const pap_study *study;
    pap_buffer asked; /* keys */
    pap_buffer found; /* siblings */
} sibling_search;

static void add_studies_of(sibling_search *search, const pap_public_key *author)
{
    const pap_person person = pap_person_of(search->study, author);
    for (size_t i = 0; i < person.count; i++) {
        const unsigned char *point = person.keys[i]->point;
        if (memmem(pap_buffer_text(&search->asked), search->asked.size, point,
                   sizeof author->point))
            continue;
        pap_buffer_add(&search->asked, point, sizeof author->point);
        sqlite3_stmt *query =
            pap_query(search->database,
                      "SELECT number, study FROM authorships WHERE key = ?"
                      " AND study != ? ORDER BY number DESC LIMIT ?",
                      "hhi", point, &search->study->id, (uint64_t)PAP_MAX_SIBLINGS + 1);
        while (pap_row(search->database, query)) {
            sibling other = {.index = (uint64_t)sqlite3_column_int64(query, 0)};
            if (pap_row_digest(query, 1, 0, &other.study))
                pap_buffer_add(&search->found, &other, sizeof other);
        }
    }
}

/* An author is whoever committed the study, or is named by any version of its plan. */
static void find_siblings(pap_store *store, const pap_study *study, pap_arena *arena,
                          pap_head *head)
{
    sibling_search search = {.database = &store->database, .study = study};
    add_studies_of(&search, &study->entries.items[0]->statement.key);
    for (size_t i = 0; i < study->entries.count; i++) {
        const pap_key_list *authors = &study->entries.items[i]->statement.authors;
        for (size_t j = 0; j < authors->count; j++)
            add_studies_of(&search, &authors->items[j]);
    }
    sibling *found = (sibling *)search.found.data;
    const size_t count = search.found.size / sizeof *found;
    size_t distinct = 0;
    if (count) {
        pap_sort(found, count, sizeof *found, by_study);
        for (size_t i = 0; i < count; i++)
            if (!distinct || !pap_digest_equal(&found[i].study, &found[distinct - 1].study))
                found[distinct++] = found[i];
        pap_sort(found, distinct, sizeof *found, newest_first);
    }
    head->more_siblings = distinct > PAP_MAX_SIBLINGS;
    head->sibling_count = head->more_siblings ? PAP_MAX_SIBLINGS : distinct;
    head->siblings = PAP_NEW(arena, pap_digest, head->sibling_count);
    for (size_t i = 0; i < head->sibling_count; i++)
        head->siblings[i] = found[i].study;
    pap_buffer_free(&search.asked);
    pap_buffer_free(&search.found);
}

static void read_plan(pap_store *store, const pap_study *study, const pap_digest *asker,
                      pap_arena *arena, pap_sibling *out)
{
    const pap_file_ref *file = pap_entry_plan(study->plan);
    sqlite3_stmt *query =
        pap_query(&store->database, "SELECT bytes FROM files WHERE hash = ? AND length(bytes) <= ?",
                  "hi", &file->hash, (uint64_t)PLAN_BYTES);
    if (!pap_row(&store->database, query))
        return;
    pap_buffer bytes = {0};
    pap_files files = {0};
    pap_content content;
    pap_column_add(query, 0, &bytes);
    pap_files_take(&files, &bytes);
    if (pap_files_content(&files, file, &content)) {
        json_t *plan = json_loadb(content.data, content.size, 0, NULL);
        out->title = pap_card_read(arena, &content).title;
        out->names_it = pap_plan_relates_to(plan, asker);
        out->level = pap_levels_summed(plan);
        json_decref(plan);
    }
    pap_files_free(&files);
}

static bool has_fingerprints(const pap_study *study)
{
    for (size_t i = 0; i < study->entries.count; i++)
        if (study->entries.items[i]->statement.fingerprints.count)
            return true;
    return false;
}

pap_status pap_store_siblings(pap_store *store, const pap_study *study, pap_arena *arena,
                              pap_head *head, pap_error *err)
{
    const size_t most = has_fingerprints(study) ? PAP_MAX_SIBLINGS : PAP_SIBLINGS_DESCRIBED;
    pap_status status = PAP_OK;
    find_siblings(store, study, arena, head);
    head->described = PAP_NEW(arena, pap_sibling, head->sibling_count);
    for (size_t i = 0; status == PAP_OK && i < head->sibling_count && i < most; i++) {
        pap_arena scratch = {0};
        pap_study other = {0};
        status = pap_store_study(store, &head->siblings[i], NULL, &scratch, &other, err);
        const bool same_units = status == PAP_OK && pap_studies_share_units(study, &other);
        if (status == PAP_OK && other.plan && (same_units || i < PAP_SIBLINGS_DESCRIBED)) {
            pap_sibling *one = &head->described[head->described_count++];
            *one = (pap_sibling){.study = head->siblings[i],
                                 .stage = pap_study_stage(&other),
                                 .same_units = same_units};
            if (!other.embargoed)
                read_plan(store, &other, &study->id, arena, one);
        }
        pap_study_free(&other);
        pap_arena_free(&scratch);
    }
    return status;
}

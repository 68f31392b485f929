/* The list of studies, and the search of their titles, authors and keywords. */
#include <string.h>

#include "registry/store/parts.h"
#include "registry/study/wire.h"

enum { CARD_BYTES = 2000, PLAN_BYTES = 16 << 20, PLAN_MARKS = 1000000 };

/* A text or a list of texts, as one text. A long one is cut between characters. */
static const char *joined(pap_arena *arena, const json_t *value)
{
    pap_buffer text = {0};
    if (json_is_string(value))
        pap_buffer_puts(&text, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_is_string(json_array_get(value, i)))
            pap_buffer_item(&text, ", ", "%s", json_string_value(json_array_get(value, i)));
    size_t size = text.size < CARD_BYTES ? text.size : CARD_BYTES;
    while (size && (text.data[size] & 0xC0) == 0x80)
        size--;
    const char *copy = size ? pap_arena_printf(arena, "%.*s", (int)size, text.data) : NULL;
    pap_buffer_free(&text);
    return copy;
}

pap_card pap_card_read(pap_arena *arena, const pap_content *plan)
{
    json_t *object =
        plan->size <= PLAN_BYTES && pap_json_is_within(plan->data, plan->size, PLAN_MARKS)
            ? json_loadb(plan->data, plan->size, 0, NULL)
            : NULL;
    const json_t *about = json_object_get(object, "about");
    const pap_card card = {joined(arena, json_object_get(object, "title")),
                           joined(arena, json_object_get(about, "authors")),
                           joined(arena, json_object_get(about, "keywords"))};
    json_decref(object);
    return card;
}

void pap_store_catalogue(pap_store *store, const pap_study *study, const pap_admission *admission)
{
    pap_database *database = &store->database;
    const pap_entry *first = study->entries.items[0];
    pap_row(database, pap_query(database, "REPLACE INTO studies VALUES(?, ?, ?, ?, ?, ?)", "ihttit",
                                first->index, &study->id, first->time.text, pap_study_stage(study),
                                (uint64_t)study->embargoed, first->statement.until));
    const pap_statement *statement = &admission->entry.statement;
    for (size_t i = 0; i < statement->file_count; i++) {
        const pap_card *card = &admission->cards[i];
        if (!card->title ||
            !pap_digest_equal(&statement->files[i].hash, &pap_entry_plan(study->plan)->hash))
            continue;
        if (statement->kind != PAP_KIND_PLAN)
            pap_row(database,
                    pap_query(database, "DELETE FROM words WHERE rowid = ?", "i", first->index));
        pap_row(database,
                pap_query(database,
                          "INSERT INTO words(rowid, title, authors, keywords) VALUES(?, ?, ?, ?)",
                          "ittt", first->index, card->title, card->authors, card->keywords));
    }
}

/* Each word goes in quotes, so that nothing a person types is an operator. */
static pap_buffer match_of(const char *words)
{
    static const char gaps[] = " \t\r\n\"";
    pap_buffer match = {0};
    for (words += strspn(words, gaps); *words; words += strspn(words, gaps)) {
        const size_t length = strcspn(words, gaps);
        pap_buffer_item(&match, " ", "\"%.*s\"", (int)length, words);
        words += length;
    }
    return match;
}

static json_t *text_or_null(sqlite3_stmt *query, int column)
{
    const char *text = pap_column_text(query, column);
    return pap_json_string(*text ? text : NULL);
}

#define COLUMNS "SELECT study, number, time, stage, embargoed, title, authors, until FROM "

json_t *pap_store_search(pap_store *store, const pap_search *search)
{
    pap_database *database = &store->database;
    pap_buffer match = match_of(search->words);
    sqlite3_stmt *query =
        pap_query(database,
                  match.size ? COLUMNS "words CROSS JOIN studies ON number = words.rowid"
                                       " WHERE words.rowid < ?1 AND words MATCH ?3"
                                       " ORDER BY words.rowid DESC LIMIT ?2"
                             : COLUMNS "studies LEFT JOIN words ON words.rowid = number"
                                       " WHERE number < ?1 ORDER BY number DESC LIMIT ?2",
                  match.size ? "iit" : "ii", search->before ? search->before : (uint64_t)INT64_MAX,
                  (uint64_t)search->limit, match.data);
    json_t *list = json_array();
    for (pap_digest id; pap_row(database, query) && pap_row_digest(query, 0, 0, &id);)
        json_array_append_new(
            list, json_pack("{sssIsososbsososo}", "study", pap_digest_hex(&id).text, "index",
                            (json_int_t)sqlite3_column_int64(query, 1), "time",
                            text_or_null(query, 2), "stage", text_or_null(query, 3), "embargoed",
                            sqlite3_column_int(query, 4), "title", text_or_null(query, 5),
                            "authors", text_or_null(query, 6), "until", text_or_null(query, 7)));
    pap_buffer_free(&match);
    return list;
}

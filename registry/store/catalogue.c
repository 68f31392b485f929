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

/* Chinese, Japanese and Thai put no spaces between words, so the index holds whole sentences. Their
 * letters are U+0E00 to U+0EFF and U+3000 to U+9FFF. */
static bool is_unspaced(const char *word, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)word;
    for (size_t i = 0; i + 2 < length; i++)
        if ((bytes[i] >= 0xE3 && bytes[i] <= 0xE9) ||
            (bytes[i] == 0xE0 && (bytes[i + 1] & 0xFC) == 0xB8))
            return true;
    return false;
}

/* Each word goes in quotes, so that nothing a person types is an operator. Those that are sought
 * inside sentences go to `parts`, a JSON list. */
static void split_words(const char *words, pap_buffer *match, pap_buffer *parts)
{
    static const char gaps[] = " \t\r\n\"";
    json_t *list = json_array();
    for (words += strspn(words, gaps); *words; words += strspn(words, gaps)) {
        const size_t length = strcspn(words, gaps);
        if (!is_unspaced(words, length) ||
            json_array_append_new(list, json_stringn(words, length)) != 0)
            pap_buffer_item(match, " ", "\"%.*s\"", (int)length, words);
        words += length;
    }
    pap_json_write(list, PAP_JSON_COMPACT, parts);
    json_decref(list);
}

static json_t *text_or_null(sqlite3_stmt *query, int column)
{
    const char *text = pap_column_text(query, column);
    return pap_json_string(*text ? text : NULL);
}

#define COLUMNS "SELECT study, number, time, stage, embargoed, title, authors, until FROM "
#define HAS_PARTS                                                                                  \
    " AND (?3 = '[]' OR NOT EXISTS(SELECT 1 FROM json_each(?3) WHERE NOT instr(printf('%s %s "     \
    "%s', title, authors, keywords), value)))"

json_t *pap_store_search(pap_store *store, const pap_search *search)
{
    pap_database *database = &store->database;
    pap_buffer match = {0}, parts = {0};
    split_words(search->words, &match, &parts);
    sqlite3_stmt *query = pap_query(
        database,
        match.size ? COLUMNS "words CROSS JOIN studies ON number = words.rowid"
                             " WHERE words.rowid < ?1 AND words MATCH ?4" HAS_PARTS
                             " ORDER BY words.rowid DESC LIMIT ?2"
                   : COLUMNS "studies LEFT JOIN words ON words.rowid = number"
                             " WHERE number < ?1" HAS_PARTS " ORDER BY number DESC LIMIT ?2",
        match.size ? "iitt" : "iit", search->before ? search->before : (uint64_t)INT64_MAX,
        (uint64_t)search->limit, parts.data, match.data);
    json_t *list = json_array();
    for (pap_digest id; pap_row(database, query) && pap_row_digest(query, 0, 0, &id);)
        json_array_append_new(
            list, json_pack("{sssIsososbsososo}", "study", pap_digest_hex(&id).text, "index",
                            (json_int_t)sqlite3_column_int64(query, 1), "time",
                            text_or_null(query, 2), "stage", text_or_null(query, 3), "embargoed",
                            sqlite3_column_int(query, 4), "title", text_or_null(query, 5),
                            "authors", text_or_null(query, 6), "until", text_or_null(query, 7)));
    pap_buffer_free(&match);
    pap_buffer_free(&parts);
    return list;
}

/* The list of studies, and the search of what their plans say of them. */
#include <string.h>

#include "registry/store/parts.h"
#include "registry/store/search_text.h"
#include "registry/study/wire.h"

enum { CARD_BYTES = 2000, TEXT_BYTES = 20000, PLAN_BYTES = 16 << 20, PLAN_MARKS = 1000000 };

/* Takes the text. A long one is cut between characters, and an empty one is NULL. */
static const char *cut(pap_arena *arena, pap_buffer *text, size_t most)
{
    size_t size = text->size < most ? text->size : most;
    while (size && (text->data[size] & 0xC0) == 0x80)
        size--;
    const char *copy = size ? pap_arena_printf(arena, "%.*s", (int)size, text->data) : NULL;
    pap_buffer_free(text);
    return copy;
}

/* A text or a list of texts, as one text. */
static const char *joined(pap_arena *arena, const json_t *value)
{
    pap_buffer text = {0};
    if (json_is_string(value))
        pap_buffer_puts(&text, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_is_string(json_array_get(value, i)))
            pap_buffer_item(&text, ", ", "%s", json_string_value(json_array_get(value, i)));
    return cut(arena, &text, CARD_BYTES);
}

/* Every text and whole number within the value. No one text can crowd out the rest. */
static void add_words(json_t *value, pap_buffer *out)
{
    const size_t size = json_string_length(value);
    if (out->size >= TEXT_BYTES)
        return;
    if (json_is_string(value))
        pap_search_text_add(json_string_value(value), size < TEXT_BYTES / 4 ? size : TEXT_BYTES / 4,
                            out);
    else if (json_is_integer(value))
        pap_buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    pap_buffer_puts(out, "\n");
    for (size_t i = 0; i < json_array_size(value); i++)
        add_words(json_array_get(value, i), out);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        add_words(json_object_iter_value(at), out);
}

pap_card pap_card_read(pap_arena *arena, const pap_content *plan)
{
    json_t *object =
        plan->size <= PLAN_BYTES && pap_json_is_within(plan->data, plan->size, PLAN_MARKS)
            ? json_loadb(plan->data, plan->size, 0, NULL)
            : NULL;
    json_t *about = json_object_get(object, "about");
    pap_buffer text = {0};
    add_words(json_object_get(object, "title"), &text);
    add_words(about, &text);
    const pap_card card = {joined(arena, json_object_get(object, "title")),
                           joined(arena, json_object_get(about, "authors")),
                           cut(arena, &text, TEXT_BYTES)};
    json_decref(object);
    return card;
}

void pap_store_file_card(pap_store *store, uint64_t index, const pap_card *card)
{
    if (card->title)
        pap_row(&store->database,
                pap_query(&store->database,
                          "INSERT INTO words(rowid, title, authors, text) VALUES(?, ?, ?, ?)",
                          "ittt", index, card->title, card->authors, card->text));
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
        pap_store_file_card(store, first->index, card);
    }
}

/* Each word goes in quotes, so that nothing a person types is an operator. */
static pap_buffer match_of(const char *words)
{
    static const char gaps[] = " \t\r\n\"";
    pap_buffer match = {0};
    for (words += strspn(words, gaps); *words; words += strspn(words, gaps)) {
        const size_t length = strcspn(words, gaps);
        pap_buffer_item(&match, " ", "\"");
        pap_search_text_add(words, length, &match);
        pap_buffer_puts(&match, "\"");
        words += length;
    }
    return match;
}

static json_t *text_or_null(sqlite3_stmt *query, int column)
{
    const char *text = pap_column_text(query, column);
    return pap_json_string(*text ? text : NULL);
}

#define COLUMNS "SELECT study, number, time, stage, embargoed, until FROM "

static json_t *row_json(pap_database *database, sqlite3_stmt *row, const pap_digest *id)
{
    const uint64_t index = (uint64_t)sqlite3_column_int64(row, 1);
    sqlite3_stmt *card =
        pap_query(database, "SELECT title, authors FROM words WHERE rowid = ?", "i", index);
    const bool known = pap_row(database, card);
    return json_pack("{sssIsososbsososo}", "study", pap_digest_hex(id).text, "index",
                     (json_int_t)index, "time", text_or_null(row, 2), "stage", text_or_null(row, 3),
                     "embargoed", sqlite3_column_int(row, 4), "title",
                     known ? text_or_null(card, 0) : json_null(), "authors",
                     known ? text_or_null(card, 1) : json_null(), "until", text_or_null(row, 5));
}

/* Counts the row, and tells whether it is on the page or after it. */
static bool count_row(sqlite3_stmt *row, pap_browsing *browsing)
{
    const pap_study_summary summary = {pap_column_text(row, 2), pap_column_text(row, 3),
                                       sqlite3_column_int(row, 4), pap_column_text(row, 5)};
    const size_t before = browsing->counts[browsing->filter];
    for (pap_filter filter = 0; filter < PAP_FILTERS; filter++)
        browsing->counts[filter] += pap_filter_passes(filter, &summary, &browsing->now);
    return browsing->counts[browsing->filter] > before && before >= browsing->skipped;
}

json_t *pap_store_search(pap_store *store, const pap_search *search, pap_browsing *browsing)
{
    pap_database *database = &store->database;
    pap_buffer match = match_of(search->words);
    sqlite3_stmt *query = pap_query(
        database,
        match.size ? COLUMNS "words CROSS JOIN studies ON number = words.rowid"
                             " WHERE words.rowid < ?1 AND words MATCH ?2"
                             " ORDER BY words.rowid DESC"
                   : COLUMNS "studies WHERE number < ?1 ORDER BY number DESC",
        match.size ? "it" : "i", search->before ? search->before : (uint64_t)INT64_MAX, match.data);
    json_t *list = json_array();
    pap_digest id;
    while ((browsing || json_array_size(list) < search->limit) && pap_row(database, query))
        if ((!browsing || count_row(query, browsing)) && json_array_size(list) < search->limit &&
            pap_row_digest(query, 0, 0, &id))
            json_array_append_new(list, row_json(database, query, &id));
    pap_buffer_free(&match);
    return list;
}

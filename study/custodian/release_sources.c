#include "study/custodian/release_sources.h"

#include "data/read/request.h"
#include "study/files/cells.h"
#include "study/files/sheets.h"

/* Names for a file with a header; otherwise the plan's, of which some may not be read. */
static pap_names header_of(pap_arena *arena, const pap_source_spec *source, const pap_table *table)
{
    if (source->file.header.count)
        return source->file.header;
    const size_t count = table->column_count;
    const pap_names names = {PAP_NEW(arena, const char *, count), count, count};
    for (size_t i = 0; i < count; i++)
        names.items[i] = table->columns[i].name;
    return names;
}

/* The rows in the file's order, on which `_n` depends. */
static const uint32_t *file_order(pap_arena *arena, const pap_table *table)
{
    const pap_column *numbered = pap_table_column(table, PAP_ROW_NUMBER);
    uint32_t *order = PAP_NEW(arena, uint32_t, table->rows), last = 0;
    for (uint32_t row = 0; row < table->rows; row++) {
        order[row] = row;
        last = table->lines[row] > last ? table->lines[row] : last;
    }
    if (!numbered)
        return order;
    uint32_t *of_line = PAP_NEW(arena, uint32_t, (size_t)last + 1);
    for (uint32_t row = 0; row < table->rows; row++)
        of_line[table->lines[row]] = row + 1;
    for (size_t line = 0, next = 0; line <= last; line++)
        if (of_line[line])
            order[next++] = of_line[line] - 1;
    return order;
}

static void add_source(const pap_source_spec *source, const pap_table *table,
                       pap_release_file *release_file)
{
    pap_arena arena = {0};
    const pap_names header = header_of(&arena, source, table);
    const uint32_t *order = file_order(&arena, table);
    pap_csv_writer writer = {0};
    pap_buffer_puts(&writer.text, source->name);
    pap_release_file_add(release_file, PAP_PART_SOURCE, &writer.text);
    pap_buffer_truncate(&writer.text, 0);
    if (source->file.encoding)
        pap_buffer_puts(&writer.text, "\xEF\xBB\xBF"); /* the mark of UTF-8 overrules it */
    for (size_t line = source->file.header.count > 0; line <= source->file.skip; line++) {
        for (size_t i = 0; i < header.count; i++)
            pap_csv_text(&writer, line ? "skipped" : header.items[i]);
        pap_csv_end_row(&writer);
    }
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t i = 0; i < header.count; i++) {
            const pap_cell cell = pap_cell_at(pap_table_column(table, header.items[i]), order[row]);
            if (cell.label)
                pap_csv_text(&writer, cell.label);
            else
                pap_csv_number(&writer, cell.number);
        }
        pap_csv_end_row(&writer);
        if (pap_csv_is_full(&writer)) {
            pap_release_file_add(release_file, PAP_PART_TABLE, &writer.text);
            pap_buffer_truncate(&writer.text, 0);
        }
    }
    pap_release_file_add(release_file, PAP_PART_TABLE, &writer.text);
    pap_buffer_free(&writer.text);
    pap_arena_free(&arena);
}

void pap_release_add_sources(const pap_tables *tables, pap_release_file *release_file)
{
    for (size_t s = 0; s < tables->plan->source_count; s++)
        if (tables->sources[s])
            add_source(&tables->plan->sources[s], tables->sources[s], release_file);
}

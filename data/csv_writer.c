#include "data/csv_writer.h"

#include <csv.h>
#include <math.h>

#include "base/number.h"
#include "data/read/spelling.h"

static void start_cell(pap_csv_writer *writer)
{
    if (writer->in_row)
        pap_buffer_puts(&writer->text, ",");
    writer->in_row = true;
}

static void add_cell(pap_buffer *out, const char *text)
{
    const size_t size = strlen(text);
    if (!text[strcspn(text, ",;\t|\"\r\n")]) {
        pap_buffer_add(out, text, size);
        return;
    }
    const size_t quoted = csv_write(NULL, 0, text, size);
    csv_write(pap_buffer_grow(out, quoted), quoted, text, size);
}

void pap_csv_text(pap_csv_writer *writer, const char *text)
{
    start_cell(writer);
    if (!text)
        return;
    const pap_span whole = {text, strlen(text)};
    pap_decimal number;
    pap_buffer guarded = {0};
    if (pap_spelling_formula(whole) &&
        pap_decimal_scan(text, text + whole.size, '.', &number) != text + whole.size)
        pap_buffer_printf(&guarded, "'%s", text);
    add_cell(&writer->text, guarded.data ? guarded.data : text);
    pap_buffer_free(&guarded);
}

void pap_csv_number(pap_csv_writer *writer, double value)
{
    start_cell(writer);
    if (isfinite(value))
        pap_buffer_puts(&writer->text, pap_number_text(value).text);
}

void pap_csv_end_row(pap_csv_writer *writer)
{
    pap_buffer_puts(&writer->text, "\n");
    writer->in_row = false;
}

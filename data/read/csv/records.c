#include "data/read/csv/records.h"

#include <assert.h>

#include "base/memory.h"
#include "data/read/csv/lines.h"

enum { STRICT = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL, LAX = CSV_REPALL_NL };

static void start_parser(struct csv_parser *parser, unsigned char delimiter)
{
    csv_init(parser, STRICT);
    csv_set_delim(parser, delimiter);
    csv_set_blk_size(parser, 1 << 16);
}

void pap_records_open(pap_records *records, pap_span text, size_t line, char delimiter,
                      pap_field_taker take)
{
    *records =
        (pap_records){.at = text.start, .end = text.start + text.size, .line = line, .take = take};
    start_parser(&records->parser, (unsigned char)delimiter);
}

void pap_records_close(pap_records *records)
{
    csv_free(&records->parser);
}

static void end_record(int terminator, void *records)
{
    (void)terminator;
    ((pap_records *)records)->ended = true;
}

/* Strict parsing also stops at a quote in an unquoted field, as in 5'10". That one is let by. */
static bool parse_line(pap_records *records, const char *at, const char *end)
{
    struct csv_parser *parser = &records->parser;
    while ((at += csv_parse(parser, at, (size_t)(end - at), records->take, end_record, records)) <
           end) {
        if (csv_error(parser) != CSV_EPARSE)
            pap_memory_exhausted();
        if (parser->quoted)
            return false;
        csv_set_opts(parser, LAX);
        at += csv_parse(parser, at, 1, records->take, end_record, records);
        csv_set_opts(parser, STRICT);
    }
    return true;
}

/* libcsv counts no lines, so it is given one at a time. */
pap_record_status pap_records_next(pap_records *records)
{
    assert(records->at < records->end);
    const char *start = records->at;
    const size_t line = records->line;
    pap_record_status status = PAP_RECORD_OK;
    records->ended = false;
    while (status == PAP_RECORD_OK && !records->ended && records->at < records->end) {
        const char *next = pap_next_line(records->at, records->end);
        if (!parse_line(records, records->at, next))
            status = PAP_RECORD_STRAY_QUOTE;
        records->at = next;
        records->line++;
    }
    if (status == PAP_RECORD_OK && !records->ended &&
        csv_fini(&records->parser, records->take, NULL, records) != 0)
        status = PAP_RECORD_OPEN_QUOTE;
    if (status != PAP_RECORD_OK) {
        const unsigned char delimiter = csv_get_delim(&records->parser);
        csv_free(&records->parser);
        start_parser(&records->parser, delimiter);
        records->at = pap_next_line(start, records->end);
        records->line = line + 1;
    }
    return status;
}

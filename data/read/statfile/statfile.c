/* ReadStat runs twice: for the variables, and then for the values of those that are requested. */
#include "data/read/statfile/statfile.h"

#include <jansson.h>

#include "data/read/header.h"
#include "data/read/statfile/faults.h"

typedef struct {
    const char *labels; /* the name of its set of value labels */
    const char *label;
    unsigned kind;
    pap_date_scale dates;
} variable;

typedef struct {
    pap_statfile_stream statfile;
    pap_sheet *sheet;
    pap_receiver *in;
    pap_decoder decoder;
    pap_names names;
    pap_buffer variables;
    size_t declared; /* rows */
    json_t *labels;  /* from a set's name to its values and labels, in turn */
} reading;

bool pap_is_statfile(const pap_input *input)
{
    return pap_statfile_format_of(input) != NULL;
}

/* Stata has used UTF-8 since format 118, and declared nothing before. ReadStat names three of
 * Windows's code pages by the smaller standards that they extend. */
static const char *encoding_of(const reading *job, const char *declared)
{
    static const char *const misnamed[][2] = {
        {"ISO-IR-58", "CP936"}, {"ISO-IR-149", "CP949"}, {"BIG-5", "CP950"}};
    const char *given = job->sheet->request->file.encoding;
    const bool stata = job->statfile.format == &pap_stata_format;
    if (stata && pap_stata_version(job->statfile.stream.out.input) >= 118)
        return "UTF-8";
    for (size_t i = 0; !given && i < PAP_COUNT(misnamed); i++)
        if (strcmp(declared, misnamed[i][0]) == 0)
            return misnamed[i][1];
    if (given || *declared)
        return given ? given : declared;
    return job->statfile.format->parse == readstat_parse_por ? "UTF-8" : "WINDOWS-1252";
}

/* Text that does not decode becomes a byte that is no UTF-8, and is refused if it is used. The
 * first release took any text that could be UTF-8 for that. */
static pap_span text_of(reading *job, uint64_t word)
{
    const pap_span raw = pap_receive_text(job->in, word);
    pap_span text;
    if (pap_sheet_is_old(job->sheet) && pap_spelling_utf8(raw.start))
        return raw;
    return pap_decode(&job->decoder, raw, &text) ? text : (pap_span){"\xff", 1};
}

static const char *next_text(reading *job)
{
    const pap_span text = pap_spelling_trim(text_of(job, pap_receive_word(job->in)));
    return pap_arena_printf(&job->sheet->arena, "%.*s", (int)text.size, text.start);
}

static void receive_variable(reading *job, unsigned kind)
{
    pap_header_add(&job->sheet->arena, &job->names, text_of(job, pap_receive_word(job->in)));
    variable one = {.labels = next_text(job), .kind = kind};
    const pap_statfile_format *format = job->statfile.format;
    const char *display = next_text(job);
    if (!(kind & PAP_VARIABLE_TEXT))
        one.dates = format->dates(display);
    one.label = next_text(job);
    pap_buffer_add(&job->variables, &one, sizeof one);
}

/* Some formats tell of the file only after its variables, so the encoding has a pass of its own. */
static pap_status receive_encoding(void *context, pap_error *err)
{
    reading *job = context;
    uint64_t word;
    while (!pap_word_is(word = pap_receive_word(job->in), PAP_WORD_TABLE))
        if (pap_word_is(word, PAP_WORD_TEXT))
            (void)pap_receive_text(job->in, word);
        else if (!pap_word_is(word, PAP_WORD_COLUMN))
            return pap_statfile_ended(&job->statfile, word, err);
    job->declared = (uint32_t)word;
    const char *declared = pap_receive_text(job->in, pap_receive_word(job->in)).start;
    return pap_decoder_open(encoding_of(job, declared), job->sheet->table->source, &job->decoder,
                            err);
}

static pap_status receive_variables(void *context, pap_error *err)
{
    reading *job = context;
    while (job->names.count <= PAP_TABLE_MAX_COLUMNS) {
        const uint64_t word = pap_receive_word(job->in);
        if (pap_word_is(word, PAP_WORD_TABLE))
            (void)next_text(job);
        else if (pap_word_is(word, PAP_WORD_COLUMN))
            receive_variable(job, (uint32_t)word);
        else
            return pap_statfile_ended(&job->statfile, word, err);
    }
    return PAP_OK;
}

static const variable *variable_of(const reading *job, const pap_sheet_column *column)
{
    return (const variable *)(const void *)job->variables.data + column->position;
}

static void receive_label(reading *job)
{
    const pap_span name = pap_spelling_trim(text_of(job, pap_receive_word(job->in)));
    json_t *set = json_object_getn(job->labels, name.start, name.size);
    const double value = pap_word_number(pap_receive_word(job->in));
    const pap_span label = pap_spelling_trim(text_of(job, pap_receive_word(job->in)));
    json_t *pair = set ? json_pack("[f s%]", value, label.start, label.size) : NULL;
    if (pair)
        json_array_append_new(set, pair);
}

static pap_status receive_values(void *context, pap_error *err)
{
    reading *job = context;
    pap_sheet *sheet = job->sheet;
    pap_table *table = sheet->table;
    pap_sheet_column **columns = PAP_NEW(&sheet->arena, pap_sheet_column *, sheet->column_count);
    size_t count = 0, next = 0;
    for (size_t i = 0; i < sheet->width; i++)
        if (sheet->at[i])
            columns[count++] = sheet->at[i];
    for (;;) {
        const uint64_t word = pap_receive_word(job->in);
        if (pap_word_is(word, PAP_WORD_LABEL)) {
            receive_label(job);
            continue;
        }
        if (pap_word_is(word, PAP_WORD_END) || pap_word_is(word, PAP_WORD_BROKEN) || !count) {
            const bool whole = !next && (!count || !job->declared || table->rows == job->declared);
            const bool failed = !pap_word_is(word, PAP_WORD_END) || (uint32_t)word;
            return pap_statfile_ended(&job->statfile,
                                      whole || failed ? word : pap_word(PAP_WORD_BROKEN, 0), err);
        }
        if (!next && pap_sheet_open_row(sheet, table->rows + 1, err) != PAP_OK)
            return PAP_EINPUT;
        pap_sheet_column *column = columns[next];
        if (pap_word_is(word, PAP_WORD_TEXT)) {
            column->cells[table->rows] = pap_sheet_text(sheet, 0, text_of(job, word));
            column->shapes |= PAP_SHAPE_TEXT;
        } else {
            pap_stream_store(sheet, column, table->rows, pap_word_number(word));
        }
        if (++next == count) {
            next = 0;
            table->rows++;
        }
    }
}

static pap_status describe_column(reading *job, pap_sheet_column *column, pap_error *err)
{
    pap_table *table = job->sheet->table;
    const variable *one = variable_of(job, column);
    /* ReadStat gives every strL of format 119 as empty. */
    if (one->kind & PAP_VARIABLE_STRL && job->statfile.format == &pap_stata_format &&
        pap_stata_version(job->statfile.stream.out.input) == 119 && column != job->sheet->probe &&
        !job->sheet->request->lenient && !pap_sheet_is_old(job->sheet))
        return pap_fail_at(err, PAP_EINPUT, PAP_AT(.column = column->name),
                           "%s has \"%s\" as a strL, which cannot be read in Stata's format 119. "
                           "Use `recast str2045`, or `saveold, version(14)`",
                           table->source, column->name);
    column->floats = one->kind & PAP_VARIABLE_FLOAT;
    const bool raw = job->statfile.format->raw_dates && !job->sheet->request->dates;
    *(raw ? &column->raw_dates : &column->dates) = one->dates;
    if (*one->label && pap_spelling_utf8(one->label))
        column->label = pap_arena_printf(&table->arena, "%s", one->label);
    if (*one->labels)
        json_object_set_new_nocheck(job->labels, one->labels, json_array());
    return PAP_OK;
}

static void attach_labels(const reading *job, pap_sheet_column *column)
{
    pap_arena *arena = &job->sheet->table->arena;
    const json_t *set = json_object_get(job->labels, variable_of(job, column)->labels);
    column->value_label_count = json_array_size(set);
    column->value_labels = PAP_NEW(arena, pap_value_label, column->value_label_count);
    for (size_t i = 0; i < column->value_label_count; i++) {
        const json_t *pair = json_array_get(set, i);
        column->value_labels[i] = (pap_value_label){
            json_real_value(json_array_get(pair, 0)),
            pap_arena_printf(arena, "%s", json_string_value(json_array_get(pair, 1)))};
    }
}

static pap_status read_columns(reading *job, pap_error *err)
{
    pap_sheet *sheet = job->sheet;
    pap_stream *stream = &job->statfile.stream;
    stream->size = sizeof job->statfile;
    if (pap_xport_is_cut(stream->out.input))
        return pap_statfile_ended(&job->statfile, pap_word(PAP_WORD_BROKEN, 0), err);
    pap_status status = pap_stream_run(stream, pap_statfile_send_variables, receive_encoding, err);
    if (status == PAP_OK)
        status = pap_stream_run(stream, pap_statfile_send_variables, receive_variables, err);
    if (status == PAP_OK)
        status = pap_header_bind(sheet, &job->names, err);
    if (status == PAP_OK && job->declared <= stream->out.input->size)
        status = pap_sheet_reserve(sheet, job->declared, 1, err);
    for (size_t i = 0; status == PAP_OK && i < sheet->column_count; i++)
        status = describe_column(job, &sheet->columns[i], err);
    if (status == PAP_OK)
        status = pap_stream_run(stream, pap_statfile_send_values, receive_values, err);
    for (size_t i = 0; status == PAP_OK && i < sheet->column_count; i++)
        attach_labels(job, &sheet->columns[i]);
    return status;
}

pap_status pap_statfile_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    reading *job = PAP_NEW(&sheet->arena, reading, 1);
    job->sheet = job->statfile.stream.sheet = sheet;
    job->statfile.stream.out.input = input;
    job->statfile.format = pap_statfile_format_of(input);
    job->in = &job->statfile.stream.in;
    job->labels = json_object();
    sheet->table->row_word = "row";
    sheet->typed = true;
    const pap_status status = read_columns(job, err);
    json_decref(job->labels);
    pap_buffer_free(&job->variables);
    pap_decoder_close(&job->decoder);
    return status;
}

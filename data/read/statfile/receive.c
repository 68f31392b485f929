/* Stata and SPSS files: one child sends the variables, and a second the requested values. */
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <readstat.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data/read/encoding.h"
#include "data/read/header.h"
#include "data/read/statfile/stream.h"

#define BROKEN ((uint64_t)PAP_WORD_TAG << 48 | (uint64_t)PAP_WORD_END << 32 | READSTAT_ERROR_PARSE)

typedef struct {
    pap_sheet *sheet;
    pap_stream_job job;
    pap_names names, sets; /* of each variable */
    const char *encoding;
    size_t declared; /* rows */
    json_t *labels;  /* from a set's name to its values and labels, in turn */
    pap_buffer raw, text;
    FILE *pipe;
    size_t used, count;
    uint64_t words[PAP_STREAM_WORDS];
} receiver;

static inline uint64_t next_word(receiver *in)
{
    if (in->used == in->count) {
        in->count = fread(in->words, sizeof *in->words, PAP_STREAM_WORDS, in->pipe);
        in->used = 0;
    }
    return in->count ? in->words[in->used++] : BROKEN;
}

static bool is_kind(uint64_t word, pap_word_kind kind)
{
    return word >> 32 == (PAP_WORD_TAG << 16 | kind);
}

/* The text that `word` opens, in UTF-8 if the file's encoding allows. It lasts until the next. */
static pap_span text_of(receiver *in, uint64_t word)
{
    const size_t size = is_kind(word, PAP_WORD_TEXT) ? (uint16_t)word : 0;
    pap_buffer_truncate(&in->raw, 0);
    for (size_t at = 0; at < size; at += 8) {
        word = next_word(in);
        pap_buffer_add(&in->raw, &word, size - at < 8 ? size - at : 8);
    }
    const pap_span raw = {pap_buffer_text(&in->raw), size};
    if (pap_spelling_utf8(raw.start) || !*in->encoding ||
        !pap_to_utf8(in->encoding, raw, &in->text))
        return raw;
    return (pap_span){in->text.data, in->text.size};
}

static const char *kept_text(receiver *in, pap_arena *arena)
{
    return pap_arena_printf(arena, "%s", text_of(in, next_word(in)).start);
}

static inline double number_of(uint64_t word)
{
    double number;
    float single;
    const uint32_t bits = (uint32_t)word;
    memcpy(&number, &word, sizeof number);
    memcpy(&single, &bits, sizeof single);
    return is_kind(word, PAP_WORD_FLOAT) ? pap_decimal_of_float(single)
           : isnan(number)               ? NAN
                                         : number;
}

static pap_status ended(const receiver *in, uint64_t word, pap_error *err)
{
    const readstat_error_t code =
        is_kind(word, PAP_WORD_END) ? (uint16_t)word : READSTAT_ERROR_PARSE;
    if (code == READSTAT_OK)
        return PAP_OK;
    return pap_fail(err, PAP_EINPUT,
                    "%s is damaged or cut short, and cannot be read as %s file (%s). Copy it "
                    "again, or save it again",
                    in->sheet->table->source, in->job.spss ? "an SPSS" : "a Stata",
                    readstat_error_message(code));
}

static pap_status receive_variables(receiver *in, pap_error *err)
{
    pap_arena *arena = &in->sheet->arena;
    for (;;) {
        const uint64_t word = next_word(in);
        if (is_kind(word, PAP_WORD_ROWS)) {
            in->declared = (uint32_t)word;
            in->encoding = kept_text(in, arena);
        } else if (!is_kind(word, PAP_WORD_VARIABLE)) {
            return ended(in, word, err);
        } else if (in->names.count > PAP_TABLE_MAX_COLUMNS) {
            return PAP_OK;
        } else {
            pap_header_add(arena, &in->names, text_of(in, next_word(in)));
            pap_header_add(arena, &in->sets, text_of(in, next_word(in)));
        }
    }
}

static void receive_label(receiver *in)
{
    const char *name = pap_spelling_trim(text_of(in, next_word(in))).start;
    json_t *set = json_object_get(in->labels, name);
    const double value = number_of(next_word(in));
    const pap_span label = pap_spelling_trim(text_of(in, next_word(in)));
    json_t *pair = set ? json_pack("[f s%]", value, label.start, label.size) : NULL;
    if (pair)
        json_array_append_new(set, pair);
}

static pap_status receive_values(receiver *in, pap_error *err)
{
    pap_sheet *sheet = in->sheet;
    pap_table *table = sheet->table;
    pap_sheet_column **columns = PAP_NEW(&sheet->arena, pap_sheet_column *, sheet->column_count);
    size_t count = 0, next = 0;
    for (size_t i = 0; i < sheet->width; i++)
        if (sheet->at[i])
            columns[count++] = sheet->at[i];
    for (;;) {
        const uint64_t word = next_word(in);
        if (is_kind(word, PAP_WORD_LABEL)) {
            receive_label(in);
            continue;
        }
        if (is_kind(word, PAP_WORD_END) || !count) {
            const bool whole = !next && (!count || !in->declared || table->rows == in->declared);
            return ended(in, whole ? word : BROKEN, err);
        }
        if (!next && pap_sheet_open_row(sheet, table->rows + 1, err) != PAP_OK)
            return PAP_EINPUT;
        pap_sheet_column *column = columns[next];
        double *cell = &column->cells[table->rows];
        if (is_kind(word, PAP_WORD_TEXT)) {
            *cell = pap_sheet_text(sheet, 0, text_of(in, word));
            column->shapes |= PAP_SHAPE_TEXT;
        } else {
            *cell = number_of(word);
            if (column->want & PAP_WANT_TEXT && !isnan(*cell))
                *cell = pap_sheet_numeral(sheet, *cell, 0, "");
        }
        if (++next == count) {
            next = 0;
            table->rows++;
        }
    }
}

static pap_status run_child(receiver *in, pap_status (*receive)(receiver *, pap_error *),
                            pap_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return pap_fail(err, PAP_ESYSTEM, "cannot open a pipe: %s", strerror(errno));
#ifdef F_SETPIPE_SZ
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
#endif
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        pap_stream_send(&in->job, ends[1]);
    }
    in->pipe = child > 0 ? fdopen(ends[0], "rb") : NULL;
    pap_status status = in->pipe
                            ? PAP_OK
                            : pap_fail(err, PAP_ESYSTEM, "cannot start a process to read %s: %s",
                                       in->sheet->table->source, strerror(errno));
    close(ends[1]);
    in->used = in->count = 0;
    if (in->pipe) {
        status = receive(in, err);
        fclose(in->pipe);
    } else {
        close(ends[0]);
    }
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    return status;
}

static void attach_labels(const receiver *in, pap_sheet_column *column)
{
    pap_arena *arena = &in->sheet->table->arena;
    const json_t *set = json_object_get(in->labels, in->sets.items[column->position]);
    column->value_label_count = json_array_size(set);
    column->value_labels = PAP_NEW(arena, pap_value_label, column->value_label_count);
    for (size_t i = 0; i < column->value_label_count; i++) {
        const json_t *pair = json_array_get(set, i);
        column->value_labels[i] = (pap_value_label){
            json_real_value(json_array_get(pair, 0)),
            pap_arena_printf(arena, "%s", json_string_value(json_array_get(pair, 1)))};
    }
}

static pap_status read_columns(receiver *in, pap_error *err)
{
    pap_sheet *sheet = in->sheet;
    pap_status status = run_child(in, receive_variables, err);
    if (status == PAP_OK)
        status = pap_header_bind(sheet, &in->names, err);
    if (status == PAP_OK && in->declared <= in->job.input->size)
        status = pap_sheet_reserve(sheet, in->declared, 1, err);
    if (status != PAP_OK)
        return status;
    for (size_t i = 0; i < sheet->column_count; i++)
        if (sheet->columns[i].want & PAP_WANT_LABELS)
            json_object_set_new_nocheck(in->labels, in->sets.items[sheet->columns[i].position],
                                        json_array());
    in->job.sheet = sheet;
    status = run_child(in, receive_values, err);
    for (size_t i = 0; i < sheet->column_count; i++)
        attach_labels(in, &sheet->columns[i]);
    return status;
}

pap_status pap_statfile_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    receiver *in = PAP_NEW(&sheet->arena, receiver, 1);
    in->sheet = sheet;
    in->job = (pap_stream_job){.input = input, .spss = *input->bytes == '$'};
    in->encoding = "";
    in->labels = json_object();
    sheet->table->row_word = "row";
    const pap_status status = read_columns(in, err);
    json_decref(in->labels);
    pap_buffer_free(&in->raw);
    pap_buffer_free(&in->text);
    return status;
}

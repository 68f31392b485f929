/* librdata runs twice, since a data frame's names follow its values. */
#include "data/read/rdata/rdata.h"

#include "data/read/header.h"
#include "data/read/rdata/send.h"
#include "data/read/settle/floats.h"

enum { MOST_TABLES = 1000 };

/* One of the file's objects. It is a data frame if each column has a name, and all one length. */
typedef struct {
    const char *name;
    pap_names header;
    size_t columns, rows;
    bool ragged;
} object;

typedef struct {
    pap_rdata_stream rdata;
    pap_sheet *sheet;
    pap_receiver *in;
    pap_decoder decoder;
    object objects[MOST_TABLES + 1]; /* the first is an .rds's, which may come unannounced */
    size_t last;
} reading;

bool pap_is_rdata(const pap_input *input)
{
    return pap_input_has(input, 0, "RDX2\nX\n") || pap_input_has(input, 0, "RDX3\nX\n") ||
           (input->size > 6 && memcmp(input->bytes, "X\n\0\0\0", 5) == 0);
}

static pap_status refuse(const reading *job, const char *why, pap_error *err)
{
    return pap_fail(err, PAP_EINPUT,
                    "%s cannot be read as a data frame of R: %s. In R, save the table alone with "
                    "saveRDS(data.frame(x), file, version = 2), or with write.csv",
                    job->sheet->table->source, why);
}

static pap_status ended(const reading *job, uint64_t word, pap_error *err)
{
    if (pap_word_is(word, PAP_WORD_END) && !(uint32_t)word)
        return PAP_OK;
    return refuse(job,
                  "it may be cut short, or hold a list, a lazily stored vector, or a column past "
                  "the limit of 16 MiB",
                  err);
}

static pap_span text_of(reading *job, uint64_t word)
{
    pap_span text;
    return pap_decode(&job->decoder, pap_receive_text(job->in, word), &text)
               ? text
               : (pap_span){"\xff", 1};
}

static pap_status receive_names(void *context, pap_error *err)
{
    reading *job = context;
    pap_arena *arena = &job->sheet->arena;
    for (;;) {
        const uint64_t word = pap_receive_word(job->in);
        object *last = &job->objects[job->last];
        if (pap_word_is(word, PAP_WORD_TABLE)) {
            if (job->last == MOST_TABLES)
                return refuse(job, "it is past the limit of 1000 objects", err);
            job->objects[++job->last].name =
                pap_arena_printf(arena, "%.100s", text_of(job, pap_receive_word(job->in)).start);
        } else if (pap_word_is(word, PAP_WORD_COLUMN)) {
            last->ragged |= last->columns++ && last->rows != (uint32_t)word;
            last->rows = (uint32_t)word;
        } else if (pap_word_is(word, PAP_WORD_LABEL)) {
            pap_header_add(arena, &last->header, text_of(job, pap_receive_word(job->in)));
        } else {
            return ended(job, word, err);
        }
    }
}

static bool is_table(const object *one)
{
    return one->columns && one->columns == one->header.count && !one->ragged;
}

/* The one that is named, or else the one that has most of the requested columns. */
static pap_status choose_table(reading *job, pap_error *err)
{
    const pap_sheet *sheet = job->sheet;
    pap_names rivals = {0}, all = {0};
    size_t most = 0;
    for (size_t i = 0; i <= job->last; i++) {
        const object *one = &job->objects[i];
        const char *name = one->name ? one->name : "";
        bool complete;
        if (!is_table(one))
            continue;
        const size_t matches =
            sheet->part && strcmp(name, sheet->part) == 0
                ? SIZE_MAX
                : 1 + pap_header_matches(sheet->request, &one->header, &complete);
        pap_names_add(&job->sheet->arena, &all, name);
        if (matches > most) {
            rivals = (pap_names){0};
            job->rdata.chosen = i;
            most = matches;
        }
        if (matches == most)
            pap_names_add(&job->sheet->arena, &rivals, name);
    }
    if (!most)
        return refuse(job, "it holds none, or one with a matrix or a list for a column", err);
    if (rivals.count > 1 || (sheet->part && most != SIZE_MAX && all.count > 1))
        return pap_fail(err, PAP_EINPUT,
                        "%s holds several tables: %.1200s. Name the one to read as the source's "
                        "\"sheet\" or with --sheet",
                        sheet->table->source, pap_names_join(&job->sheet->arena, &all));
    return PAP_OK;
}

/* bit64 keeps whole numbers in the bits of doubles, which makes them absurdly small. */
static pap_status check_magnitude(const reading *job, const pap_sheet_column *column, double value,
                                  pap_error *err)
{
    if (!(fabs(value) < 1e-200) || value <= 0 ||
        !pap_input_holds(job->rdata.stream.out.input, "integer64"))
        return PAP_OK;
    return pap_fail_at(err, PAP_EINPUT, PAP_AT(.column = column->name),
                       "%s has \"%s\" as an integer64, which cannot be read. In R, convert it with "
                       "as.numeric or as.character",
                       job->sheet->table->source, column->name);
}

/* `levels` holds a cell for each level of a factor. */
static pap_status receive_column(reading *job, pap_sheet_column *column, const pap_buffer *levels,
                                 pap_error *err)
{
    pap_sheet *sheet = job->sheet;
    const size_t level_count = levels->size / sizeof(double);
    for (size_t row = 0; row < sheet->table->rows; row++) {
        const uint64_t word = pap_receive_word(job->in);
        const double value = pap_word_number(word);
        if (pap_word_is(word, PAP_WORD_TEXT)) {
            column->cells[row] = pap_sheet_text(sheet, 0, text_of(job, word));
            column->shapes |= PAP_SHAPE_TEXT;
        } else if (word >> 48 == PAP_WORD_TAG ||
                   (level_count && (value < 1 || value > (double)level_count))) {
            return ended(job, pap_word(PAP_WORD_BROKEN, 0), err);
        } else if (level_count && !isnan(value)) {
            memcpy(&column->cells[row], levels->data + ((size_t)value - 1) * sizeof value,
                   sizeof value);
            column->shapes |= PAP_SHAPE_TEXT;
        } else if (check_magnitude(job, column, value, err) != PAP_OK) {
            return PAP_EINPUT;
        } else {
            pap_stream_store(sheet, column, row, value);
        }
    }
    column->floats = !column->shapes && pap_floats_were_widened(column->cells, sheet->table->rows);
    return PAP_OK;
}

static pap_status receive_values(void *context, pap_error *err)
{
    reading *job = context;
    pap_sheet *sheet = job->sheet;
    pap_buffer levels = {0};
    pap_status status = PAP_OK;
    for (size_t i = 0; status == PAP_OK && i < sheet->width; i++) {
        if (!sheet->at[i])
            continue;
        uint64_t word;
        pap_buffer_truncate(&levels, 0);
        while (pap_word_is(word = pap_receive_word(job->in), PAP_WORD_LABEL)) {
            const double cell = pap_sheet_text(sheet, 0, text_of(job, pap_receive_word(job->in)));
            pap_buffer_add(&levels, &cell, sizeof cell);
        }
        sheet->at[i]->dates = (pap_date_scale){.units = (uint32_t)word};
        status = pap_word_is(word, PAP_WORD_COLUMN)
                     ? receive_column(job, sheet->at[i], &levels, err)
                     : ended(job, pap_word(PAP_WORD_BROKEN, 0), err);
    }
    pap_buffer_free(&levels);
    return status;
}

static pap_status read_table(reading *job, pap_error *err)
{
    pap_sheet *sheet = job->sheet;
    pap_stream *stream = &job->rdata.stream;
    stream->size = sizeof job->rdata;
    /* librdata would round these to whole numbers without a word. */
    if (pap_input_holds(stream->out.input, "deferred_string"))
        return refuse(job, "it stores text that was made from numbers lazily", err);
    pap_status status = pap_stream_run(stream, pap_rdata_send_names, receive_names, err);
    if (status == PAP_OK)
        status = choose_table(job, err);
    const object *table = &job->objects[job->rdata.chosen];
    if (status == PAP_OK)
        status = pap_header_bind(sheet, &table->header, err);
    if (status == PAP_OK)
        status = pap_sheet_reserve(sheet, table->rows, 1, err);
    if (status != PAP_OK)
        return status;
    sheet->table->rows = table->rows;
    for (size_t row = 0; row < table->rows; row++)
        sheet->table->lines[row] = (uint32_t)row + 1;
    return pap_stream_run(stream, pap_rdata_send_values, receive_values, err);
}

pap_status pap_rdata_read(pap_sheet *sheet, const pap_input *input, pap_error *err)
{
    reading *job = PAP_NEW(&sheet->arena, reading, 1);
    job->sheet = job->rdata.stream.sheet = sheet;
    job->rdata.stream.out.input = input;
    job->in = &job->rdata.stream.in;
    sheet->table->row_word = "row";
    sheet->typed = true;
    const char *given = sheet->request->file.encoding;
    pap_status status =
        pap_decoder_open(given ? given : "UTF-8", sheet->table->source, &job->decoder, err);
    if (status == PAP_OK)
        status = read_table(job, err);
    pap_decoder_close(&job->decoder);
    return status;
}

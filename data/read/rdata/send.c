#include "data/read/rdata/send.h"

#include <rdata/rdata.h>

static int name_table(const char *name, void *out)
{
    pap_send_word(out, pap_word(PAP_WORD_TABLE, 0));
    pap_send_text(out, name);
    return 0;
}

static int measure_column(const char *name, rdata_type_t type, void *values, long count, void *out)
{
    (void)name;
    (void)type;
    (void)values;
    pap_send_word(out, pap_word(PAP_WORD_COLUMN, (uint32_t)count));
    return 0;
}

static int send_label(const char *text, int index, void *out)
{
    (void)index;
    pap_send_word(out, pap_word(PAP_WORD_LABEL, 0));
    pap_send_text(out, text);
    return 0;
}

static int on_table(const char *name, void *context)
{
    (void)name;
    pap_rdata_stream *stream = context;
    stream->table++;
    stream->column = 0;
    return 0;
}

/* Whether the column that comes next is requested. */
static bool is_wanted(const pap_rdata_stream *stream)
{
    const pap_sheet *sheet = stream->stream.sheet;
    return stream->table == stream->chosen && stream->column < sheet->width &&
           sheet->at[stream->column];
}

static int on_level(const char *text, int index, void *stream)
{
    return is_wanted(stream) ? send_label(text, index, stream) : 0;
}

static int on_text(const char *text, int index, void *context)
{
    (void)index;
    pap_rdata_stream *stream = context;
    if (stream->texts_left) {
        stream->texts_left--;
        pap_send_text(context, text);
    }
    return 0;
}

/* librdata gives a date no other type, though R may store it as a whole number. Only the size of
 * the read that filled the values tells which. */
static bool holds_doubles(const pap_rdata_stream *stream, rdata_type_t type)
{
    if (type == RDATA_TYPE_DATE || type == RDATA_TYPE_TIMESTAMP)
        return stream->value_bytes == sizeof(double);
    return type == RDATA_TYPE_REAL;
}

static int on_column(const char *name, rdata_type_t type, void *values, long count, void *context)
{
    (void)name;
    pap_rdata_stream *stream = context;
    const bool wanted = is_wanted(stream);
    stream->column++;
    stream->texts_left = wanted && type == RDATA_TYPE_STRING ? (size_t)count : 0;
    if (!wanted)
        return 0;
    pap_send_word(context,
                  pap_word(PAP_WORD_COLUMN, type == RDATA_TYPE_DATE        ? 1
                                            : type == RDATA_TYPE_TIMESTAMP ? PAP_DAY_SECONDS
                                                                           : 0));
    const bool doubles = holds_doubles(stream, type);
    for (long i = 0; type != RDATA_TYPE_STRING && i < count; i++)
        if (doubles)
            pap_send_number(context, ((const double *)values)[i]);
        else if (((const int32_t *)values)[i] == INT32_MIN)
            pap_send_number(context, NAN);
        else
            pap_send_number(context, ((const int32_t *)values)[i]);
    return 0;
}

static rdata_off_t seek_input(rdata_off_t offset, rdata_io_flags_t whence, void *out)
{
    return (rdata_off_t)pap_sender_seek(out, offset,
                                        whence == RDATA_SEEK_SET   ? SEEK_SET
                                        : whence == RDATA_SEEK_CUR ? SEEK_CUR
                                                                   : SEEK_END);
}

static uint32_t big_endian(const char *bytes)
{
    const unsigned char *at = (const unsigned char *)bytes;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* Whether the read is of a vector with a class: its flags and its length come just before it (R
 * Internals, 1.8). The types 13 and 14 are whole numbers and doubles. */
static bool starts_vector(const pap_input *input, size_t offset, size_t size)
{
    enum { TYPE_AND_CLASS = 0x1FF, INTEGERS = 0x10D, DOUBLES = 0x10E };
    if (offset < 8)
        return false;
    const uint32_t type = big_endian(input->bytes + offset - 8) & TYPE_AND_CLASS;
    const uint64_t length = big_endian(input->bytes + offset - 4);
    return length &&
           ((type == INTEGERS && size == 4 * length) || (type == DOUBLES && size == 8 * length));
}

static ssize_t read_input(void *buffer, size_t size, void *context)
{
    pap_rdata_stream *stream = context;
    const pap_sender *out = &stream->stream.out;
    if (starts_vector(out->input, out->offset, size))
        stream->value_bytes = size / big_endian(out->input->bytes + out->offset - 4);
    return (ssize_t)pap_sender_read(context, buffer, size);
}

/* The stream starts with its sender, so a handler may take its context for either. */
static void parse(pap_rdata_stream *stream, bool values)
{
    rdata_parser_t *parser = rdata_parser_init();
    if (!parser)
        return;
    stream->table = stream->column = stream->texts_left = 0;
    rdata_set_io_ctx(parser, stream);
    rdata_set_open_handler(parser, pap_sender_open);
    rdata_set_close_handler(parser, pap_sender_close);
    rdata_set_seek_handler(parser, seek_input);
    rdata_set_read_handler(parser, read_input);
    rdata_set_table_handler(parser, values ? on_table : name_table);
    rdata_set_column_handler(parser, values ? on_column : measure_column);
    if (values) {
        rdata_set_text_value_handler(parser, on_text);
        rdata_set_value_label_handler(parser, on_level);
    } else {
        rdata_set_column_name_handler(parser, send_label);
    }
    const rdata_error_t code = rdata_parse(parser, "", stream);
    pap_send_word(&stream->stream.out, pap_word(PAP_WORD_END, code));
    rdata_parser_free(parser);
}

void pap_rdata_send_names(void *stream)
{
    parse(stream, false);
}

void pap_rdata_send_values(void *stream)
{
    parse(stream, true);
}

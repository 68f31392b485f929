#include "data/read/statfile/send.h"

static void send_value(pap_sender *out, const readstat_value_t *value)
{
    if (value->type == READSTAT_TYPE_STRING || value->type == READSTAT_TYPE_STRING_REF)
        pap_send_text(out, value->v.string_value);
    else
        pap_send_number(out, value->type == READSTAT_TYPE_DOUBLE ? value->v.double_value
                                                                 : readstat_double_value(*value));
}

static int on_metadata(readstat_metadata_t *metadata, void *out)
{
    const int64_t rows = metadata->row_count;
    pap_send_word(out, pap_word(PAP_WORD_TABLE, rows < 0            ? 0
                                                : rows > UINT32_MAX ? UINT32_MAX
                                                                    : (uint32_t)rows));
    pap_send_text(out, metadata->file_encoding);
    return READSTAT_HANDLER_OK;
}

static int describe_variable(int index, readstat_variable_t *variable, const char *labels,
                             void *out)
{
    (void)index;
    const bool text = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
    /* ReadStat gives a strL no width but that of its terminator. */
    const bool strl = text && readstat_variable_get_storage_width(variable) <= 1;
    pap_send_word(out,
                  pap_word(PAP_WORD_COLUMN,
                           (variable->type == READSTAT_TYPE_FLOAT ? PAP_VARIABLE_FLOAT : 0U) |
                               (text ? PAP_VARIABLE_TEXT : 0U) | (strl ? PAP_VARIABLE_STRL : 0U)));
    pap_send_text(out, readstat_variable_get_name(variable));
    pap_send_text(out, labels);
    pap_send_text(out, readstat_variable_get_format(variable));
    pap_send_text(out, readstat_variable_get_label(variable));
    return READSTAT_HANDLER_OK;
}

static int choose_variable(int index, readstat_variable_t *variable, const char *labels,
                           void *stream)
{
    (void)variable;
    (void)labels;
    const pap_sheet *sheet = ((const pap_stream *)stream)->sheet;
    return (size_t)index < sheet->width && sheet->at[index] ? READSTAT_HANDLER_OK
                                                            : READSTAT_HANDLER_SKIP_VARIABLE;
}

static int on_value(int row, readstat_variable_t *variable, readstat_value_t value, void *out)
{
    (void)row;
    if (value.is_system_missing || value.is_tagged_missing ||
        (variable->missingness.missing_ranges_count &&
         readstat_value_is_defined_missing(value, variable)))
        pap_send_number(out, NAN);
    else
        send_value(out, &value);
    return READSTAT_HANDLER_OK;
}

static int on_label(const char *set, readstat_value_t value, const char *label, void *out)
{
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC &&
        !value.is_system_missing && !value.is_tagged_missing) {
        pap_send_word(out, pap_word(PAP_WORD_LABEL, 0));
        pap_send_text(out, set);
        send_value(out, &value);
        pap_send_text(out, label);
    }
    return READSTAT_HANDLER_OK;
}

static readstat_off_t seek_input(readstat_off_t offset, readstat_io_flags_t whence, void *out)
{
    return (readstat_off_t)pap_sender_seek(out, offset,
                                           whence == READSTAT_SEEK_SET   ? SEEK_SET
                                           : whence == READSTAT_SEEK_CUR ? SEEK_CUR
                                                                         : SEEK_END);
}

static ssize_t read_input(void *buffer, size_t size, void *out)
{
    return (ssize_t)pap_sender_read(out, buffer, size);
}

static readstat_error_t ignore_progress(long size, readstat_progress_handler handler, void *user,
                                        void *context)
{
    (void)size;
    (void)handler;
    (void)user;
    (void)context;
    return READSTAT_OK;
}

/* The stream starts with its sender, so a handler may take its context for either. */
static void parse(pap_statfile_stream *stream, bool values)
{
    readstat_parser_t *parser = readstat_parser_init();
    if (!parser)
        return;
    readstat_set_io_ctx(parser, stream);
    readstat_set_open_handler(parser, pap_sender_open);
    readstat_set_close_handler(parser, pap_sender_close);
    readstat_set_seek_handler(parser, seek_input);
    readstat_set_read_handler(parser, read_input);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_handler_character_encoding(parser, NULL);
    readstat_set_variable_handler(parser, values ? choose_variable : describe_variable);
    if (values) {
        readstat_set_value_handler(parser, on_value);
        readstat_set_value_label_handler(parser, on_label);
    } else {
        readstat_set_metadata_handler(parser, on_metadata);
    }
    const readstat_error_t code = stream->format->parse(parser, "", stream);
    pap_send_word(&stream->stream.out, pap_word(PAP_WORD_END, code));
    readstat_parser_free(parser);
}

void pap_statfile_send_variables(void *stream)
{
    parse(stream, false);
}

void pap_statfile_send_values(void *stream)
{
    parse(stream, true);
}

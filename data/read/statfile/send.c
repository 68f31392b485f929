#include <readstat.h>
#include <sys/resource.h>
#include <unistd.h>

#include "data/read/statfile/stream.h"

typedef struct {
    const pap_stream_job *job;
    FILE *pipe;
    size_t offset, released; /* in the file */
    size_t count;
    uint64_t words[PAP_STREAM_WORDS];
} sender;

static void flush(sender *out)
{
    if (fwrite(out->words, sizeof *out->words, out->count, out->pipe) != out->count)
        _exit(1);
    out->count = 0;
}

static inline void send_word(sender *out, uint64_t word)
{
    out->words[out->count++] = word;
    if (out->count == PAP_STREAM_WORDS)
        flush(out);
}

static void send_tag(sender *out, pap_word_kind kind, uint32_t payload)
{
    send_word(out, (uint64_t)PAP_WORD_TAG << 48 | (uint64_t)kind << 32 | payload);
}

static void send_text(sender *out, const char *text)
{
    const size_t size = text ? strnlen(text, PAP_TABLE_MAX_TEXT + 1) : 0;
    send_tag(out, PAP_WORD_TEXT, (uint32_t)size);
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, text + at, size - at < 8 ? size - at : 8);
        send_word(out, word);
    }
}

static void send_value(sender *out, const readstat_value_t *value)
{
    if (value->type == READSTAT_TYPE_STRING || value->type == READSTAT_TYPE_STRING_REF) {
        send_text(out, value->v.string_value);
    } else if (value->type == READSTAT_TYPE_FLOAT) {
        uint32_t bits;
        memcpy(&bits, &value->v.float_value, sizeof bits);
        send_tag(out, PAP_WORD_FLOAT, bits);
    } else {
        const double number = value->type == READSTAT_TYPE_DOUBLE ? value->v.double_value
                                                                  : readstat_double_value(*value);
        send_word(out, pap_cell_bits(isnan(number) ? NAN : number + 0.0));
    }
}

static int on_metadata(readstat_metadata_t *metadata, void *context)
{
    enum { FIRST_UNICODE_STATA = 118 };
    sender *out = context;
    const bool old = out->job->spss || metadata->file_format_version < FIRST_UNICODE_STATA;
    const int64_t rows = metadata->row_count;
    send_tag(out, PAP_WORD_ROWS, rows < 0 ? 0 : rows > UINT32_MAX ? UINT32_MAX : (uint32_t)rows);
    send_text(out, metadata->file_encoding ? metadata->file_encoding : old ? "WINDOWS-1252" : "");
    return READSTAT_HANDLER_OK;
}

static int on_variable(int index, readstat_variable_t *variable, const char *labels, void *context)
{
    sender *out = context;
    const pap_sheet *sheet = out->job->sheet;
    if (sheet)
        return (size_t)index < sheet->width && sheet->at[index] ? READSTAT_HANDLER_OK
                                                                : READSTAT_HANDLER_SKIP_VARIABLE;
    send_tag(out, PAP_WORD_VARIABLE, 0);
    send_text(out, readstat_variable_get_name(variable));
    send_text(out, labels);
    return READSTAT_HANDLER_OK;
}

static int on_value(int row, readstat_variable_t *variable, readstat_value_t value, void *context)
{
    (void)row;
    if (value.is_system_missing || value.is_tagged_missing ||
        (variable->missingness.missing_ranges_count &&
         readstat_value_is_defined_missing(value, variable)))
        send_word(context, pap_cell_bits(NAN));
    else
        send_value(context, &value);
    return READSTAT_HANDLER_OK;
}

static int on_label(const char *set, readstat_value_t value, const char *label, void *context)
{
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC &&
        !value.is_system_missing && !value.is_tagged_missing) {
        send_tag(context, PAP_WORD_LABEL, 0);
        send_text(context, set);
        send_value(context, &value);
        send_text(context, label);
    }
    return READSTAT_HANDLER_OK;
}

static int open_input(const char *path, void *context)
{
    (void)path;
    (void)context;
    return 0;
}

static int close_input(void *context)
{
    (void)context;
    return 0;
}

static readstat_off_t seek_input(readstat_off_t offset, readstat_io_flags_t whence, void *context)
{
    sender *out = context;
    const size_t size = out->job->input->size;
    const size_t base = whence == READSTAT_SEEK_SET   ? 0
                        : whence == READSTAT_SEEK_CUR ? out->offset
                                                      : size;
    if (base + (size_t)offset > size)
        return -1;
    out->offset = out->released = base + (size_t)offset;
    return (readstat_off_t)out->offset;
}

static ssize_t read_input(void *buffer, size_t size, void *context)
{
    enum { KEPT_BYTES = 1 << 22 };
    sender *out = context;
    const pap_input *input = out->job->input;
    size = size < input->size - out->offset ? size : input->size - out->offset;
    if (size)
        memcpy(buffer, input->bytes + out->offset, size);
    out->offset += size;
    if (out->offset - out->released > KEPT_BYTES) {
        pap_input_release(input, input->bytes + out->released, input->bytes + out->offset);
        out->released = out->offset;
    }
    return (ssize_t)size;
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

void pap_stream_send(const pap_stream_job *job, int pipe)
{
    const rlim_t seconds = 10 + job->input->size / 1000000;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sender out = {.job = job, .pipe = fdopen(pipe, "wb")};
    readstat_parser_t *parser = readstat_parser_init();
    if (!parser || !out.pipe)
        _exit(1);
    close(STDERR_FILENO);
    setvbuf(out.pipe, NULL, _IONBF, 0);
    readstat_set_io_ctx(parser, &out);
    readstat_set_open_handler(parser, open_input);
    readstat_set_close_handler(parser, close_input);
    readstat_set_seek_handler(parser, seek_input);
    readstat_set_read_handler(parser, read_input);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_handler_character_encoding(parser, NULL);
    readstat_set_variable_handler(parser, on_variable);
    if (job->sheet) {
        readstat_set_value_handler(parser, on_value);
        readstat_set_value_label_handler(parser, on_label);
    } else {
        readstat_set_metadata_handler(parser, on_metadata);
    }
    send_tag(&out, PAP_WORD_END,
             job->spss ? readstat_parse_sav(parser, "", &out)
                       : readstat_parse_dta(parser, "", &out));
    flush(&out);
    _exit(0);
}

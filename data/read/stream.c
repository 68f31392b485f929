#include "data/read/stream.h"

#include <assert.h>

#include "base/platform/isolate.h"

/* If the receiver has gone, there is no one to tell. */
void pap_send_flush(pap_sender *out)
{
    (void)fwrite(out->words, sizeof *out->words, out->count, out->pipe);
    out->count = 0;
}

void pap_send_text(pap_sender *out, const char *text)
{
    const size_t size = text ? strnlen(text, PAP_TABLE_MAX_TEXT + 1) : 0;
    pap_send_word(out, pap_word(PAP_WORD_TEXT, (uint32_t)size));
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, text + at, size - at < 8 ? size - at : 8);
        pap_send_word(out, word);
    }
}

int pap_sender_open(const char *path, void *sender)
{
    (void)path;
    (void)sender;
    return 0;
}

int pap_sender_close(void *sender)
{
    (void)sender;
    return 0;
}

int64_t pap_sender_seek(pap_sender *out, int64_t offset, int whence)
{
    const size_t size = out->input->size;
    const size_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? out->offset : size;
    const uint64_t target = base + (uint64_t)offset;
    if (target > size)
        return -1;
    out->offset = out->released = (size_t)target;
    return (int64_t)target;
}

size_t pap_sender_read(pap_sender *out, void *buffer, size_t size)
{
    enum { KEPT_BYTES = 1 << 22 };
    const pap_input *input = out->input;
    size = size < input->size - out->offset ? size : input->size - out->offset;
    if (size)
        memcpy(buffer, input->bytes + out->offset, size);
    out->offset += size;
    if (out->offset - out->released > KEPT_BYTES) {
        pap_input_release(input, input->bytes + out->released, input->bytes + out->offset);
        out->released = out->offset;
    }
    return size;
}

pap_span pap_receive_text(pap_receiver *in, uint64_t word)
{
    const size_t size = pap_word_is(word, PAP_WORD_TEXT) ? (uint16_t)word : 0;
    pap_buffer_truncate(&in->text, 0);
    char *text = pap_buffer_grow(&in->text, size + 8);
    for (size_t at = 0; at < size; at += 8) {
        word = pap_receive_word(in);
        memcpy(text + at, &word, sizeof word);
    }
    text[size] = '\0';
    return (pap_span){text, size};
}

enum { STREAM, INPUT, COLUMNS };

static void be_sender(const pap_isolated_part *parts, FILE *pipe)
{
    pap_stream *stream = parts[STREAM].bytes;
    const pap_input input = {parts[INPUT].bytes, parts[INPUT].size, stream->out.mapped};
    pap_sheet sheet = {.at = parts[COLUMNS].bytes,
                       .width = parts[COLUMNS].size / sizeof(pap_sheet_column *)};
    stream->sheet = &sheet;
    stream->out.input = &input;
    stream->out.pipe = pipe;
    stream->out.offset = stream->out.released = stream->out.count = 0;
    stream->send(stream);
    pap_send_flush(&stream->out);
    stream->sheet = NULL;
    stream->out.input = NULL;
}

static pap_status be_receiver(void *context, FILE *pipe, pap_error *err)
{
    pap_stream *stream = context;
    stream->in.pipe = pipe;
    stream->in.used = stream->in.count = 0;
    const pap_status status = stream->receive(stream, err);
    pap_buffer_free(&stream->in.text);
    return status;
}

pap_status pap_stream_run(pap_stream *stream, void (*send)(void *context),
                          pap_status (*receive)(void *context, pap_error *err), pap_error *err)
{
    assert(stream->size >= sizeof *stream);
    const pap_input *input = stream->out.input;
    const pap_sheet *sheet = stream->sheet;
    stream->send = send;
    stream->receive = receive;
    stream->out.mapped = input->mapped;
    const pap_isolated_job job = {
        .send = be_sender,
        .parts = {[STREAM] = {stream, stream->size},
                  [INPUT] = {(void *)input->bytes, input->size},
                  [COLUMNS] = {sheet->at, sheet->width * sizeof(pap_sheet_column *)}},
        .receive = be_receiver,
        .context = stream,
        .seconds = 10 + (double)input->size / 1e6,
        .source = sheet->table->source};
    return pap_isolate(&job, err);
}

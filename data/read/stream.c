#include "data/read/stream.h"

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

static void be_sender(void *context, FILE *pipe)
{
    pap_stream *stream = context;
    stream->out.pipe = pipe;
    stream->out.offset = stream->out.released = stream->out.count = 0;
    stream->send(stream);
    pap_send_flush(&stream->out);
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
    stream->send = send;
    stream->receive = receive;
    return pap_isolate(&(pap_isolated_job){.send = be_sender,
                                           .receive = be_receiver,
                                           .context = stream,
                                           .seconds = 10 + (double)stream->out.input->size / 1e6,
                                           .source = stream->sheet->table->source},
                       err);
}

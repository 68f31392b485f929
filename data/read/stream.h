/* ReadStat and librdata have had memory faults on damaged files, so they run apart (pap_isolate)
 * and send what they find as eight-byte words. A word is a double, or a tag with a 32-bit payload.
 */
#ifndef PAP_READ_STREAM_H
#define PAP_READ_STREAM_H

#include <stdio.h>

#include "data/read/encoding.h"
#include "data/read/input.h"
#include "data/read/sheet.h"

#define PAP_WORD_TAG 0x7FFDU /* the top 16 bits; the next 16 hold the kind */

typedef enum {
    PAP_WORD_TEXT,   /* the payload is its size; it follows, padded to whole words */
    PAP_WORD_TABLE,  /* the payload is its number of rows, if known */
    PAP_WORD_COLUMN, /* each format says what follows these three */
    PAP_WORD_LABEL,
    PAP_WORD_END,   /* the payload is the library's error code */
    PAP_WORD_BROKEN /* the sender ended without a word */
} pap_word_kind;

enum { PAP_STREAM_WORDS = 8192 };

typedef struct {
    FILE *pipe;
    const pap_input *input;
    bool mapped;             /* as the input is */
    size_t offset, released; /* in the input */
    size_t count;
    uint64_t words[PAP_STREAM_WORDS];
} pap_sender;

typedef struct {
    FILE *pipe;
    pap_buffer text;
    size_t used, count;
    uint64_t words[PAP_STREAM_WORDS];
} pap_receiver;

static inline uint64_t pap_word(pap_word_kind kind, uint32_t payload)
{
    return (uint64_t)PAP_WORD_TAG << 48 | (uint64_t)kind << 32 | payload;
}

static inline bool pap_word_is(uint64_t word, pap_word_kind kind)
{
    return word >> 32 == (PAP_WORD_TAG << 16 | kind);
}

/* NaN for a tag. */
static inline double pap_word_number(uint64_t word)
{
    double number;
    memcpy(&number, &word, sizeof number);
    return isnan(number) ? NAN : number;
}

void pap_send_flush(pap_sender *out);

static inline void pap_send_word(pap_sender *out, uint64_t word)
{
    out->words[out->count++] = word;
    if (out->count == PAP_STREAM_WORDS)
        pap_send_flush(out);
}

static inline void pap_send_number(pap_sender *out, double number)
{
    pap_send_word(out, pap_cell_bits(isnan(number) ? NAN : number + 0.0));
}

/* NULL is sent as empty text. */
void pap_send_text(pap_sender *out, const char *text);

/* The library's view of the input. Seeking gives the new offset, or -1; `whence` is as fseek's. */
int pap_sender_open(const char *path, void *sender);
int pap_sender_close(void *sender);
int64_t pap_sender_seek(pap_sender *out, int64_t offset, int whence);
size_t pap_sender_read(pap_sender *out, void *buffer, size_t size);

static inline uint64_t pap_receive_word(pap_receiver *in)
{
    if (in->used == in->count) {
        in->count = fread(in->words, sizeof *in->words, PAP_STREAM_WORDS, in->pipe);
        in->used = 0;
    }
    return in->count ? in->words[in->used++] : pap_word(PAP_WORD_BROKEN, 0);
}

/* The text that `word` opens, with a NUL after it. It lasts until the next. */
pap_span pap_receive_text(pap_receiver *in, uint64_t word);

/* Runs `send` apart, and `receive` on what it sends. Both get `context`, which starts with the
 * streams that they use. `send` has a copy of the context's first `size` bytes, the input, and a
 * sheet that tells only which of `at` are NULL. */
typedef struct {
    pap_sender out;
    pap_receiver in;
    size_t size;
    pap_sheet *sheet;
    void (*send)(void *context);
    pap_status (*receive)(void *context, pap_error *err);
} pap_stream;

PAP_MUST_USE pap_status pap_stream_run(pap_stream *stream, void (*send)(void *context),
                                       pap_status (*receive)(void *context, pap_error *err),
                                       pap_error *err);

/* Stores a number in a row of the column, as text if that is wanted. */
static inline void pap_stream_store(pap_sheet *sheet, pap_sheet_column *column, size_t row,
                                    double number)
{
    if (column->want & PAP_WANT_TEXT && !isnan(number))
        number = pap_sheet_number_as_text(sheet, column, number);
    column->cells[row] = number;
}

#endif

/* Text in any encoding to UTF-8, by iconv. */
#ifndef PAP_ENCODING_H
#define PAP_ENCODING_H

#include <iconv.h>

#include "data/read/spelling.h"

/* Starts as {0}, which leaves text as it is. */
typedef struct {
    bool open;
    iconv_t converter;
    pap_buffer text;
} pap_decoder;

/* An encoding that iconv does not know is bad input, in the file `source`. */
PAP_MUST_USE pap_status pap_decoder_open(const char *encoding, const char *source, pap_decoder *out,
                                         pap_error *err);
void pap_decoder_close(pap_decoder *decoder);

/* `*out` lasts until the next call. If the text is not of the encoding, it gives false, and `*out`
 * has what came before the fault. */
bool pap_decode(pap_decoder *decoder, pap_span text, pap_span *out);

/* What to say of text that is not in the encoding that it was taken to have. */
#define PAP_ENCODING_ADVICE                                                                        \
    "Name the file's encoding, such as windows-1252, as the source's \"encoding\" or with "        \
    "--encoding; or save it as \"CSV UTF-8\""

#endif

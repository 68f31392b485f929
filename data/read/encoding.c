#include "data/read/encoding.h"

#include <errno.h>
#include <strings.h>

#include "base/platform/system.h"

pap_status pap_decoder_open(const char *encoding, const char *source, pap_decoder *out,
                            pap_error *err)
{
    *out = (pap_decoder){0};
    if (strcasecmp(encoding, "UTF-8") == 0)
        return PAP_OK;
    /* iconv reads options after a slash, and some of them drop text unseen. */
    if (*encoding && !strchr(encoding, '/')) {
        out->converter = iconv_open("UTF-8", pap_iconv_name(encoding));
        out->open = (intptr_t)out->converter != -1;
    }
    return out->open ? PAP_OK
                     : pap_fail_at(err, PAP_EINPUT, PAP_AT(.file = source),
                                   "%s: no encoding is called \"%.60s\". Give a name that iconv "
                                   "knows, such as windows-1252, macintosh, GBK or UTF-16LE",
                                   source, encoding);
}

void pap_decoder_close(pap_decoder *decoder)
{
    if (decoder->open)
        iconv_close(decoder->converter);
    pap_buffer_free(&decoder->text);
    decoder->open = false;
}

bool pap_decode(pap_decoder *decoder, pap_span text, pap_span *out)
{
    *out = text;
    if (!decoder->open)
        return true;
    pap_buffer *decoded = &decoder->text;
    pap_buffer_truncate(decoded, 0);
    char *from = (char *)text.start;
    bool whole, full;
    do {
        size_t room = text.size + 64;
        char *to = pap_buffer_grow(decoded, room);
        whole = iconv(decoder->converter, &from, &text.size, &to, &room) != (size_t)-1;
        /* Some converters hold the last letter back, in case an accent follows. */
        whole = whole && iconv(decoder->converter, NULL, NULL, &to, &room) != (size_t)-1;
        full = !whole && errno == E2BIG;
        pap_buffer_truncate(decoded, decoded->size - room);
    } while (full);
    *out = (pap_span){pap_buffer_text(decoded), decoded->size};
    return whole;
}

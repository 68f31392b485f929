#include "data/read/encoding.h"

#include <iconv.h>

bool pap_to_utf8(const char *encoding, pap_span text, pap_buffer *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 3 * text.size;
    pap_buffer_truncate(out, 0);
    char *from = (char *)text.start, *to = pap_buffer_grow(out, room);
    const bool whole = iconv(converter, &from, &text.size, &to, &room) != (size_t)-1;
    pap_buffer_truncate(out, out->size - room);
    iconv_close(converter);
    return whole;
}

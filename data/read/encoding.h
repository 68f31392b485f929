/* Text in an encoding that its file declares, through iconv. */
#ifndef PAP_ENCODING_H
#define PAP_ENCODING_H

#include "base/buffer.h"
#include "data/read/spelling.h"

/* Replaces `out` with the text in UTF-8. Fails if it is not valid in that encoding. */
bool pap_to_utf8(const char *encoding, pap_span text, pap_buffer *out);

#endif

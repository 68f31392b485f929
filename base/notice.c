#include "base/notice.h"

#include "base/buffer.h"

static void (*tell)(const char *sentence);

void pap_notices_to(void (*listener)(const char *sentence))
{
    tell = listener;
}

void pap_notice(const char *format, ...)
{
    pap_buffer sentence = {0};
    va_list args;
    va_start(args, format);
    pap_buffer_vprintf(&sentence, format, args);
    va_end(args);
    if (tell)
        tell(pap_buffer_text(&sentence));
    pap_buffer_free(&sentence);
}

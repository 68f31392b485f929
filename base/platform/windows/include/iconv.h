/* Windows has no iconv. This one converts to UTF-8 alone, by the system's code pages. */
#ifndef PAP_WINDOWS_ICONV_H
#define PAP_WINDOWS_ICONV_H

#include <stddef.h>

typedef struct pap_converter *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);

#endif

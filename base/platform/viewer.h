/* A page's PDF viewer, which stands in for Poppler's programs. Only the browser has one. */
#ifndef PAP_VIEWER_H
#define PAP_VIEWER_H

#include <stddef.h>

/* A PDF's pages as JSON, the `PdfPage[]` of web/module/types.ts. NULL if the viewer has not read
 * it. Release it with free. */
char *pap_viewer_pages(const void *pdf, size_t size);

#endif

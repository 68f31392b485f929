/* What the page's worker lends to the module: web/module/imports.js. Memory that these give is
 * released with free. */
#ifndef PAP_PLATFORM_PAGE_H
#define PAP_PLATFORM_PAGE_H

#include <stddef.h>

#include "base/platform/isolate.h"

/* Gets, or posts `body` if it is not NULL. Gives the status, or 0 if no answer came; then `answer`
 * is why. */
int pap_page_request(const char *url, const void *body, size_t size, char **answer,
                     size_t *answer_size, int *retry_after);

/* Starts another instance of the module, has it call pap_page_be_sender with copies of the parts,
 * and copies the file at `path` from it, however it ended. */
void pap_page_isolate(pap_isolated_sender send, const pap_isolated_part *parts, size_t count,
                      const char *path);
void pap_page_be_sender(pap_isolated_sender send, const pap_isolated_part *parts, const char *path);

#endif

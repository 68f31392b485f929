/* Text as the search index takes it, from a plan and from a query alike. */
#ifndef PAP_SEARCH_TEXT_H
#define PAP_SEARCH_TEXT_H

#include "base/buffer.h"

/* Appends `size` bytes of text. SQLite's tokenizer folds case and accents, and splits at spaces.
 * This adds what it lacks: letters such as Ł get the spelling that people type, and each character
 * of a script without spaces becomes a word, so that a phrase finds any stretch of them. */
void pap_search_text_add(const char *text, size_t size, pap_buffer *out);

#endif

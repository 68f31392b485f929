/* Splits an expression into R's tokens. */
#ifndef PAP_TOKENS_H
#define PAP_TOKENS_H

#include "data/expression/syntax.h"

/* A token is a leaf of the tree. Punctuation is a CALL with no arguments; the end is "". */
PAP_MUST_USE pap_status pap_token_read(pap_arena *arena, const char *source, size_t at,
                                       pap_node *out, pap_error *err);

/* The level of a coefficient, which runs from `at` to the closing square bracket. */
PAP_MUST_USE pap_status pap_token_read_level(pap_arena *arena, const char *source, size_t at,
                                             pap_node *out, pap_error *err);

#endif
